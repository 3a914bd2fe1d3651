//! Draws silhouettes (occluding contours), which it finds as steps in the depth buffer.
//!
//! The edges between front and back faces would do for a clean mesh, but on a scanned one they fray and sparkle. Steps
//! between samples give a closed line that is one pixel wide, at a cost that depends only on the number of pixels.
//!
//! Steps to the background are always drawn. Steps between two faces are traced with hysteresis, as in Canny's edge
//! detector. A step is left out where a feature edge, such as a crease, has already drawn a line for it.

mod steps;

use crate::amiga::Pixel;
use crate::render::context::FrameContext;
use crate::render::depth::surface::Surface;
use crate::render::geometry::clipping::crossing;
use crate::render::geometry::screen::{SUBPIXEL_BITS, SUBPIXELS, WideScreenVertex};
use crate::render::target::{LineMask, Target};
use steps::{INNER, OUTER, STRONG, Step, WEAK_STEP};

/// A line at least this long, in subpixels, replaces the steps that it passes through, even where its pixels are
/// slightly off them. A lower limit would double fewer lines, but more edges would have to be walked.
const MIN_COVERING_LINE_LENGTH: i64 = 5 * SUBPIXELS;
/// A shorter contour that does not touch the outer silhouette is dropped as a speck. A higher limit removes more noise,
/// but also more small details.
const MIN_INNER_CONTOUR_PIXELS: usize = 6;

// These bits share each sample's marks with the kinds of step: `INNER`, `STRONG` and `OUTER`.
/// For each axis, a feature's line passes between this sample and the next, and replaces any step there.
const LINE_AFTER: [u8; 2] = [1, 2];
/// The sample is on the near side of a step that a line replaces.
const BESIDE_LINE: u8 = 32;

/// The contour pass. It keeps its buffers between frames to avoid allocating.
#[derive(Default)]
pub(crate) struct Contours {
    /// The bit flags of each sample.
    marks: Vec<u8>,
    /// The indices of the samples on the near side of a step between two faces.
    inner_steps: Vec<usize>,
    /// The indices of the samples to draw. It also serves as the queue of the breadth-first searches.
    traced: Vec<usize>,
}

impl Contours {
    /// Adds the silhouettes to a picture whose feature edges are already drawn, without doubling those lines.
    pub fn draw(&mut self, frame: &FrameContext, target: &mut Target) {
        let Some(surface) = frame.surface.as_ref().filter(|_| frame.style.has_contours()) else { return };
        let count = surface.inverse_depth.len();
        self.marks.resize(count, 0);
        // Marks further than this from the covered region are never read, so they need no clearing.
        surface.covered.grown(2).intersection(&surface.grid.inset(0)).clear(&mut self.marks, surface.grid);
        for list in [&mut self.inner_steps, &mut self.traced] {
            list.clear();
            list.reserve(2 * count);
        }
        let is_long = |[from, to]: &[WideScreenVertex; 2]| {
            (0..2).any(|axis| (from.0[axis] - to.0[axis]).abs() >= MIN_COVERING_LINE_LENGTH)
        };
        for batch in frame.batches.iter(frame.subject) {
            let features = batch.features.iter().filter(|&edge| frame.shows_feature(batch.mesh, edge));
            for ends in features.filter_map(|edge| batch.projected.segment(edge)).filter(is_long) {
                for axis in 0..2 {
                    self.mark_crossings(surface, ends, axis);
                }
            }
        }
        self.mark_steps(surface, target.line_mask());

        for seed in 0..self.inner_steps.len() {
            self.trace(self.inner_steps[seed], surface.grid.width);
        }
        self.join_lines(surface, target.line_mask());
        let port = target.port();
        for &index in &self.traced {
            port.write_line_pixel(surface.grid.pixel(index), port.has_pattern() && is_steep(surface, index));
        }
    }

    /// Marks where a visible line passes between two samples that are neighbours along `axis`.
    fn mark_crossings(&mut self, surface: &Surface, [from, to]: [WideScreenVertex; 2], axis: usize) {
        let grid = surface.grid;
        let other = 1 - axis;
        // The line is intersected with each row (for axis 0) or column (for axis 1) of the grid that it spans.
        let start = [grid.corner.y, grid.corner.x][axis];
        let length = [grid.height, grid.width][axis];
        let stride = [1, grid.width][axis];
        let low = from.0[other].min(to.0[other]);
        let high = from.0[other].max(to.0[other]);
        let first = ((low + SUBPIXELS - 1) >> SUBPIXEL_BITS).max(start.into());
        let last = (high >> SUBPIXEL_BITS).min(i64::from(start) + length as i64);
        for grid_line in (first..=last).filter(|_| low < high) {
            let point = crossing(from.0, to.0, other, grid_line * SUBPIXELS);
            // If the line passes within rounding error of a sample, the step may be on either side of that sample.
            for nudge in [-1, 1] {
                let Some(sample) = grid.cell_at(point[0] + nudge * other as i64, point[1] + nudge * axis as i64) else {
                    continue;
                };
                let [current, next] = [sample, sample + stride].map(|index| i64::from(surface.inverse_depth[index]));
                let is_new_step = self.marks[sample] & LINE_AFTER[axis] == 0
                    && (current - next).abs() > surface.depth_delta(current.max(next), WEAK_STEP);
                if is_new_step && surface.is_visible(WideScreenVertex(point)) {
                    self.marks[sample] |= LINE_AFTER[axis];
                }
            }
        }
    }

    /// Marks the near side of every step. Steps to the background need no tracing, so they count as traced at once.
    fn mark_steps(&mut self, surface: &Surface, lines: LineMask) {
        steps::for_each(surface, |Step { first, pixel, axis, near, kind }| {
            let next = Pixel { x: pixel.x + 1 - axis as i32, y: pixel.y + axis as i32 };
            if (self.marks[first] & LINE_AFTER[axis] != 0) | lines.is_lit(pixel) | lines.is_lit(next) {
                self.marks[near] |= BESIDE_LINE;
                return;
            }
            self.marks[near] |= kind;
            let list = if kind == OUTER { &mut self.traced } else { &mut self.inner_steps };
            list.push(near);
        });
    }

    /// Traces the inner steps that are connected to `seed`. They are kept if they touch the outer silhouette, or if
    /// they include a strong step and are too many to be a speck.
    fn trace(&mut self, seed: usize, width: usize) {
        let start = self.traced.len();
        let mut kinds = 0;
        let mut next = start;
        self.trace_if_marked(seed, INNER);
        while let Some(&index) = self.traced.get(next) {
            let neighbour_marks = self.neighbour_marks(index, width);
            kinds |= self.marks[index] | neighbour_marks & OUTER;
            if neighbour_marks & INNER != 0 {
                for neighbour in neighbours(index, width) {
                    self.trace_if_marked(neighbour, INNER);
                }
            }
            next += 1;
        }
        if kinds & OUTER == 0 && (kinds & STRONG == 0 || self.traced.len() - start < MIN_INNER_CONTOUR_PIXELS) {
            self.traced.truncate(start);
        }
    }

    /// Extends each contour that ends at a line until they touch, since a drawn line can be a pixel from the true one.
    fn join_lines(&mut self, surface: &Surface, lines: LineMask) {
        for &index in &self.traced {
            self.marks[index] = 0;
        }
        let width = surface.grid.width;
        let mut next = 0;
        while let Some(&index) = self.traced.get(next) {
            if self.neighbour_marks(index, width) & BESIDE_LINE != 0 {
                let Pixel { x, y } = surface.grid.pixel(index);
                let touches_line = (0..9).any(|cell| lines.is_lit(Pixel { x: x + cell % 3 - 1, y: y + cell / 3 - 1 }));
                if !touches_line {
                    for neighbour in neighbours(index, width) {
                        self.trace_if_marked(neighbour, BESIDE_LINE);
                    }
                }
            }
            next += 1;
        }
    }

    /// Returns the union of the marks of a sample's eight neighbours.
    #[inline]
    fn neighbour_marks(&self, index: usize, width: usize) -> u8 {
        let above = &self.marks[index - width - 1..][..3];
        let below = &self.marks[index + width - 1..][..3];
        above.iter().chain(below).fold(self.marks[index - 1] | self.marks[index + 1], |all, mark| all | mark)
    }

    /// Adds a sample to the traced ones if it has `mark`, and clears that mark so that it is added only once.
    fn trace_if_marked(&mut self, index: usize, mark: u8) {
        if self.marks[index] & mark != 0 {
            self.marks[index] &= !mark;
            self.traced.push(index);
        }
    }
}

/// Tests whether the contour through a sample is nearer to vertical than to horizontal, by the Prewitt operator.
fn is_steep(surface: &Surface, sample: usize) -> bool {
    let [a, b, c, d, e, f, g, h] =
        neighbours(sample, surface.grid.width).map(|near| i64::from(surface.inverse_depth[near]));
    let horizontal_gradient = a + d + f - c - e - h;
    let vertical_gradient = a + b + c - f - g - h;
    horizontal_gradient.abs() > vertical_gradient.abs()
}

/// Returns the indices of a sample's eight neighbours, in reading order.
fn neighbours(index: usize, width: usize) -> [usize; 8] {
    let above = index - width;
    let below = index + width;
    [above - 1, above, above + 1, index - 1, index + 1, below - 1, below, below + 1]
}
