//! The pass that draws a scale bar. Only in a parallel projection is the scale the same all over the picture.

use glam::DVec2;

use super::labels::Labels;
use super::markers::draw_line;
use crate::amiga::RastPort;
use crate::render::camera::frame_camera::ProjectionMode;
use crate::render::color_layer::Role;
use crate::render::context::FrameContext;
use crate::text::{Length, round_step};

/// The bar has the round length that is nearest to this share of the window's width.
const WIDTH_SHARE: f64 = 0.125;
/// A window of fewer character cells than this has no room for it.
const MIN_WINDOW: DVec2 = DVec2::new(30.0, 8.0);

/// Draws the bar in the top left corner, which neither the dimension lines nor the axes use, with its length beside it.
pub(crate) fn draw(frame: &FrameContext, labels: &mut Labels, port: &mut RastPort) {
    let viewport = frame.params.viewport;
    let cell = viewport.text_mode.cell();
    let size = DVec2::new(viewport.window.width.into(), viewport.window.height.into());
    if frame.camera.mode != ProjectionMode::Orthographic || size.cmplt(MIN_WINDOW * cell).any() {
        return;
    }
    let pixels_per_unit = frame.camera.focal.x / frame.camera.distance;
    let length = round_step(WIDTH_SHARE * size.x / pixels_per_unit);
    let start = DVec2::new(viewport.window.left.into(), viewport.window.top.into()) + DVec2::new(cell.x, cell.y / 2.0);
    let end = start + DVec2::X * (length * pixels_per_unit);

    Role::Dimension.apply_to(port);
    draw_line(start, end, port);
    for tip in [start, end] {
        draw_line(tip - DVec2::Y * (cell.y / 2.0), tip + DVec2::Y * (cell.y / 4.0), port);
    }
    let label = Length(length, frame.subject.model.metadata.unit);
    let half_width = f64::from(labels.prepare(&label, Role::Dimension)) / 2.0;
    labels.add(label, Role::Dimension, end + DVec2::X * (half_width + 1.5) * cell.x, viewport, port);
}
