//! Looking inside the pipeline, at the frame that was drawn last.

use super::Viewer;
use crate::amiga::Pixel;
use crate::math::Point;
use crate::model::HingePose;
use crate::render::ProjectionTrace;

impl Viewer {
    pub(crate) fn drawn_frame(&self) -> i128 {
        self.screen.params.time.frame
    }

    /// The state of each part's hinge.
    pub(crate) fn drawn_hinge_poses(&self) -> Vec<HingePose> {
        self.with_subject(|subject| {
            subject.pose(self.screen.params.time);
            subject.pose_state.hinge_poses().to_vec()
        })
    }

    /// How a point of the model's space came to the screen. It is `None` behind the eye.
    pub(crate) fn drawn_projection(&self, point: Point) -> Option<ProjectionTrace> {
        self.with_subject(|subject| subject.trace_projection(&self.screen.params, point))
    }

    /// The ends of the model's edges, before clipping.
    pub(crate) fn drawn_edges(&self) -> Vec<[Pixel; 2]> {
        self.with_subject(|subject| subject.trace_edges(&self.screen.params))
    }
}
