//! The one camera fit that all the frames of a sequence share.

use std::sync::Arc;

use glam::{DVec3, IVec3};

use crate::app::feed::context::Context;
use crate::model::Model;
use crate::render::{Fit, Subject, SubjectOptions};

/// Directions go through the points of a grid that reaches this far on each axis. That gives 342 of them, enough for
/// the outermost points to be within a few percent of the convex hull.
const GRID_REACH: i32 = 3;

pub(super) struct Framing {
    fit: Fit,
    points: Arc<[DVec3]>,
}

impl Framing {
    pub fn around<'a>(models: impl Iterator<Item = &'a Arc<Model>>, context: &Context) -> Self {
        let fit = context.options.fit;
        Self { fit, points: models.flat_map(|model| hull(model, fit)).collect() }
    }

    /// The points that the camera must keep in view.
    pub fn points(&self) -> Arc<[DVec3]> {
        self.points.clone()
    }

    /// Grows to hold `model` too. Only the outermost points are kept, so that a long job does not pile them up.
    pub fn include(&mut self, model: &Arc<Model>) {
        let all = [&self.points[..], &hull(model, self.fit)].concat();
        let farthest =
            |direction: DVec3| all.iter().copied().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
        self.points = directions().filter_map(farthest).collect();
    }
}

fn hull(model: &Arc<Model>, fit: Fit) -> Vec<DVec3> {
    let options = SubjectOptions { fit, ..SubjectOptions::default_for(model) };
    Subject::new(model.clone(), options, &[]).hull().collect()
}

fn directions() -> impl Iterator<Item = DVec3> {
    let steps = || -GRID_REACH..=GRID_REACH;
    let grid = steps().flat_map(move |z| steps().flat_map(move |y| steps().map(move |x| IVec3::new(x, y, z))));
    grid.filter(|&point| point != IVec3::ZERO).map(|point| point.as_dvec3())
}
