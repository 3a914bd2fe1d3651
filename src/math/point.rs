//! Defines the integer point that the fixed-point pipeline works on.

use std::ops::Add;

use glam::DVec3;

/// A position with integer coordinates, none of which is further than [`Point::LIMIT`] from zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Point {
    pub x: i32,
    pub y: i32,
    pub z: i32,
}

impl Point {
    /// The largest magnitude of a coordinate. It is chosen so that a dot product of two points fits in 64 bits.
    pub const LIMIT: i64 = 1 << 30;

    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// Converts 64-bit coordinates to a point, clamping each to [`Point::LIMIT`].
    #[inline]
    pub fn saturating(wide: [i64; 3]) -> Self {
        let [x, y, z] = wide;
        // Few points are out of range, so all three coordinates are tested at once. Adding the limit maps the valid
        // range to the numbers below a power of two, and a bitwise OR of such numbers stays below it.
        let biased = |value: i64| value.wrapping_add(Self::LIMIT) as u64;
        if biased(x) | biased(y) | biased(z) < 2 * Self::LIMIT as u64 {
            return Self::new(x as i32, y as i32, z as i32);
        }
        let clamp = |value: i64| value.clamp(-Self::LIMIT, Self::LIMIT) as i32;
        Self::new(clamp(x), clamp(y), clamp(z))
    }

    /// Rounds a position to the nearest point. Coordinates are clamped to the limit, and NaN becomes zero.
    pub fn nearest(position: DVec3) -> Self {
        Self::saturating(position.round().to_array().map(|value| value as i64))
    }

    #[inline]
    pub fn wide(self) -> [i64; 3] {
        [self.x.into(), self.y.into(), self.z.into()]
    }

    #[inline]
    pub fn to_float(self) -> DVec3 {
        DVec3::new(self.x.into(), self.y.into(), self.z.into())
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}
