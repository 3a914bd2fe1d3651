//! Cuts and measures the convex pieces of a primitive. A piece with two corners is a line, and one with one is a point.

use glam::DVec3;

use crate::math::Extent;

#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub point: DVec3,
    /// It has unit length.
    pub normal: DVec3,
}

impl Plane {
    /// A plane across the longest side of a box, near its middle. Its coordinate is a multiple of a power of two, so
    /// that neighbouring pieces are mostly cut at the same places.
    pub fn halving(extent: Extent) -> Self {
        let size = extent.size();
        let step = (size.max_element() / 2.0).log2().floor().exp2();
        Self { point: (extent.middle() / step).round() * step, normal: DVec3::AXES[size.max_position()] }
    }

    pub fn height_of(self, position: DVec3) -> f64 {
        self.normal.dot(position - self.point)
    }

    /// Returns the piece on each side. `corner_at` makes a corner where the plane crosses the side after another.
    pub fn split<Corner: Copy>(
        self,
        corners: &[Corner],
        position_of: impl Fn(Corner) -> DVec3,
        mut corner_at: impl FnMut(DVec3, Corner) -> Corner,
    ) -> [Vec<Corner>; 2] {
        let [mut below, mut above] = [(); 2].map(|()| Vec::with_capacity(corners.len() + 1));
        for (index, &corner) in corners.iter().enumerate() {
            let [from, to] = [corner, corners[(index + 1) % corners.len()]].map(&position_of);
            let [start, end] = [from, to].map(|position| self.height_of(position));
            below.extend((start <= 0.0).then_some(corner));
            above.extend((start >= 0.0).then_some(corner));
            let is_way_back = corners.len() == 2 && index == 1;
            if start.min(end) < 0.0 && start.max(end) > 0.0 && !is_way_back {
                let crossing = corner_at(from.lerp(to, start / (start - end)), corner);
                below.push(crossing);
                above.push(crossing);
            }
        }
        [below, above]
    }
}

/// The centroid of a piece, and its area, its length or, for a point, 1.
pub(super) fn centroid_and_measure<Corner: Copy>(
    corners: &[Corner],
    position_of: impl Fn(Corner) -> DVec3,
) -> (DVec3, f64) {
    let first = position_of(corners[0]);
    match *corners {
        [_] => (first, 1.0),
        [_, last] => (first.midpoint(position_of(last)), first.distance(position_of(last))),
        _ => {
            let mut moment = DVec3::ZERO;
            let mut area = 0.0;
            for side in corners[1..].windows(2) {
                let [b, c] = [side[0], side[1]].map(|corner| position_of(corner) - first);
                let part = b.cross(c).length() / 2.0;
                moment += (b + c) * (part / 3.0);
                area += part;
            }
            let mean = || corners.iter().map(|&corner| position_of(corner)).sum::<DVec3>() / corners.len() as f64;
            (if area > 0.0 { first + moment / area } else { mean() }, area)
        }
    }
}

/// The vertices of a primitive, without those that a line or a point repeats.
pub(super) fn distinct(corners: &[u32; 3]) -> &[u32] {
    let [a, b, c] = *corners;
    match (a == b, b == c) {
        (true, true) => &corners[..1],
        (false, true) => &corners[..2],
        _ => corners,
    }
}
