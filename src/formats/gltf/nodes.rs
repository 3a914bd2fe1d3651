//! Converts glTF's nodes to a tree of parts.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::schema::{Document, Node, Unsigned};
use crate::model::limits::{MAX_PARTS, check_limit};
use crate::model::{Joint, LoadError, ModelBuilder, Part, PartKind, Pose};

/// Adds each node to the model as the part with the same index, and returns the visible nodes in ascending order.
pub(super) fn read(document: &Document, model: &mut ModelBuilder) -> Result<Vec<usize>, LoadError> {
    let nodes = &document.nodes;
    check_limit(nodes.len() as u64, MAX_PARTS, "nodes")?;
    for (index, node) in nodes.iter().enumerate() {
        let mesh_name = node.mesh.and_then(|mesh| document.meshes.get(mesh.0)?.name.as_ref());
        let name = node.name.iter().chain(mesh_name).find(|name| !name.is_empty());
        let name = name.cloned().unwrap_or_else(|| format!("node {index}"));
        model.push_part(Part { joint: joint(node), ..Part::new(name, None, PartKind::Jointed) });
    }
    set_parents(nodes, &mut model.parts)?;
    for joint in document.skins.iter().flat_map(|skin| &skin.joints) {
        if let Some(part) = model.parts.get_mut(joint.0) {
            part.is_bone = true;
        }
    }
    let visible = visible_nodes(document, &model.parts)?;
    // Composing the transforms fails on a cycle, so such a file is refused before any of its data is decoded.
    model.compose(&vec![Pose::IDENTITY; nodes.len()])?;
    Ok(visible)
}

fn set_parents(nodes: &[Node], parts: &mut [Part]) -> Result<(), LoadError> {
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            child.look_up(nodes, "node")?;
            if parts[child.0].parent.replace(parent).is_some() {
                let cause = format!("node {} has two parents, or is in a cycle: nodes must form a tree", child.0);
                return Err(LoadError::invalid(cause));
            }
        }
    }
    Ok(())
}

/// Returns the nodes of the default scene, except for hidden nodes and their descendants. If the file has no scenes,
/// every node without a parent is a root.
fn visible_nodes(document: &Document, parts: &[Part]) -> Result<Vec<usize>, LoadError> {
    let nodes = &document.nodes;
    let mut stack: Vec<Unsigned> = if document.scenes.is_empty() {
        (0..nodes.len()).filter(|&node| parts[node].parent.is_none()).map(Unsigned).collect()
    } else {
        document.scene.unwrap_or(Unsigned(0)).look_up(&document.scenes, "scene")?.nodes.clone()
    };
    let mut is_visible = vec![false; nodes.len()];
    while let Some(index) = stack.pop() {
        let node = index.look_up(nodes, "node")?;
        let is_hidden = node.extensions.visibility.visible == Some(false);
        if !is_hidden && !is_visible[index.0] {
            is_visible[index.0] = true;
            stack.extend(&node.children);
        }
    }
    Ok((0..nodes.len()).filter(|&node| is_visible[node]).collect())
}

/// Converts a 4x4 matrix in column-major order.
pub(super) fn affine(columns: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(columns))
}

/// Normalizes a quaternion. One that cannot be normalized becomes the identity.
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
