//! Copies the elements of a posed model into one list in the model's space.

use std::ops::Range;

use glam::DVec3;

use super::primitive::Primitive;
use crate::math::Point;
use crate::mesh::Elements;
use crate::model::{Instance, Model, PoseState, Shape};

pub(crate) struct PosedGeometry {
    pub vertices: Vec<DVec3>,
    /// The corners of each primitive. A line repeats its last corner, and a point has the same one three times.
    pub corners: Vec<[u32; 3]>,
    pub placements: Vec<Placement>,
}

/// Where one instance is in the lists. Its primitives are those of [`Shape::file_elements`](crate::model::Shape): first
/// the triangles, then the lines and then the points.
pub(crate) struct Placement {
    pub instance: Instance,
    pub first_vertex: u32,
    pub primitives: Range<usize>,
}

impl PosedGeometry {
    /// `pose_state` must hold the pose that is wanted.
    pub fn new(instances: &[Instance], pose_state: &mut PoseState) -> Self {
        Self::of_lists(instances, pose_state, |shape| (shape.file_vertices(), shape.file_elements()))
    }

    /// Takes the welded meshes in place of the file's own, so that the vertices are numbered as their values are.
    pub(super) fn welded(instances: &[Instance], pose_state: &mut PoseState) -> Self {
        Self::of_lists(instances, pose_state, |shape| (&shape.mesh.vertices, &shape.mesh.elements))
    }

    fn of_lists(
        instances: &[Instance],
        pose_state: &mut PoseState,
        lists: fn(&Shape) -> (&[Point], &Elements),
    ) -> Self {
        let mut geometry = Self { vertices: Vec::new(), corners: Vec::new(), placements: Vec::new() };
        let mut scratch = Vec::new();
        for instance in instances {
            let shape = &instance.shape;
            let (vertices, elements) = lists(shape);
            let first_vertex = geometry.vertices.len() as u32;
            if shape.deformer.is_some() {
                geometry.vertices.extend(pose_state.positions(instance, &shape.mesh, &mut scratch));
            } else {
                let to_world = pose_state.world_of(instance) * shape.to_file;
                geometry.vertices.extend(vertices.iter().map(|vertex| to_world.transform_point3(vertex.to_float())));
            }
            let lines = elements.lines.iter().map(|&[from, to]| [from, to, to]);
            let points = elements.points.iter().map(|&point| [point; 3]);
            let all = elements.triangles.iter().copied().chain(lines).chain(points);
            let start = geometry.corners.len();
            geometry.corners.extend(all.map(|corners| corners.map(|corner| first_vertex + corner)));
            let primitives = start..geometry.corners.len();
            geometry.placements.push(Placement { instance: instance.clone(), first_vertex, primitives });
        }
        geometry
    }

    #[inline]
    pub(super) fn primitive(&self, index: usize) -> Primitive {
        Primitive(self.corners[index].map(|corner| self.vertices[corner as usize]))
    }

    /// The part that a primitive belongs to, or that moves it most.
    pub fn part_of(&self, model: &Model, primitive: usize) -> usize {
        let placement = self.placement_of(primitive);
        let vertex = self.corners[primitive][0] - placement.first_vertex;
        model.listed_part_of_element(&placement.instance, primitive - placement.primitives.start, vertex as usize)
    }

    pub fn placement_of(&self, primitive: usize) -> &Placement {
        &self.placements[self.placements.partition_point(|placement| placement.primitives.end <= primitive)]
    }
}
