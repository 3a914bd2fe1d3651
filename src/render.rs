//! From a model to lines in a bitmap: place, view, project, draw.

mod camera;
mod framing;
mod hull;
mod lens;
mod place;
mod stage;

use std::sync::Arc;

pub use camera::{Camera, View};
use framing::Framing;
use lens::{Lens, Spot};
use place::Placer;
pub(crate) use place::Time;
use stage::Stage;

use crate::Model;
use crate::amiga::{Pixel, RastPort, Window};

/// All that decides one picture of a model.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shot {
    pub time: Time,
    pub view: View,
    pub camera: Camera,
    /// The camera that the fit is made for. Other angles shrink the picture if they must, but never enlarge it.
    pub home: Camera,
    /// How far the turntable has turned, in degrees, if there is one.
    pub turntable: Option<f64>,
    pub window: Window,
    /// A pixel's height over its width, as it will be shown.
    pub pixel_aspect: f64,
}

/// Draws one model, keeping its working memory from frame to frame.
pub(crate) struct Renderer {
    model: Arc<Model>,
    stage: Stage,
    framing: Framing,
    placer: Placer,
    spots: Vec<Spot>,
}

impl Renderer {
    pub fn new(model: Arc<Model>) -> Self {
        let stage = Stage::measure(&model);
        Self { model, stage, framing: Framing::default(), placer: Placer::default(), spots: Vec::new() }
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn draw(&mut self, shot: &Shot, port: &mut RastPort) {
        port.clear();
        port.set_window(shot.window);
        self.trace(shot, |from, to| {
            port.move_to(from);
            port.draw(to);
        });
    }

    fn trace(&mut self, shot: &Shot, mut line: impl FnMut(Pixel, Pixel)) {
        let lens: Lens = self.framing.lens(&self.stage, shot);
        let points = self.placer.place(&self.model, &self.model.mesh, shot.time);
        self.spots.clear();
        self.spots.extend(points.iter().map(|&point| lens.project(point)));
        for &edge in &self.model.mesh.features {
            if let Some([from, to]) = lens.segment(edge, points, &self.spots) {
                line(from.pixel(), to.pixel());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_birds_lines_have_the_originals_end_points_in_its_order() {
        let mut renderer = Renderer::new(Model::built_in("bird").unwrap().into());
        let mut drawn = vec!["frame\tx0\ty0\tx1\ty1".to_owned()];
        for frame in 0..200 {
            let shot = Shot {
                time: Time { frame },
                view: View::Amiga,
                camera: Camera::default(),
                home: Camera::default(),
                turntable: None,
                window: Window::new(0, 0, 320, 256),
                pixel_aspect: 1.0,
            };
            renderer.trace(&shot, |a, b| drawn.push(format!("{frame}\t{}\t{}\t{}\t{}", a.x, a.y, b.x, b.y)));
        }
        assert_eq!(drawn, include_str!("../tests/data/lines.tsv").lines().collect::<Vec<_>>());
    }
}
