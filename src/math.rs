//! Provides the fixed-point geometry: points, the original's table-based rotation, transforms and bounding boxes.

mod angle;
mod extent;
mod golden;
mod point;
mod transform;

pub(crate) use angle::{Angle, Angles};
pub(crate) use extent::Extent;
pub(crate) use golden::{golden_fraction, golden_index};
pub(crate) use point::Point;
pub(crate) use transform::{FixedTransform, invertible, largest_scale};

/// Returns 2^`bits` divided by a positive `divisor`, accurate to 53 bits.
///
/// It divides in floating point, which many processors do several times faster than 64-bit integer division.
#[inline]
pub(crate) fn reciprocal(bits: u32, divisor: i64) -> i64 {
    ((1u64 << bits) as f64 / divisor as f64) as i64
}
