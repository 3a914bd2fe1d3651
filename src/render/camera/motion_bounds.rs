//! Measures the space that a model takes over its whole animation, so that the picture's scale stays constant.

use glam::{DAffine3, DMat3, DVec3};

use super::floor::{Floor, TravellingFigure};
use super::hull::{self, HullBuilder};
use super::outliers::INLIER_PADDING;
use crate::math::{Extent, golden_index};
use crate::model::{
    Animation, AnimationTime, Clip, FollowPath, Handedness, Instance, Model, PoseState, Sensor, Trail, UpAxis,
};
use crate::render::subject::options::SubjectOptions;

/// How many vertices and parts may be transformed to measure an animation. A longer one is sampled. This trades the
/// time to open a model against the chance of missing an extreme pose.
const TRANSFORM_BUDGET: usize = 1_000_000;
/// The limits on how many poses the budget allows, so that a large model is still sampled usefully and a small one
/// does not use up the whole budget.
const MIN_POSES: usize = 24;
const MAX_POSES: usize = 4096;
/// The limit on the further poses at which the joints of a log have their extremes. It is two for each of 128 joints.
const MAX_EXTREME_POSES: usize = 256;
/// A clip is sampled at most once for each video field.
const MAX_POSES_PER_SECOND: f64 = 50.0;
/// A model of up to this many vertices is cheap enough to measure in full. A larger one uses levels of detail.
const MAX_FULL_DETAIL_VERTICES: usize = 4096;
/// The largest error of those levels, as a fraction of the model's size. It is under a dot in an ordinary terminal.
const MAX_FIT_ERROR: f64 = 1.0 / 512.0;
/// This factor keeps rounding from rejecting a level whose error is exactly at the limit.
const ROUNDING_ALLOWANCE: f64 = 1.001;
/// The radius of a model with no size, which avoids a division by zero.
const MIN_RADIUS: f64 = 1e-80;

/// The bounds of the framed geometry over all of its poses.
pub(crate) struct MotionBounds {
    /// The transform from model space to the Amiga original's axes (x right, y up, z away), which puts the centre at
    /// the origin. The hulls and the floor are in this centred space.
    pub centring: DAffine3,
    /// The radius of the bounding sphere of the framed geometry.
    pub radius: f64,
    /// The radius of everything that is drawn, including geometry that is not framed.
    pub reach: f64,
    /// The vector from the original's eye to the centre, for a model that is in the original's world.
    pub original_view_vector: Option<DVec3>,
    /// The depth camera that took the model, in the centred space.
    pub sensor: Option<Sensor>,
    /// The outermost points.
    pub hull: Vec<DVec3>,
    /// The outermost points of the solid that the model sweeps on a turntable.
    pub swept_hull: Vec<DVec3>,
    /// Whether the hull holds every vertex of every frame.
    pub exact: bool,
    /// The floor under a figure that travels.
    pub floor: Option<Floor>,
}

/// What the bounds depend on when a model travels through its clip.
#[derive(Clone, Copy)]
pub(crate) struct FigureAndPaths<'a> {
    /// The path of the camera, if it follows.
    pub camera_path: Option<&'a FollowPath>,
    /// The figure that gets a floor, if one does.
    pub figure: Option<TravellingFigure>,
    /// The paths that are drawn. They are framed unless the camera follows.
    pub trails: &'a [Trail],
}

impl MotionBounds {
    /// Measures `instances` over the selected clip. If `inlier_bounds` is given, only the vertices that are inside it
    /// when the clip begins are framed.
    pub fn measure(
        model: &Model,
        instances: &[Instance],
        pose_state: &mut PoseState,
        options: &SubjectOptions,
        FigureAndPaths { camera_path, figure, trails }: FigureAndPaths,
        inlier_bounds: Option<Extent>,
    ) -> Self {
        if let Some(framed) = options.framed.as_ref().or(options.preview_hull.as_ref()) {
            let mut bounds = Self::around(model, options, framed.len(), None, |visit| {
                for &point in framed.iter() {
                    visit(point);
                }
            });
            // Eight points are the corners of a box. Any others come from a preview or from one frame of a sequence,
            // and the model may extend a little beyond them.
            bounds.exact = framed.len() == 8;
            return bounds.with_reach(rest_bounds(model, instances, pose_state));
        }
        let levels = fitting_levels(
            instances,
            inlier_bounds.unwrap_or_else(|| rest_bounds(model, instances, pose_state)),
            pose_state,
        );
        let meshes =
            || instances.iter().zip(&levels).map(|(instance, &level)| (instance, instance.shape.mesh_at(level)));
        let count: usize = meshes().map(|(_, mesh)| mesh.vertices.len()).sum();
        let samples = sample_poses(model, count, options.clip);
        let mut scratch = Vec::new();
        // This has an entry for each vertex, or is empty if all are framed.
        let mut is_framed = Vec::new();
        if let Some(inlier_bounds) = inlier_bounds.map(|inlier_bounds| inlier_bounds.padded(INLIER_PADDING)) {
            pose_state.pose(model, AnimationTime { clip: options.clip, ..AnimationTime::default() });
            for (instance, mesh) in meshes() {
                is_framed.extend(
                    pose_state.positions(instance, mesh, &mut scratch).map(|position| inlier_bounds.contains(position)),
                );
            }
        }
        let trail_points = || trails.iter().filter(|_| camera_path.is_none()).flat_map(|trail| &trail.points);
        let point_count = samples.times.len() * count + trail_points().count();
        let mut bounds = Self::around(model, options, point_count, figure, |visit| {
            for &point in trail_points() {
                visit(point);
            }
            for &time in &samples.times {
                pose_state.pose(model, time);
                let follow_offset = camera_path.map_or(DVec3::ZERO, |camera_path| camera_path.at(model, time.seconds));
                let mut is_framed = is_framed.iter();
                for (instance, mesh) in meshes() {
                    for position in pose_state.positions(instance, mesh, &mut scratch) {
                        if is_framed.next() != Some(&false) {
                            visit(position - follow_offset);
                        }
                    }
                }
            }
        });
        bounds.exact &= samples.is_complete && levels.iter().all(Option::is_none);
        if inlier_bounds.is_some() { bounds.with_reach(rest_bounds(model, instances, pose_state)) } else { bounds }
    }

    /// Extends `reach` to the corners of the box around everything that is drawn.
    fn with_reach(self, all: Extent) -> Self {
        let corners = all.corners().map(|corner| self.centring.transform_point3(corner).length());
        Self { reach: corners.into_iter().fold(self.radius, f64::max), ..self }
    }

    /// Measures the `count` points that `for_each_point` passes to its argument. It is called twice, to find the centre
    /// and then the hull. A `figure` gets a floor to walk on.
    fn around(
        model: &Model,
        options: &SubjectOptions,
        count: usize,
        figure: Option<TravellingFigure>,
        mut for_each_point: impl FnMut(&mut dyn FnMut(DVec3)),
    ) -> Self {
        let mut extent = Extent::EMPTY;
        for_each_point(&mut |point| extent = extent.with(point));
        // An exact scene has an integer centre, so that subtracting it and adding it back loses nothing.
        let centre = if model.defaults.is_exact { extent.middle().round() } else { extent.middle() };
        let min_radius = if model.defaults.is_exact { 1.0 } else { MIN_RADIUS };
        let mut builder = HullBuilder::new(extent.size() / 2.0, count);
        for_each_point(&mut |point| builder.add(point - centre));
        let exact = builder.is_exact();
        let mut hull = builder.finish();
        if options.dimensions {
            // Dimension lines run along the bounding box, so its corners must be in the picture.
            hull.extend(extent.corners().map(|corner| corner - centre));
        }
        let axes = to_amiga_axes(model.defaults.handedness, options.up, model.defaults.front);
        for point in &mut hull {
            *point = axes * *point;
        }

        let radius = hull.iter().map(|point| point.length_squared()).fold(0.0, f64::max).sqrt().max(min_radius);
        let centring = DAffine3::from_mat3(axes) * DAffine3::from_translation(-centre);
        let floor = figure.map(|figure| Floor::under(extent.mapped(centring), radius, figure));
        hull.extend(floor.into_iter().flat_map(|floor| floor.fitted_points(radius)));
        Self {
            floor,
            centring,
            radius,
            reach: radius,
            original_view_vector: model.defaults.eye.map(|eye| centre - eye),
            sensor: model.defaults.sensor.map(|Sensor { position, forward }| Sensor {
                position: axes * (position - centre),
                forward: axes * forward,
            }),
            swept_hull: hull::swept(&hull, radius),
            hull,
            exact,
        }
    }
}

/// Puts `pose_state` in the rest pose, and returns the box around the bounding boxes of `instances`.
pub(crate) fn rest_bounds(model: &Model, instances: &[Instance], pose_state: &mut PoseState) -> Extent {
    pose_state.pose(model, AnimationTime::default());
    instances
        .iter()
        .map(|instance| instance.shape.extent.mapped(pose_state.world_of(instance)))
        .fold(Extent::EMPTY, Extent::union)
}

/// Returns each instance's coarsest level of detail that gives the same fit, or `None` for its full mesh.
fn fitting_levels(instances: &[Instance], framed: Extent, pose_state: &PoseState) -> Vec<Option<usize>> {
    if instances.iter().map(|instance| instance.shape.mesh.vertices.len()).sum::<usize>() <= MAX_FULL_DETAIL_VERTICES {
        return vec![None; instances.len()];
    }
    let max_error = MAX_FIT_ERROR * ROUNDING_ALLOWANCE * framed.size().max_element();
    let level = |instance: &Instance| {
        let scale = pose_state.scale_of(instance);
        instance.shape.levels().iter().rposition(|level| level.error() * scale <= max_error && scale > 0.0)
    };
    instances.iter().map(level).collect()
}

/// The transform from a file's axes to the Amiga original's, which are left-handed.
fn to_amiga_axes(handedness: Handedness, up: UpAxis, front: Option<DVec3>) -> DMat3 {
    let (right, up) = up.right_and_up();
    let right = front.and_then(|front| (up.cross(front) * handedness.z_sign()).try_normalize()).unwrap_or(right);
    DMat3::from_cols(right, up, right.cross(up) * -handedness.z_sign()).transpose()
}

/// The times at which an animation is measured.
struct PoseSamples {
    times: Vec<AnimationTime>,
    /// Whether they include every pose that can be shown.
    is_complete: bool,
}

/// Chooses as many times in `clip`, or in a scene's loop, as the budget allows for a model with this many `vertices`.
fn sample_poses(model: &Model, vertices: usize, clip: Clip) -> PoseSamples {
    let max_poses = (TRANSFORM_BUDGET / (vertices + model.counts().parts)).clamp(MIN_POSES, MAX_POSES) as u64;
    let seconds = clip.seconds(model);
    if seconds > 0.0 {
        let steps = ((seconds * MAX_POSES_PER_SECOND).ceil() as u64).min(max_poses);
        let even = (0..=steps).map(|step| seconds * step as f64 / steps as f64);
        // A short spike in a log would fall between the even samples.
        let extremes = clip.animations(model).iter().flat_map(Animation::times_of_joint_extremes);
        let times =
            even.chain(extremes.take(MAX_EXTREME_POSES)).map(|seconds| AnimationTime { frame: 0, clip, seconds });
        return PoseSamples { times: times.collect(), is_complete: false };
    }
    let frames = model.tree.loop_frames();
    let frame = |sample: u64| i128::from(if frames <= max_poses { sample } else { golden_index(sample, frames) });
    let time = |sample| AnimationTime { frame: frame(sample), clip, seconds: 0.0 };
    PoseSamples { times: (0..frames.min(max_poses)).map(time).collect(), is_complete: frames <= max_poses }
}
