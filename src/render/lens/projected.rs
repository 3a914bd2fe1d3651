//! A frame's projected points, and the cutting of lines and triangles that have a point without a spot.

use super::{GUARD_BAND, Lens, Spot, WideSpot};
use crate::math::Point;
use crate::mesh::{Edge, Triangle};

#[derive(Clone, Copy)]
pub(crate) struct Projected<'a> {
    pub(in crate::render) lens: &'a Lens,
    pub(super) vertices: &'a [Point],
    pub(super) spots: &'a [Spot],
}

impl Projected<'_> {
    #[inline]
    pub fn spot(&self, point: u32) -> Option<Spot> {
        Some(self.spots[point as usize]).filter(|spot| spot.nearness != 0)
    }

    /// For a vertex that need not be among those already projected.
    #[inline]
    pub fn fresh_spot(&self, vertex: u32) -> Option<Spot> {
        Some(self.lens.project(self.vertices[vertex as usize])).filter(|spot| spot.nearness != 0)
    }

    #[inline]
    pub fn corners(&self, [a, b, c]: Triangle) -> Option<[Spot; 3]> {
        Some([self.spot(a)?, self.spot(b)?, self.spot(c)?])
    }

    /// The ends of as much of `edge` as is in front of the near plane, in the edge's own order.
    #[inline]
    pub fn segment(&self, edge: Edge) -> Option<[WideSpot; 2]> {
        match (self.spot(edge[0]), self.spot(edge[1])) {
            (Some(from), Some(to)) => Some([from.into(), to.into()]),
            _ => self.cut_segment(edge),
        }
    }

    fn cut_segment(&self, edge: Edge) -> Option<[WideSpot; 2]> {
        let ([from, to], near) = (edge.map(|point| self.view(point)), self.lens.near());
        let ends = match (from[2] < near, to[2] < near) {
            (true, true) => return None,
            (true, false) => [crossing(to, from, 2, near), to],
            (false, true) => [from, crossing(from, to, 2, near)],
            (false, false) => [from, to],
        };
        Some(ends.map(|end| self.lens.divide(end)))
    }

    /// Cuts a triangle at the near plane and the guard band, and gives what is left to `piece`, as triangles.
    pub fn cut_triangle(&self, triangle: Triangle, mut piece: impl FnMut([Spot; 3])) {
        let mut polygon = Polygon::default();
        triangle.into_iter().for_each(|point| polygon.push(self.view(point)));
        polygon = polygon.cut(2, self.lens.near(), -1);
        polygon.corners[..polygon.count].iter_mut().for_each(|corner| *corner = self.lens.divide(*corner).0);
        for (axis, side) in [(0, -1), (0, 1), (1, -1), (1, 1)] {
            if polygon.count == 0 {
                return;
            }
            polygon = polygon.cut(axis, side * GUARD_BAND, side);
        }
        (2..polygon.count)
            .for_each(|next| piece([0, next - 1, next].map(|corner| Spot::narrow(polygon.corners[corner]))));
    }

    fn view(&self, point: u32) -> [i64; 3] {
        self.lens.view(self.vertices[point as usize])
    }
}

/// A triangle gains a corner from each of five cuts, at most.
#[derive(Default)]
struct Polygon {
    corners: [[i64; 3]; 8],
    count: usize,
}

impl Polygon {
    /// Rounding can dent a sliver, and so make more corners than there is room for. It covers nothing anyway.
    fn push(&mut self, corner: [i64; 3]) {
        if let Some(slot) = self.corners.get_mut(self.count) {
            *slot = corner;
            self.count += 1;
        }
    }

    /// Removes what lies beyond `bound` on `axis`, in the direction of the sign of `side`.
    fn cut(&self, axis: usize, bound: i64, side: i64) -> Self {
        let is_inside = |corner: [i64; 3]| (corner[axis] - bound) * side <= 0;
        let mut kept = Self::default();
        for index in 0..self.count {
            let (from, to) = (self.corners[index], self.corners[(index + 1) % self.count]);
            if is_inside(from) {
                kept.push(from);
            }
            // Always from the inside out, so that neighbours get the same point on the side that they share.
            match (is_inside(from), is_inside(to)) {
                (true, false) => kept.push(crossing(from, to, axis, bound)),
                (false, true) => kept.push(crossing(to, from, axis, bound)),
                _ => {}
            }
        }
        kept
    }
}

/// Where the line from `inside` to `outside` has the coordinate `bound` on `axis`.
pub(crate) fn crossing(inside: [i64; 3], outside: [i64; 3], axis: usize, bound: i64) -> [i64; 3] {
    let (part, whole) = (i128::from(bound - inside[axis]), i128::from(outside[axis] - inside[axis]));
    [0, 1, 2].map(|along| inside[along] + (i128::from(outside[along] - inside[along]) * part / whole) as i64)
}
