//! The settings that a subject is prepared for.

use std::sync::Arc;

use glam::DVec3;

use crate::model::{Clip, LayerRange, PartName, UpAxis};
use crate::render::camera::Fit;

/// The settings that a subject is measured for. A change to them costs more than a frame.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SubjectOptions {
    pub clip: Clip,
    pub up: UpAxis,
    pub fit: Fit,
    /// The points that the camera frames instead of the model, if any.
    pub framed: Option<Arc<[DVec3]>>,
    /// The hull of the preview that the model replaced. It stays framed, so that the picture does not jump.
    pub preview_hull: Option<Arc<[DVec3]>>,
    /// Whether the camera travels with the root of the motion.
    pub follow: bool,
    /// Whether a figure that travels has a floor.
    pub floor: bool,
    /// The parts whose paths are drawn.
    pub trails: Arc<[PartName]>,
    /// The parts to draw. If it is empty, all are drawn.
    pub only: Arc<[PartName]>,
    /// Whether there must be room for dimension lines.
    pub dimensions: bool,
}

impl SubjectOptions {
    #[cfg(any(test, feature = "cli"))]
    pub fn default_for(model: &crate::model::Model) -> Self {
        let clip = model.default_clip();
        Self {
            clip,
            up: model.defaults.up,
            fit: Fit::default(),
            framed: None,
            preview_hull: None,
            follow: model.defaults.follow_target.is_some(),
            floor: model.defaults.follow_target.is_some(),
            trails: Arc::default(),
            only: Arc::default(),
            dimensions: false,
        }
    }
}

/// What is drawn over the model.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Overlays {
    pub defects: bool,
    pub bones: bool,
    /// The index of the part that is highlighted.
    pub selected: Option<usize>,
    /// The layers that are shown, of which the last is highlighted. `None` shows the whole model.
    pub layers: Option<LayerRange>,
}
