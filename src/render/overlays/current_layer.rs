//! The pass that draws the current layer of a model over those below it.

use super::markers::draw_lines;
use crate::amiga::{Pen, RastPort};
use crate::render::context::FrameContext;
use crate::render::geometry::batches::Batches;

/// The offsets at which a line is drawn dark. This erases the body's own outline of the layer, which is less exact.
const HALO: [(i32, i32); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

pub(crate) fn draw(frame: &FrameContext, batches: &Batches, port: &mut RastPort) {
    for batch in batches.iter(frame.subject) {
        port.set_pen(Pen::Background);
        draw_lines(&batch, &HALO, port);
        port.set_pen(Pen::Foreground);
        draw_lines(&batch, &[(0, 0)], port);
    }
}
