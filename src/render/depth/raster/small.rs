//! Filling a triangle in 32 bits, by blocks of four samples across and two down, with no branch on any of them.

use fearless_simd::{f32x8, i32x4};

use super::{Each, QUEUE, Reach};
use crate::render::depth::Samples;
use crate::render::lanes::*;
use crate::render::lens::{SUBPIXEL_BITS, SUBPIXELS};

/// In subpixels, across or down.
pub(super) const WIDEST: i32 = 32 * SUBPIXELS as i32;
/// In nearness to a pixel.
const STEEPEST: f32 = (1 << 23) as f32;

/// Something that is linear on the screen: at a triangle's first sample, and its steps across and down.
type Plane = [Each; 3];

/// For the triangles in the queue.
pub(super) struct Planes {
    /// The weights of the second and third corners. With the first's they add up to `area`, and outside one is negative.
    weights: [Plane; 2],
    area: Each,
    nearness: Plane,
    first_sample: Each,
    more_columns: Each,
    more_rows: Each,
}

impl Planes {
    pub const EMPTY: Self = Self {
        weights: [[[0; QUEUE]; 3]; 2],
        area: [0; QUEUE],
        nearness: [[0; QUEUE]; 3],
        first_sample: [0; QUEUE],
        more_columns: [0; QUEUE],
        more_rows: [0; QUEUE],
    };

    /// For eight triangles from `at`. Returns a bit for each that can be filled here, and for each that may cover a sample.
    #[inline(always)]
    pub fn set_up<S: Simd>(
        &mut self,
        at: usize,
        x: Reach<S>,
        y: Reach<S>,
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
        store_plane([a + whole(rise), whole(across), whole(down)], &mut self.nearness, at);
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
    pub fn fill<S: Simd>(&self, simd: S, at: usize, face: i32, width: usize, samples: &mut Samples) {
        let (of_b, of_c) = (Block::of(simd, &self.weights[0], at), Block::of(simd, &self.weights[1], at));
        let nearness = Block::of(simd, &self.nearness, at);
        let (area, face) = (Lanes::splat(simd, self.area[at]), Lanes::splat(simd, face));
        let (more_columns, more_rows) = (self.more_columns[at] as usize, self.more_rows[at] as usize);
        let faces = &mut samples.faces[..samples.nearness.len()];
        let (mut top, mut column) = ([of_b.first, of_c.first, nearness.first], 0);
        loop {
            let ([mut b, mut c, mut near], mut row) = (top, 0);
            loop {
                let first = self.first_sample[at] as u32 as usize + row * width + column;
                let before = load_block(simd, &samples.nearness, first, width);
                let wins = (near | outside(b, c, area) >> 31).simd_gt(before);
                store_block(wins.select(near, before), &mut samples.nearness, first, width);
                store_block(wins.select(face, load_block(simd, faces, first, width)), faces, first, width);
                row += 2;
                if row > more_rows {
                    break;
                }
                (b, c, near) = (b + of_b.down, c + of_c.down, near + nearness.down);
            }
            column += 4;
            if column > more_columns {
                return;
            }
            top = [top[0] + of_b.across, top[1] + of_c.across, top[2] + nearness.across];
        }
    }
}

/// A plane's values on a triangle's first block, and its steps to the next blocks.
struct Block<S: Simd> {
    first: Lanes<S>,
    across: Lanes<S>,
    down: Lanes<S>,
}

impl<S: Simd> Block<S> {
    #[inline(always)]
    fn of(simd: S, [first, across, down]: &Plane, at: usize) -> Self {
        let (across, down) = (Lanes::splat(simd, across[at]), Lanes::splat(simd, down[at]));
        let (columns, is_below) =
            (load(simd, &[0, 1, 2, 3, 0, 1, 2, 3], 0), load(simd, &[0, 0, 0, 0, -1, -1, -1, -1], 0));
        Self { first: across * columns + (down & is_below) + first[at], across: across << 2, down: down + down }
    }
}

/// The plane that is zero at the first corner, and has these steps for each subpixel.
#[inline(always)]
fn weight<S: Simd>(across: Lanes<S>, down: Lanes<S>, x: Reach<S>, y: Reach<S>) -> [Lanes<S>; 3] {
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
    store(first, &mut plane[0], at);
    store(across, &mut plane[1], at);
    store(down, &mut plane[2], at);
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
