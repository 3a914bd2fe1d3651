//! A round patch of grid under a figure. The camera follows the figure, so the grid slides by to show its travel.

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::strokes::LinePainter;
use crate::amiga::RastPort;
use crate::math::Point;
use crate::mesh::HALF_SIZE;
use crate::render::context::FrameContext;
use crate::render::geometry::clipping::ProjectedMesh;
use crate::render::geometry::projection::Projector;
use crate::render::geometry::screen::ScreenVertex;

/// The patch's radius, in the figure's radii.
const RADIUS: f64 = 1.7;
/// Grid squares from the middle to the rim.
const SQUARES: i32 = 3;

#[derive(Default)]
pub(crate) struct Ground {
    ends: Vec<Point>,
    screen_vertices: Vec<ScreenVertex>,
}

impl Ground {
    pub fn draw(&mut self, frame: &FrameContext, port: &mut RastPort) {
        let (bounds, follow_offset) = (&frame.subject.bounds, frame.subject.follow_offset(frame.params.time));
        let Some(height) = bounds.ground else { return };
        let radius = RADIUS * bounds.radius;
        let (square, unit) = (radius / f64::from(SQUARES), radius / HALF_SIZE);
        let slid = (-bounds.centring.transform_vector3(follow_offset).xz()).rem_euclid(DVec2::splat(square));
        self.ends.clear();
        for line in -SQUARES..SQUARES {
            for axis in 0..2 {
                let across = f64::from(line) * square + slid[axis];
                let half_length = (radius * radius - across * across).max(0.0).sqrt();
                self.ends.extend([-half_length, half_length].map(|along| {
                    let [x, z] = if axis == 0 { [across, along] } else { [along, across] };
                    Point::nearest(DVec3::new(x, height, z) / unit)
                }));
            }
        }
        let uncentring = DAffine3::from_translation(follow_offset) * bounds.centring.inverse();
        let projector = Projector::new(frame.camera, uncentring * DAffine3::from_scale(DVec3::splat(unit)));
        self.screen_vertices.resize(self.ends.len(), ScreenVertex::default());
        projector.project_all(&self.ends, &mut self.screen_vertices);
        let lines = (0..self.ends.len() as u32).step_by(2).map(|from| [from, from + 1]);
        LinePainter::new(ProjectedMesh::new(&projector, &self.ends, &self.screen_vertices), frame, port).edges(lines);
    }
}
