//! Sets up the camera and the section plane through which one frame sees a subject.

use glam::{DVec2, DVec3, DVec4};

use super::Subject;
use crate::render::camera::Camera;
use crate::render::camera::fit::rotation;
use crate::render::camera::frame_camera::FrameCamera;
use crate::render::overlays::dimensions;
use crate::render::params::FrameParams;
use crate::render::section::Section;

/// The plane is moved this share of the radius into what stays, so that a face that lies in it is not cut to shreds.
const NUDGE: f64 = 2e-5;

impl Subject {
    /// The pixel at which a point of the model's space is seen, unless it is behind the eye.
    pub fn locate(&mut self, params: &FrameParams, point: DVec3) -> Option<DVec2> {
        self.frame_camera(params).locate(point)
    }

    pub(in crate::render) fn frame_camera(&mut self, params: &FrameParams) -> FrameCamera {
        let follow_offset = self.follow_offset(params.time);
        let inset = if self.options.dimensions { dimensions::margin(params.viewport) } else { DVec2::ZERO };
        let camera = self.fit_cache.frame_camera(&self.bounds, params, follow_offset, inset);
        FrameCamera { section: params.options.section.map(|section| section.plane(self, params.home)), ..camera }
    }
}

impl Section {
    pub(crate) fn coordinate(self, subject: &Subject) -> f64 {
        self.at.filter(|at| at.is_finite()).unwrap_or_else(|| subject.framed_extent().middle()[self.axis as usize])
    }

    /// Positive on the side of `home`.
    fn plane(self, subject: &Subject, home: Camera) -> DVec4 {
        let axis = DVec3::AXES[self.axis as usize];
        let away = (rotation(home, DVec3::Z) * subject.bounds.centring.transform_vector3(axis)).z;
        let side = if away > 1e-6 { -1.0 } else { 1.0 };
        (axis * side).extend(NUDGE * subject.bounds.radius - side * self.coordinate(subject))
    }
}
