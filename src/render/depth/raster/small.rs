//! A triangle that can be filled in 32 bits: four samples at a time, without a branch on any of them.

use wide::{CmpGt, i32x4};

use super::Span;
use crate::render::depth::{Grid, Samples};
use crate::render::lens::{SUBPIXELS, Spot};

const PIXEL: i32 = SUBPIXELS as i32;

/// Its vectors hold what is linear on the screen: each side's weight, which is negative outside it, and the nearness.
#[derive(Clone, Copy, Default)]
pub(super) struct Small {
    first: i32x4,
    across: i32x4,
    down: i32x4,
    face: i32,
    first_sample: u32,
    columns: u32,
    rows: u32,
}

impl Small {
    /// In subpixels, across or down.
    pub const WIDEST: i32 = 24 * PIXEL;

    /// `None` if it has no area.
    #[inline(always)]
    pub fn new(grid: Grid, [a, b, c]: [Spot; 3], face: u32, columns: Span, rows: Span) -> Option<Self> {
        let area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        let (sign, per_area) = (area.signum(), (1i64 << 48).checked_div(area.into())?);
        let rises = [b, c].map(|corner| i64::from(corner.nearness - a.nearness));
        // The change in nearness over a subpixel, with 16 fraction bits.
        let slope = |[to_b, to_c]: [i32; 2]| {
            ((i128::from(rises[0] * i64::from(to_b) + rises[1] * i64::from(to_c)) * i128::from(per_area)) >> 32) as i64
        };
        let slopes = [slope([c.y - a.y, a.y - b.y]), slope([a.x - c.x, b.x - a.x])];
        // Outside a steep triangle these wrap, and inside it they come right again.
        let rise = |x: i32, y: i32| {
            (slopes[0].wrapping_mul(x.into()).wrapping_add(slopes[1].wrapping_mul(y.into())) >> 16) as i32
        };
        let (x, y) = (columns.0 * PIXEL, rows.0 * PIXEL);
        let weight = |from: Spot, to: Spot| {
            let (across, down) = (sign * (from.y - to.y), sign * (to.x - from.x));
            [down * (y - from.y) + across * (x - from.x), across * PIXEL, down * PIXEL]
        };
        let nearness = [a.nearness.wrapping_add(rise(x - a.x, y - a.y)), rise(PIXEL, 0), rise(0, PIXEL)];
        let planes = [weight(b, c), weight(c, a), weight(a, b), nearness];
        let [first, across, down] = [0, 1, 2].map(|term| i32x4::new(planes.map(|plane| plane[term])));
        Some(Self {
            first,
            across,
            down,
            face: face as i32,
            first_sample: ((rows.0 - grid.corner.y) * grid.width as i32 + columns.0 - grid.corner.x) as u32,
            columns: (columns.1 - columns.0 + 1) as u32,
            rows: (rows.1 - rows.0 + 1) as u32,
        })
    }

    #[inline(always)]
    pub fn fill(&self, width: usize, samples: &mut Samples) {
        let (face, down, twice) =
            (i32x4::splat(self.face), i32x4::transpose([self.down; 4]), self.across + self.across);
        let faces = &mut samples.faces[..samples.nearness.len()];
        let (mut first, mut column) = (self.first, 0);
        while column < self.columns {
            let mut values = i32x4::transpose([first, first + self.across, first + twice, first + twice + self.across]);
            let mut at = (self.first_sample + column) as usize;
            for _ in 0..self.rows {
                let [nearest, nearest_faces] = [&mut samples.nearness[at..at + 4], &mut faces[at..at + 4]]
                    .map(|four| <&mut [i32; 4]>::try_from(four).expect("it has four"));
                let ([one, two, three, nearness], before) = (values, i32x4::new(*nearest));
                let wins = !((one | two | three) >> 31i32) & nearness.cmp_gt(before);
                *nearest = wins.blend(nearness, before).to_array();
                *nearest_faces = wins.blend(face, i32x4::new(*nearest_faces)).to_array();
                values = [0, 1, 2, 3].map(|plane| values[plane] + down[plane]);
                at += width;
            }
            (first, column) = (first + twice + twice, column + 4);
        }
    }
}
