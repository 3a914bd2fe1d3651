//! Clips the lines and triangles of a projected mesh against the section plane, the near plane and the guard band.
//!
//! Only an element that has a vertex with no screen vertex needs clipping. Triangles are clipped by the
//! Sutherland-Hodgman algorithm, one plane at a time.

use super::projection::Projector;
use super::screen::{GUARD_BAND, ScreenVertex, WideScreenVertex};
use crate::math::Point;
use crate::mesh::{Edge, Triangle};

/// A triangle gains at most one corner from each of the six clipping planes.
const MAX_CORNERS: usize = 3 + 6;

/// The part of a line that is in front of the near plane.
#[derive(Clone, Copy)]
pub(crate) struct ClippedLine {
    pub ends: [WideScreenVertex; 2],
    /// Whether each end was produced by clipping at the near plane.
    pub is_on_near_plane: [bool; 2],
}

/// A mesh's vertices together with their projections.
#[derive(Clone, Copy)]
pub(crate) struct ProjectedMesh<'a> {
    pub projector: &'a Projector,
    pub vertices: &'a [Point],
    pub screen_vertices: &'a [ScreenVertex],
}

impl<'a> ProjectedMesh<'a> {
    /// `screen_vertices` are the projections of `vertices` by `projector`.
    pub fn new(projector: &'a Projector, vertices: &'a [Point], screen_vertices: &'a [ScreenVertex]) -> Self {
        Self { projector, vertices, screen_vertices }
    }

    /// Returns the projection of a vertex, or `None` if the vertex needs clipping.
    #[inline]
    pub fn screen_vertex(&self, vertex: u32) -> Option<ScreenVertex> {
        Some(self.screen_vertices[vertex as usize]).filter(|screen_vertex| screen_vertex.inverse_depth != 0)
    }

    /// Projects a vertex now, so it need not be among those already projected.
    #[inline]
    pub fn project_vertex(&self, vertex: u32) -> Option<ScreenVertex> {
        Some(self.projector.project(self.vertices[vertex as usize]))
            .filter(|screen_vertex| screen_vertex.inverse_depth != 0)
    }

    #[inline]
    pub fn is_unclipped(&self, triangle: Triangle) -> bool {
        triangle.into_iter().all(|corner| self.screen_vertex(corner).is_some())
    }

    /// Returns the ends of the part of `edge` that is in front of the near plane, in the edge's own order.
    #[inline]
    pub fn segment(&self, edge: Edge) -> Option<[WideScreenVertex; 2]> {
        match (self.screen_vertex(edge[0]), self.screen_vertex(edge[1])) {
            (Some(from), Some(to)) => Some([from.into(), to.into()]),
            _ => self.clip_segment(edge),
        }
    }

    /// Returns how far along `edge`, from 0 to 1, the two ends of its [`segment`](Self::segment) are.
    #[inline]
    pub fn kept_shares(&self, edge: Edge) -> [f32; 2] {
        let mut shares = [0.0f32, 1.0];
        if edge.iter().all(|&vertex| self.screen_vertex(vertex).is_some()) {
            return shares;
        }
        let ends = edge.map(|vertex| self.view(vertex));
        for distances in
            [ends.map(|end| self.projector.beyond_section(end)), ends.map(|end| self.projector.near() - end[2])]
        {
            let [from, to] = distances.map(|distance| distance as f32);
            if from > 0.0 {
                shares[0] = shares[0].max(from / (from - to));
            } else if to > 0.0 {
                shares[1] = shares[1].min(from / (from - to));
            }
        }
        shares
    }

    fn clip_segment(&self, edge: Edge) -> Option<[WideScreenVertex; 2]> {
        if self.is_cut_away(&edge) {
            return None;
        }
        let kept = clip_line(edge.map(|vertex| self.view(vertex)), |end| self.projector.beyond_section(end))?;
        self.clip_to_near_plane(kept).map(|line| line.ends)
    }

    #[inline]
    fn is_cut_away(&self, vertices: &[u32]) -> bool {
        vertices.iter().all(|&vertex| self.screen_vertices[vertex as usize] == ScreenVertex::CUT_AWAY)
    }

    /// Clips a line in view space at the near plane, and projects what is left.
    fn clip_to_near_plane(&self, ends: [[i64; 3]; 2]) -> Option<ClippedLine> {
        let behind = |end: [i64; 3]| self.projector.near() - end[2];
        Some(ClippedLine {
            ends: clip_line(ends, behind)?.map(|end| self.projector.divide(end)),
            is_on_near_plane: ends.map(|end| behind(end) > 0),
        })
    }

    /// Clips a triangle at the section plane, the near plane and the guard band, and passes what is left to `emit` as a
    /// fan of triangles. Returns the line along which the section plane cut it, if there is one.
    #[inline]
    pub fn clip_triangle(&self, triangle: Triangle, mut emit: impl FnMut([ScreenVertex; 3])) -> Option<ClippedLine> {
        if self.is_cut_away(&triangle) {
            return None;
        }
        let mut polygon = Polygon::default();
        for vertex in triangle {
            polygon.push(self.view(vertex));
        }
        polygon = polygon.cut(|corner| self.projector.beyond_section(corner));
        let section = polygon.new_side.and_then(|ends| self.clip_to_near_plane(ends));
        polygon = polygon.cut(|corner| self.projector.near() - corner[2]);
        for corner in &mut polygon.corners[..polygon.count] {
            *corner = self.projector.divide(*corner).0;
        }
        for (axis, side) in [(0, -1), (0, 1), (1, -1), (1, 1)] {
            if polygon.corners[..polygon.count].iter().any(|corner| side * corner[axis] > GUARD_BAND) {
                polygon = polygon.cut(|corner| side * corner[axis] - GUARD_BAND);
            }
        }
        for next in 2..polygon.count {
            emit([0, next - 1, next].map(|corner| ScreenVertex::narrow(polygon.corners[corner])));
        }
        section
    }

    fn view(&self, vertex: u32) -> [i64; 3] {
        self.projector.view(self.vertices[vertex as usize])
    }
}

/// A triangle in the course of being clipped.
#[derive(Default)]
struct Polygon {
    corners: [[i64; 3]; MAX_CORNERS],
    count: usize,
    /// The side that the last cut made, in the same winding direction as the other sides.
    new_side: Option<[[i64; 3]; 2]>,
}

impl Polygon {
    /// Adds a corner if there is room. Rounding can make a sliver concave, which gives it extra corners. They can be
    /// dropped, because such a sliver covers nothing.
    fn push(&mut self, corner: [i64; 3]) {
        if let Some(slot) = self.corners.get_mut(self.count) {
            *slot = corner;
            self.count += 1;
        }
    }

    /// Removes the part in which `distance` is positive.
    fn cut(&self, distance: impl Fn([i64; 3]) -> i64) -> Self {
        let mut kept = Self::default();
        for index in 0..self.count {
            let side = [self.corners[index], self.corners[(index + 1) % self.count]];
            let Some([from, to]) = clip_line(side, &distance) else { continue };
            kept.push(from);
            if distance(side[1]) > 0 {
                kept.push(to);
                kept.new_side.get_or_insert([to; 2])[0] = to;
            } else if distance(side[0]) > 0 {
                kept.new_side.get_or_insert([from; 2])[1] = from;
            }
        }
        kept
    }
}

/// Returns the part of a line in which `distance` is not positive.
fn clip_line([from, to]: [[i64; 3]; 2], distance: impl Fn([i64; 3]) -> i64) -> Option<[[i64; 3]; 2]> {
    // Interpolating from the inside end gives neighbouring triangles the same point on the side that they share.
    match (distance(from), distance(to)) {
        (1.., 1..) => None,
        (outside @ 1.., inside) => Some([zero_crossing(to, from, inside, outside), to]),
        (inside, outside @ 1..) => Some([from, zero_crossing(from, to, inside, outside)]),
        _ => Some([from, to]),
    }
}

/// Returns the point at which a linear function is zero, given that it is `start` at `from` and `end` at `to`.
fn zero_crossing(from: [i64; 3], to: [i64; 3], start: i64, end: i64) -> [i64; 3] {
    let numerator = -i128::from(start);
    let denominator = i128::from(end) - i128::from(start);
    [0, 1, 2].map(|axis| from[axis] + (i128::from(to[axis] - from[axis]) * numerator / denominator) as i64)
}

/// Returns the point where the line from `from` to `to` has the coordinate `bound` on `axis`.
pub(crate) fn crossing(from: [i64; 3], to: [i64; 3], axis: usize, bound: i64) -> [i64; 3] {
    zero_crossing(from, to, from[axis] - bound, to[axis] - bound)
}
