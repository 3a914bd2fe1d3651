//! Chooses a line style for `Auto`. The choice depends on the scale and never on the angle of view, so the style does
//! not flicker as the model turns.

use super::camera::frame_camera::FrameCamera;
use super::depth::cloud;
use super::params::FrameParams;
use super::style::LineStyle;
use super::subject::Subject;

/// The minimum spacing of edges, in pixels, for `Wire`. It is wide because the hidden edges are drawn among the visible
/// ones. A lower value shows more of the mesh, but in a more crowded picture.
const MIN_WIRE_SPACING: f64 = 26.0;
/// The minimum spacing of edges, in pixels, for `Hidden`. Much closer edges merge into a solid area.
const MIN_HIDDEN_SPACING: f64 = 6.0;
/// Zooming in relaxes `MIN_HIDDEN_SPACING` up to this zoom. The cap keeps the lines from becoming a solid area.
const MAX_LENIENT_ZOOM: f64 = 2.5;

/// Returns the style to draw in, which is never `Auto`.
pub(super) fn resolve(subject: &Subject, params: &FrameParams, camera: &FrameCamera) -> LineStyle {
    if params.options.style != LineStyle::Auto {
        return params.options.style;
    }
    if subject.finest_sampling.is_some_and(|spacing| cloud::can_form_surface(spacing * camera.scale)) {
        return LineStyle::Outline;
    }
    let spacing = subject.spacing * camera.scale;
    if !subject.model.has_faces() || (spacing >= MIN_WIRE_SPACING && params.options.section.is_none()) {
        return LineStyle::Wire;
    }
    // Zooming in moves the outline out of the window, and crowded lines are better than none.
    let leniency = params.camera.zoom.clamp(1.0, MAX_LENIENT_ZOOM).sqrt();
    if spacing * leniency >= MIN_HIDDEN_SPACING { LineStyle::Hidden } else { LineStyle::Outline }
}
