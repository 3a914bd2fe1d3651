//! Colours the outline of a section's cut by the values of the faces that the plane crosses.
//!
//! It is drawn only from the side that is removed, where nothing is in front of it.

use glam::{DMat4, DVec2};

use super::samples::{FillSamples, Kind, Sample};
use super::strokes::value_of;
use crate::amiga::{Line, Pixel};
use crate::mesh::Value;
use crate::model::Model;
use crate::render::camera::frame_camera::FrameCamera;
use crate::render::color_map::ColorMap;
use crate::render::geometry::batches::Batch;
use crate::render::subject::coloring::Coloring;

/// A line with an end that is more pixels than this from the bitmap's corner passes the eye, and is left out.
const MAX_PIXEL: f64 = 1e8;

/// The place where the plane crosses an edge.
struct Crossing {
    pixel: Pixel,
    /// The values at the ends of the edge, and the weight of each.
    values: [Value; 2],
    weights: DVec2,
}

#[derive(Default)]
pub(super) struct Outline {
    /// How far each vertex of a batch is into the side that is removed.
    excesses: Vec<f64>,
}

impl Outline {
    pub fn draw(
        &mut self,
        batch: &Batch,
        model: &Model,
        coloring: &Coloring,
        camera: &FrameCamera,
        samples: &mut FillSamples,
    ) {
        let Some(plane) = camera.section.filter(|_| camera.eye_is_on_cut_side() && !batch.triangles.all.is_empty())
        else {
            return;
        };
        let plane = DMat4::from(*batch.to_world).transpose() * plane;
        let vertices = batch.projected.vertices;
        self.excesses.clear();
        self.excesses.extend(vertices.iter().map(|vertex| plane.dot(vertex.to_float().extend(1.0))));
        let is_removed = |vertex: u32| self.excesses[vertex as usize] > 0.0;
        let crossing = |edge: [u32; 2]| {
            let [start, end] = edge.map(|vertex| self.excesses[vertex as usize]);
            let share = start / (start - end);
            let [from, to] = edge.map(|vertex| vertices[vertex as usize].to_float());
            let pixel = camera.locate(batch.to_world.transform_point3(from.lerp(to, share)))?.round();
            (pixel.abs().max_element() < MAX_PIXEL).then(|| Crossing {
                pixel: Pixel { x: pixel.x as i32, y: pixel.y as i32 },
                values: edge.map(|vertex| value_of(batch, model, coloring, vertex)),
                weights: DVec2::new(1.0 - share, share),
            })
        };
        for [a, b, c] in batch.triangles.iter() {
            let crossed = [[a, b], [b, c], [c, a]].into_iter().filter(|&[from, to]| is_removed(from) != is_removed(to));
            let mut ends = crossed.filter_map(crossing);
            if let (Some(from), Some(to)) = (ends.next(), ends.next()) {
                draw_line(&from, &to, &coloring.map, samples);
            }
        }
    }
}

fn draw_line(from: &Crossing, to: &Crossing, map: &ColorMap, samples: &mut FillSamples) {
    let line = Line::new(from.pixel, to.pixel).clip(samples.window);
    let Some((first_step, steps)) = line.progress() else { return };
    let values = [from.values[0], from.values[1], to.values[0], to.values[1]];
    for (step, pixel) in (first_step..).zip(line) {
        let along = step as f64 / steps.max(1) as f64;
        let [near, far] = [from.weights * (1.0 - along), to.weights * along].map(|weights| weights.as_vec2());
        let weights = [near.x, near.y, far.x, far.y];
        let number = values.iter().zip(weights).map(|(value, weight)| value.number() * weight).sum();
        samples.add(
            pixel,
            Sample { inverse_depth: i32::MAX, color: map.color_between(values, weights), kind: Kind::Line, number },
        );
    }
}
