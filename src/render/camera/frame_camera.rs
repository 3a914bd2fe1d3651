//! Describes one frame's camera in floating point. The integer projector of each mesh is made from it.

use glam::{DAffine3, DMat4, DVec2, DVec3, DVec4, Vec3Swizzles};

use super::Projection;
use crate::amiga::Window;

/// How a point in camera space is projected onto the screen.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ProjectionMode {
    /// Perspective in the Amiga original's units, with its division that truncates to whole pixels.
    Original,
    /// Perspective in units that suit the model, with subpixel precision.
    Perspective,
    /// Parallel projection in units that suit the model, with subpixel precision.
    Orthographic,
}

impl ProjectionMode {
    pub fn of(projection: Projection) -> Self {
        if projection == Projection::Orthographic { Self::Orthographic } else { Self::Perspective }
    }
}

/// The camera after fitting, zooming and panning.
pub(crate) struct FrameCamera {
    /// The transform from model space to camera space, which have the same units.
    pub to_camera: DAffine3,
    /// The radius of the bounding sphere of the framed geometry.
    pub radius: f64,
    /// How far the centre of that sphere is in front of the eye.
    pub distance: f64,
    /// The radius of everything that is drawn, including geometry that is not framed.
    pub reach: f64,
    /// The focal length in pixels, which is negative for y because rows count downward. An orthographic projection
    /// has the scale that this gives at `distance`.
    pub focal: DVec2,
    /// The pixel at which the camera's axis meets the screen.
    pub axis: DVec2,
    pub mode: ProjectionMode,
    pub window: Window,
    /// The section plane in model space. Everything on its positive side is cut away.
    pub section: Option<DVec4>,
    /// Whether nearly all of the framed geometry is in the window.
    pub fits_window: bool,
    /// Dots per model unit at the centre, computed so that it does not depend on the camera's angles.
    pub scale: f64,
}

impl FrameCamera {
    /// Whether the eye is on the side that the section cuts away.
    pub fn eye_is_on_cut_side(&self) -> bool {
        // In homogeneous coordinates, the eye of an orthographic camera is a point at infinity.
        let eye = if self.mode == ProjectionMode::Orthographic { DVec4::NEG_Z } else { DVec4::W };
        self.section.is_some_and(|plane| plane.dot(DMat4::from(self.to_camera.inverse()) * eye) > 0.0)
    }

    /// The number that the projection divides x and y by at depth `z`.
    pub fn divisor(&self, z: f64) -> f64 {
        if self.mode == ProjectionMode::Orthographic { self.distance } else { z }
    }

    /// The largest scale, in pixels per model unit, of any framed geometry within `radius` of `centre`.
    pub fn max_scale(&self, centre: DVec3, radius: f64) -> f64 {
        let nearest = (self.to_camera.transform_point3(centre).z - radius).max(self.distance - self.radius);
        self.focal.abs().max_element() / self.divisor(nearest).max(0.0)
    }

    /// The point in model space that appears at `pixel`, at depth `z` in camera space.
    #[cfg(feature = "cli")]
    pub fn unproject(&self, pixel: DVec2, z: f64) -> DVec3 {
        let in_camera = ((pixel - self.axis) / self.focal * self.divisor(z)).extend(z);
        self.to_camera.inverse().transform_point3(in_camera)
    }

    /// The pixel at which a point in model space appears, unless it is behind the eye.
    pub fn locate(&self, point: DVec3) -> Option<DVec2> {
        let in_camera = self.to_camera.transform_point3(point);
        let divisor = self.divisor(in_camera.z);
        (divisor > 0.0).then(|| self.axis + self.focal * in_camera.xy() / divisor)
    }
}
