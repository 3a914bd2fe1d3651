//! The pass that marks a mesh's defects, even those that faces hide.

use super::markers::{RING_RADIUS, draw_lines, draw_ring};
use crate::amiga::{Pen, RastPort};
use crate::render::context::FrameContext;
use crate::render::geometry::batches::Batches;
use crate::render::geometry::screen::WideScreenVertex;
use crate::render::lines::strokes::BLOCK;

/// Only this many defects of a mesh get a ring. More would hide the model, and so many are easy to find anyway.
const MAX_RINGS: usize = 64;
/// The offsets at which a thick line is drawn dark, to give it a halo that separates it from the body.
const HALO: [(i32, i32); 4] = [(-1, -1), (2, -1), (-1, 2), (2, 2)];

/// Draws defects as thick lines, with a ring around those that would be too small to find.
pub(crate) fn draw(frame: &FrameContext, batches: &Batches, port: &mut RastPort) {
    for (pen, offsets) in [(Pen::Background, &HALO), (Pen::Foreground, &BLOCK)] {
        port.set_pen(pen);
        for batch in batches.iter(frame.subject) {
            draw_lines(&batch, offsets, port);
        }
    }
    for batch in batches.iter(frame.subject) {
        let small = batch.mesh.openings.at_least(batch.scale.steady / f64::from(RING_RADIUS));
        for screen_vertex in
            small.iter().take(MAX_RINGS).filter_map(|&[vertex, _]| batch.projected.project_vertex(vertex))
        {
            draw_ring(WideScreenVertex::from(screen_vertex).pixel(), port);
        }
    }
}
