//! Finds a model's skeleton. It consists of the parts that are bones, or of all jointed parts if none is a bone.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::mesh_builder::Skipped;
use super::{
    Binding, Bone, Instance, LoadError, MeshBuilder, Model, ModelBuilder, Origin, Part, PartKind, PoseState,
    SkeletonJoint, Skin, Target, VertexMotion, tree,
};
use crate::cores::Cores;
use crate::mesh::Value;

/// Exporters write a translation for every joint, although few change. A joint counts as translated only if it moves by
/// more than this fraction of its distance from its parent, which is well above the rounding error of the keys.
const MIN_RELATIVE_TRANSLATION: f64 = 1e-3;

/// A part that belongs to the skeleton.
struct Node {
    part: usize,
    /// The index of the node of its nearest ancestor in the skeleton.
    parent: Option<usize>,
}

/// Lists the parts in `order` that belong to the skeleton. `order` must have each part after its parent.
fn skeleton_nodes(parts: &[Part], order: impl Iterator<Item = usize>) -> Vec<Node> {
    let has_bones = parts.iter().any(|part| part.is_bone);
    let mut nodes = Vec::new();
    // For each part, this holds its own node, or the node of its nearest ancestor if it has none.
    let mut nearest_node = vec![None; parts.len()];
    for index in order {
        let part = &parts[index];
        let parent = part.parent.and_then(|parent| nearest_node[parent]);
        let is_joint = if has_bones { part.is_bone } else { part.kind == PartKind::Jointed && !part.is_link };
        if is_joint {
            nearest_node[index] = Some(nodes.len());
            nodes.push(Node { part: index, parent });
        } else {
            nearest_node[index] = parent;
        }
    }
    nodes
}

impl Model {
    /// Builds the skeleton overlay: a point on each joint and a line to its parent, skinned to move with the joints.
    pub(crate) fn skeleton(&self) -> Option<Instance> {
        let worlds = PoseState::new(self).worlds;
        let mut mesh = MeshBuilder::new();
        let mut bones = Vec::new();
        let order = self.tree.depth_first().map(|(index, _)| index);
        for Node { part, parent } in skeleton_nodes(self.tree.parts(), order) {
            let vertex = mesh.add_vertex(worlds[part].translation.into());
            mesh.add_point(vertex);
            if let Some(parent) = parent {
                mesh.add_line(&[parent as u32, vertex]);
            }
            mesh.bindings.push(vertex);
            bones.push(Bone { part, from_reference: DAffine3::from_translation(-worlds[part].translation) });
        }
        if bones.is_empty() {
            return None;
        }
        let bindings = (0..bones.len()).map(Binding::rigid).collect();
        mesh.motion = VertexMotion::Skin(Skin { bones, bindings });
        let Ok(Some(shape)) = mesh.into_shape(&mut Skipped::default(), Cores::ONE) else { return None };
        Some(Instance {
            shape: Arc::new(shape),
            part: 0,
            offset: DAffine3::IDENTITY,
            origin: Origin::default(),
            value: Value::MISSING,
        })
    }
}

impl ModelBuilder {
    /// Generates a body for the skeleton among the `shown` parts, whose indices must be in ascending order.
    pub(crate) fn add_figure_on_bones(&mut self, shown: &[usize]) -> Result<(), LoadError> {
        let is_translated = self.translated_parts();
        let order = tree::depth_first(&self.parts)?.into_iter().filter(|part| shown.binary_search(part).is_ok());
        let mut joints = Vec::new();
        for Node { part, parent } in skeleton_nodes(&self.parts, order) {
            // A bone of fixed length moves rigidly with the parent. Any other bone stretches to follow the joint.
            let has_rigid_bone = parent.is_some() && !is_translated[part];
            let bone_end = self.parts[part].parent.filter(|_| has_rigid_bone).unwrap_or(part);
            joints.push(SkeletonJoint { parent, socket: bone_end, turning: part, slides: is_translated[part] });
        }
        if joints.is_empty() { Ok(()) } else { self.add_figure(&joints) }
    }

    /// Returns, for each part, whether any animation changes its translation.
    fn translated_parts(&self) -> Vec<bool> {
        let mut is_translated = vec![false; self.parts.len()];
        for channel in self.animations.iter().flat_map(|animation| &animation.channels) {
            if let Target::Translation(part) = channel.target {
                let extent = channel.keys.extent();
                let threshold = MIN_RELATIVE_TRANSLATION * extent.middle().length();
                is_translated[part] |= extent.size().length() > threshold && extent.size() != DVec3::ZERO;
            }
        }
        is_translated
    }
}
