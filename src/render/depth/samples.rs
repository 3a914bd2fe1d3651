//! The depth buffer's storage: an inverse depth and a face for each sample.

use super::grid::Grid;
use crate::render::simd::LANES;

/// The inverse depth and the index of the nearest face at each sample. Where there is no face, the inverse depth is
/// zero and the index is meaningless.
#[derive(Default)]
pub(crate) struct Samples {
    pub inverse_depth: Vec<i32>,
    pub(super) faces: Vec<i32>,
}

/// The face index of a sample that lies on no triangle, such as one of a point cloud.
pub(super) const NO_FACE: i32 = -1;
/// The face index of a sample on a cap, which is the face that closes a solid where a section cuts it.
pub(super) const CAP: i32 = -2;
/// Vertex indices from this one on refer to vertices that clipping produced.
pub(super) const FIRST_CLIPPED_VERTEX: u32 = 1 << 31;

impl Samples {
    /// Makes room for `grid`, with padding for the SIMD lanes that overhang its last row.
    pub(super) fn resize_for(&mut self, grid: Grid) {
        let count = grid.width * (grid.height + 1) + 4 * LANES;
        self.inverse_depth.resize(count, 0);
        self.faces.resize(count, 0);
    }

    /// Returns the inverse depths and the faces. The compiler can see that their lengths are equal, so one bounds check
    /// serves both.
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
            self.inverse_depth[at] = inverse_depth;
            self.faces[at] = face;
        }
    }
}
