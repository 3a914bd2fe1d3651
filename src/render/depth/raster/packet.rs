//! Defines the packets in which triangles are rasterised, and the span of eight triangles along one axis.

use crate::render::depth::grid::Grid;
use crate::render::geometry::screen::{SUBPIXEL_BITS, SUBPIXELS};
use crate::render::simd::*;

/// A packet has as many triangles as a `u64` mask has bits.
pub(crate) const PACKET_SIZE: usize = 64;

/// A value for each triangle of a packet.
pub(super) type PerTriangle = [i32; PACKET_SIZE];

/// The greatest width or height of a small triangle, in subpixels. It keeps the edge functions within 32 bits.
const MAX_SMALL_SIZE: i32 = 32 * SUBPIXELS as i32;

/// Where eight triangles lie along one axis.
#[derive(Clone, Copy)]
pub(super) struct AxisSpan<S: Simd> {
    /// `b`, `c` and `sample` are the offsets from the first corner to the second corner, the third corner and the first
    /// sample, in subpixels.
    pub b: Lanes<S>,
    pub c: Lanes<S>,
    pub sample: Lanes<S>,
    /// The first column or row of samples.
    pub first: Lanes<S>,
    /// The last column or row minus the first. It is negative if the triangle spans none.
    pub extent: Lanes<S>,
    /// Whether the span is short enough for 32 bits and ends inside the grid, so that any lanes that overhang the grid
    /// fall outside the triangle.
    pub is_short: Mask<S>,
}

impl<S: Simd> AxisSpan<S> {
    /// Measures triangles whose corners have the coordinates `a`, `b` and `c` on `axis`, which is 0 for x or 1 for y.
    #[inline(always)]
    pub fn of(grid: Grid, axis: usize, [a, b, c]: [Lanes<S>; 3]) -> Self {
        let (start, length) = [(grid.corner.x, grid.width), (grid.corner.y, grid.height)][axis];
        let low = a.min(b).min(c);
        let high = a.max(b).max(c);
        let first = (((low + (SUBPIXELS as i32 - 1)) >> SUBPIXEL_BITS) - start).max(0);
        let end = (high >> SUBPIXEL_BITS) - start;
        let last = end.min(length as i32 - 1);
        Self {
            b: b - a,
            c: c - a,
            sample: ((first + start) << SUBPIXEL_BITS) - a,
            first,
            extent: last - first,
            is_short: (high - low).simd_le(MAX_SMALL_SIZE) & end.simd_eq(last),
        }
    }
}
