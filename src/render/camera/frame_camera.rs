//! One frame's camera, in floats. The integer projector of each mesh is made from it.

use glam::{DAffine3, DMat4, DVec2, DVec3, DVec4, Vec3Swizzles};

use super::Projection;
use crate::amiga::Window;

/// How a point in the eye's space comes to the screen.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ProjectionMode {
    /// The original's units, and its division to whole pixels, toward zero.
    Original,
    /// Units to suit the model, and fractions of a pixel.
    Perspective,
    /// The same, but all depths have one scale.
    Orthographic,
}

impl ProjectionMode {
    pub fn of(projection: Projection) -> Self {
        if projection == Projection::Orthographic { Self::Orthographic } else { Self::Perspective }
    }
}

pub(crate) struct FrameCamera {
    /// From the model's space to the eye's, in the same units.
    pub to_camera: DAffine3,
    /// Of what is framed, and how far in front of the eye its centre is.
    pub radius: f64,
    pub distance: f64,
    /// The radius of all that is drawn, framed or not.
    pub reach: f64,
    /// In pixels, and negative for y. A parallel projection has the size that this gives at `distance`.
    pub focal: DVec2,
    /// The pixel at which the camera's axis meets the screen.
    pub axis: DVec2,
    pub mode: ProjectionMode,
    pub window: Window,
    /// A plane in the model's space. What is on its positive side is cut away.
    pub section: Option<DVec4>,
    /// Whether nearly all that is framed is in the window.
    pub fits_window: bool,
    /// The dots to a unit at the centre, reckoned so as not to depend on the camera's angles.
    pub scale: f64,
}

impl FrameCamera {
    /// Whether the eye is on the side that the section takes away.
    pub fn eye_is_on_cut_side(&self) -> bool {
        let eye = if self.mode == ProjectionMode::Orthographic { DVec4::NEG_Z } else { DVec4::W };
        self.section.is_some_and(|plane| plane.dot(DMat4::from(self.to_camera.inverse()) * eye) > 0.0)
    }

    /// What x and y are divided by at depth `z`.
    pub fn divisor(&self, z: f64) -> f64 {
        if self.mode == ProjectionMode::Orthographic { self.distance } else { z }
    }

    /// The pixels to a unit at the nearest that anything within `radius` of `centre` can be, if it is framed.
    pub fn max_scale(&self, centre: DVec3, radius: f64) -> f64 {
        let nearest = (self.to_camera.transform_point3(centre).z - radius).max(self.distance - self.radius);
        self.focal.abs().max_element() / self.divisor(nearest).max(0.0)
    }

    /// The pixel at which a point of the model's space is seen, unless it is behind the eye.
    pub fn locate(&self, point: DVec3) -> Option<DVec2> {
        let seen = self.to_camera.transform_point3(point);
        Some(self.divisor(seen.z))
            .filter(|&divisor| divisor > 0.0)
            .map(|divisor| self.axis + self.focal * seen.xy() / divisor)
    }
}
