//! A skeleton: the parts that are bones, or else all that are jointed.

use glam::{DAffine3, DVec3};

use super::{
    Binding, Bone, Instance, Limb, LoadError, MeshBuilder, Model, ModelBuilder, Part, PartKind, PoseState, Skin,
    Target, VertexMotion, tree,
};
use crate::cores::Cores;

/// Each joint among `parts`, after its parent, with that parent's place in the list.
fn joints(parts: &[Part], order: impl Iterator<Item = usize>) -> Vec<(usize, Option<usize>)> {
    let has_bones = parts.iter().any(|part| part.is_bone);
    // For each part, its own place in the list or else its nearest ancestor's.
    let (mut joints, mut nearest) = (Vec::new(), vec![None; parts.len()]);
    for index in order {
        let (part, parent) = (&parts[index], parts[index].parent.and_then(|parent| nearest[parent]));
        let is_joint = if has_bones { part.is_bone } else { part.kind == PartKind::Jointed };
        nearest[index] = if is_joint { Some(joints.len()) } else { parent };
        joints.extend(is_joint.then_some((index, parent)));
    }
    joints
}

impl Model {
    /// A point on each joint and a line to its parent, which move with them.
    pub(crate) fn skeleton(&self) -> Option<Instance> {
        let (worlds, mut mesh, mut bones) = (PoseState::new(self).worlds, MeshBuilder::new(), Vec::new());
        for (part, parent) in joints(self.tree.parts(), self.tree.depth_first().map(|(index, _)| index)) {
            let vertex = mesh.add_vertex(worlds[part].translation.into());
            mesh.add_point(vertex);
            parent.inspect(|&parent| mesh.add_line(&[parent as u32, vertex]));
            mesh.bindings.push(vertex);
            bones.push(Bone { part, from_reference: DAffine3::from_translation(-worlds[part].translation) });
        }
        let bindings = (0..bones.len()).map(Binding::rigid).collect();
        mesh.motion = VertexMotion::Skin(Skin { bones, bindings });
        let shape = mesh.into_shape(&mut Default::default(), Cores::ONE).ok()??.into();
        Some(Instance { shape, part: 0, offset: DAffine3::IDENTITY, origin: Default::default() })
    }
}

impl ModelBuilder {
    /// Gives a body to the skeleton among the `shown` parts, which are in rising order.
    pub(crate) fn add_figure_on_bones(&mut self, shown: &[usize]) -> Result<(), LoadError> {
        let mut slides = vec![false; self.parts.len()];
        for channel in self.animations.iter().flat_map(|animation| &animation.channels) {
            // Exporters write a translation for every joint, though few change.
            if let Target::Translation(part) = channel.target {
                let extent = channel.keys.extent();
                slides[part] |=
                    extent.size().length() > 1e-3 * extent.middle().length() && extent.size() != DVec3::ZERO;
            }
        }
        let order = tree::depth_first(&self.parts)?.into_iter().filter(|part| shown.binary_search(part).is_ok());
        let limb = |(part, parent): (usize, Option<usize>)| {
            let socket = self.parts[part].parent.filter(|_| parent.is_some() && !slides[part]).unwrap_or(part);
            Limb { parent, socket, turning: part, slides: slides[part] }
        };
        let limbs = Vec::from_iter(joints(&self.parts, order).into_iter().map(limb));
        if limbs.is_empty() { Ok(()) } else { self.add_figure(&limbs) }
    }
}
