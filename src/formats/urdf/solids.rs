//! Builds meshes for URDF's primitive solids, at unit size and centred on the origin. Their faces are wound outward.

use std::f64::consts::{PI, TAU};

use crate::model::MeshBuilder;

/// The number of segments around the z axis. It keeps the polygon within 0.5% of the radius of the true circle.
const SIDES: u32 = 32;

/// Builds a cube with sides of length 1.
pub(super) fn cube() -> MeshBuilder {
    let mut mesh = MeshBuilder::new();
    for corner in 0..8 {
        mesh.add_vertex([0, 1, 2].map(|axis| f64::from(corner >> axis & 1) - 0.5));
    }
    for face in [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]] {
        mesh.add_polygon(&face);
    }
    mesh
}

/// Builds a cylinder of radius 1 and length 1 along the z axis.
pub(super) fn cylinder() -> MeshBuilder {
    let mut mesh = surface_of_revolution([(1.0, -0.5), (1.0, 0.5)]);
    mesh.add_polygon(&(0..SIDES).rev().collect::<Vec<_>>());
    mesh.add_polygon(&(SIDES..2 * SIDES).collect::<Vec<_>>());
    mesh
}

/// Builds a sphere of radius 1.
pub(super) fn sphere() -> MeshBuilder {
    capsule(0.0)
}

/// Builds a capsule of radius 1 along the z axis. `length` is the length of the cylinder between its hemispheres.
pub(super) fn capsule(length: f64) -> MeshBuilder {
    let equator = SIDES / 4;
    let ring = |index: u32, shift: f64| {
        let angle = PI * f64::from(index) / f64::from(2 * equator);
        (angle.sin(), shift - angle.cos())
    };
    // With no cylinder, the hemispheres share their equator.
    let first_northern = if length > 0.0 { equator } else { equator + 1 };
    let southern = (1..=equator).map(|index| ring(index, -length / 2.0));
    let northern = (first_northern..2 * equator).map(|index| ring(index, length / 2.0));
    let mut mesh = surface_of_revolution(southern.chain(northern));
    let top = mesh.positions.len() as u32 - SIDES;
    let [south, north] = [-1.0, 1.0].map(|sign| mesh.add_vertex([0.0, 0.0, sign * (1.0 + length / 2.0)]));
    for (side, next) in sides() {
        mesh.add_triangle([south, next, side]);
        mesh.add_triangle([north, top + side, top + next]);
    }
    mesh
}

/// Builds a surface of revolution through rings that are given as (radius, z), from the bottom up.
fn surface_of_revolution(rings: impl IntoIterator<Item = (f64, f64)>) -> MeshBuilder {
    let mut mesh = MeshBuilder::new();
    for (ring, (radius, z)) in (0u32..).zip(rings) {
        for side in 0..SIDES {
            let (sin, cos) = (TAU * f64::from(side) / f64::from(SIDES)).sin_cos();
            mesh.add_vertex([radius * cos, radius * sin, z]);
        }
        let Some(below) = ring.checked_sub(1).map(|below| below * SIDES) else { continue };
        for (side, next) in sides() {
            mesh.add_polygon(&[below + side, below + next, below + SIDES + next, below + SIDES + side]);
        }
    }
    mesh
}

/// Returns the two vertex indices of each segment of a ring.
fn sides() -> impl Iterator<Item = (u32, u32)> {
    (0..SIDES).map(|side| (side, (side + 1) % SIDES))
}
