//! Decides whether a closed polygon stands for a circle.

use glam::{DMat2, DVec2, DVec3};

use super::primitive::nearest_on_segment;
use crate::math::Extent;

/// A polygon with fewer corners than this, such as the socket of a nut, is meant as a polygon.
const MIN_CORNERS: usize = 12;
/// Every corner must be within this share of the radius from the circle.
const MAX_DEVIATION: f64 = 0.01;
/// A point is in line with its neighbours within this share of the polygon's size. It allows for the six digits of a
/// text file, and is too small to change a diameter in its first four.
const IN_LINE_SHARE: f64 = 1e-5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Circle {
    pub center: DVec3,
    /// It has unit length.
    pub normal: DVec3,
    pub radius: f64,
}

impl Circle {
    /// Returns the circle through the corners of a closed polygon, if there are twelve or more and they lie within 1%
    /// of it. `tolerance` is the rounding error of the points.
    pub(super) fn through(polygon: &[DVec3], tolerance: f64) -> Option<Self> {
        if polygon.len() < MIN_CORNERS {
            return None;
        }
        let corners = corners(polygon, tolerance);
        let circle = Self::fit(&corners).filter(|_| corners.len() >= MIN_CORNERS)?;
        corners.iter().all(|&corner| circle.distance(corner) <= MAX_DEVIATION * circle.radius).then_some(circle)
    }

    /// Fits a circle by Kåsa's linear least squares, which is exact however unevenly the points are spread on it.
    fn fit(points: &[DVec3]) -> Option<Self> {
        let count = points.len() as f64;
        let normal = vector_area(points).try_normalize()?;
        let mean = points.iter().sum::<DVec3>() / count;
        let (right, up) = normal.any_orthonormal_pair();
        let flattened = || points.iter().map(|&point| DVec2::new(right.dot(point - mean), up.dot(point - mean)));
        let scatter: DMat2 = flattened().map(|point| DMat2::from_cols(point * point.x, point * point.y)).sum();
        let moment: DVec2 = flattened().map(|point| point * point.length_squared()).sum();
        let center = scatter.inverse() * moment / 2.0;
        let radius = flattened().map(|point| point.distance(center)).sum::<f64>() / count;
        radius.is_finite().then(|| Self { center: mean + right * center.x + up * center.y, normal, radius })
    }

    /// The signed distance of a point from the circle's plane.
    pub(super) fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.center)
    }

    fn distance(&self, point: DVec3) -> f64 {
        let from_axis = (point - self.center).reject_from_normalized(self.normal).length();
        self.height(point).hypot(from_axis - self.radius)
    }
}

/// The normal of a closed polygon by the right-hand rule, with the polygon's area as its length.
pub(super) fn vector_area(polygon: &[DVec3]) -> DVec3 {
    polygon.windows(2).map(|side| (side[0] - polygon[0]).cross(side[1] - polygon[0])).sum::<DVec3>() / 2.0
}

/// Returns the points of a closed polygon that are not in line with their neighbours.
fn corners(polygon: &[DVec3], tolerance: f64) -> Vec<DVec3> {
    let tolerance = tolerance + IN_LINE_SHARE * Extent::of(polygon.iter().copied()).size().max_element();
    // The farthest point from any other is a corner, so the walk can start there.
    let reach = |index: usize| polygon[index].distance_squared(polygon[0]);
    let start = (0..polygon.len()).max_by(|&a, &b| reach(a).total_cmp(&reach(b))).unwrap_or(0);
    let point = |step: usize| polygon[(start + step) % polygon.len()];
    let mut corners = vec![point(0)];
    let mut last_corner = 0;
    for step in 1..polygon.len() {
        let chord = [point(last_corner), point(step + 1)];
        let is_off_chord = |point: DVec3| nearest_on_segment(chord, point).distance(point) > tolerance;
        // A finely divided curve bends too little at each point, and shows only in the middle of a longer chord.
        if is_off_chord(point(step)) || is_off_chord(point((last_corner + step).div_ceil(2))) {
            corners.push(point(step));
            last_corner = step;
        }
    }
    corners
}
