//! Groups the half-edges of a mesh, which are the sides of its triangles, by the edge that they lie on.

use std::ops::Range;

use crate::mesh::elements::Elements;
use crate::mesh::primitives::{SideFlags, Triangle};

/// One side of a triangle. It is listed under the lower of its two vertex indices, so it does not store that one.
///
/// From the top, the bits hold the upper vertex, the opposite vertex and three flags, so half-edges sort in that order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct HalfEdge(u64);

impl HalfEdge {
    const ASCENDING: u64 = 1;
    const DIAGONAL: u64 = 2;
    const IN_POLYGON: u64 = 4;
    const FLAG_BITS: u32 = 3;

    /// Makes the half-edge for side number `side` of a triangle, whose corners are rotated to start at that side.
    #[inline(always)]
    fn new([from, to, opposite]: Triangle, side_flags: SideFlags, side: usize) -> Self {
        let flags = u64::from(from < to) * Self::ASCENDING
            + u64::from(side_flags.is_diagonal(side)) * Self::DIAGONAL
            + u64::from(side_flags != SideFlags::TRIANGLE) * Self::IN_POLYGON;
        Self(u64::from(from.max(to)) << 32 | u64::from(opposite) << Self::FLAG_BITS | flags)
    }

    /// The higher of the edge's two vertex indices.
    pub fn upper_vertex(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// The triangle's third corner.
    pub fn opposite_vertex(self) -> u32 {
        self.0 as u32 >> Self::FLAG_BITS
    }

    /// Whether the triangle's winding runs from the lower vertex to the upper one.
    pub fn is_ascending(self) -> bool {
        self.0 & Self::ASCENDING != 0
    }

    /// Whether this side was added by triangulating a polygon.
    pub fn is_diagonal(self) -> bool {
        self.0 & Self::DIAGONAL != 0
    }

    /// Whether the triangle is part of a polygon with more than three corners.
    pub fn is_in_polygon(self) -> bool {
        self.0 & Self::IN_POLYGON != 0
    }
}

/// Sorts the half-edges of one range of vertices at a time, and reuses its buffers for the next range.
#[derive(Default)]
pub(super) struct HalfEdgeSorter {
    /// The caller fills this with the indices of the triangles that have a corner in the range.
    pub triangles: Vec<u32>,
    /// Where each vertex's bucket ends in `half_edges`.
    bucket_ends: Vec<u32>,
    half_edges: Vec<HalfEdge>,
}

impl HalfEdgeSorter {
    /// Calls `visit` with the lower vertex and the half-edges of each edge whose lower vertex is in `vertices`. The
    /// edges come in ascending order.
    #[inline]
    pub fn for_each_edge(
        &mut self,
        elements: &Elements,
        vertices: Range<u32>,
        mut visit: impl FnMut(u32, &[HalfEdge]),
    ) {
        self.fill_buckets(elements, &vertices);
        let mut start = 0;
        for (from, &end) in vertices.zip(&self.bucket_ends) {
            let bucket = &mut self.half_edges[start..end as usize];
            start = end as usize;
            bucket.sort_unstable();
            for half_edges in bucket.chunk_by(|a, b| a.upper_vertex() == b.upper_vertex()) {
                visit(from, half_edges);
            }
        }
    }

    /// Puts each half-edge in the bucket of its lower vertex, with a counting sort.
    #[inline]
    fn fill_buckets(&mut self, elements: &Elements, vertices: &Range<u32>) {
        // A vertex outside the range gives an index past the last bucket, and is skipped.
        let bucket_of = |a: u32, b: u32| a.min(b).wrapping_sub(vertices.start) as usize;
        self.bucket_ends.clear();
        self.bucket_ends.resize(vertices.len(), 0);
        let ends = &mut self.bucket_ends[..];
        for &index in &self.triangles {
            let [a, b, c] = elements.triangles[index as usize];
            for bucket in [bucket_of(a, b), bucket_of(b, c), bucket_of(c, a)] {
                if let Some(count) = ends.get_mut(bucket) {
                    *count += 1;
                }
            }
        }

        // Each count is replaced by the start of its bucket, which advances to the end as the bucket fills.
        let mut total = 0;
        for end in ends.iter_mut() {
            let count = *end;
            *end = total;
            total += count;
        }

        self.half_edges.resize(total as usize, HalfEdge::default());
        let half_edges = &mut self.half_edges[..];
        for &index in &self.triangles {
            let [a, b, c] = elements.triangles[index as usize];
            let side_flags = elements.side_flags[index as usize];
            let mut insert = |corners: Triangle, side: usize| {
                if let Some(end) = ends.get_mut(bucket_of(corners[0], corners[1])) {
                    half_edges[*end as usize] = HalfEdge::new(corners, side_flags, side);
                    *end += 1;
                }
            };
            insert([a, b, c], 0);
            insert([b, c, a], 1);
            insert([c, a, b], 2);
        }
    }
}
