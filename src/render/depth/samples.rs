//! The depth buffer's storage: an inverse depth and a face for each sample.

use super::grid::Grid;
use crate::render::simd::LANES;

/// For each sample: the inverse depth of the nearest face or else zero, and that face's index.
#[derive(Default)]
pub(crate) struct Samples {
    pub inverse_depth: Vec<i32>,
    pub(super) faces: Vec<i32>,
}

/// In place of a face's index, for a sample that is on no triangle.
pub(super) const NO_FACE: i32 = -1;
/// Likewise, for one on the cut face of a section.
pub(super) const CAP: i32 = -2;
pub(super) const FIRST_CLIPPED_VERTEX: u32 = 1 << 31;

impl Samples {
    /// With some to spare, for lanes that overhang the last row.
    pub(super) fn resize_for(&mut self, grid: Grid) {
        let count = grid.width * (grid.height + 1) + 4 * LANES;
        self.inverse_depth.resize(count, 0);
        self.faces.resize(count, 0);
    }

    /// Seen to be of one length, so that one bounds check serves both.
    #[inline(always)]
    pub(super) fn slices(&mut self) -> (&mut [i32], &mut [i32]) {
        let count = self.inverse_depth.len();
        (&mut self.inverse_depth, &mut self.faces[..count])
    }

    #[inline]
    pub fn add_faceless(&mut self, at: usize, inverse_depth: i32) {
        self.add(at, inverse_depth, NO_FACE);
    }

    #[inline]
    pub fn add_cap(&mut self, at: usize, inverse_depth: i32) {
        self.add(at, inverse_depth, CAP);
    }

    #[inline]
    fn add(&mut self, at: usize, inverse_depth: i32, face: i32) {
        if inverse_depth > self.inverse_depth[at] {
            (self.inverse_depth[at], self.faces[at]) = (inverse_depth, face);
        }
    }
}
