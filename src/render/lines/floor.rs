//! Draws the floor under a figure, as a grid that is fixed in the world.

use glam::{DAffine3, DVec3, Vec3Swizzles};

use super::strokes::LinePainter;
use crate::amiga::RastPort;
use crate::math::Point;
use crate::mesh::HALF_SIZE;
use crate::render::camera::floor::MAX_SQUARES;
use crate::render::context::FrameContext;
use crate::render::geometry::clipping::ProjectedMesh;
use crate::render::geometry::projection::Projector;
use crate::render::geometry::screen::ScreenVertex;

/// The floor gets ticks when the sine of the camera's angle to it is below this. That is about 6 degrees, at which the
/// lines of the grid begin to run together.
const MAX_EDGE_ON_SINE: f64 = 0.1;
/// Room for the lines along both axes and a row of ticks, so that no later frame allocates.
const MAX_ENDPOINTS: usize = 2 * 3 * (MAX_SQUARES as usize + 1);

/// The floor pass. It keeps its buffers between frames to avoid allocating.
#[derive(Default)]
pub(crate) struct FloorLines {
    /// Each consecutive pair holds the ends of one grid line or tick.
    endpoints: Vec<Point>,
    screen_vertices: Vec<ScreenVertex>,
}

impl FloorLines {
    /// Draws the grid, if the model has a floor.
    pub fn draw(&mut self, frame: &FrameContext, port: &mut RastPort) {
        let bounds = &frame.subject.bounds;
        let follow_offset = frame.subject.follow_offset(frame.params.time);
        let Some(floor) = bounds.floor else { return };
        // Points have integer coordinates, so the floor is scaled to fill their range.
        let unit = floor.half_size.max_element().max(floor.tick_length - floor.height) / HALF_SIZE;
        let point = |axis: usize, across: f64, along: f64, height: f64| {
            let [x, z] = if axis == 0 { [across, along] } else { [along, across] };
            Point::nearest(DVec3::new(x, height, z) / unit)
        };
        let world_origin = bounds.centring.transform_point3(-follow_offset).xz();
        self.endpoints.clear();
        self.endpoints.reserve(MAX_ENDPOINTS);
        for axis in 0..2 {
            for across in floor.crossings(axis, world_origin) {
                let half_length = floor.half_length(axis, across);
                self.endpoints
                    .extend([-half_length, half_length].map(|along| point(axis, across, along, floor.height)));
            }
        }

        let uncentring = DAffine3::from_translation(follow_offset) * bounds.centring.inverse();
        let line_of_sight = (frame.camera.to_camera * uncentring).matrix3.row(2).abs();
        if line_of_sight.y < MAX_EDGE_ON_SINE {
            // The ticks hang from the middle one of the grid lines that run across the picture.
            let axis = usize::from(line_of_sight.x > line_of_sight.z);
            let along = floor.crossings(1 - axis, world_origin).min_by(|a, b| a.abs().total_cmp(&b.abs()));
            for across in floor.crossings(axis, world_origin) {
                let heights = [floor.height, floor.height - floor.tick_length];
                self.endpoints.extend(heights.map(|height| point(axis, across, along.unwrap_or(0.0), height)));
            }
        }
        let projector = Projector::new(frame.camera, uncentring * DAffine3::from_scale(DVec3::splat(unit)));
        self.screen_vertices.clear();
        self.screen_vertices.reserve(MAX_ENDPOINTS);
        self.screen_vertices.resize(self.endpoints.len(), ScreenVertex::default());
        projector.project_all(&self.endpoints, &mut self.screen_vertices);
        let lines = (0..self.endpoints.len() as u32).step_by(2).map(|from| [from, from + 1]);
        LinePainter::new(ProjectedMesh::new(&projector, &self.endpoints, &self.screen_vertices), frame, port)
            .edges(lines);
    }
}
