//! Finding the triangles about a range of vertices, so that a mesh can be worked on a part at a time.

use std::ops::Range;

use super::Triangle;

/// Triangles are passed over so many at a time.
const SPAN: usize = 64;

/// A large mesh is cut into about so many parts, whatever the number of cores, so that its sums are the same.
const PARTS: usize = 12;
const SMALLEST_PART: usize = 8000;

pub(super) fn part_size(vertices: usize) -> usize {
    vertices.div_ceil(PARTS).max(SMALLEST_PART)
}

pub(super) struct Spans<'a> {
    triangles: &'a [Triangle],
    /// The lowest and the highest vertex in each span.
    bounds: Vec<[u32; 2]>,
}

impl<'a> Spans<'a> {
    pub fn of(triangles: &'a [Triangle]) -> Self {
        // Signed, as more processors can compare those in vectors.
        let bounds = |span: &[u32]| {
            let corners = span.iter().map(|&vertex| vertex as i32);
            [corners.clone().fold(i32::MAX, i32::min) as u32, corners.fold(0, i32::max) as u32]
        };
        Self { triangles, bounds: triangles.as_flattened().chunks(3 * SPAN).map(bounds).collect() }
    }

    /// Calls `visit` with each triangle that has a corner among `vertices`, and its index.
    #[inline]
    pub fn for_each_about(&self, vertices: &Range<u32>, mut visit: impl FnMut(usize, Triangle)) {
        let is_among = |vertex: u32| vertex.wrapping_sub(vertices.start) < vertices.end - vertices.start;
        for (span, (triangles, &[low, high])) in self.triangles.chunks(SPAN).zip(&self.bounds).enumerate() {
            if low < vertices.end && high >= vertices.start {
                for (index, &[a, b, c]) in (span * SPAN..).zip(triangles) {
                    if is_among(a) | is_among(b) | is_among(c) {
                        visit(index, [a, b, c]);
                    }
                }
            }
        }
    }
}
