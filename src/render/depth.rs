//! The nearest face at the centre of each pixel.

mod grid;
mod raster;
mod surface;

pub(super) use grid::{Grid, Region};
use raster::{BUNCH, Raster};
pub(super) use surface::{Falls, Surface};

use super::batches::{Batch, Batches};
use super::cloud::Cloud;
use super::lanes::{LANES, SetBits};
use super::lens::{DepthScale, Spot};
use super::section::Cuts;
use super::{LineStyle, Optics, Subject};
use crate::amiga::Pixel;
use crate::mesh::Triangle;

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
const FIRST_CUT: u32 = 1 << 31;

impl Samples {
    /// With some to spare, for lanes that overhang the last row.
    fn make_room(&mut self, grid: Grid) {
        let count = grid.width * (grid.height + 1) + 4 * LANES;
        self.nearness.resize(count, 0);
        self.faces.resize(count, 0);
    }

    /// Seen to be of one length, so that one bounds check serves both.
    #[inline(always)]
    fn slices(&mut self) -> (&mut [i32], &mut [i32]) {
        let count = self.nearness.len();
        (&mut self.nearness, &mut self.faces[..count])
    }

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
    /// The triangles that may cover a sample, by the frame's spots, or from [`FIRST_CUT`] on by `cut_spots`.
    faces: Vec<Triangle>,
    /// The corners of what is left of triangles that were cut.
    cut_spots: Vec<Spot>,
    raster: Raster,
    cloud: Cloud,
    /// What a [`Surface`] needs to know of the last drawing.
    drawn: Option<(DepthScale, f64, i64)>,
}

impl DepthBuffer {
    /// `None` if the last drawing had no faces, or was in a style in which they hide nothing.
    pub fn surface<'a>(&'a self, drawn: &'a Batches) -> Option<Surface<'a>> {
        self.drawn.map(|(scale, tolerance, roughness)| Surface::new(self, &drawn.spots, scale, tolerance, roughness))
    }

    pub fn draw(&mut self, batches: &Batches, subject: &Subject, cuts: &mut Cuts, optics: &Optics, style: LineStyle) {
        let has_surface = |batch: &Batch| !batch.triangles.all.is_empty() || batch.sampling.is_some();
        let (specks, mut batches) = (&batches.specks, batches.iter(subject).filter(has_surface).peekable());
        cuts.clear();
        if style == LineStyle::Wire && optics.section.is_none() || batches.peek().is_none() && specks.is_empty() {
            return self.drawn = None;
        }
        let window = optics.window;
        let with_margins = |side: u16| usize::from(side) + 2 * MARGIN as usize;
        let corner = Pixel { x: i32::from(window.left) - MARGIN, y: i32::from(window.top) - MARGIN };
        self.clear(Grid { corner, width: with_margins(window.width), height: with_margins(window.height) });

        let mut tolerance = 0.0f64;
        for batch in batches {
            if let Some(spacing) = batch.sampling {
                let spots = batch.points.iter().filter_map(|point| batch.projected.fresh_spot(point));
                self.cloud.add(self.grid, spots, spacing);
            }
            tolerance = tolerance.max(batch.sinking);
            if style == LineStyle::Wire {
                let cut = batch.triangles.iter().filter(|&triangle| !batch.projected.has_spots(triangle));
                let lines = cut.filter_map(|triangle| batch.projected.cut_triangle(triangle, drop));
                lines.for_each(|line| cuts.add(self.grid, line));
            } else {
                self.fill(&batch, cuts);
            }
            cuts.cap(batch.instance.shape.mesh.closure, self.grid, &mut self.samples);
        }
        self.covered = self.raster.covered.clone();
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

    fn fill(&mut self, Batch { triangles, projected, first_spot, .. }: &Batch, cuts: &mut Cuts) {
        let Self { raster, samples, faces, cut_spots, .. } = self;
        // The nearer half goes first, and then hides much of the rest.
        let bunches = || triangles.slices().flat_map(|slice| slice.chunks(BUNCH));
        let nearness = |bunch: &[Triangle]| i64::from(projected.spots[bunch[0][0] as usize].nearness);
        let (count, sum) = bunches().fold((0, 0), |(count, sum), bunch| (count + 1, sum + nearness(bunch)));
        let is_near = |bunch: &&[Triangle]| count * nearness(bunch) >= sum;
        for bunch in bunches().filter(is_near).chain(bunches().filter(|bunch| !is_near(bunch))) {
            for spotless in SetBits(raster.fill(bunch, projected.spots, *first_spot, samples, faces)) {
                let line = projected.cut_triangle(bunch[spotless], |piece| {
                    raster.fill(&[[0, 1, 2]], &piece, FIRST_CUT + cut_spots.len() as u32, samples, faces);
                    cut_spots.extend(piece);
                });
                line.into_iter().for_each(|line| cuts.add(self.grid, line));
            }
        }
    }

    fn clear(&mut self, grid: Grid) {
        std::mem::take(&mut self.covered).clear(&mut self.samples.nearness, self.grid);
        self.grid = grid;
        self.samples.make_room(grid);
        self.faces.clear();
        self.faces.reserve(USUAL_FACES);
        self.cut_spots.clear();
        self.cut_spots.reserve(USUAL_FACES);
        self.raster.begin(grid);
    }
}
