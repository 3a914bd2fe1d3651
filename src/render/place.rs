//! Placing a model's points in the world at a given time.

mod composed;

use composed::Composer;
use glam::DVec3;

use super::UpAxis;
use crate::math::{Angles, Point};
use crate::model::{Mesh, Model, Motion, Scene};

/// A pose is a function of this alone, so seeking, stepping back and dropping frames cost nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Time {
    /// For a scene.
    pub frame: i128,
    /// For an animation.
    pub seconds: f64,
}

#[derive(Default)]
pub(super) struct Placer {
    hinges: Vec<(Point, Angles)>,
    composer: Composer,
    points: Vec<Point>,
}

impl Placer {
    /// With no `animation`, a rig is at rest.
    pub fn new(model: &Model, animation: Option<usize>, up: UpAxis) -> Self {
        let composer = model.rig().map(|rig| Composer::new(rig, animation, up)).unwrap_or_default();
        Self { composer, ..Self::default() }
    }

    /// Placed units to one of the mesh's.
    pub fn unit(&self) -> f64 {
        self.composer.unit()
    }

    pub fn place<'a>(&'a mut self, model: &Model, mesh: &'a Mesh, time: Time) -> &'a [Point] {
        self.place_and_travel(model, mesh, time).0
    }

    /// Also how far the camera has followed the figure, in placed units.
    pub fn place_and_travel<'a>(&'a mut self, model: &Model, mesh: &'a Mesh, time: Time) -> (&'a [Point], DVec3) {
        self.points.clear();
        match &model.motion {
            Motion::Still => return (&mesh.points, DVec3::ZERO),
            Motion::Summed(scene) => self.sum_angles(scene, mesh, time.frame),
            Motion::Composed(rig) => self.composer.place(rig, mesh, time.seconds, &mut self.points),
        }
        (&self.points, self.composer.travelled)
    }

    fn sum_angles(&mut self, scene: &Scene, mesh: &Mesh, frame: i128) {
        scene.tree.place((scene.position, Angles::default()), &mut self.hinges, |(origin, angles), _, hinge| {
            (
                origin + angles.rotate(hinge.offset),
                angles + Angles(hinge.tracks.each_ref().map(|track| track.at(frame))),
            )
        });
        self.points.extend(mesh.points.iter().zip(&mesh.bonds).map(|(&point, &part)| {
            let (origin, angles) = self.hinges[part as usize];
            origin + angles.rotate(point)
        }));
    }
}

/// The lowest and highest corners of the model in its file's units and axes. A skeleton's are those of its joints.
#[cfg(feature = "cli")]
pub(crate) fn bounds(model: &Model, animation: Option<usize>, time: Time) -> [DVec3; 2] {
    use crate::math::extent;

    if let Some(bounds) = model.facts.bounds {
        return bounds;
    }
    let mut placer = Placer::new(model, animation, UpAxis::Y);
    let placed = extent(placer.place(model, &model.mesh, time).iter().map(|point| point.to_float()));
    model.rig().map_or(placed, |rig| placer.composer.bounds_in_file(rig, placed))
}
