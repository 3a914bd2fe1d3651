//! A frame's projected points, and the cutting of lines and triangles that have a point without a screen vertex.

use super::projection::Projector;
use super::screen::{GUARD_BAND, ScreenVertex, WideScreenVertex};
use crate::math::Point;
use crate::mesh::{Edge, Triangle};

#[derive(Clone, Copy)]
pub(crate) struct ProjectedMesh<'a> {
    pub projector: &'a Projector,
    vertices: &'a [Point],
    pub screen_vertices: &'a [ScreenVertex],
}

impl<'a> ProjectedMesh<'a> {
    /// `screen_vertices` are the projections of `vertices` by `projector`.
    pub fn new(projector: &'a Projector, vertices: &'a [Point], screen_vertices: &'a [ScreenVertex]) -> Self {
        Self { projector, vertices, screen_vertices }
    }

    #[inline]
    pub fn screen_vertex(&self, point: u32) -> Option<ScreenVertex> {
        Some(self.screen_vertices[point as usize]).filter(|screen_vertex| screen_vertex.inverse_depth != 0)
    }

    /// For a vertex that need not be among those already projected.
    #[inline]
    pub fn project_vertex(&self, vertex: u32) -> Option<ScreenVertex> {
        Some(self.projector.project(self.vertices[vertex as usize]))
            .filter(|screen_vertex| screen_vertex.inverse_depth != 0)
    }

    #[inline]
    pub fn is_unclipped(&self, triangle: Triangle) -> bool {
        triangle.into_iter().all(|corner| self.screen_vertex(corner).is_some())
    }

    /// The ends of as much of `edge` as is in front of the near plane, in the edge's own order.
    #[inline]
    pub fn segment(&self, edge: Edge) -> Option<[WideScreenVertex; 2]> {
        match (self.screen_vertex(edge[0]), self.screen_vertex(edge[1])) {
            (Some(from), Some(to)) => Some([from.into(), to.into()]),
            _ => self.clip_segment(edge),
        }
    }

    fn clip_segment(&self, edge: Edge) -> Option<[WideScreenVertex; 2]> {
        if self.is_cut_away(&edge) {
            return None;
        }
        let kept = cut_ends(edge.map(|point| self.view(point)), |end| self.projector.beyond_section(end))?;
        self.in_front(kept).map(|(ends, _)| ends)
    }

    #[inline]
    fn is_cut_away(&self, vertices: &[u32]) -> bool {
        vertices.iter().all(|&vertex| self.screen_vertices[vertex as usize] == ScreenVertex::CUT_AWAY)
    }

    /// As much of a line in the eye's space as is in front of the near plane, and whether each end had to be cut.
    fn in_front(&self, ends: [[i64; 3]; 2]) -> Option<([WideScreenVertex; 2], [bool; 2])> {
        let behind = |end: [i64; 3]| self.projector.near() - end[2];
        Some((cut_ends(ends, behind)?.map(|end| self.projector.divide(end)), ends.map(|end| behind(end) > 0)))
    }

    /// Cuts a triangle at the section, the near plane and the guard band, and gives what is left to `piece`, as
    /// triangles. Returns the line along which the section cut it, if it did, as [`in_front`](Self::in_front) does.
    #[inline]
    pub fn clip_triangle(
        &self,
        triangle: Triangle,
        mut piece: impl FnMut([ScreenVertex; 3]),
    ) -> Option<([WideScreenVertex; 2], [bool; 2])> {
        if self.is_cut_away(&triangle) {
            return None;
        }
        let mut polygon = Polygon::default();
        triangle.into_iter().for_each(|point| polygon.push(self.view(point)));
        polygon = polygon.cut(|corner| self.projector.beyond_section(corner));
        let section = polygon.new_side.and_then(|ends| self.in_front(ends));
        polygon = polygon.cut(|corner| self.projector.near() - corner[2]);
        polygon.corners[..polygon.count].iter_mut().for_each(|corner| *corner = self.projector.divide(*corner).0);
        for (axis, side) in [(0, -1), (0, 1), (1, -1), (1, 1)] {
            if polygon.corners[..polygon.count].iter().any(|corner| side * corner[axis] > GUARD_BAND) {
                polygon = polygon.cut(|corner| side * corner[axis] - GUARD_BAND);
            }
        }
        (2..polygon.count)
            .for_each(|next| piece([0, next - 1, next].map(|corner| ScreenVertex::narrow(polygon.corners[corner]))));
        section
    }

    fn view(&self, point: u32) -> [i64; 3] {
        self.projector.view(self.vertices[point as usize])
    }
}

/// A triangle gains a corner from each of six cuts, at most.
#[derive(Default)]
struct Polygon {
    corners: [[i64; 3]; 9],
    count: usize,
    /// The side that the last cut made, running the way that the others do.
    new_side: Option<[[i64; 3]; 2]>,
}

impl Polygon {
    /// Rounding can dent a sliver, and so make more corners than there is room for. It covers nothing anyway.
    fn push(&mut self, corner: [i64; 3]) {
        if let Some(slot) = self.corners.get_mut(self.count) {
            *slot = corner;
            self.count += 1;
        }
    }

    /// Removes the part in which `beyond` is positive.
    fn cut(&self, beyond: impl Fn([i64; 3]) -> i64) -> Self {
        let mut kept = Self::default();
        for index in 0..self.count {
            let side = [self.corners[index], self.corners[(index + 1) % self.count]];
            let Some([from, to]) = cut_ends(side, &beyond) else { continue };
            kept.push(from);
            if beyond(side[1]) > 0 {
                kept.push(to);
                kept.new_side.get_or_insert([to; 2])[0] = to;
            } else if beyond(side[0]) > 0 {
                kept.new_side.get_or_insert([from; 2])[1] = from;
            }
        }
        kept
    }
}

/// The part of a line in which `beyond` is not positive.
fn cut_ends([from, to]: [[i64; 3]; 2], beyond: impl Fn([i64; 3]) -> i64) -> Option<[[i64; 3]; 2]> {
    // Always from the inside out, so that neighbours get the same point on the side that they share.
    match (beyond(from), beyond(to)) {
        (1.., 1..) => None,
        (outside @ 1.., inside) => Some([between(to, from, inside, outside), to]),
        (inside, outside @ 1..) => Some([from, between(from, to, inside, outside)]),
        _ => Some([from, to]),
    }
}

/// The point at which something is zero that goes evenly from `start` at `from` to `end` at `to`.
fn between(from: [i64; 3], to: [i64; 3], start: i64, end: i64) -> [i64; 3] {
    let (part, whole) = (-i128::from(start), i128::from(end) - i128::from(start));
    [0, 1, 2].map(|along| from[along] + (i128::from(to[along] - from[along]) * part / whole) as i64)
}

/// Where the line from `from` to `to` has the coordinate `bound` on `axis`.
pub(crate) fn crossing(from: [i64; 3], to: [i64; 3], axis: usize, bound: i64) -> [i64; 3] {
    between(from, to, from[axis] - bound, to[axis] - bound)
}
