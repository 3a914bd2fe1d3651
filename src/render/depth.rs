//! The nearest face at the centre of each pixel.

pub(super) mod cloud;
pub(super) mod grid;
mod raster;
mod samples;
pub(super) mod section;
pub(super) mod surface;

use super::camera::frame_camera::FrameCamera;
use super::geometry::batches::{Batch, Batches};
use super::geometry::projection::Projector;
use super::geometry::screen::{DepthScale, ScreenVertex};
use super::simd::SetBits;
use super::style::LineStyle;
use super::subject::Subject;
use crate::amiga::Pixel;
use crate::mesh::Triangle;
use cloud::CloudSurface;
use grid::{Grid, MARGIN, Region};
use raster::Rasteriser;
use raster::packet::PACKET_SIZE;
use samples::{FIRST_CLIPPED_VERTEX, Samples};
use section::SectionCuts;
use surface::{Surface, tolerance_in_subpixels};

/// More faces than commonly cover samples. Memory that is not touched costs nothing.
const USUAL_FACES: usize = 1 << 16;

#[derive(Default)]
pub(super) struct DepthBuffer {
    grid: Grid,
    samples: Samples,
    /// No sample outside it has a face.
    covered: Region,
    /// The triangles that may cover a sample, by the frame's screen vertices, or from [`FIRST_CLIPPED_VERTEX`] on by `clipped_vertices`.
    faces: Vec<Triangle>,
    /// The corners of what is left of triangles that were cut.
    clipped_vertices: Vec<ScreenVertex>,
    rasteriser: Rasteriser,
    cloud: CloudSurface,
    /// What a [`Surface`] needs to know of the last drawing.
    drawn: Option<(DepthScale, f64, i64)>,
}

impl DepthBuffer {
    /// `None` if the last drawing had no faces, or was in a style in which they hide nothing.
    pub fn surface<'a>(&'a self, drawn: &'a Batches) -> Option<Surface<'a>> {
        let (scale, tolerance, roughness) = self.drawn?;
        Some(Surface {
            grid: self.grid,
            inverse_depth: &self.samples.inverse_depth,
            covered: &self.covered,
            faces: &self.samples.faces,
            corners: &self.faces,
            screen_vertices: &drawn.screen_vertices,
            clipped_vertices: &self.clipped_vertices,
            tolerance: tolerance_in_subpixels(tolerance),
            roughness,
            scale,
        })
    }

    pub fn draw(
        &mut self,
        batches: &Batches,
        subject: &Subject,
        cuts: &mut SectionCuts,
        camera: &FrameCamera,
        style: LineStyle,
    ) {
        let has_surface = |batch: &Batch| !batch.triangles.all.is_empty() || batch.sampling.is_some();
        let (tiny_instances, mut batches) =
            (&batches.tiny_instances, batches.iter(subject).filter(has_surface).peekable());
        cuts.clear();
        if style == LineStyle::Wire && camera.section.is_none() || batches.peek().is_none() && tiny_instances.is_empty()
        {
            return self.drawn = None;
        }
        let window = camera.window;
        let with_margins = |side: u16| usize::from(side) + 2 * MARGIN as usize;
        let corner = Pixel { x: i32::from(window.left) - MARGIN, y: i32::from(window.top) - MARGIN };
        self.clear(Grid { corner, width: with_margins(window.width), height: with_margins(window.height) });

        let mut tolerance = 0.0f64;
        for batch in batches {
            if let Some(spacing) = batch.sampling {
                let screen_vertices = batch.points.iter().filter_map(|point| batch.projected.project_vertex(point));
                self.cloud.add(self.grid, screen_vertices, spacing);
            }
            tolerance = tolerance.max(batch.depth_tolerance);
            if style == LineStyle::Wire {
                let cut = batch.triangles.iter().filter(|&triangle| !batch.projected.is_unclipped(triangle));
                let lines = cut.filter_map(|triangle| batch.projected.clip_triangle(triangle, drop));
                lines.for_each(|line| cuts.add(self.grid, line));
            } else {
                self.fill(&batch, cuts);
            }
            cuts.cap(batch.instance.shape.mesh.closure, self.grid, &mut self.samples);
        }
        self.covered = self.rasteriser.covered.clone();
        if style.has_contours() && !tiny_instances.is_empty() {
            self.cloud.add(self.grid, tiny_instances.iter().copied(), 1.0);
        }
        if camera.section.is_some() || self.cloud.has_points() {
            self.covered = self.grid.inset(0);
        }
        let scale = Projector::new(camera, glam::DAffine3::IDENTITY).depth_scale();
        let roughness = self.cloud.merge_into(&mut self.samples, scale);
        self.drawn = Some((scale, tolerance, roughness));
    }

    fn fill(&mut self, Batch { triangles, projected, base_vertex, .. }: &Batch, cuts: &mut SectionCuts) {
        let Self { rasteriser, samples, faces, clipped_vertices, .. } = self;
        // The nearer half goes first, and then hides much of the rest.
        let packets = || triangles.slices().flat_map(|slice| slice.chunks(PACKET_SIZE));
        let inverse_depth =
            |packet: &[Triangle]| i64::from(projected.screen_vertices[packet[0][0] as usize].inverse_depth);
        let (count, sum) = packets().fold((0, 0), |(count, sum), packet| (count + 1, sum + inverse_depth(packet)));
        let is_near = |packet: &&[Triangle]| count * inverse_depth(packet) >= sum;
        for packet in packets().filter(is_near).chain(packets().filter(|packet| !is_near(packet))) {
            for needs_clipping in
                SetBits(rasteriser.fill(packet, projected.screen_vertices, *base_vertex, samples, faces))
            {
                let line = projected.clip_triangle(packet[needs_clipping], |piece| {
                    rasteriser.fill(
                        &[[0, 1, 2]],
                        &piece,
                        FIRST_CLIPPED_VERTEX + clipped_vertices.len() as u32,
                        samples,
                        faces,
                    );
                    clipped_vertices.extend(piece);
                });
                line.into_iter().for_each(|line| cuts.add(self.grid, line));
            }
        }
    }

    fn clear(&mut self, grid: Grid) {
        std::mem::take(&mut self.covered).clear(&mut self.samples.inverse_depth, self.grid);
        self.grid = grid;
        self.samples.resize_for(grid);
        self.faces.clear();
        self.faces.reserve(USUAL_FACES);
        self.clipped_vertices.clear();
        self.clipped_vertices.reserve(USUAL_FACES);
        self.rasteriser.begin(grid);
    }
}
