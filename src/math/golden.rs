//! Spreads samples evenly by steps of the golden ratio, which is also known as Fibonacci hashing.
//!
//! Unlike a fixed stride, these steps do not alias with any period in the data, such as the rows of an image.

/// Returns the fractional part of `step` times the golden ratio, in units of 2^-64.
#[inline]
pub(crate) fn golden_fraction(step: u64) -> u64 {
    step.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Returns an index below `count`. The indices for any run of steps are spread evenly.
pub(crate) fn golden_index(step: u64, count: u64) -> u64 {
    ((u128::from(golden_fraction(step)) * u128::from(count)) >> u64::BITS) as u64
}
