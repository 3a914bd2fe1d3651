//! Computes Morton (Z-order) codes. Sorting by them makes the points of any octree cell adjacent.

use crate::math::Point;

/// The smallest cell has a side of 2 to this power, a two-millionth of the model, and positions in it are welded. This
/// leaves 21 bits of each coordinate, so that a code fits in 64 bits.
pub(super) const MIN_CELL_BITS: u32 = 6;
const WITHIN_CELL_MASK: i32 = (1 << MIN_CELL_BITS) - 1;
/// Adding this makes coordinates positive. The extra half cell keeps cell boundaries away from the middle of the
/// model, where seams often are.
const OFFSET: i32 = (1 << 26) + (1 << (MIN_CELL_BITS - 1));
/// These are the positions of a coordinate's 21 bits after each step of spreading them out to every third bit.
const MASKS: [u64; 6] = [
    0x001f_ffff,
    0x001f_0000_0000_ffff,
    0x001f_0000_ff00_00ff,
    0x100f_00f0_0f00_f00f,
    0x10c3_0c30_c30c_30c3,
    0x1249_2492_4924_9249,
];

/// Returns the Morton code of the smallest cell around a point, which interleaves the bits of its three coordinates.
#[inline]
pub(super) fn cell_code(point: Point) -> u64 {
    let spread = |coordinate: i32| spread_bits(((coordinate + OFFSET) >> MIN_CELL_BITS) as u64);
    spread(point.x) | spread(point.y) << 1 | spread(point.z) << 2
}

/// Moves the low 21 bits of `value` to every third bit.
#[inline]
pub(crate) fn spread_bits(value: u64) -> u64 {
    (1..6).fold(value, |bits, step| (bits | bits << (64 >> step)) & MASKS[step])
}

/// Returns the side of the smallest cell that contains both points, as a power of two.
#[inline]
pub(crate) fn shared_cell_bits(a: Point, b: Point) -> u32 {
    let difference = |a: i32, b: i32| (a + OFFSET) ^ (b + OFFSET);
    let differing_bits = difference(a.x, b.x) | difference(a.y, b.y) | difference(a.z, b.z);
    (i32::BITS - differing_bits.leading_zeros()).max(MIN_CELL_BITS)
}

/// Stores a point's Morton code in x and y, and its offset within its cell in z. This lets a cloud be sorted in place,
/// with no extra memory for the codes.
#[inline]
pub(super) fn encode(point: Point) -> Point {
    let code = cell_code(point);
    let within = |coordinate: i32| (coordinate + OFFSET) & WITHIN_CELL_MASK;
    let offsets = within(point.x) | within(point.y) << MIN_CELL_BITS | within(point.z) << (2 * MIN_CELL_BITS);
    Point::new((code >> 32) as i32, code as i32, offsets)
}

/// Returns the Morton code that [`encode`] stored.
#[inline]
pub(super) fn code_of(encoded: &Point) -> u64 {
    (encoded.x as u64) << 32 | u64::from(encoded.y as u32)
}

/// Reverses [`encode`].
#[inline]
pub(super) fn decode(encoded: Point) -> Point {
    let coordinate = |axis: u32| {
        let spread = (code_of(&encoded) >> axis) & MASKS[5];
        let cell = (1..6).rev().fold(spread, |bits, step| (bits | bits >> (64 >> step)) & MASKS[step - 1]);
        let within = (encoded.z >> (MIN_CELL_BITS * axis)) & WITHIN_CELL_MASK;
        ((cell as i32) << MIN_CELL_BITS | within) - OFFSET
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
