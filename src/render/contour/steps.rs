//! Finding where depth steps between two neighbouring samples.

use wide::{CmpEq, CmpGt, i32x8};

use super::{OUTER, STEP, STRONG};
use crate::render::depth::{LANES, MARGIN, Surface};
use crate::render::lens::SUBPIXELS;

/// A contour starts where depth steps by the first of these more than the slopes beside it explain, and is followed
/// while it steps by the second. Two thresholds keep it from breaking into dashes. In subpixels.
const STRONG_STEP: i64 = 3 * SUBPIXELS;
pub(super) const WEAK_STEP: i64 = SUBPIXELS / 2;

pub(super) struct Step {
    /// The samples that it is between, in their order, and the axis along which they lie.
    pub samples: [usize; 2],
    pub axis: usize,
    pub near: usize,
    pub kind: u8,
}

#[inline]
pub(super) fn for_each(surface: &Surface, mut visit: impl FnMut(Step)) {
    let (width, inset, zero) = (surface.grid.width, MARGIN as usize - 1, i32x8::splat(0));
    // A nearness shifted by this, and the constant, are no more than a weak step's fall.
    let constant = surface.fall(0, WEAK_STEP);
    let shift = (30 - (surface.fall(1 << 30, WEAK_STEP) - constant).max(1).ilog2() as i32).max(0);
    let constant = i32x8::splat(constant.min(1 << 29) as i32);
    for row in inset..surface.grid.height - MARGIN as usize {
        let (start, end) = (row * width + inset, (row + 1) * width - MARGIN as usize);
        let groups = (end - start).div_ceil(LANES);
        let row_from = |at: usize| &surface.nearness[at..].as_chunks::<LANES>().0[..groups];
        for (axis, stride) in [1, width].into_iter().enumerate() {
            let line = [start - stride, start, start + stride, start + 2 * stride].map(row_from);
            for group in 0..groups {
                let [before, here, next, beyond] = line.map(|row| i32x8::new(row[group]));
                if (here | next).cmp_eq(zero).all() {
                    continue;
                }
                // Few samples bend enough to be worth judging one by one.
                let (first, fall, least) = (start + group * LANES, here - next, (here.min(next) >> shift) + constant);
                let bends = |beside: i32x8| (fall - beside).abs().cmp_gt(least);
                let suspects = bends(before - here) & bends(next - beyond) | (here.cmp_eq(zero) ^ next.cmp_eq(zero));
                let mut suspects = suspects.move_mask() & ((1 << LANES.min(end - first)) - 1);
                while suspects != 0 {
                    if let Some(step) = judge(surface, first + suspects.trailing_zeros() as usize, axis, stride) {
                        visit(step);
                    }
                    suspects &= suspects - 1;
                }
            }
        }
    }
}

#[inline]
fn judge(surface: &Surface, at: usize, axis: usize, stride: usize) -> Option<Step> {
    // From the near side of the step to the far side.
    let mut line = [at - stride, at, at + stride, at + 2 * stride];
    if surface.nearness[at + stride] > surface.nearness[at] {
        line.reverse();
    }
    let [before, near, far, beyond] = line.map(|index| i64::from(surface.nearness[index]));
    // A surface that merely slopes away falls as much on one side or the other.
    let excess = near - far - (before - near).max(far - beyond).max(0) - surface.roughness(line[1]);
    // A faint step just inside the silhouette would only fray it.
    let further = (2 * line[3]).checked_sub(line[2]).and_then(|index| surface.nearness.get(index));
    let kind = match excess {
        _ if far == 0 => STEP | STRONG | OUTER,
        _ if excess > surface.fall(near, STRONG_STEP) => STEP | STRONG,
        _ if excess > surface.fall(near, WEAK_STEP) && further != Some(&0) => STEP,
        _ => return None,
    };
    Some(Step { samples: [at, at + stride], axis, near: line[1], kind })
}
