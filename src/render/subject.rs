//! A model made ready for the camera: what of it is drawn, and the room that this takes.

mod edge_spacing;
mod instances;
pub(super) mod options;
mod viewing;

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::camera::fit::FitCache;
use super::camera::motion_bounds::MotionBounds;
use super::camera::{Fit, outliers};
use crate::math::Extent;
use crate::model::{AnimationTime, Instance, Model, PartKind, PoseState, Travel};
use instances::{Repeats, group_by_file, without_repeats};
use options::{Overlays, SubjectOptions};

/// A list of instances that is drawn in a way of its own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    Body,
    Selected,
    Defects,
    Bones,
}

const LAYERS: usize = Layer::Bones as usize + 1;

pub(crate) struct Subject {
    pub model: Arc<Model>,
    pub pose_state: PoseState,
    pub(super) options: SubjectOptions,
    pub(super) overlays: Overlays,
    pub(super) layers: [Vec<Instance>; LAYERS],
    /// The ranges of the body that are drawn apart, so that they do not hide each other. Each is usually one file.
    pub(super) file_groups: Vec<Range<usize>>,
    pub(super) bounds: MotionBounds,
    pub(super) fit_cache: FitCache,
    /// The box around the body at rest, and around the chosen part.
    pub extent: Extent,
    pub selected_extent: Option<Extent>,
    /// The box around the body without its outliers, if it has any and they are left out of the frame.
    pub inlier_bounds: Option<Extent>,
    /// The usual distance between neighbouring edges, in the model's units.
    pub(super) spacing: f64,
    /// The least distance between the points of a cloud that samples a surface, unless its file has faces besides.
    pub(super) finest_sampling: Option<f64>,
    /// The path of the camera, if it follows a figure.
    travel: Option<Travel>,
    /// Whether groups have been cut apart, as one has been moved.
    has_loose_groups: bool,
}

impl Subject {
    /// `joint_values` are those of a robot's joints, in order.
    pub fn new(model: Arc<Model>, options: SubjectOptions, joint_values: &[f64]) -> Self {
        let mut pose_state = PoseState::new(&model);
        joint_values.iter().enumerate().for_each(|(joint, &value)| pose_state.set_joint(joint, value));
        Self::measure(pose_state, false, model, options)
    }

    fn measure(mut pose_state: PoseState, has_loose_groups: bool, model: Arc<Model>, options: SubjectOptions) -> Self {
        pose_state.pose(&model, AnimationTime::default());
        let mut body = body_of(&model, &options, &pose_state, has_loose_groups);
        let leader = options.follow.then(|| Travel::leader(&model, &pose_state, options.clip)).flatten();
        let travel = leader.map(|leader| Travel::of(leader, &model, &mut pose_state, options.clip, options.up));
        pose_state.pose(&model, AnimationTime::default());
        let extent = pose_state.extent(&model, &body);

        pose_state.pose(&model, AnimationTime { clip: options.clip, ..AnimationTime::default() });
        let may_leave_out = options.fit == Fit::Subject && options.framed.is_none() && model.defaults.may_have_outliers;
        let inliers = may_leave_out
            .then(|| outliers::find_inliers(&body, &mut pose_state, options.up.right_and_up().1))
            .flatten();
        let sampling =
            body.iter().filter_map(|instance| Some(instance.shape.sampling()? * pose_state.scale_of(instance)));
        let finest_sampling =
            sampling.min_by(f64::total_cmp).filter(|_| !model.has_faces() || model.has_several_files());
        let spacing = edge_spacing::measure(&model, &body, &mut pose_state, options.clip);
        let (spacing, inliers) =
            inliers.map_or((spacing, None), |inliers| (inliers.spacing.min(spacing), Some(inliers.extent)));
        let bounds = MotionBounds::measure(&model, &body, &mut pose_state, &options, travel.as_ref(), inliers);

        let (overlays, mut layers, fit_cache, selected_extent): (_, [_; LAYERS], _, _) = Default::default();
        let file_groups = group_by_file(&mut body);
        layers[Layer::Body as usize] = body;
        Self {
            file_groups,
            model,
            pose_state,
            options,
            overlays,
            layers,
            bounds,
            fit_cache,
            extent,
            selected_extent,
            inlier_bounds: inliers,
            spacing,
            finest_sampling,
            travel,
            has_loose_groups,
        }
    }

    /// Fits it as its joints and parts are now placed.
    pub fn measure_again(&mut self, options: &SubjectOptions) {
        let pose_state = std::mem::take(&mut self.pose_state);
        *self = Self::measure(pose_state, self.has_loose_groups, self.model.clone(), options.clone());
    }

    /// Makes anew whatever was made for other settings than these.
    pub fn update(&mut self, options: &SubjectOptions, mut overlays: Overlays) {
        if self.options != *options {
            self.measure_again(options);
        }
        let health = overlays.defects.then(|| self.model.health_unless_busy()).flatten();
        overlays.defects = health.is_some();
        let before = std::mem::replace(&mut self.overlays, overlays);
        if before.defects != overlays.defects {
            self.layers[Layer::Defects as usize] = health.map_or(Vec::new(), |health| health.defects.clone());
        }
        if before.bones != overlays.bones {
            self.layers[Layer::Bones as usize] =
                Vec::from_iter(overlays.bones.then(|| self.model.skeleton()).flatten());
        }
        if before.selected != overlays.selected {
            let selected = overlays.selected.map_or(Vec::new(), |part| self.model.instances_of(&[part]));
            let selected = without_repeats(&selected, Repeats::WithinParts);
            self.pose_state.pose(&self.model, AnimationTime::default());
            self.selected_extent = (!selected.is_empty()).then(|| self.pose_state.extent(&self.model, &selected));
            // Shown alone, it needs no picking out.
            let is_alone = overlays.selected.is_some_and(|part| *options.only == [self.model.name_of(part)]);
            self.layers[Layer::Selected as usize] = if is_alone { Vec::new() } else { selected };
        }
    }

    /// From the next [`pose`](Self::pose) on, `part` is here on its parent.
    pub fn set_transform(&mut self, part: usize, transform: DAffine3) {
        let was_still = !self.pose_state.may_be_moved(&self.model);
        self.pose_state.set_override(part, transform);
        // Instances that were left out for coinciding with others may now come apart.
        let may_have_left_out_repeats = self.layers[Layer::Body as usize].len() < self.model.instances.len();
        let begins_to_move = may_have_left_out_repeats && was_still && self.pose_state.may_be_moved(&self.model);
        let is_group = self.model.tree.parts().get(part).is_some_and(|part| part.kind == PartKind::Group);
        let loosens_groups = is_group && !self.has_loose_groups;
        self.has_loose_groups |= is_group;
        if begins_to_move || loosens_groups && self.options.only.is_empty() {
            let mut body = body_of(&self.model, &self.options, &self.pose_state, self.has_loose_groups);
            self.file_groups = group_by_file(&mut body);
            self.layers[Layer::Body as usize] = body;
        }
    }

    pub fn pose(&mut self, time: AnimationTime) {
        self.pose_state.pose(&self.model, time);
    }

    /// The outermost points of what is framed, in the model's space.
    pub fn hull(&self) -> impl Iterator<Item = DVec3> {
        let uncentring = self.bounds.centring.inverse();
        self.bounds.hull.iter().map(move |&point| uncentring.transform_point3(point))
    }

    /// The box around what is framed, at rest.
    pub fn framed_extent(&self) -> Extent {
        self.options
            .framed
            .as_ref()
            .map_or(self.inlier_bounds.unwrap_or(self.extent), |points| Extent::of(points.iter().copied()))
    }

    /// Whether the camera follows something.
    pub fn is_followed(&self) -> bool {
        self.travel.is_some()
    }

    pub(super) fn follow_offset(&self, time: AnimationTime) -> DVec3 {
        self.travel.as_ref().map_or(DVec3::ZERO, |travel| travel.at(&self.model, time.seconds))
    }

    /// The box that dimension lines measure: around what is framed, as it is posed.
    pub(super) fn dimension_bounds(&mut self) -> Extent {
        let body = &self.layers[Layer::Body as usize];
        match self.inlier_bounds {
            Some(inliers) => inliers,
            None if self.pose_state.may_be_moved(&self.model) => self.pose_state.extent(&self.model, body),
            None => self.extent,
        }
    }
}

/// The instances to draw. If the model cannot move, `pose_state` must be posed.
fn body_of(model: &Model, options: &SubjectOptions, pose_state: &PoseState, has_loose_groups: bool) -> Vec<Instance> {
    let repeats = if pose_state.may_be_moved(model) { Repeats::WithinParts } else { Repeats::InPose(pose_state) };
    let only = Vec::from_iter(options.only.iter().flat_map(|name| model.parts_named(name)));
    let selected = if only.is_empty() { Vec::new() } else { model.instances_of(&only) };
    if !selected.is_empty() {
        without_repeats(&selected, repeats)
    } else if has_loose_groups {
        without_repeats(&model.instances_by_group(), repeats)
    } else {
        without_repeats(&model.instances, repeats)
    }
}
