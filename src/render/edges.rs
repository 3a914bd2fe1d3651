//! The pass that draws a mesh's edges and loose lines.

use super::Frame;
use super::strokes::Strokes;
use crate::amiga::RastPort;

pub(super) fn draw(frame: &Frame, port: &mut RastPort) {
    for batch in frame.batches.iter(frame.subject) {
        let mut strokes = Strokes::new(batch.projected, frame, port);
        strokes.directed = batch.instance.shape.is_hinged();
        strokes.edges(batch.features.iter());
        strokes.unsampled_edges(batch.thin_edges.iter());
        strokes.edges(batch.smooth.iter());
    }
}
