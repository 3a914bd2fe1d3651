//! Finds the steps (discontinuities) in depth between neighbouring samples.

use crate::amiga::Pixel;
use crate::render::depth::grid::{MARGIN, Region};
use crate::render::depth::surface::Surface;
use crate::render::geometry::screen::SUBPIXELS;
use crate::render::simd::*;

/// A contour can start where depth steps by this many subpixels more than the slopes beside it explain. A lower value
/// finds shallower overlaps, but also more noise.
const STRONG_STEP: i64 = 3 * SUBPIXELS;
/// A contour continues while depth steps by this many subpixels. This lower threshold keeps it from breaking into
/// dashes.
pub(super) const WEAK_STEP: i64 = SUBPIXELS / 2;

// The kinds of step are bit flags. The contour pass stores them in its marks, together with flags of its own.
/// A step from one face to another.
pub(super) const INNER: u8 = 4;
/// An inner step that is high enough to start a contour.
pub(super) const STRONG: u8 = 8;
/// A step from a face to the background.
pub(super) const OUTER: u8 = 16;

/// A step in depth between two neighbouring samples.
pub(super) struct Step {
    /// The index of the left or upper sample.
    pub first: usize,
    /// The position of that sample on the screen.
    pub pixel: Pixel,
    /// The axis along which the samples lie: 0 for horizontal and 1 for vertical.
    pub axis: usize,
    /// The index of whichever sample is nearer to the eye.
    pub near: usize,
    /// `OUTER`, `INNER` or `INNER | STRONG`.
    pub kind: u8,
}

/// Calls `visit` for every step in the window.
pub(super) fn for_each(surface: &Surface, mut visit: impl FnMut(Step)) {
    vectorised!(simd => search(simd, surface, &mut visit));
}

#[inline(always)]
fn search<S: Simd>(simd: S, surface: &Surface, visit: &mut impl FnMut(Step)) {
    let width = surface.grid.width;
    let weak_step = surface.depth_deltas(WEAK_STEP);
    let margin = MARGIN as usize;
    let corner = surface.grid.corner;
    // A step is found from the sample before it, so the search starts one sample outside the window.
    let window = Region { columns: margin - 1..width - margin, rows: margin - 1..surface.grid.height - margin };
    let Region { columns, rows } = surface.covered.grown(1).intersection(&window);
    for row in rows {
        for column in columns.clone().step_by(LANES) {
            let first = row * width + column;
            let current = load(simd, surface.inverse_depth, first);
            let right = load(simd, surface.inverse_depth, first + 1);
            let under = load(simd, surface.inverse_depth, first + width);
            if (current | right | under).simd_eq(0).all_true() {
                continue;
            }
            for (axis, stride) in [(0, 1), (1, width)] {
                let line = &surface.inverse_depth[first - stride..][..3 * stride + LANES];
                let before = load(simd, line, 0);
                let next = load(simd, line, 2 * stride);
                let beyond = load(simd, line, 3 * stride);
                // This vector test leaves only a few samples to be classified one by one.
                let depth_delta = current - next;
                let delta_before = before - current;
                let delta_after = next - beyond;
                let excess = (depth_delta - delta_before.max(delta_after).max(0))
                    .max(delta_before.min(delta_after).min(0) - depth_delta);
                let candidates =
                    excess.simd_gt(weak_step.at(current.max(next))) | (current.simd_eq(0) ^ next.simd_eq(0));
                for lane in SetBits(candidates.to_bitmask() & first_lanes(columns.end - column)) {
                    if let Some((near, kind)) = classify(surface, first + lane, stride) {
                        let pixel = Pixel { x: corner.x + (column + lane) as i32, y: corner.y + row as i32 };
                        visit(Step { first: first + lane, pixel, axis, near, kind });
                    }
                }
            }
        }
    }
}

/// If there is a step between the samples at `index` and `index + stride`, returns the nearer one and the kind of step.
#[inline]
fn classify(surface: &Surface, index: usize, stride: usize) -> Option<(usize, u8)> {
    // Samples are counted from the near side of the step toward the far side.
    let is_rising = surface.inverse_depth[index + stride] > surface.inverse_depth[index];
    let (start, away) = if is_rising { (index + stride, stride.wrapping_neg()) } else { (index, stride) };
    let index_at = |steps: isize| start.wrapping_add(away.wrapping_mul(steps as usize));
    let sample = |steps: isize| i64::from(surface.inverse_depth[index_at(steps)]);
    let near = sample(0);
    let far = sample(1);
    if far == 0 {
        return Some((start, OUTER));
    }
    // On a surface that merely slopes away, depth changes as much on one side of the pair or the other.
    let excess = near - far - (sample(-1) - near).max(far - sample(2)).max(0) - surface.roughness(start);
    if excess > surface.depth_delta(near, STRONG_STEP) {
        return Some((start, INNER | STRONG));
    }
    // A faint step just inside the silhouette would only fray it.
    (excess > surface.depth_delta(near, WEAK_STEP) && surface.inverse_depth.get(index_at(3)) != Some(&0))
        .then_some((start, INNER))
}
