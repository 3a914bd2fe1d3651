//! A bounding cylinder, which fits a patch of a smooth surface far more closely than an axis-aligned box does.
//!
//! The corners of boxes stick out from a slanted surface. A search from far away would open all the boxes around the
//! nearest point, and there are more of those the finer the mesh is.

use glam::DVec3;

use crate::math::Extent;
use crate::measure::primitive::Primitive;

#[derive(Clone, Copy, Default)]
pub(super) struct Cylinder {
    centre: DVec3,
    /// A unit vector along the patch's normal.
    axis: DVec3,
    radius: f64,
    half_height: f64,
}

impl Cylinder {
    /// Bounds `primitives`, which are inside `bounds`.
    pub fn of_primitives(bounds: Extent, primitives: impl Iterator<Item = Primitive> + Clone) -> Self {
        let axis = mean_axis(primitives.clone().map(Primitive::scaled_normal));
        let corners = primitives.flat_map(|primitive| primitive.0);
        Self::within(bounds, axis, corners.map(|corner| [(corner - bounds.middle()).dot(axis); 2]))
    }

    /// Bounds all that is inside both `bounds` and one of the `children`.
    pub fn of_children(bounds: Extent, children: [Self; 2]) -> Self {
        let axis = mean_axis(children.into_iter().map(|child| child.axis * child.radius));
        let heights = children.map(|child| {
            let middle = (child.centre - bounds.middle()).dot(axis);
            let reach = child.half_height * child.axis.dot(axis).abs() + child.radius * child.axis.cross(axis).length();
            [middle - reach, middle + reach]
        });
        Self::within(bounds, axis, heights.into_iter())
    }

    /// `heights` are the ranges that the contents cover along `axis`, measured from the middle of `bounds`.
    fn within(bounds: Extent, axis: DVec3, heights: impl Iterator<Item = [f64; 2]>) -> Self {
        let radius = bounds.size().length() / 2.0;
        let [low, high] = heights.fold([radius, -radius], |all, next| [all[0].min(next[0]), all[1].max(next[1])]);
        let (low, high) = (low.max(-radius), high.min(radius));
        Self { centre: bounds.middle() + axis * low.midpoint(high), axis, radius, half_height: (high - low) / 2.0 }
    }

    #[inline]
    pub fn squared_distance_to(&self, point: DVec3) -> f64 {
        let offset = point - self.centre;
        let height = offset.dot(self.axis);
        let along = (height.abs() - self.half_height).max(0.0);
        let across = ((offset - self.axis * height).length() - self.radius).max(0.0);
        along * along + across * across
    }
}

/// Returns the mean direction of `normals`, whichever way each one points. Points and lines have none, and get any axis.
fn mean_axis(normals: impl Iterator<Item = DVec3>) -> DVec3 {
    let sum = normals.fold(DVec3::ZERO, |sum, normal| sum + normal * sum.dot(normal).signum());
    sum.normalize_or(DVec3::Z)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::test_support::seeded::seeded;

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_cylinder_is_never_farther_than_what_it_bounds(
            corners in prop::array::uniform4(prop::array::uniform3(prop::array::uniform3(-1.0..1.0))),
            point in prop::array::uniform3(-3.0..3.0),
            flatness in prop::sample::select(vec![1.0, 0.01, 0.0]),
        ) {
            let flatten = |[x, y, z]: [f64; 3]| DVec3::new(x, y, x + flatness * z);
            let triangles = corners.map(|triangle| Primitive(triangle.map(flatten)));
            let bounds_of = |triangles: &[Primitive]| Extent::of(triangles.iter().flat_map(|triangle| triangle.0));
            let leaves = [&triangles[..2], &triangles[2..]]
                .map(|leaf| Cylinder::of_primitives(bounds_of(leaf), leaf.iter().copied()));
            let bound = Cylinder::of_children(bounds_of(&triangles), leaves).squared_distance_to(point.into());
            for triangle in triangles {
                prop_assert!(bound <= triangle.nearest_point(point.into()).distance_squared(point.into()) + 1e-12);
            }
        }
    }
}
