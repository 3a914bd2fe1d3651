//! Named parts, each placed on its parent.

use std::sync::OnceLock;

use glam::{DAffine3, DQuat, DVec3};

use super::{Hinge, LoadError};
use crate::text::quoted;

/// One of a model's parts, from [`ModelBuilder::add_part`](super::ModelBuilder::add_part) or
/// [`Model::part`](super::Model::part). It means something only to that model, or to one built the same way.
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
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PartKind {
    Jointed,
    /// Some of a mesh's elements, such as an OBJ group.
    Group,
    /// Not in the file: it only helps to place the others.
    Inner,
}

/// How a part is placed: the one place where kinds of model differ.
#[derive(Clone)]
pub(crate) enum Joint {
    /// Composed with its parent's transform, as in glTF and BVH. Animations can set this pose.
    Posed(Pose),
    /// Likewise, but no animation moves it.
    Fixed(DAffine3),
    /// By the value of the model's [`RobotJoint`](super::RobotJoint) with this index.
    Driven(usize),
    /// As in the original: its angles are added to its parent's.
    Summed(Box<Hinge>),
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

    /// The nearest pose, as a matrix may also shear.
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
        Self { name: name.into(), parent, kind, joint: Joint::Fixed(DAffine3::IDENTITY), is_bone: false }
    }

    pub fn is_listed(&self) -> bool {
        self.kind != PartKind::Inner
    }

    pub fn rest(&self) -> Pose {
        if let Joint::Posed(pose) = self.joint { pose } else { Pose::IDENTITY }
    }
}

pub(crate) struct Tree {
    parts: Vec<Part>,
    /// Depth first, so that one pass without recursion places them all.
    order: Vec<usize>,
    rows: OnceLock<Vec<Row>>,
}

/// A part in the tree as people see it, without the inner ones.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub part: usize,
    /// The index of a row.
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

    /// Each part after its parent, with its index.
    pub fn depth_first(&self) -> impl DoubleEndedIterator<Item = (usize, &Part)> {
        self.order.iter().map(|&index| (index, &self.parts[index]))
    }

    /// Depth first.
    pub fn rows(&self) -> &[Row] {
        self.rows.get_or_init(|| {
            // For each part, its own row or else its nearest ancestor's.
            let (mut rows, mut nearest) = (Vec::<Row>::new(), vec![None; self.parts.len()]);
            for (index, part) in self.depth_first() {
                let parent = part.parent.and_then(|parent| nearest[parent]);
                nearest[index] = if part.is_listed() { Some(rows.len()) } else { parent };
                let depth = parent.map_or(0, |parent: usize| rows[parent].depth + 1);
                rows.extend(part.is_listed().then_some(Row { part: index, parent, depth }));
            }
            rows
        })
    }

    pub fn has_hinges(&self) -> bool {
        self.parts.iter().any(|part| matches!(part.joint, Joint::Summed(_)))
    }

    /// The frames after which the hinges' motion repeats, at most `u64::MAX`; 1 if there are none.
    pub fn loop_frames(&self) -> u64 {
        let hinge = |frames, part: &Part| match &part.joint {
            Joint::Summed(hinge) => hinge.common_period(frames),
            _ => frames,
        };
        self.parts.iter().fold(1, hinge)
    }
}

/// The indices of `parts`, each after its parent and its elder siblings' descendants.
pub(super) fn depth_first(parts: &[Part]) -> Result<Vec<usize>, LoadError> {
    // The last slot is the roots' parent.
    let (mut first_child, mut next_sibling) = (vec![None; parts.len() + 1], vec![None; parts.len()]);
    for (index, part) in parts.iter().enumerate().rev() {
        if part.parent.is_some_and(|parent| parent >= parts.len()) {
            return Err(LoadError::invalid(format!("the parent of {} is not in the model", quoted(&part.name))));
        }
        next_sibling[index] = first_child[part.parent.unwrap_or(parts.len())].replace(index);
    }
    let (mut order, mut open) = (Vec::with_capacity(parts.len()), Vec::from_iter(first_child[parts.len()]));
    let mut is_reached = vec![false; parts.len()];
    while let Some(index) = open.pop() {
        is_reached[index] = true;
        order.push(index);
        open.extend(next_sibling[index].into_iter().chain(first_child[index]));
    }
    match is_reached.iter().position(|&reached| !reached) {
        None => Ok(order),
        Some(index) => {
            let name = quoted(&parts[index].name);
            Err(LoadError::invalid(format!("{name} is in a cycle, or below one: parts must form a tree")))
        }
    }
}
