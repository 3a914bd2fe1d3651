//! The pass that draws the measuring cursor, and the dimension line between two picked points.
//!
//! Lengths are in character heights, so that the marks scale with the text.

use glam::{DVec2, DVec3};

use super::labels::Labels;
use super::markers::draw_line;
use crate::amiga::{Pen, RastPort};
use crate::render::color_layer::Role;
use crate::render::context::FrameContext;
use crate::text::Length;

/// The arms of the crosshair leave its middle open, so that what it points at can be seen.
const ARM_START: f64 = 0.75;
const ARM_END: f64 = 1.75;
/// The side of the square at a point, and half the length of the tick at an end of the line.
const MARK_SIZE: f64 = 0.5;
/// The distance from the middle of the line to its label.
const LABEL_OFFSET: f64 = 1.5;

pub(crate) fn draw(frame: &FrameContext, labels: &mut Labels, port: &mut RastPort) {
    let marks = frame.params.marks;
    let text_height = frame.params.viewport.text_mode.cell().y;
    let locate = |point: Option<DVec3>| frame.camera.locate(point?);

    Role::Dimension.apply_to(port);
    // Until the second point is picked, the line follows the cursor.
    if let Some((from, to)) = marks.from.zip(marks.to.or(marks.snapped))
        && let Some((start, end)) = locate(Some(from)).zip(locate(Some(to)))
        && let Some(direction) = (end - start).try_normalize()
    {
        draw_line(start, end, port);
        let across = direction.perp() * if direction.x > 0.0 { -text_height } else { text_height };
        for tip in [start, end] {
            draw_line(tip - across * MARK_SIZE, tip + across * MARK_SIZE, port);
        }
        let length = Length(from.distance(to), frame.subject.model.metadata.unit);
        let prefix = if frame.subject.shows_stand_in() { "about " } else { "" };
        labels.add(
            format_args!("{prefix}{length}"),
            Role::Dimension,
            start.midpoint(end) + across * LABEL_OFFSET,
            frame.params.viewport,
            port,
        );
    }
    for pixel in [marks.from, marks.to].into_iter().filter_map(locate) {
        draw_square(pixel, MARK_SIZE * text_height / 2.0, port);
    }

    Role::Cursor.apply_to(port);
    if let Some(cursor) = marks.cursor {
        for arm in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
            let [start, end] = [ARM_START, ARM_END].map(|distance| cursor + arm * distance * text_height);
            // A dark halo separates the arm from lines and hatching.
            port.set_pen(Pen::Background);
            for side in [arm.perp(), -arm.perp()] {
                draw_line(start + side, end + side, port);
            }
            port.set_pen(Pen::Foreground);
            draw_line(start, end, port);
        }
    }
    if let Some(pixel) = locate(marks.snapped) {
        draw_square(pixel, MARK_SIZE * text_height / 2.0, port);
    }
}

fn draw_square(centre: DVec2, half_side: f64, port: &mut RastPort) {
    let corners = [DVec2::ONE, DVec2::new(1.0, -1.0), DVec2::NEG_ONE, DVec2::new(-1.0, 1.0), DVec2::ONE];
    for side in corners.windows(2) {
        draw_line(centre.round() + side[0] * half_side, centre.round() + side[1] * half_side, port);
    }
}
