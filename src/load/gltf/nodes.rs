//! glTF's nodes as a tree of parts.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::schema::{Document, Node, Whole};
use crate::LoadError;
use crate::model::{Joint, Part, Pose, Tree};

pub(super) struct Nodes {
    pub tree: Tree<Joint>,
    /// Each node's index in the tree.
    pub parts: Vec<usize>,
    /// The nodes of the default scene.
    pub shown: Vec<usize>,
}

impl Nodes {
    pub fn read(document: &Document) -> Result<Self, LoadError> {
        let nodes = &document.nodes;
        let mut parents = vec![None; nodes.len()];
        for (parent, node) in nodes.iter().enumerate() {
            for &child in &node.children {
                if child.of(&parents, "node")?.is_some() {
                    let cause = format!("node {} has two parents, or is in a cycle: nodes must form a tree", child.0);
                    return Err(LoadError::invalid(cause));
                }
                parents[child.0] = Some(parent);
            }
        }
        let mut is_shown = vec![document.scenes.is_empty(); nodes.len()];
        if !document.scenes.is_empty() {
            for &root in &document.scene.unwrap_or(Whole(0)).of(&document.scenes, "scene")?.nodes {
                root.of(nodes, "node")?;
                is_shown[root.0] = true;
            }
        }

        let (mut tree, mut parts) = (Tree::new(), vec![usize::MAX; nodes.len()]);
        let mut open: Vec<usize> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
        while let Some(node) = open.pop() {
            parts[node] =
                tree.push(Part { parent: parents[node].map(|parent| parts[parent]), joint: joint(&nodes[node]) });
            is_shown[node] |= parents[node].is_some_and(|parent| is_shown[parent]);
            open.extend(nodes[node].children.iter().map(|child| child.0));
        }
        if let Some(node) = parts.iter().position(|&part| part == usize::MAX) {
            return Err(LoadError::invalid(format!("node {node} is in a cycle, or below one: nodes must form a tree")));
        }
        Ok(Self { tree, parts, shown: (0..nodes.len()).filter(|&node| is_shown[node]).collect() })
    }

    pub fn part(&self, node: Whole) -> Result<usize, LoadError> {
        node.of(&self.parts, "node").copied()
    }
}

pub(super) fn affine(columns: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(columns))
}

pub(super) fn rotation(components: [f64; 4]) -> DQuat {
    DQuat::from_vec4(DVec4::from(components).normalize_or(DVec4::W))
}

fn joint(node: &Node) -> Joint {
    if let Some(matrix) = node.matrix.as_deref().map(affine) {
        // The rest pose serves only if the node is animated, which the format forbids but exporters do.
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        let rotation = if rotation.is_finite() { rotation } else { DQuat::IDENTITY };
        return Joint { rest: Pose { translation, rotation, scale }, fixed: Some(matrix) };
    }
    let rest = Pose {
        translation: node.translation.map_or(DVec3::ZERO, DVec3::from),
        rotation: node.rotation.map_or(DQuat::IDENTITY, rotation),
        scale: node.scale.map_or(DVec3::ONE, DVec3::from),
    };
    Joint { rest, fixed: None }
}
