//! Decides what can be seen along and around one ray, with the cut applied.

use glam::DVec3;

use super::IN_PLANE_SHARE;
use super::cap::Cap;
use super::features::{Features, Indexed, Rim, Segment};
use super::ray::PickRay;
use super::scene::Scene;
use crate::math::Extent;
use crate::measure::bvh::Bvh;
use crate::measure::circle::Circle;

/// The weight of depth against distance from the ray, for corners and edges. It only decides between those that are
/// one behind the other, as in a square-on view.
const TIE_DEPTH_WEIGHT: f64 = 1e-4;
/// The same for loose points and lines, which hide nothing. The front layer of a cloud wins, and in that layer the
/// point under the cursor does unless the surface slopes by more than about 70 degrees.
const LOOSE_DEPTH_WEIGHT: f64 = 1.0 / 3.0;
/// A search gives up after finding this many candidates hidden, which keeps it within a frame on a rough scan.
const MAX_HIDDEN_CANDIDATES: usize = 400;
/// Circles whose radii differ by less than this share are the two ends of one hole.
const SAME_RADIUS_SHARE: f64 = 1e-3;
/// A round face snaps to its centre all over if its radius is at most this many times that of the cone. A larger one
/// has room between its rim and its centre to pick its surface.
const MAX_SMALL_BOSS_RADIUS: f64 = 3.0;
/// Whether a rim has a face inside it is tested at this share of the way to its centre.
const RIM_INSET: f64 = 0.01;

/// A point and the primitive that it belongs to.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub position: DVec3,
    pub primitive: usize,
}

/// A circle that the ray points at.
pub(super) struct RimHit {
    pub circle: Circle,
    pub primitive: usize,
    /// Whether the rim itself is in the cone. Otherwise the ray passes inside it.
    pub is_on_rim: bool,
}

pub(super) struct Sight<'a> {
    pub scene: &'a Scene,
    pub features: &'a Features,
    pub cap: Option<&'a Cap>,
    pub ray: PickRay,
}

impl Sight<'_> {
    /// The first face or cap along the ray, and the thickness of the material there.
    pub fn surface(&self) -> Option<(Spot, Option<f64>)> {
        let PickRay { origin, direction, .. } = self.ray;
        // What is kept lies wholly behind the cap, so no face comes before it.
        if let Some((spot, cap)) = self.enter_cap(origin, direction, f64::INFINITY).zip(self.cap) {
            return Some((spot, cap.wall_thickness(spot.position)));
        }
        let hit = self.scene.cast(origin, direction, f64::INFINITY, |_, point| self.is_kept(point))?;
        let position = self.ray.at(hit.cost);
        Some((Spot { position, primitive: hit.item }, self.scene.thickness_behind(hit.item, position, direction)))
    }

    pub fn corner(&self) -> Option<Spot> {
        self.nearest_feature(|features| &features.corners)
    }

    pub fn edge(&self) -> Option<Spot> {
        self.nearest_feature(|features| &features.edges)
    }

    /// The front-most loose point or line near the ray.
    pub fn loose_element(&self) -> Option<Spot> {
        let geometry = &self.scene.geometry;
        let segment = |index: usize| {
            let [from, to, third] = geometry.corners[index];
            (to == third).then(|| Segment {
                ends: [from, to].map(|end| geometry.vertices[end as usize]),
                primitive: index as u32,
            })
        };
        self.scene.has_lines_or_points.then(|| self.nearest_visible(&self.scene.bvh, LOOSE_DEPTH_WEIGHT, segment))?
    }

    /// The smallest visible circle that the ray is on or inside, and the nearest of those of that size. Inside a large
    /// round face, only the centre counts.
    pub fn rim(&self) -> Option<RimHit> {
        let mut rims: Vec<&Rim> = Vec::new();
        for Features { rims: all, .. } in self.all_features() {
            let near = all.bvh.items_where(|bounds| self.ray.least_cost(bounds, 0.0).is_finite());
            rims.extend(near.into_iter().map(|index| &all.items[index]).filter(|rim| self.is_kept(rim.circle.center)));
        }
        rims.sort_by(|a, b| a.circle.radius.total_cmp(&b.circle.radius));
        let depth = |rim: &Rim| self.ray.depth(rim.circle.center);
        let sizes = rims.chunk_by_mut(|a, b| b.circle.radius <= a.circle.radius * (1.0 + SAME_RADIUS_SHARE));
        let mut in_order = sizes.flat_map(|same_size| {
            same_size.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
            same_size.iter()
        });
        in_order.find_map(|rim| self.hit_rim(rim))
    }

    fn hit_rim(&self, Rim { circle, line }: &Rim) -> Option<RimHit> {
        let cost = |point: DVec3| self.ray.cost(point, TIE_DEPTH_WEIGHT);
        let points = line.sides().filter_map(|side| self.nearest_kept_point(side));
        let nearest = points.map(|point| (cost(point), point)).min_by(|a, b| a.0.total_cmp(&b.0));
        let is_on_rim = nearest.is_some_and(|(cost, point)| cost.is_finite() && self.is_visible(point));
        let depth = -circle.height(self.ray.origin) / circle.normal.dot(self.ray.direction);
        let in_plane = self.ray.at(depth);
        let is_inside = depth >= 0.0 && in_plane.distance(circle.center) <= circle.radius && self.is_kept(in_plane);
        let hit = RimHit { circle: *circle, primitive: line.primitives[0] as usize, is_on_rim };
        let reach = self.ray.radius_at(depth);
        let attracts = || {
            circle.radius <= MAX_SMALL_BOSS_RADIUS * reach
                || cost(circle.center).is_finite()
                || !self.has_face_at(line.points[0].lerp(circle.center, RIM_INSET), circle)
        };
        (is_on_rim || (is_inside && attracts() && self.is_visible(in_plane))).then_some(hit)
    }

    /// Whether a face or the cap lies in the plane of a circle, at a point of that plane.
    fn has_face_at(&self, point: DVec3, circle: &Circle) -> bool {
        let margin = IN_PLANE_SHARE * circle.radius;
        let is_on_cap = |cap: &Cap| cap.cut.excess(point).abs() <= margin && cap.material_at(point).is_some();
        self.cap.is_some_and(is_on_cap)
            || self.scene.cast(point - circle.normal * margin, circle.normal, 2.0 * margin, |_, _| true).is_some()
    }

    fn all_features(&self) -> impl Iterator<Item = &Features> {
        self.cap.map(|cap| &cap.features).into_iter().chain([self.features])
    }

    fn nearest_feature(&self, list: impl Fn(&Features) -> &Indexed<Segment>) -> Option<Spot> {
        let nearest = self.all_features().map(list).filter_map(|segments| {
            self.nearest_visible(&segments.bvh, TIE_DEPTH_WEIGHT, |index| Some(segments.items[index]))
        });
        let cost = |spot: &Spot| self.ray.cost(spot.position, TIE_DEPTH_WEIGHT);
        nearest.min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    /// Finds the visible point of least [cost](PickRay::cost) on the segments that `bvh` indexes.
    fn nearest_visible(
        &self,
        bvh: &Bvh,
        depth_weight: f64,
        segment: impl Fn(usize) -> Option<Segment>,
    ) -> Option<Spot> {
        let mut best = None;
        let mut best_cost = f64::INFINITY;
        let hidden_count = std::cell::Cell::new(0);
        let lower_bound = |bounds: &Extent| {
            let is_open =
                hidden_count.get() < MAX_HIDDEN_CANDIDATES && (self.is_kept(bounds.low) || self.is_kept(bounds.high));
            if is_open { self.ray.least_cost(bounds, depth_weight) } else { f64::INFINITY }
        };
        bvh.minimize(f64::INFINITY, lower_bound, |index| {
            let Some(Segment { ends, primitive }) = segment(index) else { return f64::INFINITY };
            let Some(position) = self.nearest_kept_point(ends) else { return f64::INFINITY };
            let cost = self.ray.cost(position, depth_weight);
            if cost >= best_cost {
                return f64::INFINITY;
            }
            if !self.is_visible(position) {
                hidden_count.set(hidden_count.get() + 1);
                return f64::INFINITY;
            }
            best = Some(Spot { position, primitive: primitive as usize });
            best_cost = cost;
            cost
        });
        best
    }

    fn is_kept(&self, point: DVec3) -> bool {
        self.cap.is_none_or(|cap| cap.cut.excess(point) <= self.scene.tolerance)
    }

    /// The point nearest to the ray on what the cut leaves of a segment.
    fn nearest_kept_point(&self, ends: [DVec3; 2]) -> Option<DVec3> {
        let [kept, other] = if self.is_kept(ends[0]) { ends } else { [ends[1], ends[0]] };
        let end = match self.cap {
            _ if !self.is_kept(kept) => return None,
            Some(Cap { cut, .. }) if !self.is_kept(other) => {
                kept.lerp(other, (cut.excess(kept) / (cut.excess(kept) - cut.excess(other))).max(0.0))
            }
            _ => other,
        };
        Some(self.ray.nearest_on([kept, end]))
    }

    fn is_visible(&self, point: DVec3) -> bool {
        let start = self.ray.start_of_sight(point);
        let (direction, distance) = (point - start).normalize_and_length();
        // A face in whose plane the point lies cannot hide it, however flat the angle at which it is seen.
        let hides = |triangle: usize, at: DVec3| self.is_kept(at) && !self.scene.is_in_plane_of(triangle, point);
        let is_on_cut = self.cap.is_some_and(|cap| cap.cut.excess(point).abs() <= self.scene.tolerance);
        self.scene.cast(start, direction, distance, hides).is_none()
            && (is_on_cut || self.enter_cap(start, direction, distance).is_none())
    }

    /// Where a ray from the side that is taken away meets cut material, if it does so within `limit`.
    fn enter_cap(&self, start: DVec3, direction: DVec3, limit: f64) -> Option<Spot> {
        let cap = self.cap.filter(|cap| cap.cut.excess(start) > 0.0)?;
        let axis = cap.cut.axis as usize;
        let distance = Some((cap.cut.at - start[axis]) / direction[axis]).filter(|at| (0.0..limit).contains(at))?;
        let mut position = start + direction * distance;
        position[axis] = cap.cut.at;
        cap.material_at(position).map(|primitive| Spot { position, primitive })
    }
}
