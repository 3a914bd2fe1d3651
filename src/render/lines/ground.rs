//! Draws a round patch of grid under a figure. The camera follows the figure, so the grid slides by to show its travel.

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::strokes::LinePainter;
use crate::amiga::RastPort;
use crate::math::Point;
use crate::mesh::HALF_SIZE;
use crate::render::context::FrameContext;
use crate::render::geometry::clipping::ProjectedMesh;
use crate::render::geometry::projection::Projector;
use crate::render::geometry::screen::ScreenVertex;

/// The patch's radius, in multiples of the figure's. A larger patch shows travel better, but fills more of the picture.
const RADIUS: f64 = 1.7;
/// The number of grid squares from the centre to the rim. More lines would compete with those of the figure.
const SQUARES_PER_RADIUS: i32 = 3;

/// The ground pass. It keeps its buffers between frames to avoid allocating.
#[derive(Default)]
pub(crate) struct Ground {
    /// Each consecutive pair holds the ends of one grid line.
    endpoints: Vec<Point>,
    screen_vertices: Vec<ScreenVertex>,
}

impl Ground {
    /// Draws the grid, if the model has a ground.
    pub fn draw(&mut self, frame: &FrameContext, port: &mut RastPort) {
        let bounds = &frame.subject.bounds;
        let follow_offset = frame.subject.follow_offset(frame.params.time);
        let Some(height) = bounds.ground else { return };
        let radius = RADIUS * bounds.radius;
        let square_size = radius / f64::from(SQUARES_PER_RADIUS);
        // Points have integer coordinates, so the patch is scaled to fill their range.
        let unit = radius / HALF_SIZE;
        let grid_offset =
            (-bounds.centring.transform_vector3(follow_offset).xz()).rem_euclid(DVec2::splat(square_size));
        self.endpoints.clear();
        for line in -SQUARES_PER_RADIUS..SQUARES_PER_RADIUS {
            for axis in 0..2 {
                let across = f64::from(line) * square_size + grid_offset[axis];
                // Each line is a chord of the patch's circle.
                let half_length = (radius * radius - across * across).max(0.0).sqrt();
                self.endpoints.extend([-half_length, half_length].map(|along| {
                    let [x, z] = if axis == 0 { [across, along] } else { [along, across] };
                    Point::nearest(DVec3::new(x, height, z) / unit)
                }));
            }
        }
        let uncentring = DAffine3::from_translation(follow_offset) * bounds.centring.inverse();
        let projector = Projector::new(frame.camera, uncentring * DAffine3::from_scale(DVec3::splat(unit)));
        self.screen_vertices.resize(self.endpoints.len(), ScreenVertex::default());
        projector.project_all(&self.endpoints, &mut self.screen_vertices);
        let lines = (0..self.endpoints.len() as u32).step_by(2).map(|from| [from, from + 1]);
        LinePainter::new(ProjectedMesh::new(&projector, &self.endpoints, &self.screen_vertices), frame, port)
            .edges(lines);
    }
}
