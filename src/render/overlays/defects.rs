//! The pass that marks a mesh's defects, hidden or not.

use super::markers::{RING_RADIUS, draw_lines, draw_ring};
use crate::amiga::{Pen, RastPort};
use crate::render::context::FrameContext;
use crate::render::geometry::batches::Batches;
use crate::render::geometry::screen::WideScreenVertex;
use crate::render::lines::strokes::BLOCK;

const AROUND: [(i32, i32); 4] = [(-1, -1), (2, -1), (-1, 2), (2, 2)];

/// Thick lines, and a ring around those that would be too small to find.
pub(crate) fn draw(frame: &FrameContext, batches: &Batches, port: &mut RastPort) {
    for (pen, offsets) in [(Pen::Background, &AROUND), (Pen::Foreground, &BLOCK)] {
        port.set_pen(pen);
        batches.iter(frame.subject).for_each(|batch| draw_lines(&batch, offsets, port));
    }
    for batch in batches.iter(frame.subject) {
        let small = batch.mesh.openings.at_least(batch.scale.steady / f64::from(RING_RADIUS));
        // Past a few, rings would hide the model, and the faults are easy to find.
        for screen_vertex in small.iter().take(64).filter_map(|&[vertex, _]| batch.projected.project_vertex(vertex)) {
            draw_ring(WideScreenVertex::from(screen_vertex).pixel(), port);
        }
    }
}
