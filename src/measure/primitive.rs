//! The geometry of one triangle, line or point.

use glam::DVec3;

use crate::math::Extent;

/// A triangle. Lines and points are triangles with repeated corners, so one set of queries serves all three.
#[derive(Clone, Copy)]
pub(super) struct Primitive(pub [DVec3; 3]);

impl Primitive {
    /// The normal by the right-hand rule. Its length is twice the area.
    #[inline]
    pub fn scaled_normal(self) -> DVec3 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a)
    }

    #[inline]
    pub fn extent(self) -> Extent {
        let [a, b, c] = self.0;
        Extent { low: a.min(b).min(c), high: a.max(b).max(c) }
    }

    /// The barycentric weights of the projection of `point` onto the plane. They are NaN if there is no area.
    #[inline]
    pub fn weights(self, point: DVec3) -> DVec3 {
        let normal = self.scaled_normal();
        let [a, b, c] = self.0.map(|corner| corner - point);
        DVec3::new(b.cross(c).dot(normal), c.cross(a).dot(normal), a.cross(b).dot(normal)) / normal.length_squared()
    }

    #[inline]
    pub fn nearest_point(self, point: DVec3) -> DVec3 {
        let [a, b, c] = self.0;
        let weights = self.weights(point);
        if weights.cmpge(DVec3::ZERO).all() && weights.is_finite() {
            return a + (b - a) * weights.y + (c - a) * weights.z;
        }
        // The nearest point is on a side that `point` is beyond, which is opposite a corner with a negative weight.
        let mut nearest = (a, f64::INFINITY);
        for (side, weight) in [([a, b], weights.z), ([b, c], weights.x), ([c, a], weights.y)] {
            if weight < 0.0 || !weights.is_finite() {
                let on_side = nearest_on_segment(side, point);
                let squared_distance = on_side.distance_squared(point);
                if squared_distance < nearest.1 {
                    nearest = (on_side, squared_distance);
                }
            }
        }
        nearest.0
    }

    /// How far along `direction`, in multiples of it, the line through `origin` meets the triangle.
    #[inline]
    pub fn intersect(self, origin: DVec3, direction: DVec3) -> Option<f64> {
        let [a, b, c] = self.0.map(|corner| corner - origin);
        // Two triangles compute the same product for the side that they share, so no ray slips between them.
        let volumes = DVec3::new(b.cross(c).dot(direction), c.cross(a).dot(direction), a.cross(b).dot(direction));
        let is_inside = volumes.cmpge(DVec3::ZERO).all() || volumes.cmple(DVec3::ZERO).all();
        let normal = self.scaled_normal();
        Some(a.dot(normal) / direction.dot(normal)).filter(|distance| is_inside && distance.is_finite())
    }
}

#[inline]
pub(super) fn nearest_on_segment([from, to]: [DVec3; 2], point: DVec3) -> DVec3 {
    let along = to - from;
    let share = (point - from).dot(along) / along.length_squared();
    if share > 0.0 { from + along * share.min(1.0) } else { from }
}
