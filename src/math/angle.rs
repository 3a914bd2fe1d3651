//! Rotates points as T. Landspurg's `move.c` does, with whole degrees, 8-bit cosines and rounding after each axis.

use std::ops::Add;

use super::point::Point;

/// 256 times the cosine of each degree, as recorded from the original. The table cannot be computed, because its
/// rounding is irregular: entry 60 is 128, but entry 120 is -127.
#[rustfmt::skip]
const COSINES: [i16; 360] = [
    256, 255, 255, 255, 255, 255, 254, 254, 253, 252, 252, 251, 250, 249, 248,
    247, 246, 244, 243, 242, 240, 238, 237, 235, 233, 232, 230, 228, 226, 223,
    221, 219, 217, 214, 212, 209, 207, 204, 201, 198, 196, 193, 190, 187, 184,
    181, 177, 174, 171, 167, 164, 161, 157, 154, 150, 146, 143, 139, 135, 131,
    128, 124, 120, 116, 112, 108, 104, 100, 95, 91, 87, 83, 79, 74, 70,
    66, 61, 57, 53, 48, 44, 40, 35, 31, 26, 22, 17, 13, 8, 4,
    0, -4, -8, -13, -17, -22, -26, -31, -35, -40, -44, -48, -53, -57, -61,
    -66, -70, -74, -79, -83, -87, -91, -95, -100, -104, -108, -112, -116, -120, -124,
    -127, -131, -135, -139, -143, -146, -150, -154, -157, -161, -164, -167, -171, -174, -177,
    -181, -184, -187, -190, -193, -196, -198, -201, -204, -207, -209, -212, -214, -217, -219,
    -221, -223, -226, -228, -230, -232, -233, -235, -237, -238, -240, -242, -243, -244, -246,
    -247, -248, -249, -250, -251, -252, -252, -253, -254, -254, -255, -255, -255, -255, -255,
    -256, -255, -255, -255, -255, -255, -254, -254, -253, -252, -252, -251, -250, -249, -248,
    -247, -246, -244, -243, -242, -240, -238, -237, -235, -233, -232, -230, -228, -226, -223,
    -221, -219, -217, -214, -212, -209, -207, -204, -201, -198, -196, -193, -190, -187, -184,
    -181, -177, -174, -171, -167, -164, -161, -157, -154, -150, -146, -143, -139, -135, -131,
    -128, -124, -120, -116, -112, -108, -104, -100, -95, -91, -87, -83, -79, -74, -70,
    -66, -61, -57, -53, -48, -44, -40, -35, -31, -26, -22, -17, -13, -8, -4,
    0, 4, 8, 13, 17, 22, 26, 31, 35, 40, 44, 48, 53, 57, 61,
    66, 70, 74, 79, 83, 87, 91, 95, 100, 104, 108, 112, 116, 120, 124,
    128, 131, 135, 139, 143, 146, 150, 154, 157, 161, 164, 167, 171, 174, 177,
    181, 184, 187, 190, 193, 196, 198, 201, 204, 207, 209, 212, 214, 217, 219,
    221, 223, 226, 228, 230, 232, 233, 235, 237, 238, 240, 242, 243, 244, 246,
    247, 248, 249, 250, 251, 252, 252, 253, 254, 254, 255, 255, 255, 255, 255,
];

/// An angle in whole degrees, from 0 to 359.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Angle(u16);

impl Angle {
    pub fn degrees(degrees: i64) -> Self {
        Self(degrees.rem_euclid(360) as u16)
    }

    #[cfg(feature = "cli")]
    pub fn in_degrees(self) -> u16 {
        self.0
    }

    /// The cosine times 256.
    pub fn cos(self) -> i64 {
        COSINES[usize::from(self.0)].into()
    }

    /// The sine times 256.
    pub fn sin(self) -> i64 {
        (self + Self(270)).cos()
    }

    /// Rotates a pair of coordinates in their plane. The shift rounds down, not toward zero.
    fn rotate_in_plane(self, u: i32, v: i32) -> (i32, i32) {
        let u = i64::from(u);
        let v = i64::from(v);
        let cos = self.cos();
        let sin = self.sin();
        (((u * cos + v * sin) >> 8) as i32, ((v * cos - u * sin) >> 8) as i32)
    }
}

impl Add for Angle {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self((self.0 + other.0) % 360)
    }
}

/// Euler angles about x, y and z. As in the original, a child's angles are added to its parent's, which gives a
/// different result from multiplying rotation matrices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Angles(pub [Angle; 3]);

impl Angles {
    /// Rotates a point about z, then x, then y.
    pub fn rotate(self, point: Point) -> Point {
        self.rotate_in_steps(point)[2]
    }

    /// Returns the point after each of the three rotations.
    #[inline]
    pub fn rotate_in_steps(self, point: Point) -> [Point; 3] {
        let [about_x, about_y, about_z] = self.0;
        let (x, y) = about_z.rotate_in_plane(point.x, point.y);
        let after_z = Point::new(x, y, point.z);
        let (y, z) = about_x.rotate_in_plane(y, point.z);
        let after_x = Point::new(x, y, z);
        let (z, x) = about_y.rotate_in_plane(z, x);
        [after_z, after_x, Point::new(x, y, z)]
    }
}

impl Add for Angles {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self([0, 1, 2].map(|axis| self.0[axis] + other.0[axis]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cosines_are_the_recorded_ones() {
        let recorded = include_str!("../../tests/data/cosines.txt").split_whitespace();
        assert!(recorded.map(|word| word.parse::<i16>().unwrap()).eq(COSINES));
    }

    #[test]
    fn turning_rounds_down() {
        // 10 * 181 / 256 is 7.07.
        assert_eq!(Angle::degrees(45).rotate_in_plane(10, 0), (7, -8));
    }
}
