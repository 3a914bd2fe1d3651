//! Helps to process eight samples at a time, with the widest vector instructions that the processor has.
//!
//! Only code that is inlined into [`vectorised`] gets those instructions. So whatever handles [`Lanes`] is marked
//! `inline(always)`, and is not a closure.

use fearless_simd::Level;
pub(super) use fearless_simd::prelude::*;
pub(super) use fearless_simd::{i32x8 as Lanes, mask32x8 as Mask};

pub(super) const LANES: usize = 8;

/// Runs an expression with the best available instruction set, as in `vectorised!(simd => work(simd))`.
macro_rules! vectorised {
    ($simd:ident => $work:expr) => {
        fearless_simd::dispatch!($crate::render::simd::instructions(), $simd => $work)
    };
}
pub(super) use vectorised;

#[cfg(test)]
thread_local! {
    /// Whether to use only the instructions that every processor of this architecture has.
    pub(super) static FORCE_BASELINE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Returns the instruction set that [`vectorised`] uses.
#[inline]
pub(super) fn instructions() -> Level {
    #[cfg(test)]
    if FORCE_BASELINE.get() {
        return Level::baseline();
    }
    Level::new()
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, values: &[i32], first: usize) -> Lanes<S> {
    Lanes::from_slice(simd, &values[first..first + LANES])
}

#[inline(always)]
pub(super) fn store<S: Simd>(lanes: Lanes<S>, values: &mut [i32], first: usize) {
    lanes.store_slice(&mut values[first..first + LANES]);
}

#[inline(always)]
pub(super) fn ascending_from<S: Simd>(simd: S, first: i32) -> Lanes<S> {
    load(simd, &[0, 1, 2, 3, 4, 5, 6, 7], 0) + first
}

#[inline(always)]
pub(super) fn abs<S: Simd>(lanes: Lanes<S>) -> Lanes<S> {
    lanes.max(-lanes)
}

#[inline(always)]
pub(super) fn max_lane<S: Simd>(lanes: Lanes<S>) -> i32 {
    let (low, high) = lanes.split();
    let four = low.max(high);
    four[0].max(four[1]).max(four[2].max(four[3]))
}

/// Clamps each lane to the range from `-limit` to `limit`.
#[inline(always)]
pub(super) fn clamp<S: Simd>(lanes: Lanes<S>, limit: i32) -> Lanes<S> {
    lanes.min(limit).max(-limit)
}

/// Returns a bit mask of the first `count` lanes.
#[inline(always)]
pub(super) fn first_lanes(count: usize) -> u64 {
    (1 << count.min(LANES)) - 1
}

/// Iterates over the indices of the bits that are set, from the lowest.
pub(super) struct SetBits(pub u64);

impl Iterator for SetBits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let index = self.0.trailing_zeros() as usize;
        self.0 &= self.0.checked_sub(1)?;
        Some(index)
    }
}
