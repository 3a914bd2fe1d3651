//! The Morton order, in which the points of any cell of an octree come together.

use crate::math::Point;

/// Positions in one cell of 2 to this power units are one point. That is a two-millionth of the model.
pub(super) const GRAIN_BITS: u32 = 6;
/// Makes coordinates positive, and rounds them so that the middle, where seams often are, is no cell's wall.
const OFFSET: i32 = (1 << 26) + (1 << (GRAIN_BITS - 1));
const MASKS: [u64; 6] = [
    0x001f_ffff,
    0x001f_0000_0000_ffff,
    0x001f_0000_ff00_00ff,
    0x100f_00f0_0f00_f00f,
    0x10c3_0c30_c30c_30c3,
    0x1249_2492_4924_9249,
];

/// The bits of the three coordinates of a point's smallest cell, interleaved.
#[inline]
pub(super) fn cell_code(point: Point) -> u64 {
    let spread = |coordinate: i32| {
        (1..6).fold(((coordinate + OFFSET) >> GRAIN_BITS) as u64, |bits, step| {
            (bits | bits << (64 >> step)) & MASKS[step]
        })
    };
    spread(point.x) | spread(point.y) << 1 | spread(point.z) << 2
}

/// The side of the smallest cell that holds both, as a power of 2.
#[inline]
pub(super) fn shared_bits(a: Point, b: Point) -> u32 {
    let differ = |a: i32, b: i32| (a + OFFSET) ^ (b + OFFSET);
    (32 - (differ(a.x, b.x) | differ(a.y, b.y) | differ(a.z, b.z)).leading_zeros()).max(GRAIN_BITS)
}

/// A point's code and its place within its cell, in the point's own room, so that a cloud is sorted in place.
#[inline]
pub(super) fn encode(point: Point) -> Point {
    let (code, within) = (cell_code(point), |coordinate: i32| (coordinate + OFFSET) & 63);
    Point::new((code >> 32) as i32, code as i32, within(point.x) | within(point.y) << 6 | within(point.z) << 12)
}

#[inline]
pub(super) fn code_of(encoded: &Point) -> u64 {
    (encoded.x as u64) << 32 | u64::from(encoded.y as u32)
}

#[inline]
pub(super) fn decode(encoded: Point) -> Point {
    let coordinate = |axis: i32| {
        let spread = code_of(&encoded) >> axis & MASKS[5];
        let cell = (1..6).rev().fold(spread, |bits, step| (bits | bits >> (64 >> step)) & MASKS[step - 1]);
        ((cell as i32) << GRAIN_BITS | encoded.z >> (6 * axis) & 63) - OFFSET
    };
    Point::new(coordinate(0), coordinate(1), coordinate(2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_comes_back_from_its_code() {
        let far = (1 << 26) - 64;
        for point in [Point::new(0, -1, 31), Point::new(far, -far, 12_345_678), Point::new(-33, far, far)] {
            assert_eq!(decode(encode(point)), point);
        }
    }
}
