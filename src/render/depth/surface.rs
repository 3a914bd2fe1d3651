//! Whether a point shows.
//!
//! Comparing a line with the samples near it needs a bias that either stitches or bleeds. So the samples only say
//! which faces are about, and the point is compared with the planes of those faces at its own exact position. An edge
//! lies in the planes of its own faces, however steep they are.

use super::raster::twice_area;
use super::{CAP, DepthBuffer, FIRST_CUT, Grid, NO_FACE, Region};
use crate::mesh::Triangle;
use crate::render::lanes::*;
use crate::render::lens::{DepthScale, SUBPIXELS, Spot, WideSpot};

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
    pub nearness: &'a [i32],
    /// No sample outside it has a face.
    pub covered: &'a Region,
    faces: &'a [i32],
    corners: &'a [Triangle],
    spots: &'a [Spot],
    cut_spots: &'a [Spot],
    tolerance: i64,
    roughness: i64,
    scale: DepthScale,
}

/// By how much nearness falls over some depth: never too much, and too little by under a hundredth.
#[derive(Clone, Copy)]
pub(crate) struct Falls {
    factor: i32,
    shift: u32,
    constant: i32,
}

impl Falls {
    #[inline(always)]
    pub fn at<S: Simd>(self, nearness: Lanes<S>) -> Lanes<S> {
        (((nearness >> 7) * self.factor) >> self.shift) + self.constant
    }
}

enum Verdict {
    /// The face is not in the way.
    Clear,
    /// Its plane is, but the point is beyond its sides.
    BehindPlane,
    Covered,
}

impl<'a> Surface<'a> {
    /// `tolerance` is how far behind a face, in pixels, a line may be and still show.
    pub(super) fn new(
        buffer: &'a DepthBuffer,
        spots: &'a [Spot],
        scale: DepthScale,
        tolerance: f64,
        roughness: i64,
    ) -> Self {
        let tolerance = ROUNDING + (tolerance.min(16.0) * SUBPIXELS as f64) as i64;
        let DepthBuffer { grid, samples, covered, faces, cut_spots, .. } = buffer;
        Self {
            grid: *grid,
            nearness: &samples.nearness,
            covered,
            faces: &samples.faces,
            corners: faces,
            spots,
            cut_spots,
            tolerance,
            roughness,
            scale,
        }
    }

    /// By how much nearness may step beside a sample although the surface is smooth there.
    #[inline]
    pub fn roughness(&self, at: usize) -> i64 {
        if self.faces[at] == NO_FACE { self.fall(self.nearness[at].into(), self.roughness) } else { 0 }
    }

    /// By how much nearness falls over a depth of so many subpixels.
    #[inline]
    pub fn fall(&self, nearness: i64, depth: i64) -> i64 {
        self.scale.fall(nearness, depth)
    }

    /// [`fall`](Self::fall) for eight samples at a time, over this depth.
    pub fn falls(&self, depth: i64) -> Falls {
        let constant = self.fall(0, depth).min(1 << 29);
        let most = (self.fall(1 << 30, depth) - self.fall(0, depth)).clamp(0, 1 << 30);
        // Eight bits of the factor, rounded down, leave room for 23 of the nearness.
        let factor_bits = (most.max(1).ilog2() + 1).clamp(8, 31);
        Falls { factor: (most >> (factor_bits - 8)) as i32, shift: 31 - factor_bits, constant: constant as i32 }
    }

    #[inline]
    pub fn is_cap(&self, at: usize) -> bool {
        self.nearness[at] != 0 && self.faces[at] == CAP
    }

    /// [`is_cap`](Self::is_cap) for eight samples that have faces.
    #[inline(always)]
    pub fn are_caps<S: Simd>(&self, simd: S, first: usize) -> Mask<S> {
        load(simd, self.faces, first).simd_eq(CAP)
    }

    /// Whether a point stands well in front of nearly all the nine samples about it. On the silhouette of anything
    /// wider than a pixel, three or more are on its own surface.
    #[inline]
    pub fn misses(&self, WideSpot([x, y, nearness]): WideSpot) -> bool {
        let Some(corner) = self.grid.square_at(x - SUBPIXELS / 2, y - SUBPIXELS / 2) else { return false };
        let behind = nearness - self.fall(nearness, APART);
        let in_front = |row: usize| {
            let three = &self.nearness[corner + row * self.grid.width..][..3];
            three.iter().map(|&sample| u32::from(i64::from(sample) > behind)).sum::<u32>()
        };
        in_front(0) + in_front(1) + in_front(2) < 3
    }

    #[inline]
    pub fn shows(&self, spot: WideSpot) -> bool {
        let WideSpot([x, y, nearness]) = spot;
        let Some(at) = self.grid.square_at(x, y) else { return false };
        let below = at + self.grid.width;
        let places = [at, at + 1, below, below + 1];
        let sample = |corner: usize| i64::from(self.nearness[places[corner]]);
        let around = [sample(0), sample(1), sample(2), sample(3)];
        let (farthest, nearest) = around.iter().fold((i64::MAX, 0), |(low, high), &one| (low.min(one), high.max(one)));
        let reach = nearness + self.fall(nearness, REACH);
        if nearest <= nearness || farthest > reach {
            return nearest <= nearness;
        }
        let mut clear = false;
        let faces = [self.faces[at], self.faces[at + 1], self.faces[below], self.faces[below + 1]];
        for (index, sample) in around.into_iter().enumerate() {
            if sample == 0 {
                clear = true;
            } else if faces[index] < 0 {
                clear |= faces[index] != CAP && sample <= nearness + self.fall(nearness, FACELESS);
            } else if !(0..index).any(|earlier| faces[earlier] == faces[index] && around[earlier] != 0) {
                match self.judge(faces[index] as usize, spot) {
                    Verdict::Covered => return false,
                    Verdict::Clear => clear |= sample <= reach,
                    Verdict::BehindPlane => {}
                }
            }
        }
        clear
    }

    fn judge(&self, face: usize, WideSpot([x, y, nearness]): WideSpot) -> Verdict {
        let [a, b, c] = self.corners[face];
        let spots = if a < FIRST_CUT { self.spots } else { self.cut_spots };
        let spot = |corner: u32| spots[(corner % FIRST_CUT) as usize];
        let (a, b, c) = (spot(a), spot(b), spot(c));
        let weights = [twice_area(b, c, x, y), twice_area(c, a, x, y), twice_area(a, b, x, y)];
        let area: i64 = weights.iter().sum();
        let weights = if area < 0 { [-weights[0], -weights[1], -weights[2]] } else { weights };
        // All of these are times the area, to spare a division.
        let ahead = |corner: Spot, weight: i64| i128::from(i64::from(corner.nearness) - nearness) * i128::from(weight);
        let behind = ahead(a, weights[0]) + ahead(b, weights[1]) + ahead(c, weights[2]);
        let rises = [i64::from(b.nearness - a.nearness), i64::from(c.nearness - a.nearness)];
        let slope = (rises[0] * i64::from(c.y - a.y) - rises[1] * i64::from(b.y - a.y)).abs()
            + (rises[1] * i64::from(b.x - a.x) - rises[0] * i64::from(c.x - a.x)).abs();
        // The point's position is off by a subpixel or so, which on a steep face is a good deal of depth.
        let within = |depth: i64| {
            behind <= i128::from(self.fall(nearness, depth) + 2) * i128::from(area.abs()) + i128::from(2 * slope)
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
