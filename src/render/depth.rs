//! The depth pass: finds the nearest face at the centre of each pixel.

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

/// Room is reserved for this many faces, so that a typical frame does not allocate. The value is generous, because
/// memory that is never touched costs nothing.
const RESERVED_FACES: usize = 1 << 16;

/// What a [`Surface`] needs to know about the last depth pass, besides its buffers.
#[derive(Clone, Copy)]
struct SurfaceParams {
    scale: DepthScale,
    /// The greatest depth tolerance of any batch, in pixels.
    tolerance: f64,
    /// The height of the steps that a point cloud's surface may have, in subpixels.
    roughness: i64,
}

/// The depth and the face at each pixel, with the working memory that is reused from frame to frame.
#[derive(Default)]
pub(super) struct DepthBuffer {
    grid: Grid,
    samples: Samples,
    /// No sample outside this region has a face.
    covered: Region,
    /// The triangles that may cover a sample. Their indices refer to the frame's screen vertices or, from
    /// [`FIRST_CLIPPED_VERTEX`] on, to `clipped_vertices`.
    faces: Vec<Triangle>,
    /// The vertices of the triangles that clipping produced.
    clipped_vertices: Vec<ScreenVertex>,
    /// The triangle that each of those came from.
    clipped_sources: Vec<Triangle>,
    rasteriser: Rasteriser,
    cloud: CloudSurface,
    /// This is `None` if the last pass drew nothing.
    surface_params: Option<SurfaceParams>,
}

impl DepthBuffer {
    /// Returns the surface that the last pass drew from `batches`, or `None` if that pass had no faces or used a style
    /// in which faces hide nothing.
    pub fn surface<'a>(&'a self, batches: &'a Batches) -> Option<Surface<'a>> {
        let SurfaceParams { scale, tolerance, roughness } = self.surface_params?;
        Some(Surface {
            grid: self.grid,
            inverse_depth: &self.samples.inverse_depth,
            covered: &self.covered,
            faces: &self.samples.faces,
            triangles: &self.faces,
            screen_vertices: &batches.screen_vertices,
            clipped_vertices: &self.clipped_vertices,
            clipped_sources: &self.clipped_sources,
            tolerance: tolerance_in_subpixels(tolerance),
            roughness,
            scale,
        })
    }

    /// Rasterises the faces and point clouds of `batches`, and collects in `cuts` the lines where the section plane
    /// cuts them. A wireframe fills no triangles, but still needs those lines.
    pub fn draw(
        &mut self,
        batches: &Batches,
        subject: &Subject,
        cuts: &mut SectionCuts,
        camera: &FrameCamera,
        style: LineStyle,
    ) {
        let has_surface = |batch: &Batch| !batch.triangles.all.is_empty() || batch.sampling.is_some();
        let tiny_instances = &batches.tiny_instances;
        let mut batches = batches.iter(subject).filter(has_surface).peekable();
        cuts.clear();
        let is_uncut_wireframe = style == LineStyle::Wire && camera.section.is_none();
        if is_uncut_wireframe || (batches.peek().is_none() && tiny_instances.is_empty()) {
            self.surface_params = None;
            return;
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
                // `for_each` runs the flattened ranges as nested loops, which a `for` loop would not.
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
        self.surface_params = Some(SurfaceParams { scale, tolerance, roughness });
    }

    /// Rasterises a batch's triangles, clipping those that need it.
    fn fill(&mut self, Batch { triangles, projected, base_vertex, .. }: &Batch, cuts: &mut SectionCuts) {
        let Self { rasteriser, samples, faces, clipped_vertices, clipped_sources, .. } = self;
        // Packets that are nearer than the mean go first, so that many of the others can be skipped as hidden.
        // A packet's first vertex stands for its depth.
        let packets = || triangles.slices().flat_map(|slice| slice.chunks(PACKET_SIZE));
        let inverse_depth =
            |packet: &[Triangle]| i64::from(projected.screen_vertices[packet[0][0] as usize].inverse_depth);
        let (count, sum) = packets().fold((0, 0), |(count, sum), packet| (count + 1, sum + inverse_depth(packet)));
        let is_near = |packet: &&[Triangle]| count * inverse_depth(packet) >= sum;
        for packet in packets().filter(is_near).chain(packets().filter(|packet| !is_near(packet))) {
            let needs_clipping = rasteriser.fill(packet, projected.screen_vertices, *base_vertex, samples, faces);
            for index in SetBits(needs_clipping) {
                let line = projected.clip_triangle(packet[index], |piece| {
                    let first_vertex = FIRST_CLIPPED_VERTEX + clipped_vertices.len() as u32;
                    rasteriser.fill(&[[0, 1, 2]], &piece, first_vertex, samples, faces);
                    clipped_vertices.extend(piece);
                    clipped_sources.push(packet[index].map(|corner| base_vertex + corner));
                });
                if let Some(line) = line {
                    cuts.add(self.grid, line);
                }
            }
        }
    }

    /// Erases the samples that the last pass covered, and prepares the buffers for `grid`.
    fn clear(&mut self, grid: Grid) {
        std::mem::take(&mut self.covered).clear(&mut self.samples.inverse_depth, self.grid);
        self.grid = grid;
        self.samples.resize_for(grid);
        self.faces.clear();
        self.faces.reserve(RESERVED_FACES);
        self.clipped_vertices.clear();
        self.clipped_vertices.reserve(RESERVED_FACES);
        self.clipped_sources.clear();
        self.clipped_sources.reserve(RESERVED_FACES / 3);
        self.rasteriser.begin(grid);
    }
}
