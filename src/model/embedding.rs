//! Using one model as a rigid mesh in another, as a robot does with its mesh files.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DAffine3;

use super::{LoadError, MeshBuilder, MeshId, Model, ModelBuilder, PoseState};

impl ModelBuilder {
    /// Takes in the meshes of `model`, without its parts. Returns the pieces that show it at rest.
    pub(crate) fn add_meshes_of(&mut self, model: Model) -> Result<Vec<(MeshId, DAffine3)>, LoadError> {
        let (mut pose_state, mut pieces, mut rigid) = (PoseState::new(&model), Vec::new(), HashMap::new());
        for instance in &model.instances {
            let shape = &instance.shape;
            pieces.push(if shape.deformer.is_some() {
                let mut frozen = MeshBuilder::new();
                frozen.positions.extend(pose_state.positions(instance, &shape.mesh, &mut Vec::new()));
                shape.mesh.elements.triangles.iter().for_each(|&corners| frozen.add_triangle(corners));
                (self.add_mesh(frozen)?, DAffine3::IDENTITY)
            } else {
                let (slot, _) = rigid.entry(Arc::as_ptr(shape)).or_insert_with(|| {
                    self.shapes.push(None);
                    (self.shapes.len() - 1, shape.clone())
                });
                (MeshId(*slot), pose_state.world_of(instance))
            });
        }
        drop(model);
        for (slot, shape) in rigid.into_values() {
            let mut shape = Arc::into_inner(shape).expect("only the model had its shapes");
            // They name parts that are left behind.
            shape.mesh.elements.groups.clear();
            self.shapes[slot] = Some(shape);
        }
        Ok(pieces)
    }
}
