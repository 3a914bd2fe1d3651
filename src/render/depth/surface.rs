//! Whether a point shows.
//!
//! Comparing a line with the samples near it needs a bias that either stitches or bleeds. So the samples only say
//! which faces are about, and the point is compared with the planes of those faces at its own exact position. An edge
//! lies in the planes of its own faces, however steep they are.

use super::grid::{Grid, Region};
use super::samples::{CAP, FIRST_CLIPPED_VERTEX, NO_FACE};
use crate::mesh::Triangle;
use crate::render::geometry::screen::{DepthScale, SUBPIXELS, ScreenVertex, WideScreenVertex, twice_area};
use crate::render::simd::*;

// Depths, in subpixels.
/// What the arithmetic may be off by.
const ROUNDING: i64 = SUBPIXELS / 32;
/// How far a plane may stand proud of a curved surface, beyond its own face.
const CURVATURE: i64 = SUBPIXELS / 2;
/// How far behind a sample that has no plane a point may be.
const FACELESS: i64 = 3 * SUBPIXELS / 2;
/// A point this far in front of a sample is apart from it.
const APART: i64 = 4 * SUBPIXELS;
/// A point this far behind a sample is not on the same surface, whatever the plane says.
const REACH: i64 = 24 * SUBPIXELS;

pub(crate) struct Surface<'a> {
    pub grid: Grid,
    /// Of each sample, or zero where there is no face.
    pub inverse_depth: &'a [i32],
    /// No sample outside it has a face.
    pub covered: &'a Region,
    pub(super) faces: &'a [i32],
    pub(super) corners: &'a [Triangle],
    pub(super) screen_vertices: &'a [ScreenVertex],
    pub(super) clipped_vertices: &'a [ScreenVertex],
    /// How far behind a face a line may be and still show, in subpixels.
    pub(super) tolerance: i64,
    pub(super) roughness: i64,
    pub(super) scale: DepthScale,
}

/// By how much inverse depth falls over some depth: never too much, and too little by under a hundredth.
#[derive(Clone, Copy)]
pub(crate) struct DepthDeltas {
    factor: i32,
    shift: u32,
    constant: i32,
}

impl DepthDeltas {
    #[inline(always)]
    pub fn at<S: Simd>(self, inverse_depth: Lanes<S>) -> Lanes<S> {
        (((inverse_depth >> 7) * self.factor) >> self.shift) + self.constant
    }
}

enum Verdict {
    /// The face is not in the way.
    Clear,
    /// Its plane is, but the point is beyond its sides.
    BehindPlane,
    Covered,
}

/// `tolerance` in pixels as subpixels, limited, and with a margin for rounding.
pub(super) fn tolerance_in_subpixels(tolerance: f64) -> i64 {
    ROUNDING + (tolerance.min(16.0) * SUBPIXELS as f64) as i64
}

impl Surface<'_> {
    /// By how much inverse depth may step beside a sample although the surface is smooth there.
    #[inline]
    pub fn roughness(&self, at: usize) -> i64 {
        if self.faces[at] == NO_FACE { self.depth_delta(self.inverse_depth[at].into(), self.roughness) } else { 0 }
    }

    /// By how much inverse depth falls over a depth of so many subpixels.
    #[inline]
    pub fn depth_delta(&self, inverse_depth: i64, depth: i64) -> i64 {
        self.scale.depth_delta(inverse_depth, depth)
    }

    /// [`depth_delta`](Self::depth_delta) for eight samples at a time, over this depth.
    pub fn depth_deltas(&self, depth: i64) -> DepthDeltas {
        let constant = self.depth_delta(0, depth).min(1 << 29);
        let most = (self.depth_delta(1 << 30, depth) - self.depth_delta(0, depth)).clamp(0, 1 << 30);
        // Eight bits of the factor, rounded down, leave room for 23 of the inverse depth.
        let factor_bits = (most.max(1).ilog2() + 1).clamp(8, 31);
        DepthDeltas { factor: (most >> (factor_bits - 8)) as i32, shift: 31 - factor_bits, constant: constant as i32 }
    }

    #[inline]
    pub fn is_cap(&self, at: usize) -> bool {
        self.inverse_depth[at] != 0 && self.faces[at] == CAP
    }

    /// [`is_cap`](Self::is_cap) for eight samples that have faces.
    #[inline(always)]
    pub fn are_caps<S: Simd>(&self, simd: S, first: usize) -> Mask<S> {
        load(simd, self.faces, first).simd_eq(CAP)
    }

    /// Whether a point stands well in front of nearly all the nine samples about it. On the silhouette of anything
    /// wider than a pixel, three or more are on its own surface.
    #[inline]
    pub fn is_unsampled(&self, WideScreenVertex([x, y, inverse_depth]): WideScreenVertex) -> bool {
        let Some(corner) = self.grid.cell_at(x - SUBPIXELS / 2, y - SUBPIXELS / 2) else { return false };
        let behind = inverse_depth - self.depth_delta(inverse_depth, APART);
        let in_front = |row: usize| {
            let three = &self.inverse_depth[corner + row * self.grid.width..][..3];
            three.iter().map(|&sample| u32::from(i64::from(sample) > behind)).sum::<u32>()
        };
        in_front(0) + in_front(1) + in_front(2) < 3
    }

    #[inline]
    pub fn is_visible(&self, screen_vertex: WideScreenVertex) -> bool {
        let WideScreenVertex([x, y, inverse_depth]) = screen_vertex;
        let Some(at) = self.grid.cell_at(x, y) else { return false };
        let below = at + self.grid.width;
        let places = [at, at + 1, below, below + 1];
        let sample = |corner: usize| i64::from(self.inverse_depth[places[corner]]);
        let around = [sample(0), sample(1), sample(2), sample(3)];
        let (farthest, nearest) = around.iter().fold((i64::MAX, 0), |(low, high), &one| (low.min(one), high.max(one)));
        let reach = inverse_depth + self.depth_delta(inverse_depth, REACH);
        if nearest <= inverse_depth || farthest > reach {
            return nearest <= inverse_depth;
        }
        let mut clear = false;
        let faces = [self.faces[at], self.faces[at + 1], self.faces[below], self.faces[below + 1]];
        for (index, sample) in around.into_iter().enumerate() {
            if sample == 0 {
                clear = true;
            } else if faces[index] < 0 {
                clear |= faces[index] != CAP && sample <= inverse_depth + self.depth_delta(inverse_depth, FACELESS);
            } else if !(0..index).any(|earlier| faces[earlier] == faces[index] && around[earlier] != 0) {
                match self.judge(faces[index] as usize, screen_vertex) {
                    Verdict::Covered => return false,
                    Verdict::Clear => clear |= sample <= reach,
                    Verdict::BehindPlane => {}
                }
            }
        }
        clear
    }

    fn judge(&self, face: usize, WideScreenVertex([x, y, inverse_depth]): WideScreenVertex) -> Verdict {
        let [a, b, c] = self.corners[face];
        let screen_vertices = if a < FIRST_CLIPPED_VERTEX { self.screen_vertices } else { self.clipped_vertices };
        let screen_vertex = |corner: u32| screen_vertices[(corner % FIRST_CLIPPED_VERTEX) as usize];
        let (a, b, c) = (screen_vertex(a), screen_vertex(b), screen_vertex(c));
        let weights = [twice_area(b, c, x, y), twice_area(c, a, x, y), twice_area(a, b, x, y)];
        let area: i64 = weights.iter().sum();
        let weights = if area < 0 { [-weights[0], -weights[1], -weights[2]] } else { weights };
        // All of these are times the area, to spare a division.
        let ahead = |corner: ScreenVertex, weight: i64| {
            i128::from(i64::from(corner.inverse_depth) - inverse_depth) * i128::from(weight)
        };
        let behind = ahead(a, weights[0]) + ahead(b, weights[1]) + ahead(c, weights[2]);
        let rises = [i64::from(b.inverse_depth - a.inverse_depth), i64::from(c.inverse_depth - a.inverse_depth)];
        let slope = (rises[0] * i64::from(c.y - a.y) - rises[1] * i64::from(b.y - a.y)).abs()
            + (rises[1] * i64::from(b.x - a.x) - rises[0] * i64::from(c.x - a.x)).abs();
        // The point's position is off by a subpixel or so, which on a steep face is a good deal of depth.
        let within = |depth: i64| {
            behind
                <= i128::from(self.depth_delta(inverse_depth, depth) + 2) * i128::from(area.abs())
                    + i128::from(2 * slope)
        };

        if weights[0] | weights[1] | weights[2] >= 0 {
            if within(self.tolerance) { Verdict::Clear } else { Verdict::Covered }
        } else if within(self.tolerance + CURVATURE) {
            Verdict::Clear
        } else {
            Verdict::BehindPlane
        }
    }
}
