//! From a model to lines in a bitmap: place, view, project, hide, draw.

mod camera;
mod contour;
mod depth;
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
use framing::Framing;
use lens::Spot;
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
    spots: Vec<Spot>,
    depth: DepthBuffer,
    contours: Contours,
}

impl Renderer {
    pub fn new(model: Arc<Model>, animation: Option<usize>, up: UpAxis) -> Self {
        let mut placer = Placer::new(&model, animation, up);
        let stage = Stage::measure(&model, &mut placer, animation, up);
        let (framing, spots, depth, contours) = Default::default();
        Self { model, stage, framing, placer, spots, depth, contours }
    }

    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// Returns the style that was used, which is never `Auto`.
    pub fn draw(&mut self, shot: &Shot, port: &mut RastPort) -> LineStyle {
        port.clear();
        port.set_window(shot.window);
        let (lens, scale) = self.framing.lens(&self.stage, shot);
        let (mesh, radius, scale) = (&self.model.mesh, self.stage.radius * scale, scale * self.placer.unit());
        let style = shot.style.resolve(mesh, scale, shot.camera.zoom);
        let (points, travelled) = self.placer.place_and_travel(&self.model, mesh, shot.time);
        let projected = lens.project_all(points, &mut self.spots);

        let is_scene = matches!(self.model.motion, Motion::Summed(_));
        let hides = style != LineStyle::Wire && !mesh.triangles.is_empty();
        // A scene's points are rounded as they turn, so a line on a face can sink into it by a unit or two.
        let tolerance = if is_scene { 2.5 * scale } else { 0.0 };
        let surface = hides.then(|| self.depth.draw(&mesh.triangles, projected, shot.window, tolerance));
        let mut strokes = Strokes { projected, surface: surface.as_ref(), directed: is_scene, port };
        strokes.dots(style::dots(mesh, shot.style, radius), style::marks_dots(mesh, shot.style));
        match &surface {
            Some(surface) if style == LineStyle::Outline => {
                let features = style::outline_features(mesh, scale);
                strokes.edges(features);
                strokes.unsampled_edges(style::thin_edges(mesh, scale));
                self.contours.draw(surface, projected, features, strokes.port);
            }
            None if !mesh.armature.is_empty() => strokes.edges(&mesh.armature),
            _ => [mesh.features.all(), &mesh.smooth].into_iter().for_each(|edges| strokes.edges(edges)),
        }
        if let Some(ground) = &mut self.stage.ground {
            let (projected, lines) = ground.project(travelled, &lens);
            let mut strokes = Strokes { projected, ..strokes };
            lines.for_each(|line| strokes.edges(&[line]));
        }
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
        let (lens, _) = framing.lens(&stage, &shot);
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
