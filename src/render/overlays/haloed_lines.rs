//! The pass that draws lines over the body with a dark halo: a skeleton, or the current layer of a print.

use super::markers::{draw_lines, draw_points};
use crate::amiga::{Pen, RastPort};
use crate::render::context::FrameContext;
use crate::render::geometry::batches::Batches;

/// The offsets at which a line is drawn dark, to give it a halo that separates it from the body.
const HALO: [(i32, i32); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

/// Points, such as a skeleton's joints, are drawn as blocks.
pub(crate) fn draw(frame: &FrameContext, batches: &Batches, port: &mut RastPort) {
    for batch in batches.iter(frame.subject) {
        port.set_pen(Pen::Background);
        draw_lines(&batch, &HALO, port);
        port.set_pen(Pen::Foreground);
        draw_lines(&batch, &[(0, 0)], port);
        draw_points(&batch, port);
    }
}
