//! Filling triangles' samples, a bunch at a time.

mod large;
mod small;
mod sorting;

use small::Planes;
use sorting::Sorting;

use super::{Grid, Region, Samples};
use crate::mesh::Triangle;
use crate::render::lanes::*;
use crate::render::lens::Spot;

/// As many triangles as a mask has bits.
pub(super) const BUNCH: usize = 64;

/// A value for each triangle of a bunch.
type Each = [i32; BUNCH];

/// Twice the signed area of the triangle from `a` to `b` to a position.
#[inline]
pub(super) fn twice_area(a: Spot, b: Spot, x: i64, y: i64) -> i64 {
    i64::from(b.x - a.x) * (y - i64::from(a.y)) - i64::from(b.y - a.y) * (x - i64::from(a.x))
}

/// How many bits of `mask` are set below bit `at`.
#[inline(always)]
fn rank(mask: u64, at: usize) -> i32 {
    (mask & ((1 << at) - 1)).count_ones() as i32
}

/// Samples on an edge are filled from both sides, so a mesh has no cracks.
pub(super) struct Raster {
    grid: Grid,
    planes: Box<Planes>,
    /// The samples that may have been filled.
    pub covered: Region,
}

impl Default for Raster {
    fn default() -> Self {
        Self { grid: Grid::default(), planes: Box::new(Planes::EMPTY), covered: Default::default() }
    }
}

impl Raster {
    pub fn begin(&mut self, grid: Grid) {
        (self.grid, self.covered) = (grid, Region::default());
    }

    /// Fills a `bunch` of triangles on `spots`, and adds those that may cover a sample to `faces`, with their corners
    /// numbered from `first_spot`. Returns a bit for each that is left out, as a corner of it has no spot.
    pub fn fill(
        &mut self,
        bunch: &[Triangle],
        spots: &[Spot],
        first_spot: u32,
        samples: &mut Samples,
        faces: &mut Vec<Triangle>,
    ) -> u64 {
        let width = self.grid.width;
        let first_face = faces.len() as i32;
        let Sorting { spotless, small, large, .. } = vectorised!(simd => {
            let mut sorting = Sorting::of(simd, bunch, spots, self.grid, &mut self.planes);
            if sorting.is_hidden(simd, &samples.nearness, width) {
                (sorting.small, sorting.large) = (0, 0);
            }
            self.covered = self.covered.and(&sorting.region);
            let Sorting { small, narrow, low, .. } = sorting;
            // Those of one shape together, so that the processor can foresee the length of their loops.
            for at in SetBits(small & narrow & low) {
                self.planes.fill_narrow(simd, at, 1, first_face + rank(small, at), width, samples);
            }
            for at in SetBits(small & narrow & !low) {
                self.planes.fill_narrow(simd, at, self.planes.rows(at), first_face + rank(small, at), width, samples);
            }
            for at in SetBits(small & !narrow) {
                self.planes.fill_wide(simd, at, first_face + rank(small, at), width, samples);
            }
            sorting
        });
        let renumbered = |[a, b, c]: Triangle| [first_spot + a, first_spot + b, first_spot + c];
        faces.extend(SetBits(small).map(|at| renumbered(bunch[at])));
        for at in SetBits(large) {
            large::fill(self.grid, samples, bunch[at].map(|corner| spots[corner as usize]), faces.len() as i32);
            faces.push(renumbered(bunch[at]));
        }
        spotless
    }
}
