//! Casts rays at the triangles of posed geometry.

use std::cell::Cell;

use glam::DVec3;

use crate::math::Extent;
use crate::measure::bvh::{Best, Bvh};
use crate::measure::geometry::PosedGeometry;
use crate::measure::section::rounding_error;
use crate::mesh::Closure;

/// A point that is this many tolerances from a surface is clearly on one side of it.
pub(super) const CLEARANCE: f64 = 4.0;
/// A direction that no designed edge follows, so that a ray along it does not meet two faces at their common edge.
const OBLIQUE: DVec3 = DVec3::new(0.431_728, 0.577_913, 0.692_551);

/// Geometry with its spatial index.
pub(super) struct Scene {
    pub geometry: PosedGeometry,
    pub bvh: Bvh,
    /// The rounding error of the vertices.
    pub tolerance: f64,
    pub has_lines_or_points: bool,
}

impl Scene {
    pub fn new(geometry: PosedGeometry) -> Self {
        Self {
            bvh: Bvh::new(geometry.corners.len(), |index| geometry.primitive(index).extent()),
            tolerance: rounding_error(Extent::of(geometry.vertices.iter().copied())),
            has_lines_or_points: geometry.corners.iter().any(|&[_, second, third]| second == third),
            geometry,
        }
    }

    /// Finds the first triangle within `limit` along a unit direction. `counts` is given a triangle and the point where
    /// it is met, and returns false to pass through it.
    pub fn cast(
        &self,
        origin: DVec3,
        direction: DVec3,
        limit: f64,
        counts: impl Fn(usize, DVec3) -> bool,
    ) -> Option<Best> {
        let inverse = direction.recip().clamp(DVec3::MIN, DVec3::MAX);
        let entry = |bounds: &Extent| {
            let low = (bounds.low - self.tolerance - origin) * inverse;
            let high = (bounds.high + self.tolerance - origin) * inverse;
            let entry = low.min(high).max_element().max(0.0);
            if entry <= low.max(high).min_element() { entry } else { f64::INFINITY }
        };
        self.bvh.minimize(limit, entry, |index| {
            let distance = self.geometry.primitive(index).intersect(origin, direction);
            let is_hit = |&distance: &f64| distance >= 0.0 && counts(index, origin + direction * distance);
            distance.filter(is_hit).unwrap_or(f64::INFINITY)
        })
    }

    pub fn is_in_plane_of(&self, triangle: usize, point: DVec3) -> bool {
        let triangle = self.geometry.primitive(triangle);
        let normal = triangle.scaled_normal();
        normal.dot(point - triangle.0[0]).abs() <= self.tolerance * normal.length()
    }

    /// Whether the primitive's mesh encloses material.
    pub fn is_solid(&self, primitive: usize) -> bool {
        self.geometry.placement_of(primitive).instance.shape.mesh.closure != Closure::Open
    }

    /// Whether the primitive's mesh is a solid whose winding tells its inside, even where its shells overlap.
    pub fn is_oriented(&self, primitive: usize) -> bool {
        self.geometry.placement_of(primitive).instance.shape.mesh.closure == Closure::Oriented
    }

    /// Whether a point is inside the triangle's mesh by the nonzero rule. It is false unless that mesh is oriented.
    fn is_in_mesh_of(&self, triangle: usize, point: DVec3) -> bool {
        let mesh = &self.geometry.placement_of(triangle).primitives;
        let winding = Cell::new(0);
        if self.is_oriented(triangle) {
            self.cast(point, OBLIQUE.normalize(), f64::INFINITY, |other, _| {
                let sign = self.geometry.primitive(other).scaled_normal().dot(OBLIQUE).signum() as i32;
                winding.set(winding.get() + if mesh.contains(&other) { sign } else { 0 });
                false
            });
        }
        winding.get() != 0
    }

    /// The distance along the inward normal from a point of a triangle to where its mesh's material ends. A solid is
    /// seen from outside, so `sight` tells which way is inward whatever the winding.
    pub fn thickness_behind(&self, triangle: usize, point: DVec3, sight: DVec3) -> Option<f64> {
        let normal = self.geometry.primitive(triangle).scaled_normal().try_normalize()?;
        let inward = normal * normal.dot(sight).signum();
        let mesh = &self.geometry.placement_of(triangle).primitives;
        let is_other_side = |other: usize, at: DVec3| {
            let beyond = at + inward * CLEARANCE * self.tolerance;
            mesh.contains(&other) && !self.is_in_plane_of(other, point) && !self.is_in_mesh_of(other, beyond)
        };
        let hit = self.is_solid(triangle).then(|| self.cast(point, inward, f64::INFINITY, is_other_side))??;
        Some(hit.cost)
    }
}
