//! Classifies the triangles of a packet, eight at a time, by how each must be filled.

use std::ops::Range;

use fearless_simd::i32x4;

use super::packet::{AxisSpan, PACKET_SIZE};
use super::small::Planes;
use crate::mesh::Triangle;
use crate::render::depth::grid::{Grid, Region};
use crate::render::geometry::screen::ScreenVertex;
use crate::render::simd::*;

/// The occlusion test is skipped for a packet that spans more samples than this, since reading them could cost more
/// than filling the packet.
const MAX_OCCLUSION_TEST_SAMPLES: usize = 128 * PACKET_SIZE;

/// The classes of a packet's triangles. Each mask has one bit for each triangle.
#[derive(Default)]
pub(super) struct Classification {
    /// These triangles have a corner with no screen vertex.
    pub needs_clipping: u64,
    /// These may cover a sample, and can be filled in 32 bits.
    pub small: u64,
    /// These span samples, but are too large or too steep for 32 bits, or cross the grid's right or bottom side.
    pub large: u64,
    /// These span at most four columns.
    pub narrow: u64,
    /// These span at most two rows.
    pub short: u64,
    /// The samples that the whole packet spans.
    pub region: Region,
    /// The inverse depth of the packet's nearest corner.
    nearest: i32,
}

/// One corner of eight triangles.
struct Corner<S: Simd> {
    x: Lanes<S>,
    y: Lanes<S>,
    inverse_depth: Lanes<S>,
}

impl Classification {
    /// Classifies `packet`, and sets up the `planes` of its small triangles.
    #[inline(always)]
    pub fn of<S: Simd>(
        simd: S,
        packet: &[Triangle],
        screen_vertices: &[ScreenVertex],
        grid: Grid,
        planes: &mut Planes,
    ) -> Self {
        let mut classification = Self::default();
        let mut padded = [[0; 3]; LANES];
        // Each lane keeps its own bounds: the first column and row, and the last column, row and inverse depth.
        let mut min = [Lanes::splat(simd, i32::MAX); 2];
        let mut max = [Lanes::splat(simd, -1); 3];
        for first in (0..packet.len().min(PACKET_SIZE)).step_by(LANES) {
            let rest = &packet[first..];
            let triangles = rest.first_chunk().unwrap_or_else(|| {
                padded = std::array::from_fn(|lane| rest[lane.min(rest.len() - 1)]);
                &padded
            });
            let a = Corner::of(simd, triangles, 0, screen_vertices);
            let b = Corner::of(simd, triangles, 1, screen_vertices);
            let c = Corner::of(simd, triangles, 2, screen_vertices);
            let across = AxisSpan::of(grid, 0, [a.x, b.x, c.x]);
            let down = AxisSpan::of(grid, 1, [a.y, b.y, c.y]);
            min = [min[0].min(across.first), min[1].min(down.first)];
            max = [
                max[0].max(across.first + across.extent),
                max[1].max(down.first + down.extent),
                max[2].max(a.inverse_depth.max(b.inverse_depth).max(c.inverse_depth)),
            ];
            let inverse_depth = [a.inverse_depth, b.inverse_depth, c.inverse_depth];
            let (is_small, may_cover) = planes.set_up(first, across, down, inverse_depth, grid.width);

            let used_lanes = first_lanes(rest.len());
            let needs_clipping = a.inverse_depth.min(b.inverse_depth).min(c.inverse_depth).simd_eq(0);
            // Most triangles of a fine mesh fall between the samples.
            let spans_samples = ((across.extent | down.extent).simd_ge(0) & !needs_clipping).to_bitmask() & used_lanes;
            classification.needs_clipping |= (needs_clipping.to_bitmask() & used_lanes) << first;
            classification.small |= (spans_samples & is_small & may_cover) << first;
            classification.large |= (spans_samples & !is_small) << first;
            classification.narrow |= across.extent.simd_lt(4).to_bitmask() << first;
            classification.short |= down.extent.simd_lt(2).to_bitmask() << first;
        }
        let columns = span(min[0], max[0]);
        let rows = span(min[1], max[1]);
        Self { region: Region { columns, rows }, nearest: max_lane(max[2]), ..classification }
    }

    /// Whether every sample that the packet spans is known to hold something nearer than the packet's nearest corner.
    #[inline(always)]
    pub fn is_hidden<S: Simd>(&self, simd: S, inverse_depth: &[i32], width: usize) -> bool {
        let Region { columns, rows } = &self.region;
        if columns.len() * rows.len() > MAX_OCCLUSION_TEST_SAMPLES {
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
        let low = Self::of_four(simd, &triangles[..4], corner, screen_vertices);
        let high = Self::of_four(simd, &triangles[4..], corner, screen_vertices);
        Self { x: low[0].combine(high[0]), y: low[1].combine(high[1]), inverse_depth: low[2].combine(high[2]) }
    }

    /// Loads one corner of four triangles, and transposes them into vectors of x, y and inverse depth.
    #[inline(always)]
    fn of_four(simd: S, triangles: &[Triangle], corner: usize, screen_vertices: &[ScreenVertex]) -> [i32x4<S>; 3] {
        let mut vertices = [i32x4::splat(simd, 0); 4];
        for (screen_vertex, triangle) in vertices.iter_mut().zip(triangles) {
            *screen_vertex = i32x4::from_slice(simd, &screen_vertices[triangle[corner] as usize].to_array());
        }
        let [a, b, c, d] = vertices;
        let even = a.zip_low(c);
        let odd = b.zip_low(d);
        [even.zip_low(odd), even.zip_high(odd), a.zip_high(c).zip_low(b.zip_high(d))]
    }
}

/// Returns the range from the smallest of `firsts` through the greatest of `lasts`.
#[inline(always)]
fn span<S: Simd>(firsts: Lanes<S>, lasts: Lanes<S>) -> Range<usize> {
    -max_lane(-firsts) as usize..(max_lane(lasts) + 1) as usize
}
