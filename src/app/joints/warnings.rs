//! The warnings that a log and a stream have in common.

use std::f64::consts::PI;

use crate::model::{JointKind, RobotJoint};
use crate::text::quoted;

/// A real joint passes its limits a little, but one that passes them by half a turn was probably logged in degrees.
const SUSPICIOUS_EXCESS: f64 = PI;

/// Returns a warning if `value` seems to be in degrees.
pub(super) fn about_degrees(joint: &RobotJoint, value: f64) -> Option<String> {
    let [low, high] = joint.limits.filter(|_| joint.kind() == JointKind::Revolute)?;
    ((low - value).max(value - high) > SUSPICIOUS_EXCESS)
        .then(|| format!("values must be in radians, but {} is far outside its limits", quoted(joint.name())))
}

/// The warning for a joint that both `--joint` and a column set.
pub(crate) fn about_override(joint: &RobotJoint) -> String {
    format!("the column {} overrides --joint", quoted(joint.name()))
}
