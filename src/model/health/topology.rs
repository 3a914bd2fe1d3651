//! Finds the faulty edges, the shells and the enclosed volumes of a set of triangles.

use std::ops::Range;

use glam::DVec3;

use super::surface::{Side, Surface};
use crate::math::Extent;
use crate::mesh::{Triangle, UnionFind};

/// A body thinner than this fraction of its mesh's size is a flat double sheet. It is about one fixed-point unit.
const MIN_THICKNESS: f64 = 1e-8;

/// Triangles that are checked together. Two of them are connected only where they have the same vertex index.
pub(super) struct Patch {
    pub positions: Vec<DVec3>,
    pub triangles: Vec<Triangle>,
    /// The index of each triangle in the [`Surface`].
    pub sources: Vec<u32>,
}

/// Triangles that are connected by edges, have no faulty edge, and enclose a volume.
///
/// Bodies that meet only at a vertex count as one shell, but each faces its own way.
pub(super) struct Body {
    /// A range of [`Findings::body_triangles`].
    pub triangles: Range<usize>,
    pub bounds: Extent,
    pub area: f64,
    /// It is negative if the body faces inward.
    pub volume: f64,
}

/// What was found in one or more patches. Triangles have their indices in the [`Surface`].
#[derive(Default)]
pub(super) struct Findings {
    pub degenerate_triangles: usize,
    pub open_edges: usize,
    pub nonmanifold_edges: usize,
    pub flipped_edges: usize,
    pub shells: usize,
    pub area: f64,
    /// One side on each faulty edge.
    pub faulty_sides: Vec<Side>,
    pub bodies: Vec<Body>,
    pub body_triangles: Vec<u32>,
}

impl Findings {
    pub fn append(&mut self, other: Self) {
        self.degenerate_triangles += other.degenerate_triangles;
        self.open_edges += other.open_edges;
        self.nonmanifold_edges += other.nonmanifold_edges;
        self.flipped_edges += other.flipped_edges;
        self.shells += other.shells;
        self.area += other.area;
        self.faulty_sides.extend(other.faulty_sides);
        let offset = self.body_triangles.len();
        for body in other.bodies {
            self.bodies.push(Body { triangles: offset + body.triangles.start..offset + body.triangles.end, ..body });
        }
        self.body_triangles.extend(other.body_triangles);
    }
}

/// A side of a triangle, in the list of the lower of its two vertices.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct HalfEdge {
    higher_vertex: u32,
    side: Side,
}

impl Patch {
    pub fn examine(mut self, surface: &Surface) -> Findings {
        let mut findings = Findings { degenerate_triangles: self.remove_degenerate(), ..Findings::default() };
        findings.shells = self.count_shells();

        let mut components = UnionFind::new(self.triangles.len());
        let mut has_faulty_edge = vec![false; self.triangles.len()];
        self.for_each_edge(|halves| {
            match halves {
                [_] => findings.open_edges += 1,
                [one, other] => {
                    components.join(one.side.triangle(), other.side.triangle());
                    if self.start_of(one.side) != self.start_of(other.side) {
                        return;
                    }
                    findings.flipped_edges += 1;
                }
                _ => findings.nonmanifold_edges += 1,
            }
            for half in halves {
                has_faulty_edge[half.side.triangle() as usize] = true;
            }
            let side = halves[0].side;
            findings.faulty_sides.push(Side::new(self.sources[side.triangle() as usize], side.corner()));
        });

        let roots = Vec::from_iter((0..self.triangles.len() as u32).map(|triangle| components.root(triangle)));
        let mut order = Vec::from_iter(0..self.triangles.len() as u32);
        order.sort_by_key(|&triangle| roots[triangle as usize]);
        for component in order.chunk_by(|&a, &b| roots[a as usize] == roots[b as usize]) {
            let body = self.measure(component, findings.body_triangles.len());
            findings.area += body.area;
            if component.iter().any(|&triangle| has_faulty_edge[triangle as usize]) {
                continue;
            }
            let mesh_size = surface.placement_of(self.sources[component[0] as usize]).size;
            if body.volume.abs() > MIN_THICKNESS * mesh_size.max(body.bounds.size().max_element()) * body.area {
                findings.bodies.push(body);
                findings.body_triangles.extend(component.iter().map(|&triangle| self.sources[triangle as usize]));
            }
        }
        findings
    }

    /// Removes the triangles that use a vertex twice, and returns their number.
    fn remove_degenerate(&mut self) -> usize {
        let is_proper = |&[a, b, c]: &Triangle| a != b && b != c && a != c;
        let count_before = self.triangles.len();
        let mut triangles = self.triangles.iter();
        self.sources.retain(|_| triangles.next().is_some_and(is_proper));
        self.triangles.retain(is_proper);
        count_before - self.triangles.len()
    }

    fn count_shells(&self) -> usize {
        let mut shells = UnionFind::new(self.positions.len());
        let mut is_used = vec![false; self.positions.len()];
        for &[a, b, c] in &self.triangles {
            shells.join(a, b);
            shells.join(a, c);
            for vertex in [a, b, c] {
                is_used[vertex as usize] = true;
            }
        }
        (0..).zip(is_used).filter(|&(vertex, is_used)| is_used && shells.root(vertex) == vertex).count()
    }

    fn start_of(&self, side: Side) -> u32 {
        self.triangles[side.triangle() as usize][side.corner()]
    }

    /// Calls `visit` with all the sides that lie on each edge. A counting sort by lower vertex brings them together.
    fn for_each_edge(&self, mut visit: impl FnMut(&[HalfEdge])) {
        let mut cursors = vec![0u32; self.positions.len()];
        for &[a, b, c] in &self.triangles {
            for lower in [a.min(b), b.min(c), c.min(a)] {
                cursors[lower as usize] += 1;
            }
        }
        let mut total = 0;
        for cursor in &mut cursors {
            let count = *cursor;
            *cursor = total;
            total += count;
        }
        let mut halves = vec![HalfEdge::default(); total as usize];
        for (triangle, &[a, b, c]) in (0..).zip(&self.triangles) {
            for (corner, [from, to]) in [[a, b], [b, c], [c, a]].into_iter().enumerate() {
                let cursor = &mut cursors[from.min(to) as usize];
                halves[*cursor as usize] = HalfEdge { higher_vertex: from.max(to), side: Side::new(triangle, corner) };
                *cursor += 1;
            }
        }
        let mut start = 0;
        for end in cursors {
            let of_vertex = &mut halves[start..end as usize];
            of_vertex.sort_unstable();
            for edge in of_vertex.chunk_by(|a, b| a.higher_vertex == b.higher_vertex) {
                visit(edge);
            }
            start = end as usize;
        }
    }

    /// Measures `triangles` as a body whose list of triangles will begin at `first`.
    fn measure(&self, triangles: &[u32], first: usize) -> Body {
        let corners = |triangle: u32| self.triangles[triangle as usize].map(|vertex| self.positions[vertex as usize]);
        // Measuring from one of its own vertices keeps the precision of a small body far from the origin.
        let [origin, ..] = corners(triangles[0]);
        let mut body =
            Body { triangles: first..first + triangles.len(), bounds: Extent::EMPTY, area: 0.0, volume: 0.0 };
        for &triangle in triangles {
            let [a, b, c] = corners(triangle);
            let normal = (b - a).cross(c - a);
            body.bounds = body.bounds.with(a).with(b).with(c);
            body.area += normal.length() / 2.0;
            body.volume += (a - origin).dot(normal) / 6.0;
        }
        body
    }
}
