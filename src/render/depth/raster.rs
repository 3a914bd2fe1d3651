//! Filling triangles' samples. They come in bunches, and are set up eight at a time.

mod large;
mod small;

use fearless_simd::i32x4;
use small::Planes;

use super::{Grid, Region, Samples};
use crate::mesh::Triangle;
use crate::render::lanes::*;
use crate::render::lens::{SUBPIXEL_BITS, SUBPIXELS, Spot};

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
    /// The first and the last column, and row, that any triangle has spanned, lane by lane.
    covered: [[[i32; LANES]; 2]; 2],
}

/// Where eight triangles lie along one axis.
#[derive(Clone, Copy)]
struct Reach<S: Simd> {
    /// The second corner, the third, and the first sample: in subpixels from the first corner.
    b: Lanes<S>,
    c: Lanes<S>,
    sample: Lanes<S>,
    /// The first column or row, and how many more there are. That is negative if there is none.
    first: Lanes<S>,
    more: Lanes<S>,
    /// Whether it is short enough for 32 bits, and ends inside the grid, so that spare lanes fall outside it.
    is_short: Mask<S>,
}

/// One corner of eight triangles.
struct Corner<S: Simd> {
    x: Lanes<S>,
    y: Lanes<S>,
    nearness: Lanes<S>,
}

/// The triangles of a bunch, as bits, by what is to be done with them.
#[derive(Default)]
struct Sorting {
    spotless: u64,
    small: u64,
    large: u64,
    /// At most four samples across, or two down.
    narrow: u64,
    low: u64,
}

impl Default for Raster {
    fn default() -> Self {
        Self { grid: Grid::default(), planes: Box::new(Planes::EMPTY), covered: Default::default() }
    }
}

impl Raster {
    pub fn begin(&mut self, grid: Grid) {
        (self.grid, self.covered) = (grid, [[[i32::MAX; LANES], [-1; LANES]]; 2]);
    }

    /// The samples that may have been filled.
    pub fn covered(&self) -> Region {
        let [columns, rows] = self.covered.map(|[firsts, lasts]| {
            let end = lasts.into_iter().fold(-1, i32::max) + 1;
            firsts.into_iter().fold(end, i32::min) as usize..end as usize
        });
        Region { columns, rows }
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
            let sorting @ Sorting { small, narrow, low, .. } = self.set_up(simd, bunch, spots);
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

    #[inline(always)]
    fn set_up<S: Simd>(&mut self, simd: S, bunch: &[Triangle], spots: &[Spot]) -> Sorting {
        let (mut sorting, mut padded) = (Sorting::default(), [[0; 3]; LANES]);
        for first in (0..bunch.len().min(BUNCH)).step_by(LANES) {
            let rest = &bunch[first..];
            let eight = rest.first_chunk().unwrap_or_else(|| {
                padded = std::array::from_fn(|lane| rest[lane.min(rest.len() - 1)]);
                &padded
            });
            let (a, b, c) = (
                Corner::of(simd, eight, 0, spots),
                Corner::of(simd, eight, 1, spots),
                Corner::of(simd, eight, 2, spots),
            );
            let (across, down) = (self.reach(simd, 0, [a.x, b.x, c.x]), self.reach(simd, 1, [a.y, b.y, c.y]));
            let nearness = [a.nearness, b.nearness, c.nearness];
            let (is_small, may_cover) = self.planes.set_up(first, across, down, nearness, self.grid.width);

            let (real, spotless) = (first_lanes(rest.len()), a.nearness.min(b.nearness).min(c.nearness).simd_eq(0));
            // Most triangles of a fine mesh fall between the samples.
            let spans_samples = ((across.more | down.more).simd_ge(0) & !spotless).to_bitmask() & real;
            sorting.spotless |= (spotless.to_bitmask() & real) << first;
            sorting.small |= (spans_samples & is_small & may_cover) << first;
            sorting.large |= (spans_samples & !is_small) << first;
            sorting.narrow |= across.more.simd_lt(4).to_bitmask() << first;
            sorting.low |= down.more.simd_lt(2).to_bitmask() << first;
        }
        sorting
    }

    #[inline(always)]
    fn reach<S: Simd>(&mut self, simd: S, axis: usize, [a, b, c]: [Lanes<S>; 3]) -> Reach<S> {
        let (start, length) = [(self.grid.corner.x, self.grid.width), (self.grid.corner.y, self.grid.height)][axis];
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let first = (((low + (SUBPIXELS as i32 - 1)) >> SUBPIXEL_BITS) - start).max(0);
        let end = (high >> SUBPIXEL_BITS) - start;
        let last = end.min(length as i32 - 1);
        let [lowest, highest] = &mut self.covered[axis];
        store(first.min(load(simd, lowest, 0)), lowest, 0);
        store(last.max(load(simd, highest, 0)), highest, 0);
        Reach {
            b: b - a,
            c: c - a,
            sample: ((first + start) << SUBPIXEL_BITS) - a,
            first,
            more: last - first,
            is_short: (high - low).simd_le(small::WIDEST) & end.simd_eq(last),
        }
    }
}

impl<S: Simd> Corner<S> {
    #[inline(always)]
    fn of(simd: S, triangles: &[Triangle; LANES], corner: usize, spots: &[Spot]) -> Self {
        let (low, high) =
            (Self::of_four(simd, &triangles[..4], corner, spots), Self::of_four(simd, &triangles[4..], corner, spots));
        Self { x: low[0].combine(high[0]), y: low[1].combine(high[1]), nearness: low[2].combine(high[2]) }
    }

    /// A transposition.
    #[inline(always)]
    fn of_four(simd: S, triangles: &[Triangle], corner: usize, spots: &[Spot]) -> [i32x4<S>; 3] {
        let mut four = [i32x4::splat(simd, 0); 4];
        for (spot, triangle) in four.iter_mut().zip(triangles) {
            *spot = i32x4::from_slice(simd, &spots[triangle[corner] as usize].to_array());
        }
        let [a, b, c, d] = four;
        let (even, odd) = (a.zip_low(c), b.zip_low(d));
        [even.zip_low(odd), even.zip_high(odd), a.zip_high(c).zip_low(b.zip_high(d))]
    }
}
