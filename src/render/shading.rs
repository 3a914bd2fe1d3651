//! Solid faces: Lambert's law by an ordered dither that is fixed to the screen, so that still tone stays still.
//!
//! Normals come from the depth buffer. Nearness is linear across a flat face, so its tone is even in any projection.

use super::depth::{MARGIN, Surface};
use super::lens::{Divide, SUBPIXELS};
use super::{Frame, LineStyle};
use crate::amiga::{Pixel, RastPort};

/// Bayer's matrix, as the tone out of 256 above which each pixel is lit.
const THRESHOLDS: [[i32; 4]; 4] = [[8, 136, 40, 168], [200, 72, 232, 104], [56, 184, 24, 152], [248, 120, 216, 88]];
/// Toward the light, from the upper left of the eye: right, down and near. Its length is 64.
const LIGHT: [i64; 3] = [-24, -42, 42];
/// The tone is the first of these, and the second times the square of the cosine. Lines stay brighter than any face.
const AMBIENT: i32 = 14;
const DIFFUSE: i32 = 186;
/// The tone lost for each pixel of depth by which a sample lies below those about it, and the most that can be.
const CAVITY: i64 = 90;
const DEEPEST_CAVITY: i64 = 110;

/// Facets of up to twice this many pixels are smoothed.
const WIDEST_FACET: usize = 16;

#[derive(Default)]
pub(super) struct Shading {
    /// Whether a line is on or beside each pixel of three rows.
    near_lines: [Vec<bool>; 3],
}

/// What turns steps in nearness into directions.
struct Slopes {
    /// Where the eye's axis meets the grid, if lines of sight spread from it.
    axis: Option<[i64; 2]>,
    /// Pixels down to a unit over pixels across, of 256.
    rows_per_column: i64,
    focal: i64,
    /// Half the width of a facet, in pixels.
    facet: usize,
}

impl Shading {
    /// Comes after all lines, and leaves a dark gap beside them.
    pub fn draw(&mut self, frame: &Frame, port: &mut RastPort) {
        let Some(surface) = frame.surface.as_ref().filter(|_| frame.style == LineStyle::Solid) else { return };
        let (grid, optics, margin) = (surface.grid, frame.optics, MARGIN as usize);
        let axis = [optics.axis.x as i64 - i64::from(grid.corner.x), optics.axis.y as i64 - i64::from(grid.corner.y)];
        let slopes = Slopes {
            axis: (optics.divide != Divide::Parallel).then_some(axis),
            rows_per_column: (-256.0 * optics.focal.y / optics.focal.x) as i64,
            facet: ((0.6 * frame.subject.spacing * optics.scale) as usize).min(WIDEST_FACET),
            focal: (optics.focal.x as i64).max(1),
        };
        let reach = ((optics.radius * optics.scale / 24.0) as usize).clamp(2, 12);
        for row in margin - 2..grid.height - margin {
            // The next row's lines are noted before this row's shading is added to them.
            self.note_lines(port, grid.corner.y + row as i32 + 1, surface);
            if row < margin {
                continue;
            }
            let (y, samples) = (grid.corner.y + row as i32, &surface.nearness[row * grid.width..][..grid.width]);
            let ([above, beside, below], thresholds) = (&self.near_lines, &THRESHOLDS[y as usize % 4]);
            for column in (margin..grid.width - margin).filter(|&column| samples[column] != 0) {
                let x = grid.corner.x + column as i32;
                let threshold = thresholds[x as usize % 4];
                if threshold > AMBIENT + DIFFUSE
                    || surface.is_cap(row * grid.width + column)
                    || above[column] | beside[column] | below[column]
                {
                    continue;
                }
                let tone = slopes.tone(surface, column, row);
                if tone > threshold && tone - cavity(surface, column, row, reach) > threshold {
                    port.write_pixel(Pixel { x, y });
                }
            }
        }
    }

    fn note_lines(&mut self, port: &RastPort, y: i32, surface: &Surface) {
        self.near_lines.rotate_left(1);
        let (newest, grid) = (&mut self.near_lines[2], surface.grid);
        newest.clear();
        newest.resize(grid.width, false);
        let bitmap = port.bitmap();
        for x in Some(y)
            .filter(|y| (0..bitmap.height().into()).contains(y))
            .into_iter()
            .flat_map(|y| bitmap.lit_in_row(y as usize))
        {
            let column = (x as i32 - grid.corner.x) as usize;
            newest[column - 1..=column + 1].fill(true);
        }
    }
}

impl Slopes {
    /// Out of 256.
    #[inline]
    fn tone(&self, surface: &Surface, column: usize, row: usize) -> i32 {
        let (at, width) = (row * surface.grid.width + column, surface.grid.width);
        let here = i64::from(surface.nearness[at]);
        let pixel = surface.fall(here, SUBPIXELS);
        // Twice the rise over a pixel: from both sides where they agree, and else from the one that is no step.
        let rise = |stride: usize| {
            let (before, after) =
                (here - i64::from(surface.nearness[at - stride]), i64::from(surface.nearness[at + stride]) - here);
            if (before - after).abs() < pixel {
                before + after
            } else {
                2 * if before.abs() < after.abs() { before } else { after }
            }
        };
        // Over the width of a facet where the surface only bends, so that what is meant to be round looks it.
        let smoothed = |stride: usize, place: usize, length: usize| {
            let (own, facet) = (rise(stride), self.facet);
            if facet < 2 || place < facet || place + facet >= length {
                return own;
            }
            let sample = |steps: usize| i64::from(surface.nearness[at + steps * stride - facet * stride]);
            let wide = (sample(2 * facet) - sample(0)) / facet as i64;
            // The tangent of the angle between two slopes is under a half.
            let bends = |other: i64| {
                i128::from(4 * pixel) * i128::from((other - own).abs())
                    < i128::from(4 * pixel * pixel) + i128::from(own) * i128::from(other)
            };
            let ends = [2 * (sample(1) - sample(0)), 2 * (sample(2 * facet) - sample(2 * facet - 1))];
            if bends(wide) && ends.into_iter().all(bends) { wide } else { own }
        };
        let (across, down) = (smoothed(1, column, width), smoothed(width, row, surface.grid.height));
        let off_axis =
            self.axis.map_or(0, |[x, y]| ((column as i64 - x) * across + (row as i64 - y) * down) / self.focal);
        let normal = [-across, (-down * self.rows_per_column) >> 8, 2 * pixel - off_axis];
        // Down to 11 bits, so that the rest fits in 32.
        let excess = (64 - (normal[0].abs() | normal[1].abs() | normal[2].abs()).leading_zeros()).saturating_sub(11);
        let [x, y, z] = normal.map(|part| part >> excess);
        let facing = ((x * LIGHT[0] + y * LIGHT[1] + z * LIGHT[2]) >> 6).max(0) as u32;
        AMBIENT + (facing * facing * DIFFUSE as u32 / ((x * x + y * y + z * z) as u32).max(1)) as i32
    }
}

/// The tone that a hollow takes away: none on a plane or a bulge.
#[inline]
fn cavity(surface: &Surface, column: usize, row: usize, reach: usize) -> i32 {
    let grid = surface.grid;
    if column < reach || row < reach || column + reach >= grid.width || row + reach >= grid.height {
        return 0;
    }
    let at = row * grid.width + column;
    let (here, sample) = (i64::from(surface.nearness[at]), |at: usize| i64::from(surface.nearness[at]));
    let below = |stride: usize| (sample(at - reach * stride) + sample(at + reach * stride) - 2 * here).max(0);
    match below(1) + below(grid.width) {
        0 => 0,
        depth => (depth * CAVITY / surface.fall(here, reach as i64 * SUBPIXELS).max(1)).min(DEEPEST_CAVITY) as i32,
    }
}
