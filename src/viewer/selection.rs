//! The choices that make sense only for one model and its later versions.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;

use super::layers::LayerChoice;
use crate::model::{Clip, Model, PartName, RobotJoint, SharedDistribution};
use crate::render::Marks;

pub(super) struct Selection {
    pub clip: Clip,
    /// The index of the part that is highlighted.
    pub part: Option<usize>,
    /// The parts to draw. If it is empty, all are drawn.
    pub only: Arc<[PartName]>,
    /// The parts whose paths are drawn.
    pub trails: Arc<[PartName]>,
    /// Points to keep in view in place of the model.
    pub framed: Option<Arc<[DVec3]>>,
    /// The hull of the preview that the model replaced, if there was one.
    pub preview_hull: Option<Arc<[DVec3]>>,
    /// The time of each step of a simulation, as text of one width.
    pub step_times: Vec<String>,
    pub marks: Marks,
    pub layers: LayerChoice,
    pub shared_distribution: Option<SharedDistribution>,
    /// The value of each of a robot's joints.
    pub joint_values: Vec<f64>,
    /// The indices of the joints that a stream sets.
    pub streamed_joints: Vec<usize>,
    /// The range of each joint that is kept in the picture. It is empty unless the robot follows a stream.
    pub live_ranges: Vec<[f64; 2]>,
    /// Whether a program has moved a joint or a part since the model was measured.
    pub is_moved_by_program: bool,
    /// The turntable's speed until the user chooses one. Later versions of the model do not change it.
    pub default_spin: f64,
}

impl Selection {
    pub fn default_for(model: &Model) -> Self {
        Self {
            clip: model.default_clip(),
            part: None,
            only: Arc::default(),
            trails: Arc::default(),
            framed: None,
            preview_hull: None,
            step_times: Vec::new(),
            marks: Marks::default(),
            layers: LayerChoice::default(),
            shared_distribution: None,
            joint_values: vec![0.0; model.joints().len()],
            streamed_joints: Vec::new(),
            live_ranges: Vec::new(),
            is_moved_by_program: false,
            default_spin: model.defaults.spin,
        }
    }

    /// Finds by name, in `new`, the parts and joints that were selected in `old`.
    pub fn carry_over(&mut self, old: &Model, new: &Model) {
        // A file's unnamed part takes the file's name, which differs between the frames of a sequence.
        let renamed = |mut part: PartName| {
            if let Some(new_name) = new.name_of_unnamed_part()
                && old.name_of_unnamed_part() == Some(&part.name)
            {
                part.name = new_name.into();
            }
            part
        };
        self.part = self.part.and_then(|part| new.parts_named(&renamed(old.name_of(part))).first().copied());
        if !self.only.is_empty() {
            self.only = self.only.iter().cloned().map(renamed).collect();
        }
        if !self.trails.is_empty() {
            self.trails = self.trails.iter().cloned().map(renamed).collect();
        }

        // A file is also read again just to get another field, and then the framing stays.
        self.preview_hull.take_if(|_| old.extent() != new.extent());
        self.is_moved_by_program = false;
        self.streamed_joints.clear();
        self.live_ranges.clear();
        let clip_count = new.animations().len();
        let has_lost_its_clip = matches!(self.clip, Clip::One(index) if index >= clip_count);
        if clip_count == 0 || old.animations().is_empty() || has_lost_its_clip {
            self.clip = new.default_clip();
        }

        // In reverse, so that the first of several joints with one name wins.
        let values: HashMap<_, _> = old.joints().iter().map(RobotJoint::name).zip(&self.joint_values).rev().collect();
        self.joint_values =
            new.joints().iter().map(|joint| values.get(joint.name()).map_or(0.0, |&&value| value)).collect();
    }
}
