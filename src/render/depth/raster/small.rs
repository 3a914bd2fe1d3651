//! Fills a small triangle in 32 bits, eight samples at a time, without branching on any sample.
//!
//! This is half-space rasterisation: a sample is inside if none of its three edge functions (its barycentric weights)
//! is negative. The weights and the inverse depth are linear on the screen, so each is stepped by additions.

use fearless_simd::{f32x8, i32x4};

use super::packet::{AxisSpan, PACKET_SIZE, PerTriangle};
use crate::render::depth::samples::Samples;
use crate::render::geometry::screen::{SUBPIXEL_BITS, SUBPIXELS};
use crate::render::simd::*;

/// The limit on a small triangle's slope, in inverse depth per pixel. It keeps stepping across the triangle within 32
/// bits. A steeper triangle is filled as a large one.
const MAX_SLOPE: f32 = (1 << 23) as f32;

/// A linear function of screen position: its value at a triangle's first sample, and its steps across and down.
type Plane = [PerTriangle; 3];
const FIRST: usize = 0;
const ACROSS: usize = 1;
const DOWN: usize = 2;

/// The plane equations and sample bounds of the triangles in a packet.
pub(super) struct Planes {
    /// The weights of the second and third corners. The first corner's weight is `area` minus these two.
    weights: [Plane; 2],
    area: PerTriangle,
    inverse_depth: Plane,
    first_sample: PerTriangle,
    column_extent: PerTriangle,
    row_extent: PerTriangle,
}

impl Planes {
    pub const EMPTY: Self = Self {
        weights: [[[0; PACKET_SIZE]; 3]; 2],
        area: [0; PACKET_SIZE],
        inverse_depth: [[0; PACKET_SIZE]; 3],
        first_sample: [0; PACKET_SIZE],
        column_extent: [0; PACKET_SIZE],
        row_extent: [0; PACKET_SIZE],
    };

    /// Sets up the eight triangles from index `at`. Returns two masks: the triangles that are small enough to be filled
    /// here, and the triangles that may cover a sample.
    #[inline(always)]
    pub fn set_up<S: Simd>(
        &mut self,
        at: usize,
        x: AxisSpan<S>,
        y: AxisSpan<S>,
        [a, b, c]: [Lanes<S>; 3],
        width: usize,
    ) -> (u64, u64) {
        let signed_area = x.b * y.c - y.b * x.c;
        let is_flipped = signed_area >> 31;
        let area = negated_if(is_flipped, signed_area);
        let weight_b = weight(negated_if(is_flipped, y.c), negated_if(is_flipped, -x.c), x, y);
        let weight_c = weight(negated_if(is_flipped, -y.b), negated_if(is_flipped, x.b), x, y);

        // The depth gradient is computed in floats, because SIMD has no integer division.
        let per_area = SUBPIXELS as f32 / to_float(signed_area);
        let to_b = to_float(b - a);
        let to_c = to_float(c - a);
        let across = (to_b * to_float(y.c) - to_c * to_float(y.b)) * per_area;
        let down = (to_c * to_float(x.b) - to_b * to_float(x.c)) * per_area;
        let first_delta = (across * to_float(x.sample) + down * to_float(y.sample)) * (1.0 / SUBPIXELS as f32);
        let is_shallow = (across.abs() + down.abs()).simd_lt(MAX_SLOPE);

        store_plane(weight_b, &mut self.weights[0], at);
        store_plane(weight_c, &mut self.weights[1], at);
        store_plane(
            [a + round_to_int(first_delta), round_to_int(across), round_to_int(down)],
            &mut self.inverse_depth,
            at,
        );
        store(area, &mut self.area, at);
        store(y.first * width as i32 + x.first, &mut self.first_sample, at);
        store(x.extent, &mut self.column_extent, at);
        store(y.extent, &mut self.row_extent, at);

        // A triangle that spans at most two by two samples is tested on them now, and dropped if it misses them all.
        let below_b = weight_b[0] + weight_b[2];
        let below_c = weight_c[0] + weight_c[2];
        let misses = outside(weight_b[0], weight_c[0], area)
            & outside(weight_b[0] + weight_b[1], weight_c[0] + weight_c[1], area)
            & outside(below_b, below_c, area)
            & outside(below_b + weight_b[1], below_c + weight_c[1], area);
        let may_cover = misses.simd_ge(0) | (x.extent | y.extent).simd_gt(1);
        ((x.is_short & y.is_short & is_shallow).to_bitmask(), may_cover.to_bitmask())
    }

    #[inline(always)]
    pub fn rows(&self, at: usize) -> usize {
        self.row_extent[at] as u32 as usize + 1
    }

    /// Fills the triangle at index `at` in blocks of four samples across and two down.
    #[inline(always)]
    pub fn fill_narrow<S: Simd>(
        &self,
        simd: S,
        at: usize,
        rows: usize,
        face: i32,
        width: usize,
        samples: &mut Samples,
    ) {
        let columns = load(simd, &[0, 1, 2, 3, 0, 1, 2, 3], 0);
        let is_below = load(simd, &[0, 0, 0, 0, -1, -1, -1, -1], 0);
        let down = self.term(simd, DOWN, at);
        let mut values =
            self.term(simd, FIRST, at) + self.term(simd, ACROSS, at).times(columns) + down.masked(is_below);
        let area = Lanes::splat(simd, self.area[at]);
        let face = Lanes::splat(simd, face);
        let (inverse_depth, faces) = samples.slices();
        let mut first = self.first_sample[at] as u32 as usize;
        for _ in 0..rows.div_ceil(2) {
            let before = load_block(simd, inverse_depth, first, width);
            let faces_before = load_block(simd, faces, first, width);
            let passes = values.depth_test(before, area);
            store_block(passes.select(values.inverse_depth, before), inverse_depth, first, width);
            store_block(passes.select(face, faces_before), faces, first, width);
            values = values + down + down;
            first += 2 * width;
        }
    }

    /// Fills the triangle at index `at` in strips of eight samples across.
    #[inline(always)]
    pub fn fill_wide<S: Simd>(&self, simd: S, at: usize, face: i32, width: usize, samples: &mut Samples) {
        let across = self.term(simd, ACROSS, at);
        let down = self.term(simd, DOWN, at);
        let area = Lanes::splat(simd, self.area[at]);
        let face = Lanes::splat(simd, face);
        let (inverse_depth, faces) = samples.slices();
        for strip in 0..=self.column_extent[at] as u32 as usize / LANES {
            let mut values = self.term(simd, FIRST, at) + across.times(ascending_from(simd, (strip * LANES) as i32));
            let mut first = self.first_sample[at] as u32 as usize + strip * LANES;
            for _ in 0..self.rows(at) {
                let before = load(simd, inverse_depth, first);
                let faces_before = load(simd, faces, first);
                let passes = values.depth_test(before, area);
                store(passes.select(values.inverse_depth, before), inverse_depth, first);
                store(passes.select(face, faces_before), faces, first);
                values = values + down;
                first += width;
            }
        }
    }

    /// Broadcasts one term of each of a triangle's planes to every lane.
    #[inline(always)]
    fn term<S: Simd>(&self, simd: S, term: usize, at: usize) -> Values<S> {
        Values {
            b: Lanes::splat(simd, self.weights[0][term][at]),
            c: Lanes::splat(simd, self.weights[1][term][at]),
            inverse_depth: Lanes::splat(simd, self.inverse_depth[term][at]),
        }
    }
}

/// The values of a triangle's planes at eight samples, or a step in those values.
#[derive(Clone, Copy)]
struct Values<S: Simd> {
    b: Lanes<S>,
    c: Lanes<S>,
    inverse_depth: Lanes<S>,
}

impl<S: Simd> Values<S> {
    /// Whether each sample is inside the triangle and nearer than `before`.
    #[inline(always)]
    fn depth_test(self, before: Lanes<S>, area: Lanes<S>) -> Mask<S> {
        (self.inverse_depth | (outside(self.b, self.c, area) >> 31)).simd_gt(before)
    }

    #[inline(always)]
    fn times(self, factor: Lanes<S>) -> Self {
        Self { b: self.b * factor, c: self.c * factor, inverse_depth: self.inverse_depth * factor }
    }

    #[inline(always)]
    fn masked(self, mask: Lanes<S>) -> Self {
        Self { b: self.b & mask, c: self.c & mask, inverse_depth: self.inverse_depth & mask }
    }
}

impl<S: Simd> std::ops::Add for Values<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { b: self.b + other.b, c: self.c + other.c, inverse_depth: self.inverse_depth + other.inverse_depth }
    }
}

/// Returns the plane that is zero at the first corner, and has these steps for each subpixel.
#[inline(always)]
fn weight<S: Simd>(across: Lanes<S>, down: Lanes<S>, x: AxisSpan<S>, y: AxisSpan<S>) -> [Lanes<S>; 3] {
    [across * x.sample + down * y.sample, across << SUBPIXEL_BITS, down << SUBPIXEL_BITS]
}

/// Returns a negative value where a sample with these weights is outside its triangle.
#[inline(always)]
fn outside<S: Simd>(b: Lanes<S>, c: Lanes<S>, area: Lanes<S>) -> Lanes<S> {
    b | c | (area - b - c)
}

/// Negates the lanes in which `condition` has all bits set. In the other lanes it must be zero.
#[inline(always)]
fn negated_if<S: Simd>(condition: Lanes<S>, value: Lanes<S>) -> Lanes<S> {
    (value ^ condition) - condition
}

#[inline(always)]
fn to_float<S: Simd>(value: Lanes<S>) -> f32x8<S> {
    value.to_float()
}

#[inline(always)]
fn round_to_int<S: Simd>(value: f32x8<S>) -> Lanes<S> {
    value.round_ties_even().to_int()
}

#[inline(always)]
fn store_plane<S: Simd>([first, across, down]: [Lanes<S>; 3], plane: &mut Plane, at: usize) {
    store(first, &mut plane[FIRST], at);
    store(across, &mut plane[ACROSS], at);
    store(down, &mut plane[DOWN], at);
}

#[inline(always)]
fn load_block<S: Simd>(simd: S, values: &[i32], first: usize, width: usize) -> Lanes<S> {
    let rows = &values[first..first + width + 4];
    i32x4::from_slice(simd, &rows[..4]).combine(i32x4::from_slice(simd, &rows[width..]))
}

#[inline(always)]
fn store_block<S: Simd>(block: Lanes<S>, values: &mut [i32], first: usize, width: usize) {
    let (top, bottom) = block.split();
    let rows = &mut values[first..first + width + 4];
    top.store_slice(&mut rows[..4]);
    bottom.store_slice(&mut rows[width..]);
}
