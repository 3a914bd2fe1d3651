//! Defines vertices in screen space, which are fixed-point positions with an inverse depth.

use crate::amiga::Pixel;

/// Screen positions have this many fraction bits. A pixel's centre is a whole number.
pub(crate) const SUBPIXEL_BITS: u32 = 8;
pub(crate) const SUBPIXELS: i64 = 1 << SUBPIXEL_BITS;
/// A [`ScreenVertex`] is within this many subpixels of the bitmap's corner, so that triangle areas fit in 48 bits.
pub(super) const GUARD_BAND: i64 = 1 << 22;

/// How inverse depth changes with depth.
#[derive(Clone, Copy, Default)]
pub(crate) struct DepthScale {
    /// In perspective this is 2³² divided by the focal length in subpixels. Otherwise it is zero.
    pub(super) per_focal: i64,
    /// In a parallel projection this is the change over one subpixel, with 16 fraction bits. Otherwise it is zero.
    pub(super) constant: i64,
}

impl DepthScale {
    /// Returns how much `inverse_depth` decreases over `depth` subpixels.
    #[inline]
    pub fn depth_delta(self, inverse_depth: i64, depth: i64) -> i64 {
        ((((inverse_depth * self.per_focal) >> 16) + self.constant) * depth) >> 16
    }
}

/// A projected point near the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(16))]
pub(crate) struct ScreenVertex {
    pub x: i32,
    pub y: i32,
    /// This is linear across the screen. In perspective it is proportional to 1/z, and is 2³⁰ at the near plane. Zero
    /// marks a point that needs clipping, because it is behind that plane, beyond the guard band or cut away.
    pub inverse_depth: i32,
    /// This padding lets a screen vertex be loaded as one SIMD vector.
    padding: i32,
}

impl ScreenVertex {
    /// Marks a point that the section plane has cut away.
    pub(super) const CUT_AWAY: Self = Self { x: 1, y: 0, inverse_depth: 0, padding: 0 };

    /// Narrows an x, a y and an inverse depth to 32 bits. The position must be inside the guard band.
    #[inline]
    pub fn narrow([x, y, inverse_depth]: [i64; 3]) -> Self {
        Self { x: x as i32, y: y as i32, inverse_depth: inverse_depth as i32, padding: 0 }
    }

    #[inline(always)]
    pub fn to_array(self) -> [i32; 4] {
        [self.x, self.y, self.inverse_depth, self.padding]
    }
}

/// A projected point at any distance from the screen: x, y and inverse depth, as in [`ScreenVertex`].
#[derive(Clone, Copy, Default)]
pub(crate) struct WideScreenVertex(pub [i64; 3]);

impl WideScreenVertex {
    /// Returns the nearest pixel.
    #[inline]
    pub fn pixel(self) -> Pixel {
        let round = |subpixels: i64| ((subpixels + SUBPIXELS / 2) >> SUBPIXEL_BITS) as i32;
        Pixel { x: round(self.0[0]), y: round(self.0[1]) }
    }
}

impl From<ScreenVertex> for WideScreenVertex {
    #[inline]
    fn from(screen_vertex: ScreenVertex) -> Self {
        Self([screen_vertex.x.into(), screen_vertex.y.into(), screen_vertex.inverse_depth.into()])
    }
}

/// Returns twice the signed area of the triangle `a`, `b`, (`x`, `y`). This is the edge function of `a` and `b`.
#[inline]
pub(crate) fn twice_area(a: ScreenVertex, b: ScreenVertex, x: i64, y: i64) -> i64 {
    i64::from(b.x - a.x) * (y - i64::from(a.y)) - i64::from(b.y - a.y) * (x - i64::from(a.x))
}
