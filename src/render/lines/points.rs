//! The passes that draw single dots: loose points, small holes, and speckles on a smooth surface.

use super::strokes::{BLOCK, LinePainter, draw_dot};
use crate::amiga::RastPort;
use crate::mesh::{HALF_SIZE, RUN};
use crate::render::context::FrameContext;
use crate::render::geometry::culling::Culled;
use crate::render::geometry::elements::MIN_FEATURE_SIZE;
use crate::render::style::LineStyle;

const CROSS: [(i32, i32); 5] = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)];
const DOT: &[(i32, i32)] = &[(0, 0)];

/// So few points on their own need marking with a cross to be noticed.
const FEW: usize = 32;
/// In dots.
const SPECKLE_SPACING: f64 = 7.0;
const SPECKLE_ZOOM: f64 = 2.4;

/// All the points in `Wire` and `Hidden`, and else as many as leave the model mostly dark.
pub(crate) fn draw(frame: &FrameContext, port: &mut RastPort) {
    let (is_auto, batches) = (frame.params.options.style == LineStyle::Auto, || {
        frame.batches.iter(frame.subject).filter(|batch| batch.sampling.is_none())
    });
    let (count, edges) =
        batches().fold((0, 0), |sum, batch| (sum.0 + batch.points.all.len(), sum.1 + batch.mesh.edge_count()));
    let is_for_reading = is_auto || frame.style.has_contours();
    let radius = frame.camera.radius * frame.camera.scale;
    let share = if is_for_reading { ((0.7 * radius * radius).max(1100.0) / count as f64).min(1.0) } else { 1.0 };
    for batch in batches().filter(|_| count > 0) {
        let screen_vertices = thinned(batch.points, share).filter_map(|point| batch.projected.project_vertex(point));
        LinePainter::new(batch.projected, frame, port)
            .dots(screen_vertices, if is_for_reading && edges == 0 && count <= FEW { &CROSS } else { DOT });
    }
    // With contours, they are a part of the surface.
    frame
        .batches
        .tiny_instances
        .iter()
        .filter(|_| !frame.style.has_contours())
        .for_each(|&speck| draw_dot(speck, frame.surface.as_ref().filter(|_| frame.hides_lines()), DOT, port));
}

/// A larger `share` only adds points.
fn thinned(points: Culled<'_, u32>, share: f64) -> impl Iterator<Item = u32> {
    points.ranges.iter().flat_map(|range| range.clone().step_by(RUN)).flat_map(move |start| {
        // Odd steps come to each point of a run once, and the golden ratio keeps runs out of step with each other.
        let phase = (start as f64 / RUN as f64 * 0.618_034).fract();
        let steps = 0..(share * RUN as f64 + phase) as usize;
        steps.filter_map(move |step| points.all.get(start + (79 * step + (phase * 9973.0) as usize) % RUN).copied())
    })
}

/// Close up, a smooth surface has no outline in the window. These are points on it, some dots apart, to show its shape.
pub(crate) fn draw_speckles(frame: &FrameContext, port: &mut RastPort) {
    let is_outline = (frame.params.options.style, frame.style) == (LineStyle::Auto, LineStyle::Outline);
    if !is_outline || frame.params.camera.zoom < SPECKLE_ZOOM {
        return;
    }
    for batch in frame
        .batches
        .iter(frame.subject)
        .filter(|batch| batch.instance.shape.deformer.is_none() && !batch.triangles.all.is_empty())
    {
        let scale = batch.scale.max.min(3.0 * batch.scale.steady);
        let level = batch
            .instance
            .shape
            .levels()
            .iter()
            .find(|level| level.cell * scale >= SPECKLE_SPACING && !level.is_miniature);
        let screen_vertices = level
            .iter()
            .flat_map(|level| &level.mesh.vertices)
            .map(|&vertex| batch.projected.projector.project(vertex));
        LinePainter::new(batch.projected, frame, port)
            .dots(screen_vertices.filter(|screen_vertex| screen_vertex.inverse_depth != 0), DOT);
    }
}

/// Dots on the rim of each hole that is too small for its edges to be sure of showing.
pub(crate) fn draw_openings(frame: &FrameContext, port: &mut RastPort) {
    let Some(surface) = frame.surface.as_ref().filter(|_| frame.hides_lines()) else { return };
    // Among a dither, one dot says nothing.
    let shape = if frame.style == LineStyle::Solid { &BLOCK[..] } else { DOT };
    // A part of a few dots has no room for them.
    for batch in
        frame.batches.iter(frame.subject).filter(|batch| 2.0 * HALF_SIZE * batch.scale.steady > MIN_FEATURE_SIZE)
    {
        let small = batch.mesh.openings.at_least(batch.scale.steady / (1.3 * MIN_FEATURE_SIZE));
        let screen_vertices = small.iter().filter_map(|&[vertex, _]| batch.projected.project_vertex(vertex));
        screen_vertices.for_each(|screen_vertex| draw_dot(screen_vertex, Some(surface), shape, port));
    }
}
