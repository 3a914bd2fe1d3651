//! From vertices to the screen, in integers: the camera's transform, the near plane and the perspective divide.

mod frustum;
mod projected;

pub(super) use frustum::Frustum;
use glam::{DAffine3, DVec2, DVec3};
pub(super) use projected::{Projected, crossing};

use super::lanes::vectorised;
use super::{Optics, Projection};
use crate::amiga::Pixel;
use crate::math::{FixedTransform, Point, reciprocal};

/// Screen positions have this many fraction bits. A pixel's centre is a whole number.
pub(super) const SUBPIXEL_BITS: u32 = 8;
pub(super) const SUBPIXELS: i64 = 1 << SUBPIXEL_BITS;
/// A [`Spot`] is within this of the bitmap's corner, so that areas between spots fit in 48 bits.
const GUARD_BAND: i64 = 1 << 22;

/// How a point in the eye's space comes to the screen.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Divide {
    /// The original's units, and its division to whole pixels, toward zero.
    Original,
    /// Units to suit the model, and fractions of a pixel.
    Perspective,
    /// The same, but all depths have one scale.
    Parallel,
}

impl Divide {
    pub fn of(projection: Projection) -> Self {
        if projection == Projection::Orthographic { Self::Parallel } else { Self::Perspective }
    }
}

/// The framed radius is 2 to this power units, or less to leave room for far strays; but not in the original's view.
const RADIUS_BITS: u32 = 23;
/// A parallel projection's eye stands this far from the centre, which is 64 radii or more.
const PARALLEL_DISTANCE: i64 = 1 << 29;

/// How nearness changes with depth.
#[derive(Clone, Copy)]
pub(super) struct DepthScale {
    /// 2³² over the focal length in subpixels, in perspective.
    per_focal: i64,
    /// The fall over a subpixel with 16 fraction bits, in a parallel projection.
    constant: i64,
}

impl DepthScale {
    /// By how much `nearness` falls over a depth of so many subpixels.
    #[inline]
    pub fn fall(self, nearness: i64, depth: i64) -> i64 {
        ((((nearness * self.per_focal) >> 16) + self.constant) * depth) >> 16
    }
}

/// A projected point near the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(16))]
pub(super) struct Spot {
    pub x: i32,
    pub y: i32,
    /// Linear across the screen, and 2³⁰ at the near plane: in perspective, proportional to 1/z. Zero marks a point that is
    /// behind that plane or beyond the guard band, and has no spot.
    pub nearness: i32,
    /// So that a spot is loaded as one vector.
    spare: i32,
}

impl Spot {
    /// No spot, for being on the far side of the section.
    const CUT_AWAY: Self = Self { x: 1, y: 0, nearness: 0, spare: 0 };

    #[inline]
    pub fn narrow([x, y, nearness]: [i64; 3]) -> Self {
        Self { x: x as i32, y: y as i32, nearness: nearness as i32, spare: 0 }
    }

    #[inline(always)]
    pub fn to_array(self) -> [i32; 4] {
        [self.x, self.y, self.nearness, self.spare]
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

#[derive(Clone, Copy)]
pub(super) struct Lens {
    to_camera: FixedTransform,
    /// The near plane is at z = 2^`near_bits`.
    near_bits: u32,
    radius_bits: u32,
    /// In subpixels; negative for y, which runs down the screen. For a parallel projection, those in a radius.
    focal: [i64; 2],
    /// Where the camera's axis meets the screen, in subpixels.
    axis: [i64; 2],
    /// A plane in the eye's space, whose normal has 30 fraction bits. What is on its positive side is cut away.
    section: Option<[i64; 4]>,
    divide: Divide,
}

impl Lens {
    /// For vertices that `to_camera` takes into the eye's space.
    pub fn new(optics: &Optics, to_camera: DAffine3) -> Self {
        let radius_bits = RADIUS_BITS
            - ((optics.reach / optics.radius / 32.0) as u32).min(1 << 10).checked_ilog2().map_or(0, |bits| bits + 1);
        let (scale, near_bits) = match optics.divide {
            // The near plane is 8 of the original's units from the eye.
            Divide::Original => (64.0, 9),
            // And here 1/128 of the model's radius.
            _ => (f64::from(1 << radius_bits) / optics.radius, radius_bits - 7),
        };
        let (mut to_camera, mut focal) = (DAffine3::from_scale(DVec3::splat(scale)) * to_camera, optics.focal);
        let mut backing = 0.0;
        if optics.divide == Divide::Parallel {
            backing = PARALLEL_DISTANCE as f64 - scale * optics.distance;
            to_camera.translation.z += backing;
            focal *= optics.radius / optics.distance;
        }
        let section = optics.section.map(|plane| {
            let normal = optics.to_camera.matrix3 * plane.truncate();
            let on_it = optics.to_camera.transform_point3(-plane.w * plane.truncate()) * scale + DVec3::Z * backing;
            let offset = -normal.dot(on_it).clamp(-2e9, 2e9);
            normal.extend(offset).to_array().map(|value| (value * f64::from(1 << 30)) as i64)
        });
        let subpixels = |pixels: DVec2, most: f64| {
            pixels.to_array().map(|value| (value * SUBPIXELS as f64).round().clamp(-most, most) as i64)
        };
        Self {
            to_camera: FixedTransform::narrow(to_camera),
            near_bits,
            radius_bits,
            focal: subpixels(focal, f64::from(u32::MAX)),
            axis: subpixels(optics.axis, 1e11),
            section,
            divide: optics.divide,
        }
    }

    pub fn depth_scale(&self) -> DepthScale {
        let per_focal = |one: i64| one / self.focal[0].max(SUBPIXELS);
        match self.divide {
            Divide::Parallel => DepthScale { per_focal: 0, constant: per_focal(1 << (self.radius_bits + 16)) },
            _ => DepthScale { per_focal: per_focal(1 << 32), constant: 0 },
        }
    }

    /// `spots` are those of `vertices`.
    pub fn with<'a>(&'a self, vertices: &'a [Point], spots: &'a [Spot]) -> Projected<'a> {
        Projected { lens: self, vertices, spots }
    }

    pub fn project_all(&self, vertices: &[Point], spots: &mut [Spot]) {
        match (self.section, self.divide) {
            // The usual lens gets a loop of its own, with no choices in it.
            (None, Divide::Perspective) => {
                vectorised!(_simd => Self { section: None, divide: Divide::Perspective, ..*self }.project_each(vertices, spots));
            }
            _ => self.project_each(vertices, spots),
        }
    }

    #[inline(always)]
    fn project_each(&self, vertices: &[Point], spots: &mut [Spot]) {
        for (spot, &vertex) in spots.iter_mut().zip(vertices) {
            *spot = self.project(vertex);
        }
    }

    #[inline(always)]
    pub fn project(&self, point: Point) -> Spot {
        let seen = self.view(point);
        if self.beyond_section(seen) > 0 {
            return Spot::CUT_AWAY;
        }
        if seen[2] < self.near() {
            return Spot::default();
        }
        let ([right, down], nearness) = self.off_axis(seen);
        let (x, y) = (self.axis[0] + right, self.axis[1] + down);
        if (x + GUARD_BAND) as u64 > 2 * GUARD_BAND as u64 || (y + GUARD_BAND) as u64 > 2 * GUARD_BAND as u64 {
            return Spot::default();
        }
        Spot::narrow([x, y, nearness])
    }

    /// Positive for a point that is cut away.
    #[inline]
    fn beyond_section(&self, [x, y, z]: [i64; 3]) -> i64 {
        self.section.map_or(0, |plane| plane[0] * x + plane[1] * y + plane[2] * z + plane[3])
    }

    fn near(&self) -> i64 {
        1 << self.near_bits
    }

    #[inline]
    fn view(&self, point: Point) -> [i64; 3] {
        self.to_camera.apply(point).wide()
    }

    /// The projection of a point in front of the near plane.
    #[inline]
    fn divide(&self, seen: [i64; 3]) -> WideSpot {
        let (offset, nearness) = self.off_axis(seen);
        // Past 2^30 pixels, keep the direction and give up the distance.
        let excess = (64 - (offset[0].abs() | offset[1].abs()).leading_zeros()).saturating_sub(30 + SUBPIXEL_BITS);
        WideSpot([self.axis[0] + (offset[0] >> excess), self.axis[1] + (offset[1] >> excess), nearness])
    }

    /// How far from the axis such a point is seen, and its nearness.
    #[inline(always)]
    fn off_axis(&self, [x, y, z]: [i64; 3]) -> ([i64; 2], i64) {
        let (x, y) = (x * self.focal[0], y * self.focal[1]);
        if self.divide == Divide::Parallel {
            return ([x >> self.radius_bits, y >> self.radius_bits], (2 * PARALLEL_DISTANCE - z).max(1));
        }
        let reciprocal = reciprocal(62, z);
        let divided = |value: i64| match self.divide {
            Divide::Original => value / z / SUBPIXELS * SUBPIXELS,
            _ => ((i128::from(value) * i128::from(reciprocal)) >> 62) as i64,
        };
        ([divided(x), divided(y)], reciprocal >> (32 - self.near_bits))
    }
}
