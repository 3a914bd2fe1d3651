//! Prepares a model for drawing: decides which instances are drawn, and measures the space that they take.

mod collision;
pub(super) mod coloring;
#[cfg(feature = "cli")]
pub(super) mod details;
mod edge_spacing;
mod instances;
mod layers;
pub(super) mod options;
pub(super) mod slices;
mod viewing;

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::camera::fit::FitCache;
use super::camera::floor::TravellingFigure;
use super::camera::motion_bounds::{FigureAndPaths, MotionBounds};
use super::camera::{Fit, outliers};
use crate::math::Extent;
use crate::model::{AnimationTime, FollowPath, Instance, Model, PartKind, PoseState, Trail};
use coloring::{ColorSource, Coloring, FillOptions, Geometry};
use instances::{Repeats, group_by_file, without_repeats};
use options::{Overlays, SubjectOptions};
use slices::Slice;

/// A list of instances that has its own drawing pass.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    Body,
    /// The body again, in the form that is coloured by data.
    Fill,
    /// The model that the body is compared with.
    Reference,
    /// The current one of the model's own layers.
    Current,
    /// A robot's collision geometry, if the body is its visual geometry.
    Collision,
    Selected,
    Defects,
    Bones,
}

const LAYER_COUNT: usize = Layer::Bones as usize + 1;

/// A model with its pose and the measurements that are kept from frame to frame.
pub(crate) struct Subject {
    pub model: Arc<Model>,
    pub pose_state: PoseState,
    pub(super) options: SubjectOptions,
    pub(super) overlays: Overlays,
    fill_options: Option<FillOptions>,
    pub(super) coloring: Option<Coloring>,
    /// There is one for each instance that has the fill's values inside it.
    pub(super) slices: Vec<Slice>,
    pub(super) layers: [Vec<Instance>; LAYER_COUNT],
    /// The ranges of the body that are drawn separately, so that they do not hide each other. Each is usually one file.
    pub(super) file_groups: Vec<Range<usize>>,
    /// The links of a robot whose frames are drawn, whether or not they are selected.
    pub(super) link_frames: Vec<usize>,
    pub(super) bounds: MotionBounds,
    pub(super) fit_cache: FitCache,
    /// The box around the body at rest.
    pub extent: Extent,
    /// The box around the selected part at rest, if it has any geometry.
    pub selected_extent: Option<Extent>,
    /// The box around the body without its outliers, if it has any and they are left out of the frame.
    pub inlier_bounds: Option<Extent>,
    /// The typical distance between neighbouring edges, in the model's units.
    pub(super) spacing: f64,
    /// The smallest point spacing of any cloud that samples a surface. It is `None` for one file that also has faces.
    pub(super) finest_sampling: Option<f64>,
    /// The path of the camera, if it follows a figure.
    camera_path: Option<FollowPath>,
    pub(super) trails: Vec<Trail>,
    /// Whether a group has been moved, so that each group of a mesh needs its own instance.
    has_split_groups: bool,
}

impl Subject {
    /// Measures `model`. If it is a robot, `joint_values` are the positions of its joints, in order.
    pub fn new(model: Arc<Model>, options: SubjectOptions, joint_values: &[f64]) -> Self {
        let mut pose_state = PoseState::new(&model);
        for (joint, &value) in joint_values.iter().enumerate() {
            pose_state.set_joint(joint, value);
        }
        Self::measure(pose_state, false, model, options)
    }

    fn measure(mut pose_state: PoseState, has_split_groups: bool, model: Arc<Model>, options: SubjectOptions) -> Self {
        pose_state.pose(&model, AnimationTime::default());
        let mut body = body_instances(&model, &options, &pose_state, has_split_groups);
        let leader =
            if options.follow || options.floor { FollowPath::leader(&model, &pose_state, options.clip) } else { None };
        let camera_path = leader
            .filter(|_| options.follow)
            .map(|leader| FollowPath::of(leader, &model, &mut pose_state, options.clip, options.up));
        let trails = Trail::of_parts(&options.trails, &model, &mut pose_state, options.clip);
        pose_state.pose(&model, AnimationTime::default());
        let extent = pose_state.extent(&model, &body);

        pose_state.pose(&model, AnimationTime { clip: options.clip, ..AnimationTime::default() });
        let figure = leader.map(|_| TravellingFigure {
            size: pose_state.extent(&model, &body).size().length(),
            is_followed: options.follow,
        });
        let may_leave_out = options.fit == Fit::Subject && options.framed.is_none() && model.defaults.may_have_outliers;
        let (_, up) = options.up.right_and_up();
        let known_inliers = model.metadata.layers.as_ref().map(|layers| layers.inlier_bounds());
        let inliers = if may_leave_out && known_inliers.is_none() {
            outliers::find_inliers(&body, &mut pose_state, up)
        } else {
            None
        };
        let sampling =
            body.iter().filter_map(|instance| Some(instance.shape.surface_spacing()? * pose_state.scale_of(instance)));
        let finest_sampling =
            sampling.min_by(f64::total_cmp).filter(|_| !model.has_faces() || model.has_several_files());
        let mut spacing = edge_spacing::measure(&model, &body, &mut pose_state, options.clip);
        if let Some(inliers) = &inliers {
            spacing = inliers.spacing.min(spacing);
        }
        let inlier_bounds = match &options.preview_hull {
            Some(hull) => outliers::bounds_if_exceeded(hull, extent),
            None => inliers.map(|inliers| inliers.extent).or(known_inliers.flatten().filter(|_| may_leave_out)),
        };
        let comparison =
            model.comparison.as_ref().filter(|it| options.only.is_empty() && it.distances.largest().is_some());
        let reference = comparison.map_or(Vec::new(), |comparison| comparison.reference.clone());
        let framed = if reference.is_empty() { &body } else { &[&body[..], &reference].concat() };
        let figure_and_paths = FigureAndPaths { camera_path: camera_path.as_ref(), figure, trails: &trails };
        let bounds = MotionBounds::measure(&model, framed, &mut pose_state, &options, figure_and_paths, inlier_bounds);

        let mut layers: [Vec<Instance>; LAYER_COUNT] = Default::default();
        layers[Layer::Collision as usize] = collision::take_overlay(&mut body, &model);
        let file_groups = group_by_file(&mut body);
        layers[Layer::Body as usize] = body;
        layers[Layer::Reference as usize] = reference;
        Self {
            file_groups,
            link_frames: Vec::new(),
            model,
            pose_state,
            options,
            overlays: Overlays::default(),
            fill_options: None,
            coloring: None,
            slices: Vec::new(),
            layers,
            bounds,
            fit_cache: FitCache::default(),
            extent,
            selected_extent: None,
            inlier_bounds,
            spacing,
            finest_sampling,
            camera_path,
            trails,
            has_split_groups,
        }
    }

    /// Measures the model again, with its joints and parts where they are now.
    pub fn remeasure(&mut self, options: &SubjectOptions) {
        let pose_state = std::mem::take(&mut self.pose_state);
        *self = Self::measure(pose_state, self.has_split_groups, self.model.clone(), options.clone());
    }

    /// Applies new settings, and rebuilds only what depends on those that changed.
    pub fn update(&mut self, options: &SubjectOptions, mut overlays: Overlays) {
        if self.options != *options {
            self.remeasure(options);
        }
        let health = if overlays.defects { self.model.health_unless_busy() } else { None };
        overlays.defects = health.is_some();
        let before = std::mem::replace(&mut self.overlays, overlays);
        if before.defects != overlays.defects {
            self.layers[Layer::Defects as usize] = health.map_or(Vec::new(), |health| health.defects.clone());
        }
        if before.bones != overlays.bones {
            let mut bones = Vec::new();
            if overlays.bones {
                bones.extend(self.model.skeleton());
            }
            self.layers[Layer::Bones as usize] = bones;
            self.link_frames = if overlays.bones { self.model.links_within(&self.options.only) } else { Vec::new() };
        }
        if before.layers != overlays.layers {
            self.rebuild_visible_layers();
        }
        if before.selected != overlays.selected {
            self.rebuild_selection();
        }
    }

    /// Sets what the body is coloured by, if anything.
    pub fn set_fill(&mut self, options: Option<FillOptions>) {
        if self.fill_options != options {
            self.fill_options = options;
            self.rebuild_fill();
        }
    }

    fn rebuild_fill(&mut self) {
        let body = &self.layers[Layer::Body as usize];
        let instances = match self.fill_options.as_ref().map(|options| options.source) {
            None => Vec::new(),
            Some(ColorSource::Field) => match self.model.kept_comparison() {
                Some(comparison) => {
                    body_instances(&comparison.colored, &self.options, &self.pose_state, self.has_split_groups)
                }
                None => body.iter().map(Instance::with_seams).collect(),
            },
            Some(ColorSource::Part) => Instance::split_by_group(body),
            Some(ColorSource::Height | ColorSource::Overhang) => body.clone(),
        };
        let geometry = Geometry {
            model: &self.model,
            instances: &instances,
            pose_state: &self.pose_state,
            up: self.options.up.right_and_up().1,
            extent: self.extent,
            framed_extent: self.framed_extent(),
            is_framing_shared: self.options.framed.is_some(),
            is_partial: !self.options.only.is_empty(),
        };
        self.coloring = self.fill_options.as_ref().map(|options| Coloring::new(options, &geometry));
        let shows_field = self.fill_options.as_ref().is_some_and(|options| options.source == ColorSource::Field);
        self.slices = body.iter().filter(|_| shows_field).filter_map(Slice::of).collect();
        self.layers[Layer::Fill as usize] = instances;
    }

    /// Collects and measures the instances of the selected part.
    fn rebuild_selection(&mut self) {
        let part = self.overlays.selected;
        let instances = part.map_or(Vec::new(), |part| self.model.instances_of(&[part]));
        let instances = without_repeats(&instances, Repeats::WithinParts);
        self.pose_state.pose(&self.model, AnimationTime::default());
        self.selected_extent = (!instances.is_empty()).then(|| self.pose_state.extent(&self.model, &instances));
        // A part that is shown alone has no highlight, so it is projected only if labels must avoid it.
        let is_needed = !self.is_selection_alone() || self.options.dimensions;
        self.layers[Layer::Selected as usize] = if is_needed { instances } else { Vec::new() };
    }

    /// Whether bones, the current layer or a highlighted part are drawn over the body.
    pub(super) fn has_overlay_in_front(&self) -> bool {
        !self.layers[Layer::Bones as usize].is_empty()
            || !self.layers[Layer::Current as usize].is_empty()
            || !self.link_frames.is_empty()
            || (self.overlays.selected.is_some() && !self.is_selection_alone())
    }

    /// Whether the selected part is the only one that is shown.
    pub(super) fn is_selection_alone(&self) -> bool {
        matches!((&*self.options.only, self.overlays.selected), ([only], Some(part)) if self.model.is_name_of(only, part))
    }

    /// Sets the transform of `part` relative to its parent. It takes effect at the next [`pose`](Self::pose).
    pub fn set_transform(&mut self, part: usize, transform: DAffine3) {
        let was_still = !self.pose_state.may_be_moved(&self.model);
        self.pose_state.set_override(part, transform);
        // Instances that were left out for coinciding with others may now come apart.
        let may_have_left_out_repeats = self.layers[Layer::Body as usize].len() < self.model.instances.len();
        let begins_to_move = may_have_left_out_repeats && was_still && self.pose_state.may_be_moved(&self.model);
        let is_group = self.model.tree.parts().get(part).is_some_and(|part| part.kind == PartKind::Group);
        let splits_groups = is_group && !self.has_split_groups;
        self.has_split_groups |= is_group;
        if begins_to_move || (splits_groups && self.options.only.is_empty()) {
            let mut body = body_instances(&self.model, &self.options, &self.pose_state, self.has_split_groups);
            self.file_groups = group_by_file(&mut body);
            self.layers[Layer::Body as usize] = body;
            self.rebuild_fill();
        }
    }

    pub fn pose(&mut self, time: AnimationTime) {
        self.pose_state.pose(&self.model, time);
    }

    /// The outermost points of the framed geometry, in model space.
    #[cfg(feature = "cli")]
    pub fn hull(&self) -> impl Iterator<Item = DVec3> {
        let uncentring = self.bounds.centring.inverse();
        self.bounds.hull.iter().map(move |&point| uncentring.transform_point3(point))
    }

    /// The box around the framed geometry at rest.
    pub fn framed_extent(&self) -> Extent {
        match &self.options.framed {
            Some(points) => Extent::of(points.iter().copied()),
            None => self.inlier_bounds.unwrap_or(self.extent),
        }
    }

    /// Whether the camera follows a figure.
    pub fn is_followed(&self) -> bool {
        self.camera_path.is_some()
    }

    /// How far the camera has travelled with the figure at `time`.
    pub(super) fn follow_offset(&self, time: AnimationTime) -> DVec3 {
        self.camera_path.as_ref().map_or(DVec3::ZERO, |camera_path| camera_path.at(&self.model, time.seconds))
    }

    /// The box that dimension lines measure, which surrounds the framed geometry in its current pose.
    pub(super) fn dimension_bounds(&mut self) -> Extent {
        let body = &self.layers[Layer::Body as usize];
        match self.inlier_bounds {
            Some(inliers) => inliers,
            None if self.pose_state.may_be_moved(&self.model) => {
                let collision = &self.layers[Layer::Collision as usize];
                let extent = self.pose_state.extent(&self.model, body);
                if collision.is_empty() { extent } else { extent.union(self.pose_state.extent(&self.model, collision)) }
            }
            None => self.extent,
        }
    }
}

/// Returns the instances to draw. If the model cannot move, `pose_state` must already hold its pose.
fn body_instances(
    model: &Model,
    options: &SubjectOptions,
    pose_state: &PoseState,
    has_split_groups: bool,
) -> Vec<Instance> {
    let repeats = if pose_state.may_be_moved(model) { Repeats::WithinParts } else { Repeats::InPose(pose_state) };
    let only: Vec<_> = options.only.iter().flat_map(|name| model.parts_named(name)).collect();
    let selected = if only.is_empty() { Vec::new() } else { model.instances_of(&only) };
    if !selected.is_empty() {
        without_repeats(&selected, repeats)
    } else if has_split_groups {
        without_repeats(&Instance::split_by_group(&model.instances), repeats)
    } else {
        without_repeats(&model.instances, repeats)
    }
}
