//! Filling a triangle in 32 bits, eight samples at a time, with no branch on any of them.

use fearless_simd::{f32x8, i32x4};

use super::packet::{AxisSpan, PACKET_SIZE, PerTriangle};
use crate::render::depth::samples::Samples;
use crate::render::geometry::screen::{SUBPIXEL_BITS, SUBPIXELS};
use crate::render::simd::*;

/// In inverse depth to a pixel.
const STEEPEST: f32 = (1 << 23) as f32;

/// Something that is linear on the screen: its value at a triangle's first sample, and its steps.
type Plane = [PerTriangle; 3];
const FIRST: usize = 0;
const ACROSS: usize = 1;
const DOWN: usize = 2;

/// For the triangles of a packet.
pub(super) struct Planes {
    /// The weights of the second and third corners. With the first's they add up to `area`, and outside one is negative.
    weights: [Plane; 2],
    area: PerTriangle,
    inverse_depth: Plane,
    first_sample: PerTriangle,
    more_columns: PerTriangle,
    more_rows: PerTriangle,
}

impl Planes {
    pub const EMPTY: Self = Self {
        weights: [[[0; PACKET_SIZE]; 3]; 2],
        area: [0; PACKET_SIZE],
        inverse_depth: [[0; PACKET_SIZE]; 3],
        first_sample: [0; PACKET_SIZE],
        more_columns: [0; PACKET_SIZE],
        more_rows: [0; PACKET_SIZE],
    };

    /// For eight triangles from `at`. Returns a bit for each that can be filled here, and for each that may cover a sample.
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
        let of_b = weight(negated_if(is_flipped, y.c), negated_if(is_flipped, -x.c), x, y);
        let of_c = weight(negated_if(is_flipped, -y.b), negated_if(is_flipped, x.b), x, y);

        // Vector units divide only floats.
        let (per_area, to_b, to_c) = (SUBPIXELS as f32 / float(signed_area), float(b - a), float(c - a));
        let across = (to_b * float(y.c) - to_c * float(y.b)) * per_area;
        let down = (to_c * float(x.b) - to_b * float(x.c)) * per_area;
        let rise = (across * float(x.sample) + down * float(y.sample)) * (1.0 / SUBPIXELS as f32);
        let is_gentle = (across.abs() + down.abs()).simd_lt(STEEPEST);

        store_plane(of_b, &mut self.weights[0], at);
        store_plane(of_c, &mut self.weights[1], at);
        store_plane([a + whole(rise), whole(across), whole(down)], &mut self.inverse_depth, at);
        store(area, &mut self.area, at);
        store(y.first * width as i32 + x.first, &mut self.first_sample, at);
        store(x.more, &mut self.more_columns, at);
        store(y.more, &mut self.more_rows, at);

        // One that spans four samples at most is tried on them now.
        let (below_b, below_c) = (of_b[0] + of_b[2], of_c[0] + of_c[2]);
        let misses = outside(of_b[0], of_c[0], area)
            & outside(of_b[0] + of_b[1], of_c[0] + of_c[1], area)
            & outside(below_b, below_c, area)
            & outside(below_b + of_b[1], below_c + of_c[1], area);
        let may_cover = misses.simd_ge(0) | (x.more | y.more).simd_gt(1);
        ((x.is_short & y.is_short & is_gentle).to_bitmask(), may_cover.to_bitmask())
    }

    #[inline(always)]
    pub fn rows(&self, at: usize) -> usize {
        self.more_rows[at] as u32 as usize + 1
    }

    /// By blocks of four samples across and two down.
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
        let (columns, is_below) =
            (load(simd, &[0, 1, 2, 3, 0, 1, 2, 3], 0), load(simd, &[0, 0, 0, 0, -1, -1, -1, -1], 0));
        let down = self.term(simd, DOWN, at);
        let mut values =
            self.term(simd, FIRST, at) + self.term(simd, ACROSS, at).times(columns) + down.masked(is_below);
        let (area, face) = (Lanes::splat(simd, self.area[at]), Lanes::splat(simd, face));
        let ((inverse_depth, faces), mut first) = (samples.slices(), self.first_sample[at] as u32 as usize);
        for _ in 0..rows.div_ceil(2) {
            let (before, faces_before) =
                (load_block(simd, inverse_depth, first, width), load_block(simd, faces, first, width));
            let wins = values.beat(before, area);
            store_block(wins.select(values.inverse_depth, before), inverse_depth, first, width);
            store_block(wins.select(face, faces_before), faces, first, width);
            (values, first) = (values + down + down, first + 2 * width);
        }
    }

    /// By strips of eight samples across.
    #[inline(always)]
    pub fn fill_wide<S: Simd>(&self, simd: S, at: usize, face: i32, width: usize, samples: &mut Samples) {
        let (across, down) = (self.term(simd, ACROSS, at), self.term(simd, DOWN, at));
        let (area, face) = (Lanes::splat(simd, self.area[at]), Lanes::splat(simd, face));
        let (inverse_depth, faces) = samples.slices();
        for strip in 0..=self.more_columns[at] as u32 as usize / LANES {
            let mut values = self.term(simd, FIRST, at) + across.times(ascending_from(simd, (strip * LANES) as i32));
            let mut first = self.first_sample[at] as u32 as usize + strip * LANES;
            for _ in 0..self.rows(at) {
                let (before, faces_before) = (load(simd, inverse_depth, first), load(simd, faces, first));
                let wins = values.beat(before, area);
                store(wins.select(values.inverse_depth, before), inverse_depth, first);
                store(wins.select(face, faces_before), faces, first);
                (values, first) = (values + down, first + width);
            }
        }
    }

    /// One term of each of a triangle's planes, in every lane.
    #[inline(always)]
    fn term<S: Simd>(&self, simd: S, term: usize, at: usize) -> Values<S> {
        Values {
            b: Lanes::splat(simd, self.weights[0][term][at]),
            c: Lanes::splat(simd, self.weights[1][term][at]),
            inverse_depth: Lanes::splat(simd, self.inverse_depth[term][at]),
        }
    }
}

/// Those of a triangle's planes on eight samples, or a step in them.
#[derive(Clone, Copy)]
struct Values<S: Simd> {
    b: Lanes<S>,
    c: Lanes<S>,
    inverse_depth: Lanes<S>,
}

impl<S: Simd> Values<S> {
    /// Whether each sample is inside, and nearer than `before`.
    #[inline(always)]
    fn beat(self, before: Lanes<S>, area: Lanes<S>) -> Mask<S> {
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

/// The plane that is zero at the first corner, and has these steps for each subpixel.
#[inline(always)]
fn weight<S: Simd>(across: Lanes<S>, down: Lanes<S>, x: AxisSpan<S>, y: AxisSpan<S>) -> [Lanes<S>; 3] {
    [across * x.sample + down * y.sample, across << SUBPIXEL_BITS, down << SUBPIXEL_BITS]
}

/// Negative where a sample with these weights is outside its triangle.
#[inline(always)]
fn outside<S: Simd>(b: Lanes<S>, c: Lanes<S>, area: Lanes<S>) -> Lanes<S> {
    b | c | (area - b - c)
}

/// `condition` has all bits set, or none.
#[inline(always)]
fn negated_if<S: Simd>(condition: Lanes<S>, value: Lanes<S>) -> Lanes<S> {
    (value ^ condition) - condition
}

#[inline(always)]
fn float<S: Simd>(value: Lanes<S>) -> f32x8<S> {
    value.to_float()
}

#[inline(always)]
fn whole<S: Simd>(value: f32x8<S>) -> Lanes<S> {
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
    let ((top, bottom), rows) = (block.split(), &mut values[first..first + width + 4]);
    top.store_slice(&mut rows[..4]);
    bottom.store_slice(&mut rows[width..]);
}
