//! Looking over a bunch of triangles, eight at a time, to see what is to be done with each.

use std::ops::Range;

use fearless_simd::i32x4;

use super::BUNCH;
use super::small::{self, Planes};
use crate::mesh::Triangle;
use crate::render::depth::{Grid, Region};
use crate::render::lanes::*;
use crate::render::lens::{SUBPIXEL_BITS, SUBPIXELS, Spot};

/// Looking at more samples could cost more than filling the bunch.
const MAX_LOOKED_AT: usize = 128 * BUNCH;

/// The triangles of a bunch, as bits.
#[derive(Default)]
pub(super) struct Sorting {
    /// With a corner that has no spot.
    pub spotless: u64,
    pub small: u64,
    pub large: u64,
    /// At most four samples across, or two down.
    pub narrow: u64,
    pub low: u64,
    /// The samples that they span, and the nearness of their nearest corner.
    pub region: Region,
    nearest: i32,
}

/// Where eight triangles lie along one axis.
#[derive(Clone, Copy)]
pub(super) struct Reach<S: Simd> {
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

/// One corner of eight triangles.
struct Corner<S: Simd> {
    x: Lanes<S>,
    y: Lanes<S>,
    nearness: Lanes<S>,
}

impl Sorting {
    /// Sets up the `planes` of the small ones too.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, bunch: &[Triangle], spots: &[Spot], grid: Grid, planes: &mut Planes) -> Self {
        let (mut sorting, mut padded) = (Self::default(), [[0; 3]; LANES]);
        let (mut least, mut most) = ([Lanes::splat(simd, i32::MAX); 2], [Lanes::splat(simd, -1); 3]);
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
            let (across, down) = (Reach::of(grid, 0, [a.x, b.x, c.x]), Reach::of(grid, 1, [a.y, b.y, c.y]));
            least = [least[0].min(across.first), least[1].min(down.first)];
            most = [
                most[0].max(across.first + across.more),
                most[1].max(down.first + down.more),
                most[2].max(a.nearness.max(b.nearness).max(c.nearness)),
            ];
            let nearness = [a.nearness, b.nearness, c.nearness];
            let (is_small, may_cover) = planes.set_up(first, across, down, nearness, grid.width);

            let (real, spotless) = (first_lanes(rest.len()), a.nearness.min(b.nearness).min(c.nearness).simd_eq(0));
            // Most triangles of a fine mesh fall between the samples.
            let spans_samples = ((across.more | down.more).simd_ge(0) & !spotless).to_bitmask() & real;
            sorting.spotless |= (spotless.to_bitmask() & real) << first;
            sorting.small |= (spans_samples & is_small & may_cover) << first;
            sorting.large |= (spans_samples & !is_small) << first;
            sorting.narrow |= across.more.simd_lt(4).to_bitmask() << first;
            sorting.low |= down.more.simd_lt(2).to_bitmask() << first;
        }
        let (columns, rows) = (span(least[0], most[0]), span(least[1], most[1]));
        Self { region: Region { columns, rows }, nearest: greatest(most[2]), ..sorting }
    }

    /// Whether all the samples that they span are seen to have something nearer already.
    #[inline(always)]
    pub fn is_hidden<S: Simd>(&self, simd: S, nearness: &[i32], width: usize) -> bool {
        let Region { columns, rows } = &self.region;
        if columns.len() * rows.len() > MAX_LOOKED_AT {
            return false;
        }
        for row in rows.clone() {
            for column in columns.clone().step_by(LANES) {
                let shows = load(simd, nearness, row * width + column).simd_le(self.nearest);
                if shows.to_bitmask() & first_lanes(columns.end - column) != 0 {
                    return false;
                }
            }
        }
        true
    }
}

impl<S: Simd> Reach<S> {
    #[inline(always)]
    fn of(grid: Grid, axis: usize, [a, b, c]: [Lanes<S>; 3]) -> Self {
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

/// From the least of `firsts` through the greatest of `lasts`.
#[inline(always)]
fn span<S: Simd>(firsts: Lanes<S>, lasts: Lanes<S>) -> Range<usize> {
    -greatest(-firsts) as usize..(greatest(lasts) + 1) as usize
}
