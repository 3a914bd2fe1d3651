//! Defines the tree of named parts, each of which is positioned relative to its parent.

use std::sync::OnceLock;

use glam::{DAffine3, DQuat, DVec3};

use super::{Hinge, LoadError};
use crate::text::quoted;

/// Identifies one of a model's parts. It comes from [`ModelBuilder::add_part`](super::ModelBuilder::add_part) or
/// [`Model::part`](super::Model::part), and is valid only for that model or for one that is built in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PartId(pub(crate) usize);

#[derive(Clone)]
pub(crate) struct Part {
    pub name: String,
    pub parent: Option<usize>,
    pub kind: PartKind,
    pub joint: Joint,
    /// Whether it is a joint of a skeleton.
    pub is_bone: bool,
    /// Whether it is a link of a robot, and so has a frame to show.
    pub is_link: bool,
    /// Whether it holds collision geometry that is drawn over its parent's visual geometry.
    pub is_collision_overlay: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PartKind {
    /// A node that has its own transform, such as a glTF node or a BVH joint.
    Jointed,
    /// A subset of a mesh's elements, such as an OBJ group.
    Group,
    /// A part that is not shown to the user, and only helps to position the others.
    Unlisted,
}

/// How a part is positioned relative to its parent. This is the one place where kinds of model differ.
#[derive(Clone)]
pub(crate) enum Joint {
    /// A pose that animations can change. It is composed with the parent's transform, as in glTF and BVH.
    Posed(Pose),
    /// A transform that no animation changes.
    Fixed(DAffine3),
    /// The transform comes from the value of the model's [`RobotJoint`](super::RobotJoint) with this index.
    #[cfg_attr(not(feature = "urdf"), expect(dead_code, reason = "only robots have joints"))]
    Driven(usize),
    /// A hinge, whose angles are added to its parent's as in the Amiga program.
    Hinged(Box<Hinge>),
}

/// A part's translation, rotation and scale relative to its parent.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Pose {
    pub const IDENTITY: Self = Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };

    /// Decomposes a matrix into a pose. Any shear in the matrix is lost.
    pub fn of(matrix: DAffine3) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        Self { translation, rotation: if rotation.is_finite() { rotation } else { DQuat::IDENTITY }, scale }
    }

    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Part {
    pub fn new(name: impl Into<String>, parent: Option<usize>, kind: PartKind) -> Self {
        Self {
            name: name.into(),
            parent,
            kind,
            joint: Joint::Fixed(DAffine3::IDENTITY),
            is_bone: false,
            is_link: false,
            is_collision_overlay: false,
        }
    }

    /// Returns whether the user can see and select this part.
    pub fn is_listed(&self) -> bool {
        self.kind != PartKind::Unlisted
    }

    /// Returns the pose that animations start from. It is the identity for a part that they cannot pose.
    pub fn rest(&self) -> Pose {
        if let Joint::Posed(pose) = self.joint { pose } else { Pose::IDENTITY }
    }
}

pub(crate) struct Tree {
    parts: Vec<Part>,
    /// The indices of the parts in depth-first order, so that one pass without recursion can position them all.
    order: Vec<usize>,
    rows: OnceLock<Vec<Row>>,
}

/// An entry in the tree as it is shown to the user, which leaves out the parts that are not listed.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub part: usize,
    /// The index of the parent's row.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command reports the tree"))]
    pub parent: Option<usize>,
    pub depth: usize,
}

impl Tree {
    pub fn new(parts: Vec<Part>) -> Result<Self, LoadError> {
        Ok(Self { order: depth_first(&parts)?, parts, rows: OnceLock::new() })
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Iterates over the parts and their indices, visiting each part after its parent.
    pub fn depth_first(&self) -> impl DoubleEndedIterator<Item = (usize, &Part)> {
        self.order.iter().map(|&index| (index, &self.parts[index]))
    }

    /// Returns the listed parts in depth-first order.
    pub fn rows(&self) -> &[Row] {
        self.rows.get_or_init(|| {
            let mut rows: Vec<Row> = Vec::new();
            // For each part, this holds its own row, or the row of its nearest ancestor if it has none.
            let mut nearest_row = vec![None; self.parts.len()];
            for (index, part) in self.depth_first() {
                let parent = part.parent.and_then(|parent| nearest_row[parent]);
                if part.is_listed() {
                    let depth = parent.map_or(0, |parent: usize| rows[parent].depth + 1);
                    nearest_row[index] = Some(rows.len());
                    rows.push(Row { part: index, parent, depth });
                } else {
                    nearest_row[index] = parent;
                }
            }
            rows
        })
    }

    pub fn has_hinges(&self) -> bool {
        self.parts.iter().any(|part| matches!(part.joint, Joint::Hinged(_)))
    }

    /// Returns the number of frames after which the hinges' motion repeats, saturating at `u64::MAX`. It is 1 if there
    /// are no hinges.
    pub fn loop_frames(&self) -> u64 {
        let mut frames = 1;
        for part in &self.parts {
            if let Joint::Hinged(hinge) = &part.joint {
                frames = hinge.common_period(frames);
            }
        }
        frames
    }
}

/// Returns the indices of `parts` in depth-first pre-order. It fails if the parts do not form a tree.
pub(super) fn depth_first(parts: &[Part]) -> Result<Vec<usize>, LoadError> {
    // The children are kept as linked lists. The extra last entry of `first_child` starts the list of roots.
    let mut first_child = vec![None; parts.len() + 1];
    let mut next_sibling = vec![None; parts.len()];
    for (index, part) in parts.iter().enumerate().rev() {
        if part.parent.is_some_and(|parent| parent >= parts.len()) {
            return Err(LoadError::invalid(format!("the parent of {} is not in the model", quoted(&part.name))));
        }
        next_sibling[index] = first_child[part.parent.unwrap_or(parts.len())].replace(index);
    }
    let mut order = Vec::with_capacity(parts.len());
    let mut is_reached = vec![false; parts.len()];
    let mut stack = Vec::new();
    if let Some(root) = first_child[parts.len()] {
        stack.push(root);
    }
    while let Some(index) = stack.pop() {
        is_reached[index] = true;
        order.push(index);
        if let Some(sibling) = next_sibling[index] {
            stack.push(sibling);
        }
        if let Some(child) = first_child[index] {
            stack.push(child);
        }
    }
    match is_reached.iter().position(|&reached| !reached) {
        None => Ok(order),
        Some(index) => {
            let name = quoted(&parts[index].name);
            Err(LoadError::invalid(format!("{name} is in a cycle, or below one: parts must form a tree")))
        }
    }
}
