//! Finds the triangles that touch a range of vertices, so that a mesh can be processed one range at a time.

use std::ops::Range;

use super::primitives::Triangle;

/// Triangles are skipped in chunks of this many. Smaller chunks skip more precisely, but have more bounds to test.
const CHUNK_SIZE: usize = 64;

/// A large mesh is split into about this many ranges. The number does not depend on the cores, so that floating-point
/// sums come out the same on every machine.
const RANGE_COUNT: usize = 12;
/// Each range costs a pass over the bounds of all chunks, so a small mesh is split into fewer ranges.
const MIN_RANGE_LENGTH: usize = 8000;

/// Returns the number of vertices to process at a time.
pub(super) fn vertex_range_length(vertex_count: usize) -> usize {
    vertex_count.div_ceil(RANGE_COUNT).max(MIN_RANGE_LENGTH)
}

pub(super) struct TriangleChunks<'a> {
    triangles: &'a [Triangle],
    /// The lowest and the highest vertex index in each chunk.
    bounds: Vec<[u32; 2]>,
}

impl<'a> TriangleChunks<'a> {
    pub fn new(triangles: &'a [Triangle]) -> Self {
        let bounds = |chunk: &[u32]| {
            // More processors have SIMD comparisons for signed integers than for unsigned ones.
            let indices = chunk.iter().map(|&vertex| vertex as i32);
            [indices.clone().fold(i32::MAX, i32::min) as u32, indices.fold(0, i32::max) as u32]
        };
        Self { triangles, bounds: triangles.as_flattened().chunks(3 * CHUNK_SIZE).map(bounds).collect() }
    }

    /// Calls `visit` with the index and the corners of each triangle that has a corner in `vertices`.
    #[inline]
    pub fn for_each_touching(&self, vertices: &Range<u32>, mut visit: impl FnMut(usize, Triangle)) {
        let in_range = |vertex: u32| vertex.wrapping_sub(vertices.start) < vertices.end - vertices.start;
        for (chunk, (triangles, &[min, max])) in self.triangles.chunks(CHUNK_SIZE).zip(&self.bounds).enumerate() {
            if min < vertices.end && max >= vertices.start {
                for (index, &[a, b, c]) in (chunk * CHUNK_SIZE..).zip(triangles) {
                    if in_range(a) | in_range(b) | in_range(c) {
                        visit(index, [a, b, c]);
                    }
                }
            }
        }
    }
}
