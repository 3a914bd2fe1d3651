//! From a model to lines in a bitmap: place, view, project, hide, draw.

mod camera;
mod contour;
mod depth;
mod detail;
mod framing;
mod ground;
mod hull;
mod lens;
mod lines;
mod place;
mod stage;
mod style;

use std::sync::Arc;

pub use camera::{Camera, UpAxis, View};
use contour::Contours;
use depth::DepthBuffer;
use detail::Culler;
use framing::{Framing, Optics};
use lens::Spots;
use lines::Strokes;
use place::Placer;
pub(crate) use place::Time;
#[cfg(feature = "cli")]
pub(crate) use place::bounds;
use stage::Stage;
pub use style::LineStyle;

use crate::Model;
use crate::amiga::{RastPort, Window};
use crate::model::Motion;

/// All that decides one picture of a model.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shot {
    pub time: Time,
    pub view: View,
    pub style: LineStyle,
    pub camera: Camera,
    /// The camera that the fit is made for. Other angles shrink the picture if they must, but never enlarge it.
    pub home: Camera,
    /// How far the turntable has turned, in degrees, if there is one.
    pub turntable: Option<f64>,
    pub window: Window,
    /// A pixel's height over its width, as it will be shown.
    pub pixel_aspect: f64,
    /// How many dots the window's height will be shown on, if it is going to be shrunk.
    pub shown_height: Option<f64>,
}

/// Draws one model, keeping its working memory from frame to frame.
pub(crate) struct Renderer {
    model: Arc<Model>,
    stage: Stage,
    framing: Framing,
    placer: Placer,
    culler: Culler,
    spots: Spots,
    depth: DepthBuffer,
    contours: Contours,
}

impl Renderer {
    pub fn new(model: Arc<Model>, animation: Option<usize>, up: UpAxis) -> Self {
        let mut placer = Placer::new(&model, animation, up);
        let stage = Stage::measure(&model, &mut placer, animation, up);
        let (framing, culler, spots, depth, contours) = Default::default();
        Self { model, stage, framing, placer, culler, spots, depth, contours }
    }

    /// Keeps the stage, and so the fit.
    #[cfg(all(test, feature = "cli"))]
    pub fn replace_model(&mut self, model: Model) {
        self.model = model.into();
    }

    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// Returns the style that was used, which is never `Auto`. `lap` is told as each stage ends.
    pub fn draw(&mut self, shot: &Shot, port: &mut RastPort, mut lap: impl FnMut(&'static str)) -> LineStyle {
        port.clear();
        port.set_window(shot.window);
        let Optics { lens, frustum, scale, greatest_scale } = self.framing.optics(&self.stage, shot);
        let (model, unit) = (&*self.model, self.placer.unit());
        let (radius, scale) = (self.stage.radius * scale, scale * unit);
        let style = shot.style.resolve(&model.mesh, scale, shot.camera.zoom);

        let mut level = detail::level(model, style, greatest_scale * unit);
        let work = loop {
            let work = self.culler.choose(model.mesh_at(level), style, scale, frustum.as_ref());
            let coarser = level.map_or(0, |level| level + 1);
            if work.is_within_budget() || coarser == model.levels.len() {
                break work;
            }
            level = Some(coarser);
        };
        let (points, travelled) = self.placer.place_and_travel(model, model.mesh_at(level), shot.time);
        let projected = match work.is_partial || work.dots.all.len() == points.len() {
            true => lens.project_some(points, work.corners(), &mut self.spots),
            false => lens.project_all(points, &mut self.spots),
        };
        lap("pose");

        // A line can sink into its face: by a level's error, or by a unit or two as a scene's points are rounded.
        let is_scene = matches!(model.motion, Motion::Summed(_));
        let sinking = level.map_or(if is_scene { 2.5 } else { 0.0 }, |level| model.levels[level].error());
        let hides = !work.triangles.all.is_empty();
        let surface = hides.then(|| self.depth.draw(work.triangles, projected, shot.window, sinking * scale));
        lap("depth");

        let mut strokes = Strokes { projected, surface: surface.as_ref(), directed: is_scene, port };
        let dots = style::dots(work.dots, shot.style, radius).map(|dot| points[dot as usize]);
        strokes.dots(dots, style::marks_dots(&model.mesh, shot.style));
        strokes.edges(work.features.iter());
        match &surface {
            Some(surface) if style == LineStyle::Outline => {
                strokes.unsampled_edges(work.others.iter());
                self.contours.draw(surface, projected, work.features.iter(), strokes.port);
                if shot.style == LineStyle::Auto {
                    let near_scale = (greatest_scale * unit).min(3.0 * scale);
                    strokes.dots(detail::speckles(model, near_scale, shot.camera.zoom).iter().copied(), false);
                }
            }
            _ => strokes.edges(work.others.iter()),
        }
        if let Some(ground) = &mut self.stage.ground {
            let (projected, lines) = ground.project(travelled, &lens);
            Strokes { projected, ..strokes }.edges(lines);
        }
        lap("lines");
        style
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_birds_lines_have_the_originals_end_points_in_its_order() {
        let Renderer { model, stage, mut framing, mut placer, mut spots, .. } =
            Renderer::new(Model::built_in("bird").unwrap().into(), None, UpAxis::Y);
        let shot =
            Shot { view: View::Amiga, window: Window::new(0, 0, 320, 256), pixel_aspect: 1.0, ..Shot::default() };
        let lens = framing.optics(&stage, &shot).lens;
        let mut drawn = vec!["frame\tx0\ty0\tx1\ty1".to_owned()];
        for frame in 0..200 {
            let projected =
                lens.project_all(placer.place(&model, &model.mesh, Time { frame, seconds: 0.0 }), &mut spots);
            for &edge in model.mesh.features.all() {
                let [from, to] = projected.segment(edge).unwrap().map(|end| end.pixel());
                drawn.push(format!("{frame}\t{}\t{}\t{}\t{}", from.x, from.y, to.x, to.y));
            }
        }
        assert_eq!(drawn, include_str!("../tests/data/lines.tsv").lines().collect::<Vec<_>>());
    }
}
