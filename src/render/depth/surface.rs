//! Tests points against the depth buffer, to decide whether they are visible.
//!
//! Comparing a line with the samples near it needs a depth bias, and any bias either breaks up visible lines or lets
//! hidden ones through. So the samples only say which faces are nearby, and the point is compared with the planes of
//! those faces at its own exact position. An edge lies in the planes of its own faces, however steep they are.

use super::grid::{Grid, Region};
use super::samples::{CAP, FIRST_CLIPPED_VERTEX, NO_FACE};
use crate::mesh::Triangle;
use crate::render::geometry::screen::{DepthScale, SUBPIXELS, ScreenVertex, WideScreenVertex, twice_area};
use crate::render::simd::*;

// The next five constants are depths in subpixels. Raising a tolerance keeps more of a visible line whole, but lets
// more of a hidden line show through.

/// The tolerance for rounding errors in the arithmetic.
const ROUNDING_TOLERANCE: i64 = SUBPIXELS / 32;
/// How far a face's plane, extended beyond the face, may lie in front of a curved surface.
const CURVATURE_TOLERANCE: i64 = SUBPIXELS / 2;
/// How far a visible point may lie behind a sample that has no plane, such as one of a point cloud.
const FACELESS_TOLERANCE: i64 = 3 * SUBPIXELS / 2;
/// A point this far in front of a sample belongs to a different surface.
const MIN_SEPARATION: i64 = 4 * SUBPIXELS;
/// A point this far behind a sample is not on the same surface, whatever the plane says.
const MAX_DEPTH_BEHIND: i64 = 24 * SUBPIXELS;

/// The cap on a batch's depth tolerance, in pixels, so that a large error cannot reveal everything behind a face.
const MAX_TOLERANCE: f64 = 16.0;
/// The silhouette of anything wider than a pixel has at least this many of the nine nearest samples on its own surface.
const MIN_SAMPLES_ON_SURFACE: u32 = 3;

/// A read-only view of a finished depth pass.
pub(crate) struct Surface<'a> {
    pub grid: Grid,
    /// The inverse depth of each sample, or zero where there is no face.
    pub inverse_depth: &'a [i32],
    /// No sample outside this region has a face.
    pub covered: &'a Region,
    /// For each sample, an index into `triangles`, or [`NO_FACE`] or [`CAP`].
    pub(super) faces: &'a [i32],
    pub(super) triangles: &'a [Triangle],
    pub(super) screen_vertices: &'a [ScreenVertex],
    pub(super) clipped_vertices: &'a [ScreenVertex],
    pub(super) clipped_sources: &'a [Triangle],
    /// How far behind a face a line may be and still show, in subpixels.
    pub(super) tolerance: i64,
    /// The height of the steps that a point cloud's surface may have, in subpixels.
    pub(super) roughness: i64,
    pub(super) scale: DepthScale,
}

/// Approximates [`Surface::depth_delta`] over a fixed depth in 32 bits. The result is never too large, and is too small
/// by less than one percent.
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

/// How one face affects the visibility of a point.
enum Occlusion {
    /// The face is not in the way.
    Clear,
    /// The point is behind the face's plane, but outside its edges.
    BehindPlane,
    /// The point is behind the face itself.
    Covered,
}

/// Converts `tolerance` from pixels to subpixels, limits it, and adds a margin for rounding.
pub(super) fn tolerance_in_subpixels(tolerance: f64) -> i64 {
    ROUNDING_TOLERANCE + (tolerance.min(MAX_TOLERANCE) * SUBPIXELS as f64) as i64
}

impl Surface<'_> {
    /// Returns how much inverse depth may step beside a sample although the surface is smooth there.
    #[inline]
    pub fn roughness(&self, at: usize) -> i64 {
        if self.faces[at] == NO_FACE { self.depth_delta(self.inverse_depth[at].into(), self.roughness) } else { 0 }
    }

    /// Returns how much `inverse_depth` decreases over `depth` subpixels.
    #[inline]
    pub fn depth_delta(&self, inverse_depth: i64, depth: i64) -> i64 {
        self.scale.depth_delta(inverse_depth, depth)
    }

    /// Prepares to compute [`depth_delta`](Self::depth_delta) over `depth` for eight samples at a time.
    pub fn depth_deltas(&self, depth: i64) -> DepthDeltas {
        let constant = self.depth_delta(0, depth).min(1 << 29);
        let max_delta = (self.depth_delta(1 << 30, depth) - self.depth_delta(0, depth)).clamp(0, 1 << 30);
        // Eight bits of the factor, rounded down, leave room for 23 of the inverse depth.
        let factor_bits = (max_delta.max(1).ilog2() + 1).clamp(8, 31);
        DepthDeltas {
            factor: (max_delta >> (factor_bits - 8)) as i32,
            shift: 31 - factor_bits,
            constant: constant as i32,
        }
    }

    #[inline]
    pub fn is_cap(&self, at: usize) -> bool {
        self.inverse_depth[at] != 0 && self.faces[at] == CAP
    }

    /// The triangle at a covered sample as it was before any clipping, by the indices of the frame's screen vertices.
    #[inline]
    pub fn triangle_at(&self, at: usize) -> Option<Triangle> {
        let triangle = self.triangles[usize::try_from(self.faces[at]).ok()?];
        let clipped_vertex = triangle[0].checked_sub(FIRST_CLIPPED_VERTEX);
        Some(clipped_vertex.map_or(triangle, |vertex| self.clipped_sources[vertex as usize / 3]))
    }

    /// Computes [`is_cap`](Self::is_cap) for eight samples, all of which must have faces.
    #[inline(always)]
    pub fn are_caps<S: Simd>(&self, simd: S, first: usize) -> Mask<S> {
        load(simd, self.faces, first).simd_eq(CAP)
    }

    /// Whether a point lies well in front of nearly all the nine samples around it, which means that it belongs to
    /// something too thin for the samples to catch.
    #[inline]
    pub fn is_unsampled(&self, WideScreenVertex([x, y, inverse_depth]): WideScreenVertex) -> bool {
        let Some(corner) = self.grid.cell_at(x - SUBPIXELS / 2, y - SUBPIXELS / 2) else { return false };
        let behind = inverse_depth - self.depth_delta(inverse_depth, MIN_SEPARATION);
        let count_in_row = |row: usize| {
            let samples = &self.inverse_depth[corner + row * self.grid.width..][..3];
            samples.iter().map(|&sample| u32::from(i64::from(sample) > behind)).sum::<u32>()
        };
        count_in_row(0) + count_in_row(1) + count_in_row(2) < MIN_SAMPLES_ON_SURFACE
    }

    /// Whether a point is visible, judging by the four samples around it. It is if none of their faces covers it, and
    /// at least one of the samples is empty or has a face that is not in the way.
    #[inline]
    pub fn is_visible(&self, screen_vertex: WideScreenVertex) -> bool {
        let WideScreenVertex([x, y, inverse_depth]) = screen_vertex;
        let Some(at) = self.grid.cell_at(x, y) else { return false };
        let below = at + self.grid.width;
        let indices = [at, at + 1, below, below + 1];
        let sample = |corner: usize| i64::from(self.inverse_depth[indices[corner]]);
        let around = [sample(0), sample(1), sample(2), sample(3)];
        let (farthest, nearest) =
            around.iter().fold((i64::MAX, 0), |(low, high), &value| (low.min(value), high.max(value)));
        let limit = inverse_depth + self.depth_delta(inverse_depth, MAX_DEPTH_BEHIND);
        if nearest <= inverse_depth || farthest > limit {
            return nearest <= inverse_depth;
        }
        let mut is_clear = false;
        let faces = [self.faces[at], self.faces[at + 1], self.faces[below], self.faces[below + 1]];
        for (index, sample) in around.into_iter().enumerate() {
            if sample == 0 {
                is_clear = true;
            } else if faces[index] < 0 {
                is_clear |= faces[index] != CAP
                    && sample <= inverse_depth + self.depth_delta(inverse_depth, FACELESS_TOLERANCE);
            } else if !(0..index).any(|earlier| faces[earlier] == faces[index] && around[earlier] != 0) {
                match self.occlusion_by(faces[index] as usize, screen_vertex) {
                    Occlusion::Covered => return false,
                    Occlusion::Clear => is_clear |= sample <= limit,
                    Occlusion::BehindPlane => {}
                }
            }
        }
        is_clear
    }

    /// Compares a point with the plane of `face`, by interpolating the face's depth with barycentric weights.
    fn occlusion_by(&self, face: usize, WideScreenVertex([x, y, inverse_depth]): WideScreenVertex) -> Occlusion {
        let [a, b, c] = self.triangles[face];
        let screen_vertices = if a < FIRST_CLIPPED_VERTEX { self.screen_vertices } else { self.clipped_vertices };
        let screen_vertex = |corner: u32| screen_vertices[(corner % FIRST_CLIPPED_VERTEX) as usize];
        let (a, b, c) = (screen_vertex(a), screen_vertex(b), screen_vertex(c));
        let weights = [twice_area(b, c, x, y), twice_area(c, a, x, y), twice_area(a, b, x, y)];
        let area: i64 = weights.iter().sum();
        let weights = if area < 0 { [-weights[0], -weights[1], -weights[2]] } else { weights };
        // The depths and the slope below are all multiplied by the area, which avoids a division.
        let weighted_lead = |corner: ScreenVertex, weight: i64| {
            i128::from(i64::from(corner.inverse_depth) - inverse_depth) * i128::from(weight)
        };
        let behind = weighted_lead(a, weights[0]) + weighted_lead(b, weights[1]) + weighted_lead(c, weights[2]);
        let deltas = [i64::from(b.inverse_depth - a.inverse_depth), i64::from(c.inverse_depth - a.inverse_depth)];
        let slope = (deltas[0] * i64::from(c.y - a.y) - deltas[1] * i64::from(b.y - a.y)).abs()
            + (deltas[1] * i64::from(b.x - a.x) - deltas[0] * i64::from(c.x - a.x)).abs();
        // The point's position may be off by about a subpixel, which on a steep face is a large error in depth.
        let is_within = |depth: i64| {
            behind
                <= i128::from(self.depth_delta(inverse_depth, depth) + 2) * i128::from(area.abs())
                    + i128::from(2 * slope)
        };

        if weights[0] | weights[1] | weights[2] >= 0 {
            if is_within(self.tolerance) { Occlusion::Clear } else { Occlusion::Covered }
        } else if is_within(self.tolerance + CURVATURE_TOLERANCE) {
            Occlusion::Clear
        } else {
            Occlusion::BehindPlane
        }
    }
}
