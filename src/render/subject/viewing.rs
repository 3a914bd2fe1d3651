//! Sets up the camera and the section plane through which one frame sees a subject.

use glam::{DVec2, DVec3, DVec4};

use super::Subject;
use super::coloring::Coloring;
use crate::mesh::Blend;
use crate::render::camera::Camera;
use crate::render::camera::fit::rotation;
use crate::render::camera::frame_camera::FrameCamera;
use crate::render::color_map::ColorMap;
use crate::render::overlays::dimensions;
use crate::render::params::FrameParams;
use crate::render::section::Section;

/// The section plane is moved by this fraction of the model's radius into the half that is kept. Otherwise rounding
/// would break a face that lies in the plane into fragments. It must exceed that rounding and still be invisible.
const PLANE_BIAS: f64 = 2e-5;
/// An axis whose depth component is below this is treated as parallel to the screen, so that rounding does not decide
/// which half is cut away.
const MIN_AXIS_DEPTH: f64 = 1e-6;

impl Subject {
    /// The pixel at which a point in model space appears, unless it is behind the eye.
    pub fn locate(&mut self, params: &FrameParams, point: DVec3) -> Option<DVec2> {
        self.frame_camera(params).locate(point)
    }

    /// Returns the fitted camera for one frame, with its section plane.
    pub(crate) fn frame_camera(&mut self, params: &FrameParams) -> FrameCamera {
        let follow_offset = self.follow_offset(params.time) + params.pivot;
        let mut inset = if self.options.dimensions { dimensions::margin(params.viewport) } else { DVec2::ZERO };
        if params.caption.is_some() {
            inset.y = inset.y.max(params.viewport.text_mode.cell().y);
        }
        if self.coloring.as_ref().is_some_and(Coloring::has_legend) {
            inset.y += params.viewport.text_mode.cell().y;
        }
        let camera = self.fit_cache.frame_camera(&self.bounds, params, follow_offset, inset);
        let fits_window = camera.fits_window && params.pivot == DVec3::ZERO;
        FrameCamera {
            fits_window,
            section: self.section_plane(params).map(|plane| plane + DVec4::W * PLANE_BIAS * self.bounds.radius),
            ..camera
        }
    }

    /// Brings the slices up to date with the section. They lie in the plane itself, so that their values are exact.
    pub(crate) fn update_slices(&mut self, params: &FrameParams) {
        let blend = match self.coloring.as_ref().filter(|_| !self.slices.is_empty()).map(|coloring| &coloring.map) {
            None => return,
            Some(ColorMap::Rgb) => Blend::Colors,
            Some(ColorMap::Ramp(_)) => Blend::Numbers,
            Some(ColorMap::Classes { .. }) => Blend::Nearest,
        };
        let plane = self.section_plane(params);
        for slice in &mut self.slices {
            slice.update(plane, PLANE_BIAS * self.bounds.radius, blend, &self.pose_state);
        }
    }

    fn section_plane(&self, params: &FrameParams) -> Option<DVec4> {
        params.options.section.map(|section| section.plane(self, params.home))
    }
}

impl Section {
    /// The plane's position along its axis, which defaults to the middle of the framed geometry.
    pub(crate) fn coordinate(self, subject: &Subject) -> f64 {
        self.at.filter(|at| at.is_finite()).unwrap_or_else(|| subject.framed_extent().middle()[self.axis as usize])
    }

    /// The plane's equation in model space. It is positive on the side that faces the `home` camera.
    fn plane(self, subject: &Subject, home: Camera) -> DVec4 {
        let axis = DVec3::AXES[self.axis as usize];
        let depth = (rotation(home, DVec3::Z) * subject.bounds.centring.transform_vector3(axis)).z;
        let side = if depth > MIN_AXIS_DEPTH { -1.0 } else { 1.0 };
        (axis * side).extend(-side * self.coordinate(subject))
    }
}
