//! A point cloud as a surface: the nearest point in each pixel, a morphological closing over the gaps, and a blur.

use super::grid::Grid;
use super::samples::Samples;
use crate::amiga::Pixel;
use crate::render::geometry::screen::{DepthScale, SUBPIXELS, ScreenVertex};

/// Points that are more pixels apart stay dots.
const WIDEST_SPACING: f64 = 6.0;
/// A square of this many spacings a side all but always has a point in it.
const CLOSING: f64 = 3.6;

/// More than the radius of any closing, which would otherwise feel the edge of the picture.
const BORDER: usize = 16;

/// Whether points so many pixels apart can be closed into a surface.
pub(crate) fn can_form_surface(spacing: f64) -> bool {
    spacing <= WIDEST_SPACING
}

#[derive(Default)]
pub(crate) struct CloudSurface {
    /// Inverse depth, and room for the next filter's result.
    layers: [Vec<i32>; 2],
    /// The picture's, with a border.
    grid: Grid,
    widest_spacing: Option<f64>,
}

impl CloudSurface {
    pub fn add(&mut self, grid: Grid, screen_vertices: impl Iterator<Item = ScreenVertex>, spacing: f64) {
        let inverse_depth = &mut self.layers[0];
        if self.widest_spacing.is_none() {
            let (corner, more) =
                (Pixel { x: grid.corner.x - BORDER as i32, y: grid.corner.y - BORDER as i32 }, 2 * BORDER);
            self.grid = Grid { corner, width: grid.width + more, height: grid.height + more };
            inverse_depth.clear();
            inverse_depth.resize(self.grid.width * self.grid.height, 0);
        }
        self.widest_spacing = Some(self.widest_spacing.map_or(spacing, |widest| widest.max(spacing)));
        for screen_vertex in screen_vertices {
            if let Some(at) = self
                .grid
                .cell_at(i64::from(screen_vertex.x) + SUBPIXELS / 2, i64::from(screen_vertex.y) + SUBPIXELS / 2)
            {
                inverse_depth[at] = inverse_depth[at].max(screen_vertex.inverse_depth);
            }
        }
    }

    pub fn has_points(&self) -> bool {
        self.widest_spacing.is_some()
    }

    /// Puts the surface of all that was added into `samples`, where it is the nearest. Returns the height of the steps
    /// that the closing may have left in it, in subpixels.
    pub fn merge_into(&mut self, samples: &mut Samples, scale: DepthScale) -> i64 {
        let (Some(spacing), grid) = (self.widest_spacing.take(), self.grid) else { return 0 };
        let radius = ((CLOSING * spacing - 1.0) / 2.0).ceil().max(1.0) as usize;
        self.spread(grid, radius, i32::max);
        self.spread(grid, radius, i32::min);
        // The closing leaves terraces, which are smoothed; a greater step is one of the model's own.
        let nearest = self.layers[0].iter().copied().max().unwrap_or(0);
        for reach in [radius.div_ceil(2), radius, 1] {
            let step = scale.depth_delta(nearest.into(), SUBPIXELS * (2 + 2 * reach as i64)).min(1 << 29) as i32;
            let blur = |before: i32, here: i32, after: i32| {
                let is_smooth = ((before - here) + (after - here)).abs() < step && before.min(after).min(here) > 0;
                if is_smooth { (before >> 2) + (here >> 1) + (after >> 2) } else { here }
            };
            [reach, reach * grid.width].into_iter().for_each(|stride| self.filter(stride, blur));
        }
        let width = grid.width - 2 * BORDER;
        for (row, inverse_depth) in
            self.layers[0].chunks(grid.width).skip(BORDER).take(grid.height - 2 * BORDER).enumerate()
        {
            let inside = (row * width..).zip(&inverse_depth[BORDER..][..width]).filter(|sample| *sample.1 > 0);
            inside.for_each(|(at, &inverse_depth)| samples.add_faceless(at, inverse_depth));
        }
        3 * (radius as i64 - 1) * SUBPIXELS
    }

    /// Gives each sample the `best` within `radius` across and down, in steps that treble the reach.
    fn spread(&mut self, grid: Grid, radius: usize, best: impl Fn(i32, i32) -> i32 + Copy) {
        let mut reached = 0;
        while reached < radius {
            let step = (2 * reached + 1).min(radius - reached);
            for stride in [step, step * grid.width] {
                self.filter(stride, |before, here, after| best(best(before, here), after));
            }
            reached += step;
        }
    }

    /// Across, it does not reach over the end of a row.
    #[inline]
    fn filter(&mut self, stride: usize, combine: impl Fn(i32, i32, i32) -> i32) {
        let [from, to] = &mut self.layers;
        to.clone_from(from);
        let run = if stride < self.grid.width { self.grid.width } else { from.len() };
        for (from, to) in from.chunks(run).zip(to.chunks_mut(run)).filter(|_| 2 * stride < run) {
            let three = from.iter().zip(&from[stride..]).zip(&from[2 * stride..]);
            to[stride..]
                .iter_mut()
                .zip(three)
                .for_each(|(to, ((&before, &here), &after))| *to = combine(before, here, after));
        }
        self.layers.swap(0, 1);
    }
}
