//! The packets in which triangles are rasterised, and the span of eight of them along one axis.

use crate::render::depth::grid::Grid;
use crate::render::geometry::screen::{SUBPIXEL_BITS, SUBPIXELS};
use crate::render::simd::*;

/// As many triangles as a mask has bits.
pub(crate) const PACKET_SIZE: usize = 64;

/// A value for each triangle of a packet.
pub(super) type PerTriangle = [i32; PACKET_SIZE];

/// In subpixels, across or down.
const WIDEST: i32 = 32 * SUBPIXELS as i32;

/// Where eight triangles lie along one axis.
#[derive(Clone, Copy)]
pub(super) struct AxisSpan<S: Simd> {
    /// The second corner, the third, and the first sample: in subpixels from the first corner.
    pub b: Lanes<S>,
    pub c: Lanes<S>,
    pub sample: Lanes<S>,
    /// The first column or row, and how many more there are. That is negative if there is none.
    pub first: Lanes<S>,
    pub more: Lanes<S>,
    /// Whether it is short enough for 32 bits, and ends inside the grid, so that spare lanes fall outside it.
    pub is_short: Mask<S>,
}

impl<S: Simd> AxisSpan<S> {
    #[inline(always)]
    pub fn of(grid: Grid, axis: usize, [a, b, c]: [Lanes<S>; 3]) -> Self {
        let (start, length) = [(grid.corner.x, grid.width), (grid.corner.y, grid.height)][axis];
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let first = (((low + (SUBPIXELS as i32 - 1)) >> SUBPIXEL_BITS) - start).max(0);
        let end = (high >> SUBPIXEL_BITS) - start;
        let last = end.min(length as i32 - 1);
        Self {
            b: b - a,
            c: c - a,
            sample: ((first + start) << SUBPIXEL_BITS) - a,
            first,
            more: last - first,
            is_short: (high - low).simd_le(WIDEST) & end.simd_eq(last),
        }
    }
}
