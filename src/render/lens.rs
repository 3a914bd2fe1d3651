//! From placed points to the screen, in integers: the camera's transform, the near plane and the perspective divide.

mod frustum;
mod projected;

pub(super) use frustum::Frustum;
use glam::{DAffine3, DVec2, DVec3};
pub(super) use projected::{Projected, crossing};

use crate::amiga::Pixel;
use crate::math::{Point, Transform};

/// Screen positions have this many fraction bits. A pixel's centre is a whole number.
pub(super) const SUBPIXEL_BITS: u32 = 8;
pub(super) const SUBPIXELS: i64 = 1 << SUBPIXEL_BITS;
/// A [`Spot`] is within this of the bitmap's corner, so that areas between spots fit in 48 bits.
const GUARD_BAND: i64 = 1 << 22;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Precision {
    /// The original's units, and its division to whole pixels, toward zero.
    Original,
    /// Units to suit the model, and fractions of a pixel.
    Fine,
}

/// A projected point near the screen.
#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    pub x: i32,
    pub y: i32,
    /// Proportional to 1/z, which is linear across the screen: 2³⁰ at the near plane. Zero marks a point that is
    /// behind that plane or beyond the guard band, and has no spot.
    pub nearness: i32,
}

impl Spot {
    #[inline]
    fn narrow([x, y, nearness]: [i64; 3]) -> Self {
        Self { x: x as i32, y: y as i32, nearness: nearness as i32 }
    }
}

/// A projected point at any distance from the screen: x, y and nearness, as in [`Spot`].
#[derive(Clone, Copy, Default)]
pub(super) struct WideSpot(pub [i64; 3]);

impl WideSpot {
    #[inline]
    pub fn pixel(self) -> Pixel {
        let whole = |subpixels: i64| ((subpixels + SUBPIXELS / 2) >> SUBPIXEL_BITS) as i32;
        Pixel { x: whole(self.0[0]), y: whole(self.0[1]) }
    }
}

impl From<Spot> for WideSpot {
    #[inline]
    fn from(spot: Spot) -> Self {
        Self([spot.x.into(), spot.y.into(), spot.nearness.into()])
    }
}

/// Room for a frame's spots, kept from one to the next.
#[derive(Default)]
pub(super) struct Spots {
    all: Vec<Spot>,
    needed_blocks: Vec<bool>,
}

pub(super) struct Lens {
    to_camera: Transform,
    /// The near plane is at z = 2^`near_bits`.
    near_bits: u32,
    /// In subpixels; negative for y, which runs down the screen.
    focal: [i64; 2],
    /// Where the camera's axis meets the screen, in subpixels.
    axis: [i64; 2],
    precision: Precision,
}

impl Lens {
    /// `focal` and `axis` are in pixels, and `radius` is the model's.
    pub fn new(to_camera: DAffine3, radius: f64, focal: DVec2, axis: DVec2, precision: Precision) -> Self {
        let (scale, near_bits) = match precision {
            // The near plane is 8 of the original's units from the eye.
            Precision::Original => (64.0, 9),
            // And here 1/128 of the model's radius.
            Precision::Fine => (f64::from(1 << 23) / radius, 16),
        };
        let subpixels =
            |pixels: DVec2| pixels.to_array().map(|value| i64::from((value * SUBPIXELS as f64).round() as i32));
        Self {
            to_camera: Transform::narrow(DAffine3::from_scale(DVec3::splat(scale)) * to_camera),
            near_bits,
            focal: subpixels(focal),
            axis: subpixels(axis),
            precision,
        }
    }

    pub fn project_all<'a>(&'a self, points: &'a [Point], spots: &'a mut Spots) -> Projected<'a> {
        spots.all.clear();
        spots.all.extend(points.iter().map(|&point| self.project(point)));
        Projected { lens: self, points, spots: &spots.all }
    }

    /// Projects the `needed` points and their neighbours in the list. The spots of the rest mean nothing.
    pub fn project_some<'a, 'b>(
        &'a self,
        points: &'a [Point],
        needed: impl Iterator<Item = &'b [u32]>,
        spots: &'a mut Spots,
    ) -> Projected<'a> {
        const BLOCK: usize = 32;
        spots.all.resize(spots.all.len().max(points.len()), Spot::default());
        spots.needed_blocks.clear();
        spots.needed_blocks.resize(points.len().div_ceil(BLOCK), false);
        needed.flatten().for_each(|&point| spots.needed_blocks[point as usize / BLOCK] = true);
        let blocks = spots.all.chunks_mut(BLOCK).zip(points.chunks(BLOCK)).zip(&spots.needed_blocks);
        for ((spots, points), _) in blocks.filter(|block| *block.1) {
            spots.iter_mut().zip(points).for_each(|(spot, &point)| *spot = self.project(point));
        }
        Projected { lens: self, points, spots: &spots.all }
    }

    #[inline(always)]
    fn project(&self, point: Point) -> Spot {
        let seen = self.view(point);
        if seen[2] < self.near() {
            return Spot::default();
        }
        let WideSpot([x, y, nearness]) = self.divide(seen);
        if x.abs().max(y.abs()) > GUARD_BAND {
            return Spot::default();
        }
        Spot::narrow([x, y, nearness])
    }

    fn near(&self) -> i64 {
        1 << self.near_bits
    }

    #[inline]
    fn view(&self, point: Point) -> [i64; 3] {
        self.to_camera.apply(point).wide()
    }

    /// The perspective divide of a point in front of the near plane.
    #[inline]
    fn divide(&self, [x, y, z]: [i64; 3]) -> WideSpot {
        let (reciprocal, magnified) = ((1 << 62) / z, [x * self.focal[0], y * self.focal[1]]);
        let offset = match self.precision {
            Precision::Original => magnified.map(|value| value / z / SUBPIXELS * SUBPIXELS),
            Precision::Fine => magnified.map(|value| ((i128::from(value) * i128::from(reciprocal)) >> 62) as i64),
        };
        // Past 2^30 pixels, keep the direction and give up the distance.
        let excess = (64 - (offset[0].abs() | offset[1].abs()).leading_zeros()).saturating_sub(30 + SUBPIXEL_BITS);
        WideSpot([
            self.axis[0] + (offset[0] >> excess),
            self.axis[1] + (offset[1] >> excess),
            reciprocal >> (32 - self.near_bits),
        ])
    }
}
