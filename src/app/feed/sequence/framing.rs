//! The one camera fit, and the one range of colours, that all the frames of a sequence share.

use std::sync::Arc;

use glam::{DVec3, IVec3};

use crate::app::feed::context::Context;
use crate::model::{Model, SharedDistribution};
use crate::render::{Fit, Subject, SubjectOptions};

/// Directions go through the points of a grid that reaches this far on each axis. That gives 342 of them, enough for
/// the outermost points to be within a few percent of the convex hull.
const GRID_REACH: i32 = 3;

pub(super) struct Framing {
    fit: Fit,
    points: Arc<[DVec3]>,
    distribution: Option<SharedDistribution>,
}

impl Framing {
    pub fn around<'a>(models: impl Iterator<Item = &'a Arc<Model>>, context: &Context) -> Self {
        let fit = context.options.fit;
        let models: Vec<_> = models.collect();
        let points = models.iter().flat_map(|model| hull(model, fit)).collect();
        let mut framing = Self { fit, points, distribution: None };
        for model in models {
            framing.include_values(model);
        }
        framing
    }

    /// The points that the camera must keep in view.
    pub fn points(&self) -> Arc<[DVec3]> {
        self.points.clone()
    }

    pub fn distribution(&self) -> Option<SharedDistribution> {
        self.distribution.clone()
    }

    /// Widens the distribution to hold the values of `model`, or starts again if it keeps another field.
    pub fn include_values(&mut self, model: &Model) {
        let Some((field, own)) = model.metadata.fields.kept_field().zip(model.metadata.distribution.as_ref()) else {
            return;
        };
        let earlier = self.distribution.take().filter(|shared| field.is_named(&shared.field));
        let distribution = earlier.map_or_else(|| own.clone(), |shared| shared.distribution.union(own));
        self.distribution = Some(SharedDistribution { field: field.name.clone(), distribution: distribution.into() });
    }

    /// Grows to hold `model` too. Only the outermost points are kept, so that a long job does not pile them up.
    pub fn include(&mut self, model: &Arc<Model>) {
        self.include_values(model);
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
