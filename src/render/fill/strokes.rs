//! Colours points and lines, and the edges of what is too thin to cover a pixel.

use super::samples::{FillSamples, Kind, Sample, shaded};
use crate::amiga::{Line, Pixel};
use crate::mesh::{Edge, HALF_SIZE, Value};
use crate::model::Model;
use crate::render::color_map::ColorMap;
use crate::render::geometry::batches::Batch;
use crate::render::geometry::screen::{SUBPIXEL_BITS, SUBPIXELS, ScreenVertex};
use crate::render::subject::coloring::{ColorSource, Coloring, Support};

/// The side of a point's splat, in spacings of the points. It is over 1 because a scan is never perfectly even.
const SPLAT_SIZE: f64 = 1.5;
/// A splat is at most this many pixels wide, so that a close view shows separate points and not invented surface.
const MAX_SPLAT_SIDE: f64 = 7.0;
/// An edge of a face has no normal to be lit by, so it gets the brightness of a typical face.
const EDGE_BRIGHTNESS: f32 = 0.75;
/// An instance with a smaller radius than this, in pixels, may miss every sample, so one of its vertices is drawn.
const MIN_SAMPLED_RADIUS: f64 = 1.0;

/// The value that a point, or the end of a line, has at a vertex of the batch.
#[inline]
pub(super) fn value_of(batch: &Batch, model: &Model, coloring: &Coloring, vertex: u32) -> Value {
    // Only faces can overhang.
    if coloring.source == ColorSource::Overhang {
        return Value::of_number((Support::Other as u8).into());
    }
    let position = || batch.to_world.transform_point3(batch.projected.vertices[vertex as usize].to_float());
    coloring.value(model, batch.instance, batch.mesh, vertex as usize, position)
}

pub(super) fn draw(batch: &Batch, model: &Model, coloring: &Coloring, samples: &mut FillSamples) {
    let value = |vertex: u32| value_of(batch, model, coloring, vertex);

    let spacing = batch.instance.shape.surface_spacing().map_or(0.0, |spacing| spacing * batch.scale.steady);
    let side = (SPLAT_SIZE * spacing).round().clamp(1.0, MAX_SPLAT_SIDE) as i32;
    let is_tiny = batch.instance.shape.deformer.is_none() && HALF_SIZE * batch.scale.max < MIN_SAMPLED_RADIUS;
    // `for_each` runs the flattened ranges as nested loops, which a `for` loop would not.
    batch.points.iter().chain((is_tiny && !batch.mesh.vertices.is_empty()).then_some(0)).for_each(|point| {
        if let Some(vertex) = batch.projected.project_vertex(point) {
            splat(vertex, side, value(point), &coloring.map, samples);
        }
    });

    for edge in batch.features.iter().chain(batch.thin_edges.iter()) {
        draw_edge(batch, edge, edge.map(value), &coloring.map, samples);
    }
}

#[inline]
fn splat(vertex: ScreenVertex, side: i32, value: Value, map: &ColorMap, samples: &mut FillSamples) {
    let first = |centre: i32| (centre + SUBPIXELS as i32 * (2 - side) / 2) >> SUBPIXEL_BITS;
    let sample = Sample {
        inverse_depth: vertex.inverse_depth,
        color: map.color(value),
        kind: Kind::Point,
        number: value.number(),
    };
    for y in first(vertex.y)..first(vertex.y) + side {
        for x in first(vertex.x)..first(vertex.x) + side {
            samples.add(Pixel { x, y }, sample);
        }
    }
}

#[inline]
fn draw_edge(batch: &Batch, edge: Edge, values: [Value; 2], map: &ColorMap, samples: &mut FillSamples) {
    let Some([from, to]) = batch.projected.segment(edge) else { return };
    let [first_share, last_share] = batch.projected.kept_shares(edge);
    let line = Line::new(from.pixel(), to.pixel()).clip(samples.window);
    let Some((first_step, steps)) = line.progress() else { return };
    let has_faces = !batch.triangles.all.is_empty();
    for (step, pixel) in (first_step..).zip(line) {
        let along = step as f32 / steps.max(1) as f32;
        let inverse_depth = (from.0[2] as f32 + along * (to.0[2] - from.0[2]) as f32) as i32;
        let share = first_share + along * (last_share - first_share);
        let color = map.color_between(values, [1.0 - share, share]);
        let number = (1.0 - share) * values[0].number() + share * values[1].number();
        if has_faces {
            samples.add_unless_on_face(
                pixel,
                Sample { inverse_depth, color: shaded(color, EDGE_BRIGHTNESS), kind: Kind::Line, number },
            );
        } else {
            samples.add(pixel, Sample { inverse_depth, color, kind: Kind::Line, number });
        }
    }
}
