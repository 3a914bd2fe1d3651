//! Builds bounding spheres around short runs of a rigid mesh's elements, so that runs outside the view can be culled.

use glam::{Vec3, Vec3A};

use super::packed::PackedEdges;
use super::primitives::RUN_LENGTH;
use crate::math::Point;

/// This is added to each radius to cover rounding. Single precision is exact to a few units at the size of a mesh.
const RADIUS_MARGIN: f32 = 64.0;

#[derive(Clone, Copy)]
pub(crate) struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
}

impl Sphere {
    /// Returns the sphere around the bounding box of the vertices with these indices.
    pub(super) fn around(vertices: &[Point], indices: &[u32]) -> Self {
        let mut min = Vec3A::MAX;
        let mut max = Vec3A::MIN;
        for &index in indices {
            let vertex = vertices[index as usize];
            let position = Vec3A::new(vertex.x as f32, vertex.y as f32, vertex.z as f32);
            min = min.min(position);
            max = max.max(position);
        }
        Self { centre: min.midpoint(max).into(), radius: min.distance(max) / 2.0 + RADIUS_MARGIN }
    }
}

/// Names one of a mesh's lists of elements.
#[derive(Clone, Copy)]
pub(crate) enum ElementList {
    Triangles,
    Features,
    ThinEdges,
    Smooth,
    Points,
}

impl ElementList {
    pub const ALL: [Self; 5] = [Self::Triangles, Self::Features, Self::ThinEdges, Self::Smooth, Self::Points];
}

/// One sphere for each run of [`RUN`] elements, in each of a mesh's lists.
pub(crate) struct Spheres(pub(super) [Vec<Sphere>; ElementList::ALL.len()]);

impl Spheres {
    pub fn of(&self, list: ElementList) -> &[Sphere] {
        &self.0[list as usize]
    }
}

/// Returns a sphere for each run of edges or triangles.
pub(super) fn around_runs<const CORNERS: usize>(vertices: &[Point], elements: &[[u32; CORNERS]]) -> Vec<Sphere> {
    elements.chunks(RUN_LENGTH).map(|run| Sphere::around(vertices, run.as_flattened())).collect()
}

/// Returns a sphere for each run of packed edges. It also indexes the runs, since culling will read them separately.
pub(super) fn around_packed_runs(vertices: &[Point], edges: &PackedEdges) -> Vec<Sphere> {
    edges.index_runs();
    let mut edges = edges.iter();
    let mut run = Vec::with_capacity(RUN_LENGTH);
    let mut spheres = Vec::new();
    loop {
        run.clear();
        run.extend(edges.by_ref().take(RUN_LENGTH));
        if run.is_empty() {
            return spheres;
        }
        spheres.push(Sphere::around(vertices, run.as_flattened()));
    }
}
