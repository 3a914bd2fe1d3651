//! glTF's nodes as a tree of parts.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::schema::{Document, Node, Whole};
use crate::model::limits::{MAX_PARTS, check_limit};
use crate::model::{Joint, LoadError, ModelBuilder, Part, PartKind, Pose};

/// Makes each node the part with the same index. Returns those of the default scene, in rising order, but for hidden
/// ones and those below them.
pub(super) fn read(document: &Document, model: &mut ModelBuilder) -> Result<Vec<usize>, LoadError> {
    let nodes = &document.nodes;
    check_limit(nodes.len() as u64, MAX_PARTS, "nodes")?;
    for (index, node) in nodes.iter().enumerate() {
        let mesh_name = node.mesh.and_then(|mesh| document.meshes.get(mesh.0)?.name.as_ref());
        let given = node.name.iter().chain(mesh_name).find(|name| !name.is_empty());
        let name = given.cloned().unwrap_or_else(|| format!("node {index}"));
        model.push_part(Part { joint: joint(node), ..Part::new(name, None, PartKind::Jointed) });
    }
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            child.of(nodes, "node")?;
            if model.parts[child.0].parent.replace(parent).is_some() {
                let cause = format!("node {} has two parents, or is in a cycle: nodes must form a tree", child.0);
                return Err(LoadError::invalid(cause));
            }
        }
    }
    for joint in document.skins.iter().flat_map(|skin| &skin.joints) {
        model.parts.get_mut(joint.0).into_iter().for_each(|part| part.is_bone = true);
    }
    let mut open: Vec<Whole> = match document.scenes.is_empty() {
        true => (0..nodes.len()).filter(|&node| model.parts[node].parent.is_none()).map(Whole).collect(),
        false => document.scene.unwrap_or(Whole(0)).of(&document.scenes, "scene")?.nodes.clone(),
    };
    let mut is_shown = vec![false; nodes.len()];
    while let Some(index) = open.pop() {
        let node = index.of(nodes, "node")?;
        if node.extensions.visibility.visible != Some(false) && !std::mem::replace(&mut is_shown[index.0], true) {
            open.extend(&node.children);
        }
    }
    // Before anything is decoded, a cycle is refused.
    model.compose(&vec![Pose::IDENTITY; nodes.len()])?;
    Ok((0..nodes.len()).filter(|&node| is_shown[node]).collect())
}

pub(super) fn affine(columns: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(columns))
}

pub(super) fn rotation(components: [f64; 4]) -> DQuat {
    DQuat::from_vec4(DVec4::from(components).normalize_or(DVec4::W))
}

fn joint(node: &Node) -> Joint {
    if let Some(matrix) = node.matrix.as_deref() {
        return Joint::Fixed(affine(matrix));
    }
    Joint::Posed(Pose {
        translation: node.translation.map_or(DVec3::ZERO, DVec3::from),
        rotation: node.rotation.map_or(DQuat::IDENTITY, rotation),
        scale: node.scale.map_or(DVec3::ONE, DVec3::from),
    })
}
