//! Draws single dots: loose points, small holes, and speckles on a smooth surface.

use super::strokes::{BLOCK, LinePainter, draw_dot};
use crate::amiga::RastPort;
use crate::math::Point;
use crate::mesh::{HALF_SIZE, RUN_LENGTH, shared_cell_bits};
use crate::render::context::FrameContext;
use crate::render::geometry::culling::Culled;
use crate::render::geometry::elements::MIN_FEATURE_SIZE;
use crate::render::geometry::screen::ScreenVertex;
use crate::render::style::LineStyle;

// The shapes of dots are lists of pixel offsets.
const CROSS: [(i32, i32); 5] = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)];
const DOT: &[(i32, i32)] = &[(0, 0)];

/// Up to this many points in a model without edges are drawn as crosses, because single dots would go unnoticed.
/// Many more crosses would overlap.
const MAX_CROSSES: usize = 32;
/// A cloud is thinned to this many points times the square of its radius in pixels. That is under a quarter of the
/// area of its bounding circle, so the model stays mostly dark.
const POINTS_PER_SQUARED_RADIUS: f64 = 0.7;
/// A cloud is never thinned below this many points. A lower limit keeps small pictures darker, but loses their shape.
const MIN_POINT_BUDGET: f64 = 1100.0;
/// The step between the points that are picked from a run. It is odd, so it visits each point of the run once, and it
/// is close to `RUN` divided by the golden ratio, which spreads the picks evenly.
const SUBSAMPLE_STRIDE: usize = 79;
/// Multiples of the golden ratio's fractional part give each run a phase that is out of step with its neighbours'.
const GOLDEN_RATIO_FRACTION: f64 = 0.618_034;
/// A large prime that turns a run's phase into a scattered starting point.
const PHASE_TO_OFFSET: f64 = 9973.0;

/// The minimum spacing of speckles, in pixels. Closer speckles show the shape better, but compete with the lines.
const MIN_SPECKLE_SPACING: f64 = 7.0;
/// Speckles appear from this zoom on, when much of the outline has left the window.
const MIN_SPECKLE_ZOOM: f64 = 2.4;
/// Speckles are spaced for the nearest part of a mesh, but at no more than this many times the scale at the model's
/// centre, so that they do not crowd the rest when one part is very close.
const MAX_SPECKLE_SCALE_RATIO: f64 = 3.0;
/// Holes get dots up to this many times the size at which their edges are left out. The overlap ensures that a hole
/// shows in one way or the other.
const OPENING_SIZE_MARGIN: f64 = 1.3;

/// Draws the loose points. `Wire` and `Hidden` draw them all, and the other styles thin them to keep the shape
/// readable.
pub(crate) fn draw(frame: &FrameContext, port: &mut RastPort) {
    let batches = || frame.batches.iter(frame.subject).filter(|batch| batch.sampling.is_none());
    let mut point_count = 0;
    let mut edge_count = 0;
    for batch in batches() {
        point_count += batch.points.all.len();
        edge_count += batch.mesh.edge_count();
    }
    if point_count > 0 {
        let favours_legibility = frame.params.options.style == LineStyle::Auto || frame.style.has_contours();
        let radius = frame.camera.radius * frame.camera.scale;
        let budget = (POINTS_PER_SQUARED_RADIUS * radius * radius).max(MIN_POINT_BUDGET);
        let fraction = if favours_legibility { (budget / point_count as f64).min(1.0) } else { 1.0 };
        let shape = if favours_legibility && edge_count == 0 && point_count <= MAX_CROSSES { &CROSS } else { DOT };
        for batch in batches() {
            let screen_vertices =
                subsample(batch.points, fraction).filter_map(|point| batch.projected.project_vertex(point));
            LinePainter::new(batch.projected, frame, port).dots(screen_vertices, shape);
        }
    }
    // In a style with contours, tiny instances are part of the surface instead.
    if !frame.style.has_contours() {
        let surface = frame.surface.as_ref().filter(|_| frame.hides_lines());
        for &instance in &frame.batches.tiny_instances {
            draw_dot(instance, surface, DOT, port);
        }
    }
}

/// Picks about `fraction` of the points of each run. A larger fraction only adds points, so zooming does not flicker.
fn subsample(points: Culled<'_, u32>, fraction: f64) -> impl Iterator<Item = u32> {
    points.ranges.iter().flat_map(|range| range.clone().step_by(RUN_LENGTH)).flat_map(move |start| {
        let phase = (start as f64 / RUN_LENGTH as f64 * GOLDEN_RATIO_FRACTION).fract();
        let steps = 0..(fraction * RUN_LENGTH as f64 + phase) as usize;
        steps.filter_map(move |step| {
            points.all.get(start + (SUBSAMPLE_STRIDE * step + (phase * PHASE_TO_OFFSET) as usize) % RUN_LENGTH).copied()
        })
    })
}

/// Scatters dots over a smooth surface to show its shape when the view is so close that no outline is in the window.
/// The dots are the vertices of a coarse level of detail.
pub(crate) fn draw_speckles(frame: &FrameContext, port: &mut RastPort) {
    let is_auto_outline = frame.params.options.style == LineStyle::Auto && frame.style == LineStyle::Outline;
    if !is_auto_outline || frame.params.camera.zoom < MIN_SPECKLE_ZOOM {
        return;
    }
    for batch in frame
        .batches
        .iter(frame.subject)
        .filter(|batch| batch.instance.shape.deformer.is_none() && !batch.triangles.all.is_empty())
    {
        let scale = batch.scale.max.min(MAX_SPECKLE_SCALE_RATIO * batch.scale.steady);
        let levels = batch.instance.shape.levels();
        let project = |&vertex: &Point| batch.projected.projector.project(vertex);
        let is_in_front = |screen_vertex: &ScreenVertex| screen_vertex.inverse_depth != 0;
        let mut painter = LinePainter::new(batch.projected, frame, port);
        if levels.first().is_some_and(|finest| finest.cell * scale >= 2.0 * MIN_SPECKLE_SPACING) {
            // Every level is too coarse, so the mesh itself gives the first vertex in each cell of the right size.
            let vertices = &batch.mesh.vertices;
            let cell_bits = (MIN_SPECKLE_SPACING / scale).log2().ceil() as u32;
            let starts_cell = |&at: &usize| at == 0 || shared_cell_bits(vertices[at - 1], vertices[at]) > cell_bits;
            let corners = batch.triangles.iter().flatten().map(|corner| corner as usize);
            painter.dots(corners.filter(starts_cell).map(|at| project(&vertices[at])).filter(is_in_front), DOT);
        } else {
            let level = levels.iter().find(|level| level.cell * scale >= MIN_SPECKLE_SPACING && !level.is_miniature);
            painter.dots(level.iter().flat_map(|level| &level.mesh.vertices).map(project).filter(is_in_front), DOT);
        }
    }
}

/// Draws dots on the rim of each hole that is too small for its edges to be sure of showing.
pub(crate) fn draw_openings(frame: &FrameContext, port: &mut RastPort) {
    let Some(surface) = frame.surface.as_ref().filter(|_| frame.hides_lines()) else { return };
    // A single pixel would be lost in the dither.
    let shape = if frame.style == LineStyle::Solid { &BLOCK[..] } else { DOT };
    // A part that is only a few pixels across has no room for these dots.
    for batch in
        frame.batches.iter(frame.subject).filter(|batch| 2.0 * HALF_SIZE * batch.scale.steady > MIN_FEATURE_SIZE)
    {
        let small = batch.mesh.openings.at_least(batch.scale.steady / (OPENING_SIZE_MARGIN * MIN_FEATURE_SIZE));
        let shown = small.iter().filter(|&&marker| frame.shows_feature(batch.mesh, marker));
        let screen_vertices = shown.filter_map(|&[vertex, _]| batch.projected.project_vertex(vertex));
        for screen_vertex in screen_vertices {
            draw_dot(screen_vertex, Some(surface), shape, port);
        }
    }
}
