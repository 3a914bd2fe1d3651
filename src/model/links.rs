//! Describes a robot's links: where their frames are, and which of their geometry is shown.

use glam::{DAffine3, DVec3};

use super::{AnimationTime, Model, PartName, Target};

/// Where the cosine of the pitch is below this, roll and yaw turn about the same axis and cannot be told apart. It is
/// far above the rounding error of a chain of joints, and far below any angle that is shown.
const GIMBAL_LOCK_COSINE: f64 = 1e-10;

/// Which of a robot's two sets of geometry is loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the command chooses the geometry"))]
pub(crate) enum RobotGeometry {
    #[default]
    Visual,
    Collision,
    /// The collision geometry is drawn over the visual.
    Both,
}

#[cfg(feature = "cli")]
impl RobotGeometry {
    pub const ALL: [Self; 3] = [Self::Visual, Self::Collision, Self::Both];

    /// Returns the name as it is written on the command line.
    pub fn name(self) -> &'static str {
        ["visual", "collision", "both"][self as usize]
    }

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

/// The geometry that a robot was loaded with, and what else could be asked for.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the command chooses the geometry"))]
pub(crate) struct LoadedGeometry {
    /// This differs from what was asked for if the file lacks that.
    pub shown: RobotGeometry,
    pub has_visual: bool,
    pub has_collision: bool,
    /// It is false for a pipe.
    pub can_be_read_again: bool,
}

#[cfg(feature = "cli")]
impl LoadedGeometry {
    /// Describes two robots that are shown together.
    pub fn union(self, other: Self) -> Self {
        Self {
            shown: if self.shown == other.shown { self.shown } else { RobotGeometry::Both },
            has_visual: self.has_visual || other.has_visual,
            has_collision: self.has_collision || other.has_collision,
            can_be_read_again: self.can_be_read_again || other.can_be_read_again,
        }
    }
}

/// A link's frame, in the terms of a URDF `<origin>`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkPose {
    pub position: [f64; 3],
    /// Roll, pitch and yaw in radians, which turn about the fixed x, y and z axes in that order.
    pub rpy: [f64; 3],
}

impl LinkPose {
    /// Decomposes a rigid transform. At a pitch of 90 degrees either way, the yaw is taken to be zero.
    pub fn of(frame: DAffine3) -> Self {
        let [x, y, z] = DVec3::AXES.map(|axis| frame.transform_vector3(axis));
        let pitch_cosine = x.x.hypot(x.y);
        let pitch = (-x.z).atan2(pitch_cosine);
        let (roll, yaw) =
            if pitch_cosine < GIMBAL_LOCK_COSINE { ((-z.y).atan2(y.y), 0.0) } else { (y.z.atan2(z.z), x.y.atan2(x.x)) };
        Self { position: frame.translation.into(), rpy: [roll, pitch, yaw] }
    }
}

impl Model {
    /// Returns the links among the parts named by `only` and their descendants, or all links if it names no part.
    pub(crate) fn links_within(&self, only: &[PartName]) -> Vec<usize> {
        let roots: Vec<_> = only.iter().flat_map(|name| self.parts_named(name)).collect();
        let is_wanted = self.with_descendants(&roots);
        let parts = self.tree.parts();
        (0..parts.len()).filter(|&part| parts[part].is_link && (roots.is_empty() || is_wanted[part])).collect()
    }

    /// Returns the index of the joint whose turn it is at `time`, if a sweep is playing.
    pub(crate) fn swept_joint(&self, time: AnimationTime) -> Option<usize> {
        if self.joints.is_empty() {
            return None;
        }
        let seconds = time.clip.looped(self, time.seconds) as f32;
        let channels = time.clip.animations(self).iter().flat_map(|animation| &animation.channels);
        channels.rev().find_map(|channel| match channel.target {
            Target::Sweep(joint) if channel.keys.times[0] <= seconds => Some(joint),
            _ => None,
        })
    }
}
