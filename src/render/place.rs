//! Placing a model's points in the world at a given time.

use crate::math::{Angles, Point};
use crate::model::{Mesh, Model, Motion, Scene};

/// A pose is a function of this alone, so seeking, stepping back and dropping frames cost nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Time {
    pub frame: i128,
}

#[derive(Default)]
pub(super) struct Placer {
    hinges: Vec<(Point, Angles)>,
    points: Vec<Point>,
}

impl Placer {
    pub fn place<'a>(&'a mut self, model: &Model, mesh: &'a Mesh, time: Time) -> &'a [Point] {
        match &model.motion {
            Motion::Still => return &mesh.points,
            Motion::Summed(scene) => self.sum_angles(scene, mesh, time.frame),
        }
        &self.points
    }

    fn sum_angles(&mut self, scene: &Scene, mesh: &Mesh, frame: i128) {
        scene.tree.place((scene.position, Angles::default()), &mut self.hinges, |(origin, angles), _, hinge| {
            (
                origin + angles.rotate(hinge.offset),
                angles + Angles(hinge.tracks.each_ref().map(|track| track.at(frame))),
            )
        });
        self.points.clear();
        self.points.extend(mesh.points.iter().zip(&mesh.bonds).map(|(&point, &part)| {
            let (origin, angles) = self.hinges[part as usize];
            origin + angles.rotate(point)
        }));
    }
}
