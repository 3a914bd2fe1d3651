//! Draws valleys: the lines along which a smooth surface is most concave, such as folds and the rims of eyes.
//!
//! Curvature belongs to the surface and not to the view, so the lines stay on the model as it turns. The steps follow
//! Canny's edge detector:
//!
//! 1. Blur the depth buffer, to suppress noise and the edges of small facets.
//! 2. Measure the curvature at each sample in four directions, and keep the samples that are above a threshold.
//! 3. Thin them by non-maximum suppression. What remains are the ridges of the curvature, one pixel wide.
//! 4. Trace each connected ridge, score it, and draw more of it the higher it scores.
//!
//! The *reach* is the distance, in pixels, from a sample to the neighbours with which its curvature is measured.

use crate::amiga::Pixel;
use crate::math::reciprocal;
use crate::render::context::FrameContext;
use crate::render::depth::grid::Region;
use crate::render::depth::surface::Surface;
use crate::render::geometry::screen::SUBPIXELS;
use crate::render::simd::*;
use crate::render::style::LineStyle;
use crate::render::target::{LineMask, Target};

/// The reach as a fraction of the model's radius. A shorter reach finds finer folds, but also more noise.
const REACH_PER_RADIUS: f64 = 1.0 / 19.0;
/// The shortest reach, in pixels. It leaves room for a blur of half the reach.
const MIN_REACH: f64 = 2.0;
/// The lowest curvature of a valley, in multiples of that of the model's bounding sphere. A lower value gives longer
/// lines and more clutter.
const MIN_CURVATURE: f64 = 1.4;
/// On a coarse mesh all the curvature is concentrated in the edges, which would pass for valleys. So the threshold
/// rises in proportion once edges are more than this many reaches apart.
const COARSE_SPACING_IN_REACHES: f64 = 1.5;
/// The threshold rises by at most this factor, so that a coarse mesh keeps its deep folds.
const MAX_COARSENESS: f64 = 3.0;
/// Where depth changes by more than this many pixels for each pixel, the surface is too foreshortened to be measured.
const MAX_SLOPE: i64 = 3;
/// A pixel scores the amount by which it exceeds the threshold, in multiples of the threshold. This cap keeps a few
/// very deep pixels from scoring as much as a long valley.
const MAX_PIXEL_SCORE: usize = 3;
/// A valley starts to show when its score exceeds this many times the reach. A higher value removes more specks, but
/// also more short valleys.
const MIN_SCORE_PER_REACH: usize = 4;
/// How many pixels are drawn for every ten points of score above that minimum. Fewer make a valley appear more
/// gradually.
const PIXELS_PER_TEN_POINTS: usize = 7;
/// Pixels up to this far apart belong to one valley. A longer distance bridges wider gaps, but also joins up noise.
const MAX_LINK_DISTANCE: usize = 3;
/// The directions in which curvature is measured, as steps right and down. The two diagonals come last.
const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

/// The valley pass. It keeps its buffers between frames to avoid allocating.
#[derive(Default)]
pub(crate) struct Valleys {
    /// The blurred inverse depth of each sample.
    blurred: Vec<i32>,
    /// The turn at each sample. It is zero except at the candidates.
    turns: Vec<Turn>,
    /// The indices of the samples whose turn reaches the threshold.
    candidates: Vec<u32>,
    /// Whether each sample has survived non-maximum suppression and has yet to be traced.
    is_on_ridge: Vec<bool>,
    /// The indices of the samples to draw.
    traced: Vec<usize>,
}

/// The curvature at a sample, in the direction in which the surface is most concave.
#[derive(Clone, Copy, Default)]
struct Turn {
    /// The angle through which the surface turns within one reach, in units of 1/1024 radian.
    angle: u16,
    /// The direction across the valley, as an index into [`DIRECTIONS`].
    direction: u8,
}

/// The scale at which valleys are detected in one frame.
#[derive(Clone, Copy)]
struct ValleyScale {
    reach: usize,
    /// The distance between the taps of the blur, in pixels.
    blur: usize,
    /// The smallest [`Turn::angle`] of a valley.
    threshold: u16,
}

impl Valleys {
    /// Adds the valleys to an outline, away from the lines that are already drawn.
    pub fn draw(&mut self, frame: &FrameContext, target: &mut Target) {
        let Some(surface) = frame.surface.as_ref().filter(|_| frame.style == LineStyle::Outline) else { return };
        let scale = ValleyScale::of(frame);
        let grid = surface.grid;
        let border = scale.reach + scale.blur;
        if grid.width.min(grid.height) <= 4 * border + LANES {
            return;
        }
        let region = surface.covered.intersection(&grid.inset(2 * border));
        vectorised!(simd => {
            self.blur(simd, surface, region.grown(scale.reach), scale.blur);
            self.find_candidates(simd, surface, region, scale);
        });
        self.is_on_ridge.resize(surface.inverse_depth.len(), false);
        for &index in &self.candidates {
            self.is_on_ridge[index as usize] = self.is_ridge(index as usize, surface, scale, target.line_mask());
        }
        self.traced.clear();
        self.traced.reserve(surface.inverse_depth.len());
        for candidate in 0..self.candidates.len() {
            let index = self.candidates[candidate] as usize;
            if self.is_on_ridge[index] {
                self.trace(index, grid.width, scale);
            }
        }
        for &index in &self.traced {
            let Pixel { x, y } = grid.pixel(index);
            let lines = target.line_mask();
            let has_horizontal_neighbour = lines.is_lit((x - 1, y)) | lines.is_lit((x + 1, y));
            let has_vertical_neighbour = lines.is_lit((x, y - 1)) | lines.is_lit((x, y + 1));
            // A pixel with both is in the corner of a staircase, where it would only thicken the line.
            if !has_horizontal_neighbour | !has_vertical_neighbour {
                let is_steep = self.turns[index].direction == 0;
                target.port().write_line_pixel(Pixel { x, y }, is_steep);
            }
        }
        // Only the candidates were written to, so resetting them clears both buffers for the next frame.
        for index in self.candidates.drain(..) {
            self.turns[index as usize] = Turn::default();
            self.is_on_ridge[index as usize] = false;
        }
    }

    /// Blurs a region with the 3 by 3 binomial kernel, whose taps are `spread` pixels apart.
    #[inline(always)]
    fn blur<S: Simd>(&mut self, simd: S, surface: &Surface, Region { columns, rows }: Region, spread: usize) {
        let width = surface.grid.width;
        self.blurred.resize(surface.inverse_depth.len(), 0);
        for row in rows {
            for column in columns.clone().step_by(LANES) {
                let first = row * width + column;
                let down = spread * width;
                let above = blurred_across(simd, surface, first - down, spread);
                let middle = blurred_across(simd, surface, first, spread);
                let below = blurred_across(simd, surface, first + down, spread);
                store(binomial_average(above, middle, below), &mut self.blurred, first);
            }
        }
    }

    /// Lists the samples that are concave enough, and records their turns. A cheap vector test rejects most samples, so
    /// that [`turn_at`] runs on only a few.
    #[inline(always)]
    fn find_candidates<S: Simd>(
        &mut self,
        simd: S,
        surface: &Surface,
        Region { columns, rows }: Region,
        scale: ValleyScale,
    ) {
        let width = surface.grid.width;
        let blurred = &self.blurred;
        self.turns.resize(blurred.len(), Turn::default());
        self.candidates.reserve(blurred.len());
        let strides = DIRECTIONS.map(|(x, y)| (y * width as i32 + x) as usize * scale.reach);
        let reach = SUBPIXELS * scale.reach as i64;
        // No smaller second difference can reach the threshold.
        let min_concavity = surface.depth_deltas(reach * i64::from(scale.threshold) / 1024);
        // The extra eighth keeps the approximate test from rejecting a sample that the exact one would accept.
        let max_rise = surface.depth_deltas(reach * MAX_SLOPE * 9 / 8);
        for row in rows {
            for column in columns.clone().step_by(LANES) {
                let first = row * width + column;
                let is_inside = load(simd, surface.inverse_depth, first).simd_gt(0);
                if is_inside.all_false() {
                    continue;
                }
                let centre = load(simd, blurred, first);
                let mut max_concavity = Lanes::splat(simd, 0);
                let mut lowest = centre;
                let mut highest = centre;
                for (direction, stride) in strides.into_iter().enumerate() {
                    let before = load(simd, blurred, first - stride);
                    let after = load(simd, blurred, first + stride);
                    // A diagonal step is √2 times as long, so its second difference is halved.
                    max_concavity = max_concavity.max(((before - centre) + (after - centre)) >> (direction / 2) as u32);
                    lowest = lowest.min(before.min(after));
                    highest = highest.max(before.max(after));
                }
                // Near the silhouette the blur mixes in the background's zeros. Reject a sample if a neighbour is lower
                // by 3/16 of its value, or higher by 1/8.
                let is_continuous =
                    lowest.simd_gt(centre - (centre >> 3) - (centre >> 4)) & centre.simd_gt(highest - (centre >> 3));
                let is_gentle = (centre - lowest)
                    .max(highest - centre)
                    .simd_le(max_rise.at(centre).max((MAX_SLOPE as i32 + 1) << 10));
                let may_be_valley =
                    is_inside & is_continuous & is_gentle & max_concavity.simd_gt(min_concavity.at(centre));
                for index in
                    SetBits(may_be_valley.to_bitmask() & first_lanes(columns.end - column)).map(|lane| first + lane)
                {
                    if let Some(turn) = turn_at(index, blurred, strides, surface, scale) {
                        self.turns[index] = turn;
                        self.candidates.push(index as u32);
                    }
                }
            }
        }
    }

    /// Performs non-maximum suppression. A sample is on a ridge if its turn is the largest across the valley, the turn
    /// falls to half on both sides within two or three reaches, and no line has been drawn nearby.
    fn is_ridge(&self, index: usize, surface: &Surface, scale: ValleyScale, lines: LineMask) -> bool {
        let Turn { angle, direction } = self.turns[index];
        let (right, down) = DIRECTIONS[usize::from(direction)];
        let stride = (down * surface.grid.width as i32 + right) as usize;
        let beside =
            |steps: usize| [self.turns[index - steps * stride].angle, self.turns[index + steps * stride].angle];
        let Pixel { x, y } = surface.grid.pixel(index);
        let border = (scale.reach + scale.blur) as i32;
        // A diagonal search could pass between the pixels of a diagonal line, so it also tests the adjacent pixel.
        let is_line = |step: i32| {
            lines.is_lit((x + step * right, y + step * down))
                || lines.is_lit((x + step * right + right * down, y + step * down))
        };
        // Without this test, a broad twisted face would have dashes along its creases.
        let falls_off =
            |side: usize| [2, 3].into_iter().any(|reaches| beside(reaches * scale.reach)[side] <= angle / 2);
        (1..=scale.reach + scale.blur).map(beside).all(|[before, after]| angle > before && angle >= after)
            && [0, 1].into_iter().all(falls_off)
            && !(-border..=border).any(is_line)
    }

    /// Adds the ridge through `seed` to the traced samples, by a breadth-first search. A faint ridge keeps only its
    /// most concave pixels, so that it grows gradually as the model turns and does not blink on and off.
    fn trace(&mut self, seed: usize, width: usize, scale: ValleyScale) {
        let start = self.traced.len();
        let mut next = start;
        self.is_on_ridge[seed] = false;
        self.traced.push(seed);
        while let Some(&index) = self.traced.get(next) {
            let rows = (index - MAX_LINK_DISTANCE * width..=index + MAX_LINK_DISTANCE * width).step_by(width);
            let near = rows.flat_map(|middle| middle - MAX_LINK_DISTANCE..=middle + MAX_LINK_DISTANCE);
            self.traced.extend(near.filter(|&near| std::mem::take(&mut self.is_on_ridge[near])));
            next += 1;
        }
        let ridge = &mut self.traced[start..];
        let threshold = usize::from(scale.threshold);
        // The score is kept multiplied by the threshold, so that it stays an integer.
        let score = ridge
            .iter()
            .map(|&index| (usize::from(self.turns[index].angle) - threshold).min(MAX_PIXEL_SCORE * threshold))
            .sum::<usize>();
        let kept = score.saturating_sub(MIN_SCORE_PER_REACH * scale.reach * threshold) * PIXELS_PER_TEN_POINTS
            / (10 * threshold);
        ridge.sort_unstable_by_key(|&index| std::cmp::Reverse((self.turns[index].angle, index)));
        self.traced.truncate(start + kept);
    }
}

impl ValleyScale {
    fn of(frame: &FrameContext) -> Self {
        let camera = frame.camera;
        let window = camera.window;
        // The radius on the screen is capped at the size of the window, so zooming in brings out finer valleys.
        let radius = (camera.radius * camera.focal.x / camera.distance.max(camera.radius))
            .min(window.width.max(window.height).into());
        let reach = (radius * REACH_PER_RADIUS).round().max(MIN_REACH);
        let coarseness =
            (frame.subject.spacing * camera.scale / (COARSE_SPACING_IN_REACHES * reach)).clamp(1.0, MAX_COARSENESS);
        let threshold = (1024.0 * MIN_CURVATURE * reach / radius * coarseness) as u16;
        Self { reach: reach as usize, blur: (reach as usize).div_ceil(2), threshold: threshold.max(1) }
    }
}

/// Blurs the eight samples that start at `first` horizontally.
#[inline(always)]
fn blurred_across<S: Simd>(simd: S, surface: &Surface, first: usize, spread: usize) -> Lanes<S> {
    let row = &surface.inverse_depth[first - spread..][..2 * spread + LANES];
    binomial_average(load(simd, row, 0), load(simd, row, spread), load(simd, row, 2 * spread))
}

/// Averages with the weights 1, 2, 1. Each term is divided first, so that the sum cannot overflow.
#[inline(always)]
fn binomial_average<S: Simd>(before: Lanes<S>, centre: Lanes<S>, after: Lanes<S>) -> Lanes<S> {
    (before >> 2) + (centre >> 1) + (after >> 2)
}

/// Returns the most concave turn at a sample, or `None` if it is below the threshold or the surface is too steep.
#[inline]
fn turn_at(index: usize, blurred: &[i32], strides: [usize; 4], surface: &Surface, scale: ValleyScale) -> Option<Turn> {
    let centre = i64::from(blurred[index]);
    // A rise is how much nearer a neighbour is than the sample, in units of 1/1024 of the reach.
    let per_reach = reciprocal(40, surface.depth_delta(centre, SUBPIXELS * scale.reach as i64).max(1 << 10));
    let rise = |near: usize| ((i64::from(blurred[near]) - centre) * per_reach) >> 30;
    let around = |direction: usize| [rise(index - strides[direction]), rise(index + strides[direction])];
    let rises = [around(0), around(1), around(2), around(3)];
    if rises.as_flattened().iter().any(|rise| rise.abs() > MAX_SLOPE << 10) {
        return None;
    }
    // The normal curvature of a height field is its second derivative, divided by the squared length of the tangent
    // and by the length of the normal. The normal is the same in every direction, so that division is left until last.
    let slope_squared = |[before, after]: [i64; 2]| ((after - before) / 2).pow(2) as i32;
    let turn = |direction: usize| {
        let tangent_squared = (if direction < 2 { 1 << 20 } else { 2 << 20 }) + slope_squared(rises[direction]);
        (((rises[direction][0] + rises[direction][1]) as i32) << 10) / (tangent_squared >> 10)
    };
    let (turn, direction) = (0..4).map(|direction| (turn(direction), direction as u8)).max()?;
    if turn < scale.threshold.into() {
        return None;
    }
    let normal_length = f64::from((1 << 20) + slope_squared(rises[0]) + slope_squared(rises[1])).sqrt() as i32;
    let angle = u16::try_from((turn << 10) / normal_length).ok()?;
    (angle >= scale.threshold).then_some(Turn { angle, direction })
}
