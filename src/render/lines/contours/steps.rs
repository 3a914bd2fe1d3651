//! Finding where depth steps between two neighbouring samples.

use crate::amiga::Pixel;
use crate::render::depth::grid::{MARGIN, Region};
use crate::render::depth::surface::Surface;
use crate::render::geometry::screen::SUBPIXELS;
use crate::render::simd::*;

/// A contour starts where depth steps by the first of these more than the slopes beside it explain, and is followed
/// while it steps by the second. Two thresholds keep it from breaking into dashes. In subpixels.
const STRONG_STEP: i64 = 3 * SUBPIXELS;
pub(super) const WEAK_STEP: i64 = SUBPIXELS / 2;

// The kinds of step, as bits. The contour pass keeps them in its marks, beside bits of its own.
/// A step from one face to another.
pub(super) const INNER: u8 = 4;
/// An inner step that is high enough to start a contour.
pub(super) const STRONG: u8 = 8;
/// A step from a face to the background.
pub(super) const OUTER: u8 = 16;

pub(super) struct Step {
    /// The first of the two samples that it is between, and the axis along which they lie.
    pub first: usize,
    pub pixel: Pixel,
    pub axis: usize,
    pub near: usize,
    pub kind: u8,
}

pub(super) fn for_each(surface: &Surface, mut visit: impl FnMut(Step)) {
    vectorised!(simd => search(simd, surface, &mut visit));
}

#[inline(always)]
fn search<S: Simd>(simd: S, surface: &Surface, visit: &mut impl FnMut(Step)) {
    let (width, weak, margin) = (surface.grid.width, surface.depth_deltas(WEAK_STEP), MARGIN as usize);
    let corner = surface.grid.corner;
    // A step belongs to the sample before it.
    let window = Region { columns: margin - 1..width - margin, rows: margin - 1..surface.grid.height - margin };
    let Region { columns, rows } = surface.covered.grown(1).intersection(&window);
    for row in rows {
        for column in columns.clone().step_by(LANES) {
            let first = row * width + column;
            let here = load(simd, surface.inverse_depth, first);
            let (right, under) =
                (load(simd, surface.inverse_depth, first + 1), load(simd, surface.inverse_depth, first + width));
            if (here | right | under).simd_eq(0).all_true() {
                continue;
            }
            for (axis, stride) in [(0, 1), (1, width)] {
                let line = &surface.inverse_depth[first - stride..][..3 * stride + LANES];
                let (before, next, beyond) =
                    (load(simd, line, 0), load(simd, line, 2 * stride), load(simd, line, 3 * stride));
                // Few samples bend enough to be worth judging one by one.
                let depth_delta = here - next;
                let (above, below) = (before - here, next - beyond);
                let excess = (depth_delta - above.max(below).max(0)).max(above.min(below).min(0) - depth_delta);
                let suspects = excess.simd_gt(weak.at(here.max(next))) | (here.simd_eq(0) ^ next.simd_eq(0));
                for lane in SetBits(suspects.to_bitmask() & first_lanes(columns.end - column)) {
                    if let Some((near, kind)) = judge(surface, first + lane, stride) {
                        let pixel = Pixel { x: corner.x + (column + lane) as i32, y: corner.y + row as i32 };
                        visit(Step { first: first + lane, pixel, axis, near, kind });
                    }
                }
            }
        }
    }
}

/// The nearer sample and the kind, if there is a step after `at`.
#[inline]
fn judge(surface: &Surface, at: usize, stride: usize) -> Option<(usize, u8)> {
    // From the near side of the step to the far side.
    let is_rising = surface.inverse_depth[at + stride] > surface.inverse_depth[at];
    let (start, away) = if is_rising { (at + stride, stride.wrapping_neg()) } else { (at, stride) };
    let place = |steps: isize| start.wrapping_add(away.wrapping_mul(steps as usize));
    let sample = |steps: isize| i64::from(surface.inverse_depth[place(steps)]);
    let (near, far) = (sample(0), sample(1));
    if far == 0 {
        return Some((start, OUTER));
    }
    // A surface that merely slopes away falls as much on one side or the other.
    let excess = near - far - (sample(-1) - near).max(far - sample(2)).max(0) - surface.roughness(start);
    if excess > surface.depth_delta(near, STRONG_STEP) {
        return Some((start, INNER | STRONG));
    }
    // A faint step just inside the silhouette would only fray it.
    (excess > surface.depth_delta(near, WEAK_STEP) && surface.inverse_depth.get(place(3)) != Some(&0))
        .then_some((start, INNER))
}
