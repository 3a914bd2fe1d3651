//! Silhouettes, found as steps in depth.
//!
//! The edges between front and back faces would do for a clean mesh, but on a scanned one they fray and sparkle. A
//! step between two samples gives a closed line one pixel thin, at a cost that follows the pixels.

mod steps;

use crate::amiga::Pixel;
use crate::render::context::FrameContext;
use crate::render::depth::surface::Surface;
use crate::render::geometry::clipping::crossing;
use crate::render::geometry::screen::{SUBPIXEL_BITS, SUBPIXELS, WideScreenVertex};
use crate::render::target::{LineMask, Target};
use steps::{INNER, OUTER, STRONG, Step, WEAK_STEP};

/// A line this long stands for the steps that it passes through, even where its pixels have strayed from them.
const LONG_LINE: i64 = 5 * SUBPIXELS;
/// A contour inside the model with fewer pixels is a speck.
const SHORTEST: usize = 6;

// What is known of each sample.
/// A feature's line passes between it and the next sample across, or down, and stands for any step there.
const LINE_AFTER: [u8; 2] = [1, 2];
/// It is on the near side of a step that a line stands for.
const BESIDE_LINE: u8 = 32;

#[derive(Default)]
pub(crate) struct Contours {
    marks: Vec<u8>,
    inner: Vec<usize>,
    /// The samples to draw.
    run: Vec<usize>,
}

impl Contours {
    /// Adds the silhouettes to an outline whose features are drawn, without doubling those.
    pub fn draw(&mut self, frame: &FrameContext, target: &mut Target) {
        let Some(surface) = frame.surface.as_ref().filter(|_| frame.style.has_contours()) else { return };
        let count = surface.inverse_depth.len();
        self.marks.resize(count, 0);
        // No others are looked at.
        surface.covered.grown(2).intersection(&surface.grid.inset(0)).clear(&mut self.marks, surface.grid);
        for list in [&mut self.inner, &mut self.run] {
            list.clear();
            list.reserve(2 * count);
        }
        let is_long =
            |[from, to]: &[WideScreenVertex; 2]| (0..2).any(|axis| (from.0[axis] - to.0[axis]).abs() >= LONG_LINE);
        for batch in frame.batches.iter(frame.subject) {
            for ends in batch.features.iter().filter_map(|edge| batch.projected.segment(edge)).filter(is_long) {
                (0..2).for_each(|axis| self.mark_crossings(surface, ends, axis));
            }
        }
        self.mark_steps(surface, target.line_mask());

        for seed in 0..self.inner.len() {
            self.follow(self.inner[seed], surface.grid.width);
        }
        self.join_lines(surface, target.line_mask());
        let port = target.port();
        for &index in &self.run {
            port.write_line_pixel(surface.grid.pixel(index), port.has_pattern() && is_steep(surface, index));
        }
    }

    /// Marks where a visible line passes between two samples that are neighbours along `axis`.
    fn mark_crossings(&mut self, surface: &Surface, [from, to]: [WideScreenVertex; 2], axis: usize) {
        let (grid, other) = (surface.grid, 1 - axis);
        let (start, length, stride) = [(grid.corner.y, grid.height, 1), (grid.corner.x, grid.width, grid.width)][axis];
        let (low, high) = (from.0[other].min(to.0[other]), from.0[other].max(to.0[other]));
        let first = ((low + SUBPIXELS - 1) >> SUBPIXEL_BITS).max(start.into());
        let last = (high >> SUBPIXEL_BITS).min(i64::from(start) + length as i64);
        for track in (first..=last).filter(|_| low < high) {
            let point = crossing(from.0, to.0, other, track * SUBPIXELS);
            // On a sample, give or take rounding, the step may be on either side.
            for nudge in [-1, 1] {
                let Some(at) = grid.cell_at(point[0] + nudge * other as i64, point[1] + nudge * axis as i64) else {
                    continue;
                };
                let [one, next] = [at, at + stride].map(|index| i64::from(surface.inverse_depth[index]));
                let is_new_step = self.marks[at] & LINE_AFTER[axis] == 0
                    && (one - next).abs() > surface.depth_delta(one.max(next), WEAK_STEP);
                if is_new_step && surface.is_visible(WideScreenVertex(point)) {
                    self.marks[at] |= LINE_AFTER[axis];
                }
            }
        }
    }

    /// Those to the background go straight into the run.
    fn mark_steps(&mut self, surface: &Surface, lines: LineMask) {
        steps::for_each(surface, |Step { first, pixel, axis, near, kind }| {
            let next = Pixel { x: pixel.x + 1 - axis as i32, y: pixel.y + axis as i32 };
            if (self.marks[first] & LINE_AFTER[axis] != 0) | lines.is_lit(pixel) | lines.is_lit(next) {
                return self.marks[near] |= BESIDE_LINE;
            }
            self.marks[near] |= kind;
            if kind == OUTER { &mut self.run } else { &mut self.inner }.push(near);
        });
    }

    /// Adds the inner steps that are connected to `seed` to the run, if they reach the silhouette or are strong and no speck.
    fn follow(&mut self, seed: usize, width: usize) {
        let (start, mut kinds) = (self.run.len(), 0);
        let mut next = start;
        self.take(seed, INNER);
        while let Some(&index) = self.run.get(next) {
            let around = self.around(index, width);
            kinds |= self.marks[index] | around & OUTER;
            if around & INNER != 0 {
                neighbours(index, width).into_iter().for_each(|neighbour| self.take(neighbour, INNER));
            }
            next += 1;
        }
        if kinds & OUTER == 0 && (kinds & STRONG == 0 || self.run.len() - start < SHORTEST) {
            self.run.truncate(start);
        }
    }

    /// The blitter's line is up to a pixel from the true one, so a contour that ends on it is carried on to touch it.
    fn join_lines(&mut self, surface: &Surface, lines: LineMask) {
        self.run.iter().for_each(|&index| self.marks[index] = 0);
        let (width, mut next) = (surface.grid.width, 0);
        while let Some(&index) = self.run.get(next) {
            if self.around(index, width) & BESIDE_LINE != 0 {
                let Pixel { x, y } = surface.grid.pixel(index);
                if !(0..9).any(|at| lines.is_lit(Pixel { x: x + at % 3 - 1, y: y + at / 3 - 1 })) {
                    neighbours(index, width).into_iter().for_each(|neighbour| self.take(neighbour, BESIDE_LINE));
                }
            }
            next += 1;
        }
    }

    /// The marks of a sample's neighbours, together.
    #[inline]
    fn around(&self, index: usize, width: usize) -> u8 {
        let (above, below) = (&self.marks[index - width - 1..][..3], &self.marks[index + width - 1..][..3]);
        above.iter().chain(below).fold(self.marks[index - 1] | self.marks[index + 1], |all, mark| all | mark)
    }

    /// Moves a sample to the run if it has this mark, which it then loses.
    fn take(&mut self, index: usize, mark: u8) {
        if self.marks[index] & mark != 0 {
            self.marks[index] &= !mark;
            self.run.push(index);
        }
    }
}

/// Whether the depth steps more across a sample than down it.
fn is_steep(surface: &Surface, at: usize) -> bool {
    let [a, b, c, d, e, f, g, h] =
        neighbours(at, surface.grid.width).map(|near| i64::from(surface.inverse_depth[near]));
    (a + d + f - c - e - h).abs() > (a + b + c - f - g - h).abs()
}

fn neighbours(index: usize, width: usize) -> [usize; 8] {
    let (above, below) = (index - width, index + width);
    [above - 1, above, above + 1, index - 1, index + 1, below - 1, below, below + 1]
}
