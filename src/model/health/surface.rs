//! All of a model's triangles in world space.

use std::ops::Range;

use glam::DVec3;

use crate::math::Extent;
use crate::mesh::{Edge, Triangle};
use crate::model::{Handedness, Instance, Model, PoseState};

/// Vertices closer than this fraction of an object's size are one vertex. It is about the precision of an `f32`.
pub(super) const TOLERANCE: f64 = 1e-7;

/// The triangles of every instance in the rest pose. No two instances share a vertex.
#[derive(Default)]
pub(super) struct Surface<'a> {
    pub positions: Vec<DVec3>,
    /// Those of a mirrored instance are reversed, so that they face the way they did before mirroring.
    pub triangles: Vec<Triangle>,
    pub placements: Vec<Placement<'a>>,
    /// The degenerate triangles that were removed on loading.
    pub dropped_triangles: usize,
}

/// Where one instance is in the lists of a [`Surface`].
pub(super) struct Placement<'a> {
    pub instance: &'a Instance,
    pub first_vertex: u32,
    pub triangles: Range<u32>,
    /// The longest side of its bounds, which sets the precision of its vertices.
    pub size: f64,
}

/// One side of one triangle. Side n runs from corner n to the next corner.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Side(u32);

impl Side {
    pub fn new(triangle: u32, corner: usize) -> Self {
        Self(3 * triangle + corner as u32)
    }

    pub fn triangle(self) -> u32 {
        self.0 / 3
    }

    pub fn corner(self) -> usize {
        self.0 as usize % 3
    }
}

impl<'a> Surface<'a> {
    pub fn of(model: &'a Model) -> Self {
        let mut surface = Self::default();
        let mut pose_state = PoseState::new(model);
        let mut scratch = Vec::new();
        for instance in model.instances.iter().filter(|instance| instance.shape.counts.triangles > 0) {
            let shape = &instance.shape;
            let world = pose_state.world_of(instance);
            let first_vertex = surface.positions.len() as u32;
            if let Some(unwelded) = &shape.unwelded {
                let to_world = world * shape.to_file;
                let positions = unwelded.vertices.iter().map(|vertex| to_world.transform_point3(vertex.to_float()));
                surface.positions.extend(positions);
            } else {
                surface.positions.extend(pose_state.positions(instance, &shape.mesh, &mut scratch));
                surface.dropped_triangles += shape.mesh.collapsed;
            }

            // A scene's axes are left-handed.
            let is_mirrored = (world.matrix3.determinant() < 0.0) != (model.defaults.handedness == Handedness::Left);
            let first_triangle = surface.triangles.len() as u32;
            surface.triangles.extend(shape.file_elements().triangles.iter().map(|triangle| {
                let [a, b, c] = triangle.map(|corner| first_vertex + corner);
                if is_mirrored { [a, c, b] } else { [a, b, c] }
            }));
            surface.placements.push(Placement {
                instance,
                first_vertex,
                triangles: first_triangle..surface.triangles.len() as u32,
                size: longest_side(&surface.positions[first_vertex as usize..]),
            });
        }
        surface
    }

    pub fn corners(&self, triangle: u32) -> [DVec3; 3] {
        self.triangles[triangle as usize].map(|vertex| self.positions[vertex as usize])
    }

    pub fn ends(&self, side: Side) -> Edge {
        let triangle = self.triangles[side.triangle() as usize];
        [triangle[side.corner()], triangle[(side.corner() + 1) % 3]]
    }

    pub fn placement_of(&self, triangle: u32) -> &Placement<'a> {
        &self.placements[self.placements.partition_point(|placement| placement.triangles.end <= triangle)]
    }
}

/// The longest side of the box around `positions`.
pub(super) fn longest_side(positions: &[DVec3]) -> f64 {
    Extent::of(positions.iter().copied()).size().max_element()
}
