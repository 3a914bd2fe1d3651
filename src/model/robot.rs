//! A robot's joints: each turns or slides one part by one value.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use glam::{DAffine3, DVec3};

use super::{Animation, Channel, Interpolation, Joint, Keys, Model, Target};

/// The seconds that the sweep gives each joint.
const SWEEP_SECONDS: f32 = 4.0;
/// How far a slide with no limits is swept each way, in metres.
const FREE_SLIDE: f64 = 0.25;

/// A movable joint of a robot. [`Model::joints`] lists them, and [`Viewer::set_joint`](crate::Viewer::set_joint) sets one.
#[derive(Clone, Debug)]
pub struct RobotJoint {
    pub(crate) name: String,
    pub(crate) kind: JointKind,
    /// The lesser first.
    pub(crate) limits: Option<[f64; 2]>,
    /// Where its part is on the parent at zero.
    pub(crate) origin: DAffine3,
    /// Of unit length, in its part's space.
    pub(crate) axis: DVec3,
    pub(crate) mimic: Option<Mimic>,
}

/// How a [`RobotJoint`] moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// It turns, in radians.
    Revolute,
    /// It turns without end, in radians.
    Continuous,
    /// It slides, in metres.
    Prismatic,
}

/// A joint's value as a linear function of another's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mimic {
    /// The index of a joint that follows no other.
    pub leader: usize,
    pub multiplier: f64,
    pub offset: f64,
}

impl JointKind {
    /// Its name in URDF.
    pub fn name(self) -> &'static str {
        match self {
            Self::Revolute => "revolute",
            Self::Continuous => "continuous",
            Self::Prismatic => "prismatic",
        }
    }
}

impl RobotJoint {
    /// Its name in the file, free of control codes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it turns or slides.
    pub fn kind(&self) -> JointKind {
        self.kind
    }

    /// The values that the file allows it, if it has limits.
    pub fn limits(&self) -> Option<RangeInclusive<f64>> {
        self.limits.map(|[low, high]| low..=high)
    }

    /// Whether it follows another joint, and so cannot be set.
    pub fn is_mimic(&self) -> bool {
        self.mimic.is_some()
    }

    /// Where its part is on the parent.
    pub(crate) fn transform(&self, value: f64) -> DAffine3 {
        self.origin
            * match self.kind {
                JointKind::Prismatic => DAffine3::from_translation(self.axis * value),
                JointKind::Revolute | JointKind::Continuous => DAffine3::from_axis_angle(self.axis, value),
            }
    }

    /// The ends of its travel: its limits, or else a fair way each side of `value`.
    pub(crate) fn travel(&self, value: f64) -> [f64; 2] {
        let reach = if self.kind == JointKind::Prismatic { FREE_SLIDE } else { PI };
        self.limits.unwrap_or([value - reach, value + reach])
    }

    /// `share` of the way from `value` to the upper end of its travel or, if that is negative, to the lower.
    fn swept(&self, value: f64, share: f64) -> f64 {
        value + (self.travel(value)[usize::from(share > 0.0)] - value) * share.abs()
    }
}

impl Model {
    /// Its movable joints in the file's order, if it is a robot.
    pub fn joints(&self) -> &[RobotJoint] {
        &self.joints
    }

    /// The joint that moves a part on its parent.
    pub(crate) fn joint_of(&self, part: usize) -> Option<usize> {
        if let Joint::Driven(index) = self.tree.parts()[part].joint { Some(index) } else { None }
    }

    /// The joint that must be set to move this one.
    pub(crate) fn leader_of(&self, joint: usize) -> usize {
        self.joints[joint].mimic.map_or(joint, |mimic| mimic.leader)
    }

    /// A joint's value, given what each joint is set to and how far each is swept from there.
    pub(crate) fn joint_value(&self, joint: usize, values: &[f64], sweep_of: impl Fn(usize) -> f64) -> f64 {
        let leader = self.leader_of(joint);
        let value = self.joints[leader].swept(values[leader], sweep_of(leader));
        self.joints[joint].mimic.map_or(value, |mimic| value * mimic.multiplier + mimic.offset)
    }
}

impl Animation {
    /// Takes each joint in turn to one end of its travel, to the other, and back. `None` if none can move.
    pub(crate) fn sweep(joints: &[RobotJoint]) -> Option<Self> {
        let can_move = |joint: &RobotJoint| !joint.is_mimic() && joint.limits.is_none_or(|[low, high]| low < high);
        let movers = joints.iter().enumerate().filter(|(_, joint)| can_move(joint));
        let channels = Vec::from_iter(movers.enumerate().map(|(turn, (joint, _))| Channel {
            target: Target::Sweep(joint),
            keys: Keys {
                times: [0.0, 0.25, 0.75, 1.0].map(|share| (turn as f32 + share) * SWEEP_SECONDS).into(),
                values: [0.0, 1.0, -1.0, 0.0].into(),
                width: 1,
                interpolation: Interpolation::Linear,
            },
        }));
        let seconds = channels.len() as f64 * f64::from(SWEEP_SECONDS);
        (seconds > 0.0).then(|| Self { name: "sweep".into(), seconds, frame_seconds: None, channels })
    }
}
