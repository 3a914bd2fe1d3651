//! Chooses a line style for `Auto`. The choice depends on the scale and never on the angle of view, so the style does
//! not flicker as the model turns.

use super::camera::frame_camera::FrameCamera;
use super::depth::cloud;
use super::params::FrameParams;
use super::style::LineStyle;
use super::subject::Subject;

/// The least spacing of edges, in dots, at which they can be read with those behind them, and without.
const WIRE_SPACING: f64 = 26.0;
const HIDDEN_SPACING: f64 = 6.0;

/// The style to draw in, which is never `Auto`.
pub(super) fn resolve(subject: &Subject, params: &FrameParams, camera: &FrameCamera) -> LineStyle {
    // Zooming takes the outline out of the window, and crowded lines are better than none.
    let (spacing, leniency) = (subject.spacing * camera.scale, params.camera.zoom.clamp(1.0, 2.5).sqrt());
    match params.options.style {
        LineStyle::Auto
            if subject.finest_sampling.is_some_and(|spacing| cloud::can_form_surface(spacing * camera.scale)) =>
        {
            LineStyle::Outline
        }
        LineStyle::Auto
            if !subject.model.has_faces() || spacing >= WIRE_SPACING && params.options.section.is_none() =>
        {
            LineStyle::Wire
        }
        LineStyle::Auto if spacing * leniency >= HIDDEN_SPACING => LineStyle::Hidden,
        LineStyle::Auto => LineStyle::Outline,
        chosen => chosen,
    }
}
