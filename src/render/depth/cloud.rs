//! Turns a point cloud into a surface in the depth buffer.
//!
//! Each pixel first takes its nearest point. A morphological closing (a dilation followed by an erosion) then fills the
//! gaps between the points without growing the outline, and an edge-preserving blur smooths the result.

use super::grid::Grid;
use super::samples::Samples;
use crate::amiga::Pixel;
use crate::render::geometry::screen::{DepthScale, SUBPIXELS, ScreenVertex};

/// Points that are more pixels apart than this are drawn as dots. A greater value would close sparser clouds, but needs
/// a wider closing, which erases more detail.
const MAX_SPACING: f64 = 6.0;
/// The side of the closing's square, in point spacings. A square of this size almost always contains a point.
const CLOSING_WIDTH: f64 = 3.6;

/// The samples added on each side of the picture. This exceeds the radius of any closing, so that the edge of the
/// buffer does not affect the result.
const BORDER: usize = 16;
/// The cap on the blur's threshold, which keeps it well within an `i32`.
const MAX_BLUR_THRESHOLD: i64 = 1 << 29;

/// Whether points that are `spacing` pixels apart can be closed into a surface.
pub(crate) fn can_form_surface(spacing: f64) -> bool {
    spacing <= MAX_SPACING
}

/// Collects the points of a frame, and makes one surface of them.
#[derive(Default)]
pub(crate) struct CloudSurface {
    /// The first buffer holds the inverse depths, and the second receives the next filter's result.
    buffers: [Vec<i32>; 2],
    /// The picture's grid, extended by [`BORDER`].
    grid: Grid,
    /// The greatest spacing of the clouds added since the last merge, or `None` if there are none.
    max_spacing: Option<f64>,
}

impl CloudSurface {
    /// Adds points that are about `spacing` pixels apart. `grid` is the depth buffer's grid.
    pub fn add(&mut self, grid: Grid, screen_vertices: impl Iterator<Item = ScreenVertex>, spacing: f64) {
        let inverse_depth = &mut self.buffers[0];
        if self.max_spacing.is_none() {
            let corner = Pixel { x: grid.corner.x - BORDER as i32, y: grid.corner.y - BORDER as i32 };
            self.grid = Grid { corner, width: grid.width + 2 * BORDER, height: grid.height + 2 * BORDER };
            inverse_depth.clear();
            inverse_depth.resize(self.grid.width * self.grid.height, 0);
        }
        self.max_spacing = Some(self.max_spacing.map_or(spacing, |widest| widest.max(spacing)));
        for screen_vertex in screen_vertices {
            let x = i64::from(screen_vertex.x) + SUBPIXELS / 2;
            let y = i64::from(screen_vertex.y) + SUBPIXELS / 2;
            if let Some(at) = self.grid.cell_at(x, y) {
                inverse_depth[at] = inverse_depth[at].max(screen_vertex.inverse_depth);
            }
        }
    }

    pub fn has_points(&self) -> bool {
        self.max_spacing.is_some()
    }

    /// Writes the surface of the added points into `samples`, wherever it is the nearest. Returns the height of the
    /// steps that the closing may have left in it, in subpixels.
    pub fn merge_into(&mut self, samples: &mut Samples, scale: DepthScale) -> i64 {
        let Some(spacing) = self.max_spacing.take() else { return 0 };
        let grid = self.grid;
        let radius = ((CLOSING_WIDTH * spacing - 1.0) / 2.0).ceil().max(1.0) as usize;
        self.dilate_or_erode(grid, radius, i32::max);
        self.dilate_or_erode(grid, radius, i32::min);
        // The closing leaves terraces, which the blur smooths. A step above the threshold is the model's, and stays.
        let nearest = self.buffers[0].iter().copied().max().unwrap_or(0);
        for reach in [radius.div_ceil(2), radius, 1] {
            let threshold =
                scale.depth_delta(nearest.into(), SUBPIXELS * (2 + 2 * reach as i64)).min(MAX_BLUR_THRESHOLD) as i32;
            let blur = |before: i32, here: i32, after: i32| {
                let is_smooth = ((before - here) + (after - here)).abs() < threshold && before.min(after).min(here) > 0;
                if is_smooth { (before >> 2) + (here >> 1) + (after >> 2) } else { here }
            };
            for stride in [reach, reach * grid.width] {
                self.filter(stride, blur);
            }
        }
        let width = grid.width - 2 * BORDER;
        let rows = self.buffers[0].chunks(grid.width).skip(BORDER).take(grid.height - 2 * BORDER);
        for (row, values) in rows.enumerate() {
            for (at, &inverse_depth) in (row * width..).zip(&values[BORDER..][..width]) {
                if inverse_depth > 0 {
                    samples.add_faceless(at, inverse_depth);
                }
            }
        }
        3 * (radius as i64 - 1) * SUBPIXELS
    }

    /// Dilates (if `select` is `max`) or erodes (if it is `min`) by a square of the given `radius`. Each pass combines
    /// three samples, and so can triple the width that has been covered.
    fn dilate_or_erode(&mut self, grid: Grid, radius: usize, select: impl Fn(i32, i32) -> i32 + Copy) {
        let mut reached = 0;
        while reached < radius {
            let step = (2 * reached + 1).min(radius - reached);
            for stride in [step, step * grid.width] {
                self.filter(stride, |before, here, after| select(select(before, here), after));
            }
            reached += step;
        }
    }

    /// Replaces each sample by `combine` of itself and the samples `stride` before and after it. A horizontal filter
    /// does not reach past the end of a row.
    #[inline]
    fn filter(&mut self, stride: usize, combine: impl Fn(i32, i32, i32) -> i32) {
        let [from, to] = &mut self.buffers;
        to.clone_from(from);
        let run = if stride < self.grid.width { self.grid.width } else { from.len() };
        for (from, to) in from.chunks(run).zip(to.chunks_mut(run)).filter(|_| 2 * stride < run) {
            let triples = from.iter().zip(&from[stride..]).zip(&from[2 * stride..]);
            to[stride..]
                .iter_mut()
                .zip(triples)
                .for_each(|(to, ((&before, &here), &after))| *to = combine(before, here, after));
        }
        self.buffers.swap(0, 1);
    }
}
