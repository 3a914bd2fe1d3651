//! Valleys: lines along which a smooth surface is most hollow, such as folds and the rims of eyes.
//!
//! Curvature belongs to the surface and not to the view, so the lines stay on the model as it turns. It is measured on
//! the blurred depth buffer, thinned to its ridges and traced, after Canny's edge detector.

use crate::amiga::Pixel;
use crate::math::reciprocal;
use crate::render::context::FrameContext;
use crate::render::depth::grid::Region;
use crate::render::depth::surface::Surface;
use crate::render::geometry::screen::SUBPIXELS;
use crate::render::simd::*;
use crate::render::style::LineStyle;
use crate::render::target::{LineMask, Target};

/// Curvature is measured over this share of the model's radius, and at least two pixels.
const REACH: f64 = 1.0 / 19.0;
/// A valley is followed while its curvature is this over the model's radius.
const WEAK: f64 = 1.4;
/// Where depth changes by more than this for each pixel, too little of the surface is seen.
const STEEPEST: i64 = 3;
/// Each pixel of a valley weighs as much as it is deeper than weak, in weaks, up to this.
const HEAVIEST: usize = 3;
/// A valley of this weight for each pixel of the reach begins to show.
const LIGHTEST: usize = 4;
/// A valley goes on across gaps to a pixel this far away.
const BRIDGE: usize = 3;
const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

#[derive(Default)]
pub(crate) struct Valleys {
    blurred: Vec<i32>,
    /// For each sample: how far the surface turns within a reach, in 1/1024 radians, and across which direction.
    turns: Vec<(u16, u8)>,
    candidates: Vec<u32>,
    is_on_ridge: Vec<bool>,
    run: Vec<usize>,
}

/// One frame's scale.
#[derive(Clone, Copy)]
struct Gauge {
    reach: usize,
    blur: usize,
    /// As a turn.
    weak: u16,
}

impl Valleys {
    pub fn draw(&mut self, frame: &FrameContext, target: &mut Target) {
        let Some(surface) = frame.surface.as_ref().filter(|_| frame.style == LineStyle::Outline) else { return };
        let (gauge, grid) = (Gauge::of(frame), surface.grid);
        let border = gauge.reach + gauge.blur;
        if grid.width.min(grid.height) <= 4 * border + LANES {
            return;
        }
        let region = surface.covered.intersection(&grid.inset(2 * border));
        vectorised!(simd => {
            self.blur(simd, surface, region.grown(gauge.reach), gauge.blur);
            self.find_hollows(simd, surface, region, gauge);
        });
        self.is_on_ridge.resize(surface.inverse_depth.len(), false);
        for &at in &self.candidates {
            self.is_on_ridge[at as usize] = self.is_ridge(at as usize, surface, gauge, target.line_mask());
        }
        self.run.clear();
        self.run.reserve(surface.inverse_depth.len());
        for candidate in 0..self.candidates.len() {
            let at = self.candidates[candidate] as usize;
            if self.is_on_ridge[at] {
                self.follow(at, grid.width, gauge);
            }
        }
        for &at in &self.run {
            // A pixel in the corner of a staircase only thickens the line.
            let Pixel { x, y } = grid.pixel(at);
            let lines = target.line_mask();
            if !(lines.is_lit((x - 1, y)) | lines.is_lit((x + 1, y)))
                | !(lines.is_lit((x, y - 1)) | lines.is_lit((x, y + 1)))
            {
                target.port().write_line_pixel(Pixel { x, y }, self.turns[at].1 == 0);
            }
        }
        for at in self.candidates.drain(..) {
            (self.turns[at as usize], self.is_on_ridge[at as usize]) = Default::default();
        }
    }

    /// By 1, 2, 1 across and then down.
    #[inline(always)]
    fn blur<S: Simd>(&mut self, simd: S, surface: &Surface, Region { columns, rows }: Region, spread: usize) {
        let width = surface.grid.width;
        self.blurred.resize(surface.inverse_depth.len(), 0);
        for row in rows {
            for column in columns.clone().step_by(LANES) {
                let (first, down) = (row * width + column, spread * width);
                let (above, level, below) = (
                    blurred_across(simd, surface, first - down, spread),
                    blurred_across(simd, surface, first, spread),
                    blurred_across(simd, surface, first + down, spread),
                );
                store(weighted(above, level, below), &mut self.blurred, first);
            }
        }
    }

    /// Lists the samples that are hollow enough, and notes their turns.
    #[inline(always)]
    fn find_hollows<S: Simd>(&mut self, simd: S, surface: &Surface, Region { columns, rows }: Region, gauge: Gauge) {
        let (width, blurred) = (surface.grid.width, &self.blurred);
        self.turns.resize(blurred.len(), (0, 0));
        self.candidates.reserve(blurred.len());
        let strides = DIRECTIONS.map(|(x, y)| (y * width as i32 + x) as usize * gauge.reach);
        let reach = SUBPIXELS * gauge.reach as i64;
        // The least second difference that can be a weak turn, and the greatest rise.
        let (least, most) = (
            surface.depth_deltas(reach * i64::from(gauge.weak) / 1024),
            surface.depth_deltas(reach * STEEPEST * 9 / 8),
        );
        for row in rows {
            for column in columns.clone().step_by(LANES) {
                let first = row * width + column;
                let is_inside = load(simd, surface.inverse_depth, first).simd_gt(0);
                if is_inside.all_false() {
                    continue;
                }
                let here = load(simd, blurred, first);
                let (mut deepest, mut lowest, mut highest) = (Lanes::splat(simd, 0), here, here);
                for (direction, stride) in strides.into_iter().enumerate() {
                    let (before, after) = (load(simd, blurred, first - stride), load(simd, blurred, first + stride));
                    // A diagonal's reach is longer.
                    deepest = deepest.max(((before - here) + (after - here)) >> (direction / 2) as u32);
                    (lowest, highest) = (lowest.min(before.min(after)), highest.max(before.max(after)));
                }
                // Beside the background, the blur has taken a good part away.
                let is_whole = lowest.simd_gt(here - (here >> 3) - (here >> 4)) & here.simd_gt(highest - (here >> 3));
                let is_gentle =
                    (here - lowest).max(highest - here).simd_le(most.at(here).max((STEEPEST as i32 + 1) << 10));
                let suspects = is_inside & is_whole & is_gentle & deepest.simd_gt(least.at(here));
                for at in SetBits(suspects.to_bitmask() & first_lanes(columns.end - column)).map(|lane| first + lane) {
                    if let Some(turn) = turn_at(at, blurred, strides, surface, gauge) {
                        self.turns[at] = turn;
                        self.candidates.push(at as u32);
                    }
                }
            }
        }
    }

    /// Whether the turn is at a clear peak across the valley, and not at the foot of a line that is drawn already.
    fn is_ridge(&self, at: usize, surface: &Surface, gauge: Gauge, lines: LineMask) -> bool {
        let (turn, direction) = self.turns[at];
        let (right, down) = DIRECTIONS[usize::from(direction)];
        let stride = (down * surface.grid.width as i32 + right) as usize;
        let beside = |steps: usize| [self.turns[at - steps * stride].0, self.turns[at + steps * stride].0];
        let Pixel { x, y } = surface.grid.pixel(at);
        let border = (gauge.reach + gauge.blur) as i32;
        let is_line = |step: i32| {
            lines.is_lit((x + step * right, y + step * down))
                || lines.is_lit((x + step * right + right * down, y + step * down))
        };
        (1..=gauge.reach + gauge.blur).map(beside).all(|[before, after]| turn > before && turn >= after)
            && [0, 1]
                .into_iter()
                .all(|side| [2, 3].into_iter().any(|reaches| beside(reaches * gauge.reach)[side] <= turn / 2))
            && !(-border..=border).any(is_line)
    }

    /// Adds the ridge that runs through `seed` to the run. A faint one keeps only its deepest pixels, so that as the
    /// model turns it grows from nothing, and does not blink.
    fn follow(&mut self, seed: usize, width: usize, gauge: Gauge) {
        let start = self.run.len();
        let mut next = start;
        self.is_on_ridge[seed] = false;
        self.run.push(seed);
        while let Some(&at) = self.run.get(next) {
            let rows = (at - BRIDGE * width..=at + BRIDGE * width).step_by(width);
            let near = rows.flat_map(|middle| middle - BRIDGE..=middle + BRIDGE);
            self.run.extend(near.filter(|&near| std::mem::take(&mut self.is_on_ridge[near])));
            next += 1;
        }
        let (ridge, weak) = (&mut self.run[start..], usize::from(gauge.weak));
        let weight = ridge.iter().map(|&at| (usize::from(self.turns[at].0) - weak).min(HEAVIEST * weak)).sum::<usize>();
        let kept = weight.saturating_sub(LIGHTEST * gauge.reach * weak) * 7 / (10 * weak);
        ridge.sort_unstable_by_key(|&at| std::cmp::Reverse((self.turns[at].0, at)));
        self.run.truncate(start + kept);
    }
}

impl Gauge {
    fn of(frame: &FrameContext) -> Self {
        // Zooming in brings out finer valleys.
        let (camera, window) = (frame.camera, frame.camera.window);
        let radius = (camera.radius * camera.focal.x / camera.distance.max(camera.radius))
            .min(window.width.max(window.height).into());
        let reach = (radius * REACH).round().max(2.0);
        // On a coarse mesh, all the curve of a facet is in its edges.
        let coarseness = (frame.subject.spacing * camera.scale / (1.5 * reach)).clamp(1.0, 3.0);
        let turn = |curvature: f64| (1024.0 * curvature * reach / radius * coarseness) as u16;
        Self { reach: reach as usize, blur: (reach as usize).div_ceil(2), weak: turn(WEAK).max(1) }
    }
}

#[inline(always)]
fn blurred_across<S: Simd>(simd: S, surface: &Surface, first: usize, spread: usize) -> Lanes<S> {
    let row = &surface.inverse_depth[first - spread..][..2 * spread + LANES];
    weighted(load(simd, row, 0), load(simd, row, spread), load(simd, row, 2 * spread))
}

#[inline(always)]
fn weighted<S: Simd>(before: Lanes<S>, here: Lanes<S>, after: Lanes<S>) -> Lanes<S> {
    (before >> 2) + (here >> 1) + (after >> 2)
}

/// The greatest hollow turn at a sample and its direction, unless it is weak or the surface there is too steep.
#[inline]
fn turn_at(at: usize, blurred: &[i32], strides: [usize; 4], surface: &Surface, gauge: Gauge) -> Option<(u16, u8)> {
    let here = i64::from(blurred[at]);
    // Rises are in 1/1024 of the depth that equals a reach.
    let per_reach = reciprocal(40, surface.depth_delta(here, SUBPIXELS * gauge.reach as i64).max(1 << 10));
    let rise = |near: usize| ((i64::from(blurred[near]) - here) * per_reach) >> 30;
    let around = |direction: usize| [rise(at - strides[direction]), rise(at + strides[direction])];
    let rises = [around(0), around(1), around(2), around(3)];
    if rises.as_flattened().iter().any(|rise| rise.abs() > STEEPEST << 10) {
        return None;
    }
    // The normal curvature of a height field is its second derivative over the tangent's length squared and the normal's.
    let slope_squared = |[before, after]: [i64; 2]| ((after - before) / 2).pow(2) as i32;
    let turn = |direction: usize| {
        let tangent_squared = (if direction < 2 { 1 << 20 } else { 2 << 20 }) + slope_squared(rises[direction]);
        (((rises[direction][0] + rises[direction][1]) as i32) << 10) / (tangent_squared >> 10)
    };
    let (turn, direction) = (0..4).map(|direction| (turn(direction), direction as u8)).max()?;
    if turn < gauge.weak.into() {
        return None;
    }
    let normal = f64::from((1 << 20) + slope_squared(rises[0]) + slope_squared(rises[1])).sqrt() as i32;
    u16::try_from((turn << 10) / normal).ok().filter(|&turn| turn >= gauge.weak).map(|turn| (turn, direction))
}
