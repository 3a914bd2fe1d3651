//! Posing a robot.

use std::collections::HashMap;

use super::Viewer;
use crate::model::limits::coordinate;
use crate::model::{JointKind, Model, RobotJoint};

/// A step of a joint that turns.
const STEP_DEGREES: f64 = 5.0;
/// So many steps take a slide through its travel.
const SLIDE_STEPS: f64 = 20.0;

impl Viewer {
    /// Sets a robot's [joint](Model::joints), in radians or metres, whatever its limits. Its mimics follow.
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
        let joint = joint.filter(|_| value.is_finite() && coordinate(value).is_ok());
        joint.inspect(|&joint| self.set_joint_at(joint, value)).is_some()
    }

    /// What a joint is set to or, for a mimic, what follows from that. The sweep does not change it.
    pub fn joint(&self, name: &str) -> Option<f64> {
        let joint = self.model.joints().iter().position(|joint| joint.name == name)?;
        Some(self.model.joint_value(joint, &self.joint_values, |_| 0.0))
    }

    pub(crate) fn set_joint_at(&mut self, joint: usize, value: f64) {
        self.joint_values[joint] = value;
        self.subject.iter_mut().for_each(|subject| subject.posture.set_joint(joint, value));
    }

    /// The joint of the chosen part, and its value in the last frame.
    pub(crate) fn chosen_joint(&self) -> Option<(&RobotJoint, f64)> {
        let joint = self.model.joint_of(self.overlays.chosen?)?;
        let value = match &self.subject {
            Some(subject) => subject.posture.joint_value(&self.model, joint),
            None => self.model.joint_value(joint, &self.joint_values, |_| 0.0),
        };
        Some((&self.model.joints()[joint], value))
    }

    /// A mimic moves by its leader.
    pub(super) fn move_joint(&mut self, steps: i32) {
        let Some(chosen) = self.overlays.chosen.and_then(|part| self.model.joint_of(part)) else { return };
        let index = self.model.leader_of(chosen);
        let (joint, value) = (&self.model.joints()[index], self.joint_values[index]);
        let [low, high] = joint.travel(0.0);
        let step =
            if joint.kind == JointKind::Prismatic { (high - low) / SLIDE_STEPS } else { STEP_DEGREES.to_radians() };
        let moved = value + step * f64::from(steps);
        // So that stepping there and back gives zero, and not what rounding leaves.
        let moved = if moved.abs() < 1e-9 * step { 0.0 } else { moved };
        let moved = joint.limits.map_or(moved, |[low, high]| moved.clamp(low, high));
        // From outside its limits, a step away from them would be clamped into a leap the other way.
        if (moved - value) * f64::from(steps) <= 0.0 {
            return;
        }
        self.set_joint_at(index, moved);
        self.subject.iter_mut().for_each(|subject| subject.measure_again(&self.staging));
    }

    /// For each joint of `next`, the value of the one that has its name now.
    pub(super) fn joint_values_for(&self, next: &Model) -> Vec<f64> {
        let named = self.model.joints().iter().map(RobotJoint::name).zip(&self.joint_values);
        let values = HashMap::<_, _>::from_iter(named.rev());
        next.joints().iter().map(|joint| values.get(joint.name()).map_or(0.0, |&&value| value)).collect()
    }
}
