//! The nearest face at the centre of each pixel.

mod grid;
mod raster;
mod surface;

pub(super) use grid::{Grid, Region};
use raster::Raster;
pub(super) use surface::{Falls, Surface};

use super::batches::Batch;
use super::cloud::Cloud;
use super::lanes::LANES;
use super::lens::{DepthScale, Spot};
use super::section::Cuts;
use super::{LineStyle, Optics};
use crate::amiga::Pixel;

/// Faces are drawn this many pixels beyond the window, so that its edge is not taken for the model's.
pub(super) const MARGIN: i32 = 3;

/// More faces than commonly cover samples. Memory that is not touched costs nothing.
const USUAL_FACES: usize = 1 << 16;

/// For each sample: the nearness of the nearest face or else zero, and that face's index.
#[derive(Default)]
pub(super) struct Samples {
    pub nearness: Vec<i32>,
    faces: Vec<i32>,
}

/// In place of a face's index, for a sample that is on no triangle.
const NO_FACE: i32 = -1;
/// Likewise, for one on the cut face of a section.
const CAP: i32 = -2;

impl Samples {
    #[inline]
    pub fn add_faceless(&mut self, at: usize, nearness: i32) {
        self.add(at, nearness, NO_FACE);
    }

    #[inline]
    pub fn add_cap(&mut self, at: usize, nearness: i32) {
        self.add(at, nearness, CAP);
    }

    #[inline]
    fn add(&mut self, at: usize, nearness: i32, face: i32) {
        if nearness > self.nearness[at] {
            (self.nearness[at], self.faces[at]) = (nearness, face);
        }
    }
}

#[derive(Default)]
pub(super) struct DepthBuffer {
    grid: Grid,
    samples: Samples,
    /// No sample outside it has a face.
    covered: Region,
    /// The triangles, or pieces of them, that may cover a sample.
    faces: Vec<[Spot; 3]>,
    cloud: Cloud,
    /// What a [`Surface`] needs to know of the last drawing.
    drawn: Option<(DepthScale, f64, i64)>,
}

impl DepthBuffer {
    /// `None` if the last drawing had no faces, or was in a style in which they hide nothing.
    pub fn surface(&self) -> Option<Surface<'_>> {
        self.drawn.map(|(scale, tolerance, roughness)| Surface::new(self, scale, tolerance, roughness))
    }

    pub fn draw<'a>(
        &mut self,
        batches: impl Iterator<Item = Batch<'a>>,
        specks: &[Spot],
        cuts: &mut Cuts,
        optics: &Optics,
        style: LineStyle,
    ) {
        let mut batches =
            batches.filter(|batch| !batch.triangles.all.is_empty() || batch.sampling.is_some()).peekable();
        cuts.clear();
        if style == LineStyle::Wire && optics.section.is_none() || batches.peek().is_none() && specks.is_empty() {
            return self.drawn = None;
        }
        let window = optics.window;
        let with_margins = |side: u16| usize::from(side) + 2 * MARGIN as usize;
        let corner = Pixel { x: i32::from(window.left) - MARGIN, y: i32::from(window.top) - MARGIN };
        self.clear(Grid { corner, width: with_margins(window.width), height: with_margins(window.height) });

        let (mut raster, mut tolerance) = (Raster::new(self.grid, &mut self.samples, &mut self.faces), 0.0f64);
        for Batch { instance, triangles, points, projected, sinking, sampling, .. } in batches {
            if let Some(spacing) = sampling {
                self.cloud.add(self.grid, points.iter().filter_map(|point| projected.fresh_spot(point)), spacing);
            }
            tolerance = tolerance.max(sinking);
            let fills = style != LineStyle::Wire;
            for &triangle in triangles.slices().flatten() {
                match projected.corners(triangle) {
                    Some(corners) if fills => raster.fill(corners),
                    Some(_) => {}
                    None => {
                        let line = projected.cut_triangle(triangle, |piece| {
                            if fills {
                                raster.fill(piece)
                            }
                        });
                        line.into_iter().for_each(|line| cuts.add(self.grid, line));
                    }
                }
            }
            cuts.cap(instance.shape.mesh.closure, self.grid, raster.samples);
        }
        self.covered = raster.finish();
        if style.has_contours() && !specks.is_empty() {
            self.cloud.add(self.grid, specks.iter().copied(), 1.0);
        }
        if optics.section.is_some() || self.cloud.has_points() {
            self.covered = self.grid.inset(0);
        }
        let scale = optics.lens(glam::DAffine3::IDENTITY).depth_scale();
        let roughness = self.cloud.merge_into(&mut self.samples, scale);
        self.drawn = Some((scale, tolerance, roughness));
    }

    fn clear(&mut self, grid: Grid) {
        let Region { columns, rows } = std::mem::take(&mut self.covered);
        rows.for_each(|row| self.samples.nearness[row * self.grid.width..][columns.clone()].fill(0));
        self.grid = grid;
        // With room for lanes that overhang the last row.
        let count = grid.width * (grid.height + 1) + 4 * LANES;
        self.samples.nearness.resize(count, 0);
        self.samples.faces.resize(count, 0);
        self.faces.clear();
        self.faces.reserve(USUAL_FACES);
    }
}
