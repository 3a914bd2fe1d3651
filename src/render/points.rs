//! The passes that draw single dots: loose points, and speckles on a smooth surface.

use super::detail::Chosen;
use super::strokes::{Strokes, draw_dot};
use super::{Frame, LineStyle};
use crate::amiga::RastPort;
use crate::mesh::RUN;

/// So few points on their own need marking with a cross to be noticed.
const FEW: usize = 32;
/// In dots.
const SPECKLE_SPACING: f64 = 7.0;
const SPECKLE_ZOOM: f64 = 2.4;

/// All the points or, for `Auto`, as many as leave the model mostly dark.
pub(super) fn draw(frame: &Frame, port: &mut RastPort) {
    let (is_auto, batches) = (frame.shot.look.style == LineStyle::Auto, || frame.batches.iter(frame.subject));
    let (count, edges) =
        batches().fold((0, 0), |sum, batch| (sum.0 + batch.points.all.len(), sum.1 + batch.mesh.edge_count()));
    let radius = frame.optics.radius * frame.optics.scale;
    let share = if is_auto { ((0.7 * radius * radius).max(1100.0) / count as f64).min(1.0) } else { 1.0 };
    for batch in batches().filter(|_| count > 0) {
        let spots = thinned(batch.points, share).filter_map(|point| batch.projected.fresh_spot(point));
        Strokes::new(batch.projected, frame, port).dots(spots, is_auto && edges == 0 && count <= FEW);
    }
    frame.batches.specks.iter().for_each(|&speck| draw_dot(speck, frame.surface.as_ref(), false, port));
}

/// A larger `share` only adds points.
fn thinned(points: Chosen<'_, u32>, share: f64) -> impl Iterator<Item = u32> {
    points.ranges.iter().flat_map(|range| range.clone().step_by(RUN)).flat_map(move |start| {
        // Odd steps come to each point of a run once, and the golden ratio keeps runs out of step with each other.
        let phase = (start as f64 / RUN as f64 * 0.618_034).fract();
        let steps = 0..(share * RUN as f64 + phase) as usize;
        steps.filter_map(move |step| points.all.get(start + (79 * step + (phase * 9973.0) as usize) % RUN).copied())
    })
}

/// Close up, a smooth surface has no outline in the window. These are points on it, some dots apart, to show its shape.
pub(super) fn draw_speckles(frame: &Frame, port: &mut RastPort) {
    let is_outline = (frame.shot.look.style, frame.style) == (LineStyle::Auto, LineStyle::Outline);
    if !is_outline || frame.shot.camera.zoom < SPECKLE_ZOOM {
        return;
    }
    for batch in frame.batches.iter(frame.subject).filter(|batch| batch.instance.shape.deformer.is_none()) {
        let scale = batch.scale.greatest.min(3.0 * batch.scale.steady);
        let level = batch
            .instance
            .shape
            .levels()
            .iter()
            .find(|level| level.cell * scale >= SPECKLE_SPACING && !level.is_miniature);
        let spots =
            level.iter().flat_map(|level| &level.mesh.vertices).map(|&vertex| batch.projected.lens.project(vertex));
        Strokes::new(batch.projected, frame, port).dots(spots.filter(|spot| spot.nearness != 0), false);
    }
}
