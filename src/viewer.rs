//! What is shown and when: a model, the user's settings, a camera, a clock, and the display that they are drawn in.
//!
//! This file has the `Viewer` and its state. Its methods are grouped by topic in the files below it.

mod action;
#[cfg(feature = "cli")]
mod availability;
mod camera;
mod color;
mod drawing;
mod glyphs;
mod inspection;
mod joints;
mod layers;
mod links;
#[cfg(feature = "cli")]
mod live_joints;
mod measurements;
mod motion;
mod options;
mod orbit;
mod playback;
#[cfg(feature = "cli")]
mod pointing;
mod resolution;
mod screen;
mod selection;
mod settings;
mod timeline;
#[cfg(feature = "cli")]
mod trace;
#[cfg(feature = "cli")]
mod trails;

use std::sync::{Arc, Mutex};

pub use action::Action;
#[cfg(feature = "cli")]
pub(crate) use availability::Unavailable;
pub use color::ColorBy;
pub use glyphs::Glyphs;
pub(crate) use glyphs::ascii_tone;
#[cfg(feature = "cli")]
pub(crate) use layers::LayerChoice;
pub(crate) use layers::LayerPosition;
pub(crate) use measurements::{MeasuredPose, Measurements};
use orbit::Orbit;
#[cfg(feature = "cli")]
pub(crate) use playback::FrameSequence;
use playback::Playback;
#[cfg(feature = "cli")]
pub(crate) use pointing::{PoseKey, PosedModel};
pub use resolution::Resolution;
pub(crate) use screen::Output;
use screen::Screen;
use selection::Selection;
use settings::Settings;
pub(crate) use timeline::Timeline;

use crate::model::Model;
use crate::render::{Camera, Subject};
#[cfg(feature = "cli")]
use crate::render::{Fit, SubjectOptions};

/// A model, a camera and a clock: the state behind the widget.
///
/// It has no thread and reads no clock. Give it [actions](Self::apply) and [time](Self::advance), and render its
/// [`widget`](Self::widget).
///
/// ```
/// use std::time::Duration;
/// use wirebird::{Action, Model, Viewer};
///
/// let mut viewer = Viewer::new(Model::built_in("walker")?);
/// let before = viewer.bitmap().clone();
/// viewer.apply(Action::Yaw(45.0));
/// viewer.advance(Duration::from_millis(500));
/// assert_eq!(viewer.camera().yaw, 45.0);
/// assert_ne!(*viewer.bitmap(), before);
/// # Ok::<(), wirebird::LoadError>(())
/// ```
pub struct Viewer {
    model: Arc<Model>,
    /// The choices that outlive the model.
    settings: Settings,
    /// The choices that belong to this model and its later versions.
    selection: Selection,
    playback: Playback,
    orbit: Orbit,
    screen: Screen,
    /// The model as measured for the camera. It is a cache, behind a lock so that read-only widgets can fill it.
    subject: Mutex<Option<Subject>>,
}

impl Viewer {
    /// A viewer at the model's first frame, playing. Pass an [`Arc`] to share a model between viewers.
    pub fn new(model: impl Into<Arc<Model>>) -> Self {
        let model: Arc<Model> = model.into();
        Self {
            settings: Settings::default(),
            selection: Selection::default_for(&model),
            playback: Playback::new(model.defaults.spin),
            orbit: Orbit::at(Camera::default_for(&model)),
            screen: Screen::default(),
            subject: Mutex::default(),
            model,
        }
    }

    /// The model on show.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Shows another model, keeping the camera, the time and all settings, but no [transform](Self::set_transform).
    ///
    /// [Joints](Self::set_joint) keep their values by name. The new model is fitted to the picture, unless the
    /// [framed bounds](Self::set_framed_bounds) are fixed.
    pub fn set_model(&mut self, model: impl Into<Arc<Model>>) {
        let model = model.into();
        self.selection.carry_over(&self.model, &model);
        self.model = model;
        self.subject = Mutex::default();
    }

    /// Shows the whole model in place of its preview, with the same framing.
    #[cfg(feature = "cli")]
    pub(crate) fn replace_preview(&mut self, whole: Arc<Model>) {
        let options = SubjectOptions { fit: Fit::Subject, dimensions: false, ..self.subject_options() };
        let hull = Subject::new(self.model.clone(), options, &[]).hull().collect();
        self.set_model(whole);
        self.selection.preview_hull = Some(hull);
    }

    /// Shows an unrelated model from its first frame, as seen from `start`. Only the settings and the speed stay.
    #[cfg(feature = "cli")]
    pub(crate) fn switch_model(&mut self, model: Arc<Model>, start: Camera) {
        self.selection = Selection::default_for(&model);
        self.playback.restart(self.settings.spin.unwrap_or(model.defaults.spin));
        self.orbit = Orbit::at(start);
        if let Some(side_view) = self.settings.side_view {
            self.orbit.head_for(side_view.side.camera());
            self.orbit.arrive();
        }
        if let Some(section) = &mut self.settings.draw.section {
            // A cut that would miss the new model goes through its middle.
            let (bounds, axis) = (model.extent(), section.axis as usize);
            section.at = section.at.filter(|&at| bounds.low[axis] < at && at < bounds.high[axis]);
        }
        self.screen.drawn_style = None;
        self.model = model;
        self.subject = Mutex::default();
    }

    /// The model on show, for another thread to work on.
    #[cfg(feature = "cli")]
    pub(crate) fn shared_model(&self) -> &Arc<Model> {
        &self.model
    }
}

impl std::fmt::Debug for Viewer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Viewer").field("model", self.model()).field("camera", &self.camera()).finish_non_exhaustive()
    }
}
