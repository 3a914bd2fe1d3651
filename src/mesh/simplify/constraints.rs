//! Finds the directions in which each vertex can move without changing the picture.

use std::ops::Range;

use glam::Vec3A;

use crate::math::Point;
use crate::mesh::chunks::TriangleChunks;
use crate::mesh::geometry::Mesh;

/// A crease has a corner where it bends by more than this angle, which is about 25 degrees. A smaller angle would pin
/// more vertices of curved creases, and leave less to simplify.
const CORNER_COSINE: f32 = 0.9;
/// Normals are scaled by this to keep their products within the range of single precision.
const NORMAL_SCALE: f32 = 1e-6;
/// The rim of a hole is pinned if the hole is at most this many times the smallest feature, as merging could close it.
const MAX_PINNED_HOLE_SIZE: f64 = 4.0;

/// How a vertex may move. The variants go from the least constrained to the most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Freedom {
    /// It may move in the plane whose normal is the constraint's direction.
    Plane,
    /// It may move along the constraint's direction.
    Line,
    Pinned,
}

#[derive(Clone, Copy)]
pub(super) struct Constraint {
    pub freedom: Freedom,
    direction: Vec3A,
    /// The number of feature edges that end at the vertex.
    creases: u8,
}

impl Constraint {
    /// Returns the squared distance by which `offset` takes the vertex off its plane, line or position.
    #[inline]
    pub fn error_squared(&self, offset: Vec3A) -> f32 {
        let along = offset.dot(self.direction);
        match self.freedom {
            Freedom::Plane => along * along,
            Freedom::Line => offset.length_squared() - along * along,
            Freedom::Pinned => offset.length_squared(),
        }
    }

    /// Adds a feature edge that leaves the vertex in the unit direction `outward`. The vertex can slide along a crease
    /// only if it has exactly two such edges and they are nearly in line.
    #[inline]
    fn add_crease(&mut self, outward: Vec3A) {
        if self.creases == 1 && self.direction.dot(outward) < -CORNER_COSINE {
            self.direction -= outward;
            self.freedom = Freedom::Line;
        } else {
            self.direction = outward;
            self.freedom = Freedom::Pinned;
        }
        self.creases = self.creases.saturating_add(1);
    }
}

#[inline]
pub(super) fn displacement(from: Point, to: Point) -> Vec3A {
    Vec3A::new((to.x - from.x) as f32, (to.y - from.y) as f32, (to.z - from.z) as f32)
}

/// The constraints of one range of vertices. The buffer is reused for the next range.
#[derive(Default)]
pub(super) struct Constraints {
    first_vertex: u32,
    constraints: Vec<Constraint>,
}

impl Constraints {
    /// Finds the constraints of `range`. Features smaller than `min_feature_size` are not drawn, so they are ignored.
    pub fn find(&mut self, mesh: &Mesh, chunks: &TriangleChunks, range: Range<u32>, min_feature_size: f64) {
        let initial = Constraint { freedom: Freedom::Plane, direction: Vec3A::ZERO, creases: 0 };
        self.first_vertex = range.start;
        self.constraints.clear();
        self.constraints.resize(range.len(), initial);
        let constraints = &mut self.constraints[..];
        let vertices = &mesh.vertices[..];
        let position = |vertex: u32| vertices[vertex as usize];
        // A vertex outside the range gives a slot past the end, and is skipped.
        let slot = |vertex: u32| vertex.wrapping_sub(range.start) as usize;

        chunks.for_each_touching(&range, |_, [a, b, c]| {
            let normal =
                displacement(position(a), position(b)).cross(displacement(position(a), position(c))) * NORMAL_SCALE;
            for corner in [a, b, c] {
                if let Some(Constraint { direction, .. }) = constraints.get_mut(slot(corner)) {
                    // The normal is flipped to agree with the sum so far, so that winding does not matter.
                    *direction += normal * Vec3A::ONE.copysign(direction.dot_into_vec(normal));
                }
            }
        });

        for &[a, b] in mesh.features.at_least(min_feature_size) {
            for [vertex, neighbour] in [[a, b], [b, a]] {
                if let Some(constraint) = constraints.get_mut(slot(vertex)) {
                    constraint.add_crease(displacement(position(vertex), position(neighbour)).normalize_or_zero());
                }
            }
        }

        let small_holes = mesh.openings.at_least((MAX_PINNED_HOLE_SIZE * min_feature_size).recip());
        let pinned = mesh.elements.points.iter().chain(small_holes.iter().map(|[vertex, _]| vertex));
        for &vertex in pinned.filter(|vertex| range.contains(vertex)) {
            constraints[slot(vertex)].freedom = Freedom::Pinned;
        }

        for constraint in constraints {
            match constraint.direction.try_normalize() {
                Some(direction) => constraint.direction = direction,
                None => constraint.freedom = Freedom::Pinned,
            }
        }
    }

    #[inline]
    pub fn get(&self, vertex: u32) -> &Constraint {
        &self.constraints[(vertex - self.first_vertex) as usize]
    }
}
