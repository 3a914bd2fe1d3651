//! The cone around a line of sight.

use glam::DVec3;

use crate::math::Extent;

/// The line of sight through the cursor, and the cone around it within which the cursor snaps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PickRay {
    /// Nothing that can be seen is behind this point.
    pub origin: DVec3,
    /// It has unit length.
    pub direction: DVec3,
    /// At a distance t from the origin, the cone's radius is `radius + spread * t`.
    pub radius: f64,
    pub spread: f64,
}

impl PickRay {
    pub(super) fn at(self, depth: f64) -> DVec3 {
        self.origin + self.direction * depth
    }

    pub(super) fn depth(self, point: DVec3) -> f64 {
        self.direction.dot(point - self.origin)
    }

    /// The shortest vector from the ray to a point.
    fn offset(self, point: DVec3) -> DVec3 {
        point - self.at(self.depth(point))
    }

    pub(super) fn radius_at(self, depth: f64) -> f64 {
        self.radius + self.spread * depth
    }

    /// Where the line of sight to a point starts. Such lines meet at the apex of the cone, or else are parallel.
    pub(super) fn start_of_sight(self, point: DVec3) -> DVec3 {
        let radius = self.radius_at(self.depth(point));
        if radius > 0.0 { self.origin + self.offset(point) * (self.radius / radius) } else { self.origin }
    }

    /// The point of a segment that is nearest to the ray, or its front end if it is seen end on.
    pub(super) fn nearest_on(self, [from, to]: [DVec3; 2]) -> DVec3 {
        let start = self.offset(from);
        let across = self.offset(to) - start;
        if across.length_squared() <= f64::EPSILON * from.distance_squared(to) {
            return if self.depth(from) <= self.depth(to) { from } else { to };
        }
        from.lerp(to, (-start.dot(across) / across.length_squared()).clamp(0.0, 1.0))
    }

    /// The distance of a point from the ray plus its weighted depth, or infinity outside the cone.
    pub(super) fn cost(self, point: DVec3, depth_weight: f64) -> f64 {
        let depth = self.depth(point);
        let distance = self.offset(point).length();
        if depth >= 0.0 && distance <= self.radius_at(depth) { distance + depth_weight * depth } else { f64::INFINITY }
    }

    /// A lower bound of the [`cost`](Self::cost) of the points in a box.
    pub(super) fn least_cost(self, bounds: &Extent, depth_weight: f64) -> f64 {
        let half_size = bounds.size() / 2.0;
        let depth = self.depth(bounds.middle());
        let half_depth = half_size.dot(self.direction.abs());
        let offset = self.offset(bounds.middle());
        let distance = (offset.length() - half_size.dot(offset.normalize_or_zero().abs())).max(0.0);
        if depth + half_depth < 0.0 || distance > self.radius_at(depth + half_depth) {
            return f64::INFINITY;
        }
        distance + depth_weight * (depth - half_depth).max(0.0)
    }
}
