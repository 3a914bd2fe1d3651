use std::ops::Add;

use glam::DVec3;

/// A position in whole units of some space. No coordinate is further than [`Point::LIMIT`] from zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Point {
    pub x: i32,
    pub y: i32,
    pub z: i32,
}

impl Point {
    /// Small enough that three products of two coordinates add up within 64 bits.
    pub const LIMIT: i64 = 1 << 30;

    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    #[inline]
    pub fn saturating(wide: [i64; 3]) -> Self {
        let [x, y, z] = wide;
        // One test for all three, as hardly any point is out of bounds.
        let above_least = |value: i64| value.wrapping_add(Self::LIMIT) as u64;
        if above_least(x) | above_least(y) | above_least(z) < 2 * Self::LIMIT as u64 {
            return Self::new(x as i32, y as i32, z as i32);
        }
        let narrow = |value: i64| value.clamp(-Self::LIMIT, Self::LIMIT) as i32;
        Self::new(narrow(x), narrow(y), narrow(z))
    }

    /// Saturates, and takes NaN for zero.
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
