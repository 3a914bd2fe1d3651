//! Looking over a packet of triangles, eight at a time, to see what is to be done with each.

use std::ops::Range;

use fearless_simd::i32x4;

use super::packet::{AxisSpan, PACKET_SIZE};
use super::small::Planes;
use crate::mesh::Triangle;
use crate::render::depth::grid::{Grid, Region};
use crate::render::geometry::screen::ScreenVertex;
use crate::render::simd::*;

/// Looking at more samples could cost more than filling the packet.
const MAX_LOOKED_AT: usize = 128 * PACKET_SIZE;

/// The triangles of a packet, as bits.
#[derive(Default)]
pub(super) struct Classification {
    /// With a corner that has no screen vertex.
    pub needs_clipping: u64,
    pub small: u64,
    pub large: u64,
    /// At most four samples across, or two down.
    pub narrow: u64,
    pub low: u64,
    /// The samples that they span, and the inverse depth of their nearest corner.
    pub region: Region,
    nearest: i32,
}

/// One corner of eight triangles.
struct Corner<S: Simd> {
    x: Lanes<S>,
    y: Lanes<S>,
    inverse_depth: Lanes<S>,
}

impl Classification {
    /// Sets up the `planes` of the small ones too.
    #[inline(always)]
    pub fn of<S: Simd>(
        simd: S,
        packet: &[Triangle],
        screen_vertices: &[ScreenVertex],
        grid: Grid,
        planes: &mut Planes,
    ) -> Self {
        let (mut classification, mut padded) = (Self::default(), [[0; 3]; LANES]);
        let (mut least, mut most) = ([Lanes::splat(simd, i32::MAX); 2], [Lanes::splat(simd, -1); 3]);
        for first in (0..packet.len().min(PACKET_SIZE)).step_by(LANES) {
            let rest = &packet[first..];
            let eight = rest.first_chunk().unwrap_or_else(|| {
                padded = std::array::from_fn(|lane| rest[lane.min(rest.len() - 1)]);
                &padded
            });
            let (a, b, c) = (
                Corner::of(simd, eight, 0, screen_vertices),
                Corner::of(simd, eight, 1, screen_vertices),
                Corner::of(simd, eight, 2, screen_vertices),
            );
            let (across, down) = (AxisSpan::of(grid, 0, [a.x, b.x, c.x]), AxisSpan::of(grid, 1, [a.y, b.y, c.y]));
            least = [least[0].min(across.first), least[1].min(down.first)];
            most = [
                most[0].max(across.first + across.more),
                most[1].max(down.first + down.more),
                most[2].max(a.inverse_depth.max(b.inverse_depth).max(c.inverse_depth)),
            ];
            let inverse_depth = [a.inverse_depth, b.inverse_depth, c.inverse_depth];
            let (is_small, may_cover) = planes.set_up(first, across, down, inverse_depth, grid.width);

            let (real, needs_clipping) =
                (first_lanes(rest.len()), a.inverse_depth.min(b.inverse_depth).min(c.inverse_depth).simd_eq(0));
            // Most triangles of a fine mesh fall between the samples.
            let spans_samples = ((across.more | down.more).simd_ge(0) & !needs_clipping).to_bitmask() & real;
            classification.needs_clipping |= (needs_clipping.to_bitmask() & real) << first;
            classification.small |= (spans_samples & is_small & may_cover) << first;
            classification.large |= (spans_samples & !is_small) << first;
            classification.narrow |= across.more.simd_lt(4).to_bitmask() << first;
            classification.low |= down.more.simd_lt(2).to_bitmask() << first;
        }
        let (columns, rows) = (span(least[0], most[0]), span(least[1], most[1]));
        Self { region: Region { columns, rows }, nearest: max_lane(most[2]), ..classification }
    }

    /// Whether all the samples that they span are seen to have something nearer already.
    #[inline(always)]
    pub fn is_hidden<S: Simd>(&self, simd: S, inverse_depth: &[i32], width: usize) -> bool {
        let Region { columns, rows } = &self.region;
        if columns.len() * rows.len() > MAX_LOOKED_AT {
            return false;
        }
        for row in rows.clone() {
            for column in columns.clone().step_by(LANES) {
                let is_visible = load(simd, inverse_depth, row * width + column).simd_le(self.nearest);
                if is_visible.to_bitmask() & first_lanes(columns.end - column) != 0 {
                    return false;
                }
            }
        }
        true
    }
}

impl<S: Simd> Corner<S> {
    #[inline(always)]
    fn of(simd: S, triangles: &[Triangle; LANES], corner: usize, screen_vertices: &[ScreenVertex]) -> Self {
        let (low, high) = (
            Self::of_four(simd, &triangles[..4], corner, screen_vertices),
            Self::of_four(simd, &triangles[4..], corner, screen_vertices),
        );
        Self { x: low[0].combine(high[0]), y: low[1].combine(high[1]), inverse_depth: low[2].combine(high[2]) }
    }

    /// A transposition.
    #[inline(always)]
    fn of_four(simd: S, triangles: &[Triangle], corner: usize, screen_vertices: &[ScreenVertex]) -> [i32x4<S>; 3] {
        let mut four = [i32x4::splat(simd, 0); 4];
        for (screen_vertex, triangle) in four.iter_mut().zip(triangles) {
            *screen_vertex = i32x4::from_slice(simd, &screen_vertices[triangle[corner] as usize].to_array());
        }
        let [a, b, c, d] = four;
        let (even, odd) = (a.zip_low(c), b.zip_low(d));
        [even.zip_low(odd), even.zip_high(odd), a.zip_high(c).zip_low(b.zip_high(d))]
    }
}

/// From the least of `firsts` through the greatest of `lasts`.
#[inline(always)]
fn span<S: Simd>(firsts: Lanes<S>, lasts: Lanes<S>) -> Range<usize> {
    -max_lane(-firsts) as usize..(max_lane(lasts) + 1) as usize
}
