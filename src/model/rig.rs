//! Parts whose rotations compose, and the bonds by which a mesh's points follow them.
//!
//! All of a mesh's points are in one fixed-point space, assembled as in some reference pose, so that welding, creases
//! and simplification need know nothing of motion. A bone leads from that space to its part's own.

use glam::{DAffine3, DQuat, DVec3};

use super::{Animation, Keys, Tree};
use crate::math::Point;

pub(crate) struct Rig {
    pub tree: Tree<Joint>,
    pub bones: Vec<Bone>,
    /// What [`Mesh::bonds`](super::Mesh::bonds) are indices of.
    pub bonds: Vec<Bond<Point>>,
    /// At rest.
    pub morph_weights: Vec<f64>,
    pub animations: Vec<Animation>,
    /// From the file's units to the mesh's.
    pub to_mesh: DAffine3,
    /// For a skeleton that came without a mesh: the smoothed path of its hips, which the camera follows.
    pub travel: Option<Keys>,
}

/// A part's place relative to its parent.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Pose {
    pub const IDENTITY: Self = Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };
}

#[derive(Clone, Copy)]
pub(crate) struct Joint {
    pub rest: Pose,
    /// Stands in for the pose of a part that never moves on its parent.
    pub fixed: Option<DAffine3>,
}

impl Joint {
    pub fn matrix(&self, pose: &Pose) -> DAffine3 {
        self.fixed
            .unwrap_or_else(|| DAffine3::from_scale_rotation_translation(pose.scale, pose.rotation, pose.translation))
    }
}

impl Tree<Joint> {
    pub fn rest(&self) -> impl Iterator<Item = Pose> {
        self.parts().iter().map(|part| part.joint.rest)
    }

    /// Fills `worlds` with each part's transform to the world.
    pub fn compose(&self, poses: &[Pose], worlds: &mut Vec<DAffine3>) {
        self.place(DAffine3::IDENTITY, worlds, |parent, index, joint| parent * joint.matrix(&poses[index]));
    }
}

pub(crate) struct Bone {
    pub part: usize,
    /// From the reference pose, in the file's units, to the part's own space.
    pub from_reference: DAffine3,
}

/// All that moves a point. Points in the same place are welded only if their bonds are the same.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Bond<Shift> {
    pub pulls: Box<[Pull]>,
    /// The index of a morph weight, and the point's shift when that is 1.
    pub morphs: Box<[(u32, Shift)]>,
}

impl<Shift> Bond<Shift> {
    pub fn strongest_bone(&self) -> u32 {
        self.pulls.iter().max_by_key(|pull| pull.share).map_or(0, |pull| pull.bone)
    }

    pub fn rigid(bone: usize) -> Self {
        Self { pulls: [Pull { bone: bone as u32, share: Pull::WHOLE }].into(), morphs: [].into() }
    }
}

/// One bone's say in where a point goes. A bond's shares add up to [`Pull::WHOLE`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Pull {
    pub bone: u32,
    pub share: u32,
}

impl Pull {
    pub const BITS: u32 = 12;
    pub const WHOLE: u32 = 1 << Self::BITS;
}
