//! Finds the nearest point of a model.

use glam::DVec3;

use super::cylinder::Cylinder;
use crate::math::Extent;
use crate::measure::bvh::Bvh;
use crate::measure::geometry::PosedGeometry;

pub(super) struct Index {
    pub geometry: PosedGeometry,
    bvh: Bvh,
    /// A second bound for each node of the hierarchy.
    cylinders: Vec<Cylinder>,
    /// The leaf that holds each primitive.
    leaves: Vec<u32>,
}

impl Index {
    pub fn new(geometry: PosedGeometry) -> Self {
        let bvh = Bvh::new(geometry.corners.len(), |primitive| geometry.primitive(primitive).extent());
        let of_leaf = |bounds, items: &[u32]| {
            Cylinder::of_primitives(bounds, items.iter().map(|&item| geometry.primitive(item as usize)))
        };
        let cylinders = bvh.fold_upward(of_leaf, Cylinder::of_children);
        Self { leaves: bvh.leaves_of_items(), geometry, bvh, cylinders }
    }
}

/// The model that distances are measured to. It has at least one primitive.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub index: &'a Index,
    /// A distance up to this counts as zero.
    pub rounding: f64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Nearest {
    pub distance: f64,
    pub primitive: usize,
}

impl Target<'_> {
    /// The search is quicker the nearer the primitive `guess` is.
    pub fn nearest(self, point: DVec3, guess: usize) -> Nearest {
        let first = Nearest { distance: self.distance_to(guess, point), primitive: guess };
        if first.distance == 0.0 {
            return first;
        }
        let to_box = |extent: &Extent| (extent.low - point).max(point - extent.high).max(DVec3::ZERO).length_squared();
        let mut least = first.distance * first.distance;
        // The cylinder seldom rules out a box that holds the point, and is not needed for one that is too far already.
        let to_node = |node: usize, bounds: &Extent, limit: f64| match to_box(bounds) {
            to_box if to_box == 0.0 || to_box >= limit => to_box,
            to_box => self.index.cylinders[node].squared_distance_to(point).max(to_box),
        };
        let best = self.index.bvh.minimize_from(self.index.leaves[guess], least, to_node, |primitive| {
            if primitive == guess {
                return f64::INFINITY;
            }
            let primitive = self.index.geometry.primitive(primitive);
            // Its box and its plane are both much cheaper to measure to than the primitive is.
            if to_box(&primitive.extent()) >= least {
                return f64::INFINITY;
            }
            let normal = primitive.scaled_normal();
            let height = normal.dot(point - primitive.0[0]);
            if height * height > least * normal.length_squared() {
                return f64::INFINITY;
            }
            let squared = primitive.nearest_point(point).distance_squared(point);
            least = least.min(squared);
            // A cost of zero ends the search.
            if squared <= self.rounding * self.rounding { 0.0 } else { squared }
        });
        best.map_or(first, |best| Nearest { distance: best.cost.sqrt(), primitive: best.item })
    }

    pub fn distance_to(self, primitive: usize, point: DVec3) -> f64 {
        let distance = self.index.geometry.primitive(primitive).nearest_point(point).distance(point);
        if distance <= self.rounding { 0.0 } else { distance }
    }

    /// The corner of a convex polygon that is farthest from one primitive, and its distance.
    ///
    /// The distance to a convex set is a convex function, so no point of the polygon is farther from that primitive.
    /// That makes it an upper bound on the polygon's distance from the whole target.
    pub fn farthest_corner(self, primitive: usize, corners: impl Iterator<Item = DVec3>) -> (DVec3, f64) {
        let distances = corners.map(|corner| (corner, self.distance_to(primitive, corner)));
        distances.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }
}
