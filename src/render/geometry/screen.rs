//! Vertices in screen space: fixed-point positions with an inverse depth.

use crate::amiga::Pixel;

/// Screen positions have this many fraction bits. A pixel's centre is a whole number.
pub(crate) const SUBPIXEL_BITS: u32 = 8;
pub(crate) const SUBPIXELS: i64 = 1 << SUBPIXEL_BITS;
/// A [`ScreenVertex`] is within this of the bitmap's corner, so that areas between screen vertices fit in 48 bits.
pub(super) const GUARD_BAND: i64 = 1 << 22;

/// How inverse depth changes with depth.
#[derive(Clone, Copy)]
pub(crate) struct DepthScale {
    /// 2³² over the focal length in subpixels, in perspective.
    pub(super) per_focal: i64,
    /// The fall over a subpixel with 16 fraction bits, in a parallel projection.
    pub(super) constant: i64,
}

impl DepthScale {
    /// By how much `inverse_depth` falls over a depth of so many subpixels.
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
    /// Linear across the screen, and 2³⁰ at the near plane: in perspective, proportional to 1/z. Zero marks a point that is
    /// behind that plane or beyond the guard band, and has no screen vertex.
    pub inverse_depth: i32,
    /// So that a screen vertex is loaded as one vector.
    spare: i32,
}

impl ScreenVertex {
    /// No screen vertex, for being on the far side of the section.
    pub(super) const CUT_AWAY: Self = Self { x: 1, y: 0, inverse_depth: 0, spare: 0 };

    #[inline]
    pub fn narrow([x, y, inverse_depth]: [i64; 3]) -> Self {
        Self { x: x as i32, y: y as i32, inverse_depth: inverse_depth as i32, spare: 0 }
    }

    #[inline(always)]
    pub fn to_array(self) -> [i32; 4] {
        [self.x, self.y, self.inverse_depth, self.spare]
    }
}

/// A projected point at any distance from the screen: x, y and inverse depth, as in [`ScreenVertex`].
#[derive(Clone, Copy, Default)]
pub(crate) struct WideScreenVertex(pub [i64; 3]);

impl WideScreenVertex {
    #[inline]
    pub fn pixel(self) -> Pixel {
        let whole = |subpixels: i64| ((subpixels + SUBPIXELS / 2) >> SUBPIXEL_BITS) as i32;
        Pixel { x: whole(self.0[0]), y: whole(self.0[1]) }
    }
}

impl From<ScreenVertex> for WideScreenVertex {
    #[inline]
    fn from(screen_vertex: ScreenVertex) -> Self {
        Self([screen_vertex.x.into(), screen_vertex.y.into(), screen_vertex.inverse_depth.into()])
    }
}

/// Twice the signed area of the triangle from `a` to `b` to a position.
#[inline]
pub(crate) fn twice_area(a: ScreenVertex, b: ScreenVertex, x: i64, y: i64) -> i64 {
    i64::from(b.x - a.x) * (y - i64::from(a.y)) - i64::from(b.y - a.y) * (x - i64::from(a.x))
}
