//! Describes a robot's joints, each of which rotates or slides one part by one value.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use glam::{DAffine3, DVec3};

use super::Animation;
#[cfg(feature = "urdf")]
use super::{Channel, Interpolation, Keys, Target};

/// How long the sweep spends on each joint. Longer is easier to follow, but delays the later joints.
#[cfg(feature = "urdf")]
const SWEEP_SECONDS: f32 = 4.0;
/// How far a prismatic joint without limits slides each way, in metres. It must be visible on a large robot without
/// taking a small one apart.
const UNLIMITED_SLIDE_RANGE: f64 = 0.25;
/// The share of a joint's range by which a value may pass a limit. Files round pi/2 to 1.57, and 90 degrees is within it.
const LIMIT_TOLERANCE: f64 = 1e-3;

/// A movable joint of a robot. [`Model::joints`](crate::Model::joints) lists them, and
/// [`Viewer::set_joint`](crate::Viewer::set_joint) sets one.
#[derive(Clone, Debug)]
pub struct RobotJoint {
    pub(crate) name: String,
    pub(crate) kind: JointKind,
    /// The lower and the upper limit.
    pub(crate) limits: Option<[f64; 2]>,
    /// The transform from its part to the parent when the value is zero.
    pub(crate) origin: DAffine3,
    /// A unit vector in its part's space.
    pub(crate) axis: DVec3,
    pub(crate) mimic: Option<Mimic>,
}

/// How a [`RobotJoint`] moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// It rotates, and its value is in radians.
    Revolute,
    /// It rotates without limits, and its value is in radians.
    Continuous,
    /// It slides, and its value is in metres.
    Prismatic,
}

/// A joint's value as a linear function of another's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mimic {
    /// The index of the joint that is followed, which is not itself a mimic.
    pub leader: usize,
    pub multiplier: f64,
    pub offset: f64,
}

impl JointKind {
    /// Returns the name that URDF gives this type of joint.
    pub fn name(self) -> &'static str {
        match self {
            Self::Revolute => "revolute",
            Self::Continuous => "continuous",
            Self::Prismatic => "prismatic",
        }
    }
}

impl RobotJoint {
    /// Returns the joint's name in the file, with control codes removed.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns whether the joint rotates or slides.
    pub fn kind(&self) -> JointKind {
        self.kind
    }

    /// Returns the range of values that the file allows, if the joint has limits.
    pub fn limits(&self) -> Option<RangeInclusive<f64>> {
        self.limits.map(|[low, high]| low..=high)
    }

    /// Returns whether the joint follows another joint, and so cannot be set.
    pub fn is_mimic(&self) -> bool {
        self.mimic.is_some()
    }

    /// Returns whether `value` is past a limit by more than rounding explains.
    pub(crate) fn is_outside_limits(&self, value: f64) -> bool {
        self.limits.is_some_and(|[low, high]| {
            // A log keeps its values as `f32`, which matters for a joint whose limits are equal.
            let margin = LIMIT_TOLERANCE * (high - low) + f64::from(f32::EPSILON) * value.abs();
            !(low - margin..=high + margin).contains(&value)
        })
    }

    /// Returns the transform from the joint's part to its parent when the joint has this value.
    pub(crate) fn transform(&self, value: f64) -> DAffine3 {
        self.origin
            * match self.kind {
                JointKind::Prismatic => DAffine3::from_translation(self.axis * value),
                JointKind::Revolute | JointKind::Continuous => DAffine3::from_axis_angle(self.axis, value),
            }
    }

    /// Returns the ends of the joint's range of motion: its limits, or a default range on each side of `value`.
    pub(crate) fn range_of_motion(&self, value: f64) -> [f64; 2] {
        let range = if self.kind == JointKind::Prismatic { UNLIMITED_SLIDE_RANGE } else { PI };
        self.limits.unwrap_or([value - range, value + range])
    }

    /// Moves `value` by `fraction` of the way to the upper end of the range, or to the lower end if `fraction` is
    /// negative.
    pub(super) fn swept(&self, value: f64, fraction: f64) -> f64 {
        let [low, high] = self.range_of_motion(value);
        let end = if fraction > 0.0 { high } else { low };
        value + (end - value) * fraction.abs()
    }
}

impl Animation {
    /// Makes an animation that takes each joint in turn to one end of its range, to the other, and back. Returns `None`
    /// if no joint can move.
    #[cfg(feature = "urdf")]
    pub(crate) fn sweep(joints: &[RobotJoint]) -> Option<Self> {
        let can_move = |joint: &RobotJoint| !joint.is_mimic() && joint.limits.is_none_or(|[low, high]| low < high);
        let mut channels = Vec::new();
        for (index, _) in joints.iter().enumerate().filter(|(_, joint)| can_move(joint)) {
            let turn = channels.len();
            channels.push(Channel {
                target: Target::Sweep(index),
                keys: Keys {
                    times: [0.0, 0.25, 0.75, 1.0].map(|fraction| (turn as f32 + fraction) * SWEEP_SECONDS).into(),
                    values: [0.0, 1.0, -1.0, 0.0].into(),
                    width: 1,
                    interpolation: Interpolation::Linear,
                },
            });
        }
        let seconds = channels.len() as f64 * f64::from(SWEEP_SECONDS);
        (seconds > 0.0).then(|| Self { name: "sweep".into(), seconds, frame_seconds: None, channels })
    }
}
