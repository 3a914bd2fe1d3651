//! Finding where depth steps between two neighbouring samples.

use super::{OUTER, STEP, STRONG};
use crate::render::depth::{MARGIN, Region, Surface};
use crate::render::lanes::*;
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

pub(super) fn for_each(surface: &Surface, mut visit: impl FnMut(Step)) {
    vectorised!(simd => search(simd, surface, &mut visit));
}

#[inline(always)]
fn search<S: Simd>(simd: S, surface: &Surface, visit: &mut impl FnMut(Step)) {
    let (width, weak, margin) = (surface.grid.width, surface.falls(WEAK_STEP), MARGIN as usize);
    // A step belongs to the sample before it.
    let window = Region { columns: margin - 1..width - margin, rows: margin - 1..surface.grid.height - margin };
    let Region { columns, rows } = surface.covered.grown(1).within(&window);
    for row in rows {
        for column in columns.clone().step_by(LANES) {
            let first = row * width + column;
            let here = load(simd, surface.nearness, first);
            for (axis, stride) in [(0, 1), (1, width)] {
                let line = &surface.nearness[first - stride..][..3 * stride + LANES];
                let (before, next, beyond) =
                    (load(simd, line, 0), load(simd, line, 2 * stride), load(simd, line, 3 * stride));
                // Few samples bend enough to be worth judging one by one.
                let fall = here - next;
                let (above, below) = (before - here, next - beyond);
                let excess = (fall - above.max(below).max(0)).max(above.min(below).min(0) - fall);
                let suspects = excess.simd_gt(weak.at(here.max(next))) | (here.simd_eq(0) ^ next.simd_eq(0));
                for lane in SetBits(suspects.to_bitmask() & first_lanes(columns.end - column)) {
                    if let Some(step) = judge(surface, first + lane, axis, stride) {
                        visit(step);
                    }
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
