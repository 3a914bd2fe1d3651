//! Bounds on short runs of a rigid mesh's elements, so that what is out of view can be passed over.

use glam::{Vec3, Vec3A};

use super::Mesh;

/// Elements to a sphere.
pub(crate) const RUN: usize = 128;

#[derive(Clone, Copy)]
pub(crate) struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
}

pub(crate) const LISTS: usize = 5;

/// For a mesh's triangles, its features, its tight edges, its smooth edges and its points.
pub(crate) struct Spheres(pub [Vec<Sphere>; LISTS]);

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
        let (mut smooth, mut run) = (mesh.smooth.iter(), Vec::with_capacity(RUN));
        let next_run = || {
            run.clear();
            run.extend(smooth.by_ref().take(RUN));
            (!run.is_empty()).then(|| sphere(run.as_flattened()))
        };
        mesh.smooth.find_runs();
        Self([
            spheres(mesh.elements.triangles.as_flattened(), 3),
            spheres(mesh.features.all().as_flattened(), 2),
            spheres(mesh.tight.all().as_flattened(), 2),
            std::iter::from_fn(next_run).collect(),
            spheres(&mesh.elements.points, 1),
        ])
    }
}
