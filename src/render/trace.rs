//! Running the geometry stage for a caller who wants to look at its results. Nothing is drawn.

use glam::DAffine3;

use super::geometry::batches::Batches;
use super::geometry::elements::Purpose;
use super::geometry::projection::Projector;
use super::geometry::projection::trace::ProjectionTrace;
use super::params::FrameParams;
use super::style::LineStyle;
use super::subject::{Layer, Subject};
use crate::amiga::Pixel;
use crate::math::Point;

impl Subject {
    /// Projects a point of the model's space, unless it is behind the eye.
    pub fn trace_projection(&mut self, params: &FrameParams, point: Point) -> Option<ProjectionTrace> {
        Projector::new(&self.frame_camera(params), DAffine3::IDENTITY).trace(point)
    }

    /// Returns the ends of each edge of the wireframe, as they are before clipping.
    pub fn trace_edges(&mut self, params: &FrameParams) -> Vec<[Pixel; 2]> {
        let camera = self.frame_camera(params);
        self.pose(params.time);
        let mut batches = Batches::default();
        batches.select(
            self,
            Layer::Body,
            0..self.layers[Layer::Body as usize].len(),
            &camera,
            Purpose::Lines(LineStyle::Wire),
        );
        batches.project(self, &camera);
        let mut lines = Vec::new();
        for batch in batches.iter(self) {
            let segments =
                batch.features.iter().chain(batch.smooth.iter()).filter_map(|edge| batch.projected.segment(edge));
            lines.extend(segments.map(|ends| ends.map(|end| end.pixel())));
        }
        lines
    }
}
