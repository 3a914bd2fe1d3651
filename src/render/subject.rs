//! A model made ready for the camera: what of it is drawn, and the room that this takes.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::motion_bounds::MotionBounds;
use super::{Fit, Framing, strays, style};
use crate::math::Extent;
use crate::model::{Clip, Instance, Model, Moment, PartKind, Posture, Travel, UpAxis};

/// The settings that a subject is measured for. A change to them costs more than a frame.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Staging {
    pub clip: Clip,
    pub up: UpAxis,
    pub fit: Fit,
    /// What to frame in place of the model.
    pub framed: Option<Extent>,
}

impl Staging {
    pub fn usual(model: &Model) -> Self {
        let clip = if model.animations().is_empty() { Clip::Rest } else { Clip::One(0) };
        Self { clip, up: model.facts.up, fit: Fit::default(), framed: None }
    }
}

pub(crate) struct Subject {
    pub model: Arc<Model>,
    pub posture: Posture,
    staging: Staging,
    pub(super) instances: Vec<Instance>,
    pub(super) bounds: MotionBounds,
    pub(super) framing: Framing,
    /// The usual distance between neighbouring edges, in the model's units.
    pub(super) spacing: f64,
    /// The least distance between the points of a cloud that samples a surface, if there are no faces besides.
    pub(super) finest_sampling: Option<f64>,
    /// Whether strays are left out of the frame.
    pub has_strays: bool,
    /// The path of the camera, if it follows a figure.
    travel: Option<Travel>,
    /// Whether groups have been cut apart, as one has been moved.
    has_loose_groups: bool,
}

impl Subject {
    pub fn new(model: Arc<Model>, staging: Staging) -> Self {
        Self::measure(Posture::new(&model), false, model, staging)
    }

    fn measure(mut posture: Posture, has_loose_groups: bool, model: Arc<Model>, staging: Staging) -> Self {
        let instances = if has_loose_groups { model.instances_by_group() } else { model.instances.clone() };
        let travel = model.facts.hips.map(|hips| Travel::of(hips, &model, &mut posture, staging.clip, staging.up));
        posture.pose(&model, Moment { clip: staging.clip, ..Moment::default() });
        let may_leave_out =
            staging.fit == Fit::Subject && staging.framed.is_none() && !model.is_scene() && model.facts.hips.is_none();
        let core = may_leave_out.then(|| strays::find_core(&instances, &mut posture)).flatten();
        let sampling =
            instances.iter().filter_map(|instance| Some(instance.shape.sampling()? * posture.scale_of(instance)));
        let finest_sampling = sampling.min_by(f64::total_cmp).filter(|_| !model.has_faces());
        let bounds = MotionBounds::measure(
            &model,
            &instances,
            &mut posture,
            &staging,
            travel.as_ref(),
            core.as_ref().map(|core| core.extent),
        );
        let spacing = style::spacing(&model, &instances, &mut posture, staging.clip);
        let (spacing, has_strays) = (core.as_ref().map_or(spacing, |core| core.spacing.min(spacing)), core.is_some());
        Self {
            model,
            posture,
            staging,
            instances,
            bounds,
            framing: Framing::default(),
            spacing,
            travel,
            has_loose_groups,
            finest_sampling,
            has_strays,
        }
    }

    /// Measures it anew if `staging` is not what it was measured for.
    pub fn restage(&mut self, staging: &Staging) {
        if self.staging != *staging {
            *self = Self::measure(
                std::mem::take(&mut self.posture),
                self.has_loose_groups,
                self.model.clone(),
                staging.clone(),
            );
        }
    }

    /// From the next [`pose`](Self::pose) on, `part` is here on its parent.
    pub fn set_transform(&mut self, part: usize, transform: DAffine3) {
        self.posture.set_override(part, transform);
        let is_group = self.model.tree.parts().get(part).is_some_and(|part| part.kind == PartKind::Group);
        if is_group && !std::mem::replace(&mut self.has_loose_groups, true) {
            self.instances = self.model.instances_by_group();
        }
    }

    pub fn pose(&mut self, moment: Moment) {
        self.posture.pose(&self.model, moment);
    }

    pub(super) fn travelled(&self, moment: Moment) -> DVec3 {
        self.travel.as_ref().map_or(DVec3::ZERO, |travel| travel.at(&self.model, moment.seconds))
    }
}
