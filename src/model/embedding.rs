//! Uses one model as rigid geometry in another, as a robot does with its mesh files.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DAffine3;

use super::{Instance, LoadError, MeshBuilder, MeshId, Model, ModelBuilder, PoseState};

impl ModelBuilder {
    /// Adds the meshes of `model` without its parts. Returns the mesh and transform of each instance in the rest pose.
    pub(crate) fn add_meshes_of(&mut self, model: Model) -> Result<Vec<(MeshId, DAffine3)>, LoadError> {
        let mut pose_state = PoseState::new(&model);
        let mut placements = Vec::new();
        // A rigid shape is moved rather than copied. Its slot is reserved now, and filled once the model is dropped.
        let mut rigid_shapes = HashMap::new();
        for instance in &model.instances {
            let shape = &instance.shape;
            if shape.deformer.is_some() {
                let mesh = self.add_mesh(bake_pose(instance, &mut pose_state))?;
                placements.push((mesh, DAffine3::IDENTITY));
            } else {
                let (slot, _) = rigid_shapes.entry(Arc::as_ptr(shape)).or_insert_with(|| {
                    self.shapes.push(None);
                    (self.shapes.len() - 1, shape.clone())
                });
                placements.push((MeshId(*slot), pose_state.world_of(instance)));
            }
        }
        drop(model);
        for (slot, shape) in rigid_shapes.into_values() {
            let mut shape = Arc::into_inner(shape).expect("only the model had its shapes");
            // The groups refer to parts of the model that was dropped.
            shape.mesh.elements.groups.clear();
            self.shapes[slot] = Some(shape);
        }
        Ok(placements)
    }
}

/// Copies a deforming instance into a rigid mesh, in its current pose and in world space.
fn bake_pose(instance: &Instance, pose_state: &mut PoseState) -> MeshBuilder {
    let mesh = &instance.shape.mesh;
    let mut baked = MeshBuilder::new();
    baked.positions.extend(pose_state.positions(instance, mesh, &mut Vec::new()));
    for &corners in &mesh.elements.triangles {
        baked.add_triangle(corners);
    }
    for line in &mesh.elements.lines {
        baked.add_line(line);
    }
    for &point in &mesh.elements.points {
        baked.add_point(point);
    }
    baked
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Binding, Bone, Skin, VertexMotion};

    #[test]
    fn a_skinned_mesh_keeps_its_lines_and_points() {
        let mut mesh = MeshBuilder::new();
        for position in [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [4.0, 0.0, 0.0], [0.0, 0.0, 5.0]] {
            mesh.add_vertex(position);
            mesh.bindings.push(0);
        }
        mesh.add_triangle([0, 1, 2]);
        mesh.add_line(&[1, 3]);
        mesh.add_point(4);
        let bones = vec![Bone { part: 0, from_reference: DAffine3::IDENTITY }];
        mesh.motion = VertexMotion::Skin(Skin { bones, bindings: vec![Binding::rigid(0)] });
        let mut skinned = ModelBuilder::new("skinned");
        skinned.add_at_root(mesh).unwrap();

        let mut robot = ModelBuilder::new("robot");
        let link = robot.add_part("link");
        for (mesh, offset) in robot.add_meshes_of(skinned.build().unwrap()).unwrap() {
            robot.attach_at(link, mesh, offset);
        }
        let robot = robot.build().unwrap();
        let counts = robot.counts();
        assert_eq!([counts.triangles, counts.edges, counts.points], [1, 4, 1]);
        assert_eq!(robot.bounds().max.map(f64::round), [4.0, 1.0, 5.0]);
    }
}
