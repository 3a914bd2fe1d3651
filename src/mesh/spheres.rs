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

/// For each of a mesh's lists.
pub(crate) struct Spheres {
    pub triangles: Vec<Sphere>,
    pub features: Vec<Sphere>,
    pub smooth: Vec<Sphere>,
    pub tight: Vec<Sphere>,
    pub points: Vec<Sphere>,
}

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
        Self {
            triangles: spheres(mesh.elements.triangles.as_flattened(), 3),
            features: spheres(mesh.features.all().as_flattened(), 2),
            smooth: spheres(mesh.smooth.all().as_flattened(), 2),
            tight: spheres(mesh.tight.all().as_flattened(), 2),
            points: spheres(&mesh.elements.points, 1),
        }
    }
}
