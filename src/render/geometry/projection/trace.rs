//! The intermediate results of projecting one point, for showing how that works.

use super::Projector;
use crate::amiga::Pixel;
use crate::math::Point;
use crate::render::camera::frame_camera::ProjectionMode;
use crate::render::geometry::screen::SUBPIXELS;

/// Screen positions are in 1/`SUBPIXELS` of a pixel.
pub(crate) struct ProjectionTrace {
    /// The point as the camera sees it, with z as its distance in front of the eye.
    pub in_camera: [i64; 3],
    pub focal_length: [i64; 2],
    /// What x and y are divided by, after they have been multiplied by the focal length.
    pub divisor: i64,
    /// The results of those divisions.
    pub offset: [i64; 2],
    /// Where the camera's axis meets the screen.
    pub centre: [i64; 2],
    pub pixel: Pixel,
    /// Whether this is the original's divide, which gives whole pixels.
    pub is_original: bool,
}

impl ProjectionTrace {
    pub const SUBPIXELS: i64 = SUBPIXELS;
}

impl Projector {
    /// Returns `None` for a point that is behind the near plane.
    pub fn trace(&self, point: Point) -> Option<ProjectionTrace> {
        let in_camera = self.view(point);
        if in_camera[2] < self.near() {
            return None;
        }
        Some(ProjectionTrace {
            in_camera,
            focal_length: self.focal,
            divisor: if self.mode == ProjectionMode::Orthographic { 1 << self.radius_bits } else { in_camera[2] },
            offset: self.off_axis(in_camera).0,
            centre: self.axis,
            pixel: self.divide(in_camera).pixel(),
            is_original: self.mode == ProjectionMode::Original,
        })
    }
}
