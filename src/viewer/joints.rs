//! Posing a model: a robot's joints, and the transforms of parts.

use super::Viewer;
use crate::model::limits::coordinate;
use crate::model::{JointKind, PartId, Transform};

/// One step of a joint that turns.
const STEP_DEGREES: f64 = 5.0;
/// This many steps take a sliding joint through its range.
const SLIDE_STEPS: f64 = 20.0;
/// A value within this share of a step of zero is a rounding error.
const ZERO_TOLERANCE: f64 = 1e-9;

impl Viewer {
    /// Sets a robot's [joint](crate::Model::joints), in radians or metres, whatever its limits. Its mimics follow.
    ///
    /// Returns false, and does nothing, if the model has no such joint, if it is a mimic, or if the value is not a
    /// finite number within 1e100. It allocates nothing. The fit is that of the first frame, so give a robot that will
    /// reach far its [framed bounds](Self::set_framed_bounds).
    ///
    /// ```no_run
    /// let mut viewer = wirebird::Viewer::new(wirebird::Model::load("arm.urdf")?);
    /// assert!(viewer.set_joint("elbow", 90f64.to_radians()));
    /// # Ok::<(), wirebird::LoadError>(())
    /// ```
    pub fn set_joint(&mut self, name: &str, value: f64) -> bool {
        let joint = self.model.joints().iter().position(|joint| joint.name == name && !joint.is_mimic());
        let Some(joint) = joint.filter(|_| coordinate(value).is_ok()) else { return false };
        self.set_joint_at(joint, value);
        self.selection.is_moved_by_program |= self.measured_subject().is_some();
        true
    }

    /// What a joint is set to or, for a mimic, what follows from that. The sweep does not change it.
    pub fn joint(&self, name: &str) -> Option<f64> {
        let joint = self.model.joints().iter().position(|joint| joint.name == name)?;
        Some(self.model.joint_value(joint, &self.selection.joint_values, |_| 0.0))
    }

    pub(crate) fn set_joint_at(&mut self, joint: usize, value: f64) {
        self.selection.joint_values[joint] = value;
        if let Some(subject) = self.measured_subject() {
            subject.pose_state.set_joint(joint, value);
        }
    }

    /// The index of the selected part's joint, if it has one.
    pub(crate) fn selected_joint(&self) -> Option<usize> {
        self.model.joint_of(self.selection.part?)
    }

    /// Whether a log or a stream gives the selected joint its value, so that it cannot be moved by hand.
    pub(crate) fn is_selected_joint_driven(&self) -> bool {
        self.selected_joint().map(|joint| self.model.leader_of(joint)).is_some_and(|joint| {
            self.selection.streamed_joints.contains(&joint) || self.selection.clip.sets_joint(&self.model, joint)
        })
    }

    /// Calls `visit` with the index and the present value of each of these joints, including any sweep.
    pub(crate) fn for_each_joint_value(&self, joints: impl Iterator<Item = usize>, mut visit: impl FnMut(usize, f64)) {
        self.with_subject(|subject| {
            subject.pose(self.animation_time());
            for joint in joints {
                visit(joint, subject.pose_state.joint_value(&self.model, joint));
            }
        });
    }

    /// Moves the selected part's joint within its limits. For a mimic, it moves the joint that is followed.
    pub(super) fn move_joint(&mut self, steps: i32) {
        let Some(selected) = self.selected_joint() else { return };
        let index = self.model.leader_of(selected);
        let joint = &self.model.joints()[index];
        let from = self.selection.joint_values[index];
        let [low, high] = joint.range_of_motion(0.0);
        let step =
            if joint.kind == JointKind::Prismatic { (high - low) / SLIDE_STEPS } else { STEP_DEGREES.to_radians() };
        let mut to = from + step * f64::from(steps);
        if to.abs() < ZERO_TOLERANCE * step {
            to = 0.0;
        }
        if let Some([low, high]) = joint.limits {
            to = to.clamp(low, high);
        }
        // From outside the limits, clamping would turn a step away from them into a leap the other way.
        if (to - from) * f64::from(steps) <= 0.0 {
            return;
        }
        self.set_joint_at(index, to);
        let options = self.subject_options();
        if let Some(subject) = self.measured_subject() {
            subject.remeasure(&options);
        }
    }

    /// Puts a part at this place on its parent, in place of its rest pose and its animation.
    ///
    /// After its first call for a model, this rebuilds and allocates nothing. Nor does it change the fit, so give a
    /// model that will reach far its [framed bounds](Self::set_framed_bounds).
    pub fn set_transform(&mut self, part: PartId, transform: Transform) {
        self.selection.is_moved_by_program = true;
        self.with_subject(|subject| subject.set_transform(part.0, transform.0));
    }

    /// The map from a part's own space to the model's, at present. For a part of another model, it is the identity.
    pub fn world_transform(&mut self, part: PartId) -> Transform {
        self.with_subject(|subject| {
            subject.pose(self.animation_time());
            subject.pose_state.worlds.get(part.0).copied().map_or(Transform::IDENTITY, Transform)
        })
    }
}
