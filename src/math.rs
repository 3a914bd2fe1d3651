//! Fixed-point geometry: points, the original's table rotation, and composed transforms.

mod angle;
mod extent;
mod point;
mod transform;

pub(crate) use angle::{Angle, Angles};
pub(crate) use extent::Extent;
pub(crate) use point::Point;
pub(crate) use transform::{FixedTransform, invertible, largest_scale};

/// 2^`bits` over a positive `divisor`, to 53 bits. Many processors divide floats several times as fast as wide integers.
#[inline]
pub(crate) fn reciprocal(bits: u32, divisor: i64) -> i64 {
    ((1u64 << bits) as f64 / divisor as f64) as i64
}
