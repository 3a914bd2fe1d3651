//! Draws a mesh's edges and loose lines.

use super::strokes::LinePainter;
use crate::amiga::RastPort;
use crate::render::context::FrameContext;
use crate::render::shape_properties::ShapeProperties;

/// Draws the edges that the geometry stage selected for each batch.
pub(crate) fn draw(frame: &FrameContext, port: &mut RastPort) {
    for batch in frame.batches.iter(frame.subject) {
        let mut painter = LinePainter::new(batch.projected, frame, port);
        painter.directed = ShapeProperties::of(&batch.instance.shape).has_directed_lines;
        painter.edges(batch.features.iter().filter(|&edge| frame.shows_feature(batch.mesh, edge)));
        painter.unsampled_edges(batch.thin_edges.iter());
        painter.edges(batch.smooth.iter());
    }
}
