//! Bounds on short runs of a rigid mesh's elements, so that what is out of view can be passed over.

use glam::{Vec3, Vec3A};

use super::{Mesh, PackedEdges};

/// Elements to a sphere.
pub(crate) const RUN: usize = 128;

#[derive(Clone, Copy)]
pub(crate) struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
}

/// Of a mesh's elements.
#[derive(Clone, Copy)]
pub(crate) enum List {
    Triangles,
    Features,
    Tight,
    Smooth,
    Points,
}

impl List {
    pub const ALL: [Self; 5] = [Self::Triangles, Self::Features, Self::Tight, Self::Smooth, Self::Points];
}

pub(crate) struct Spheres(pub(super) [Vec<Sphere>; List::ALL.len()]);

impl Spheres {
    pub fn around(mesh: &Mesh) -> Self {
        let sphere = |run: &[u32]| {
            let corners = run
                .iter()
                .map(|&index| mesh.vertices[index as usize])
                .map(|at| Vec3A::new(at.x as f32, at.y as f32, at.z as f32));
            let [low, high] = corners.fold([Vec3A::MAX, Vec3A::MIN], |[low, high], at| [low.min(at), high.max(at)]);
            Sphere { centre: low.midpoint(high).into(), radius: low.distance(high) / 2.0 + 64.0 }
        };
        let spheres = |indices: &[u32], each: usize| indices.chunks(each * RUN).map(sphere).collect();
        let packed = |edges: &PackedEdges| {
            edges.find_runs();
            let (mut edges, mut run) = (edges.iter(), Vec::with_capacity(RUN));
            Vec::from_iter(std::iter::from_fn(|| {
                run.clear();
                run.extend(edges.by_ref().take(RUN));
                (!run.is_empty()).then(|| sphere(run.as_flattened()))
            }))
        };
        Self(List::ALL.map(|list| match list {
            List::Triangles => spheres(mesh.elements.triangles.as_flattened(), 3),
            List::Features => spheres(mesh.features.all().as_flattened(), 2),
            List::Tight => spheres(mesh.thin_edges.all().as_flattened(), 2),
            List::Smooth => packed(&mesh.smooth),
            List::Points => spheres(&mesh.elements.points, 1),
        }))
    }

    pub fn of(&self, list: List) -> &[Sphere] {
        &self.0[list as usize]
    }
}
