//! The room that a model takes over all of its motion, measured once so that the fit never pumps.

use glam::{DAffine3, DMat3, DVec2, DVec3};

use super::hull::{self, HullBuilder};
use crate::math::Extent;
use crate::model::{AnimationTime, Clip, Handedness, Instance, Model, PoseState, Travel, UpAxis};
use crate::render::subject::options::SubjectOptions;

/// Vertices and parts that may be placed to measure a motion. A longer loop is sampled.
const PLACING_BUDGET: usize = 1_000_000;
/// A model of more vertices is measured on levels that are no further off than this share of its size.
const FEW_VERTICES: usize = 4096;
const FIT_ERROR: f64 = 1.0 / 512.0;
/// How much of the ground under a figure is kept in the picture, in the figure's radii.
const FITTED_GROUND_RADIUS: f64 = 0.5;

pub(crate) struct MotionBounds {
    /// From the model's space to the original's axes (x right, y up, z away), with its centre at the origin.
    pub centring: DAffine3,
    pub radius: f64,
    /// The radius of all that is drawn, framed or not.
    pub reach: f64,
    /// From the original's eye to the centre, for a model that is in the original's world.
    pub original_view_vector: Option<DVec3>,
    /// The outermost centred points.
    pub hull: Vec<DVec3>,
    /// The same for a model on a turntable.
    pub swept_hull: Vec<DVec3>,
    /// Whether the hull holds every vertex of every frame.
    pub exact: bool,
    /// The centred height of the ground, for a figure that the camera follows.
    pub ground: Option<f64>,
}

impl MotionBounds {
    /// With a `inlier_bounds`, of only the vertices that are in it when the clip begins.
    pub fn measure(
        model: &Model,
        instances: &[Instance],
        pose_state: &mut PoseState,
        options: &SubjectOptions,
        travel: Option<&Travel>,
        inlier_bounds: Option<Extent>,
    ) -> Self {
        if let Some(framed) = &options.framed {
            let bounds = Self::around(model, options, framed.len(), false, |see| framed.iter().copied().for_each(see));
            // Other frames of a sequence may well stand a little proud of these.
            let bounds = Self { exact: framed.len() == 8, ..bounds };
            return bounds.reaching(rest_bounds(model, instances, pose_state));
        }
        let levels = fitting_levels(
            instances,
            inlier_bounds.unwrap_or_else(|| rest_bounds(model, instances, pose_state)),
            pose_state,
        );
        let meshes =
            || instances.iter().zip(&levels).map(|(instance, &level)| (instance, instance.shape.mesh_at(level)));
        let count: usize = meshes().map(|(_, mesh)| mesh.vertices.len()).sum();
        let (moments, every_frame) = sample_moments(model, count, options.clip);
        let (mut scratch, mut is_framed) = (Vec::new(), Vec::new());
        if let Some(inlier_bounds) = inlier_bounds.map(|inlier_bounds| inlier_bounds.padded(0.02)) {
            pose_state.pose(model, AnimationTime { clip: options.clip, ..AnimationTime::default() });
            for (instance, mesh) in meshes() {
                is_framed.extend(
                    pose_state.positions(instance, mesh, &mut scratch).map(|position| inlier_bounds.contains(position)),
                );
            }
        }
        let mut bounds = Self::around(model, options, moments.len() * count, travel.is_some(), |see| {
            for &time in &moments {
                pose_state.pose(model, time);
                let follow_offset = travel.map_or(DVec3::ZERO, |travel| travel.at(model, time.seconds));
                let mut is_framed = is_framed.iter();
                for (instance, mesh) in meshes() {
                    pose_state
                        .positions(instance, mesh, &mut scratch)
                        .filter(|_| is_framed.next() != Some(&false))
                        .for_each(|position| see(position - follow_offset));
                }
            }
        });
        bounds.exact &= every_frame && levels.iter().all(Option::is_none);
        if inlier_bounds.is_some() { bounds.reaching(rest_bounds(model, instances, pose_state)) } else { bounds }
    }

    fn reaching(self, all: Extent) -> Self {
        let corners = all.corners().map(|corner| self.centring.transform_point3(corner).length());
        Self { reach: corners.into_iter().fold(self.radius, f64::max), ..self }
    }

    /// Around the `count` points that `visit` shows, as often as it is asked.
    fn around(
        model: &Model,
        options: &SubjectOptions,
        count: usize,
        has_ground: bool,
        mut visit: impl FnMut(&mut dyn FnMut(DVec3)),
    ) -> Self {
        let mut extent = Extent::EMPTY;
        visit(&mut |point| extent = extent.with(point));
        // A scene's is whole, so that taking it off and putting it back is exact.
        let (centre, least) =
            if model.defaults.is_exact { (extent.middle().round(), 1.0) } else { (extent.middle(), 1e-80) };
        let mut builder = HullBuilder::new(extent.size() / 2.0, count);
        visit(&mut |point| builder.add(point - centre));
        let (mut hull, exact) = builder.finish();
        let axes = axes(model.defaults.handedness, options.up);
        hull.extend(extent.corners().map(|corner| corner - centre).into_iter().filter(|_| options.dimensions));
        hull.iter_mut().for_each(|point| *point = axes * *point);

        let radius = hull.iter().map(|point| point.length_squared()).fold(0.0, f64::max).sqrt().max(least);
        Self {
            ground: has_ground.then(|| add_ground(&mut hull, radius)),
            centring: DAffine3::from_mat3(axes) * DAffine3::from_translation(-centre),
            radius,
            reach: radius,
            original_view_vector: model.defaults.eye.map(|eye| centre - eye),
            swept_hull: hull::swept(&hull, radius),
            hull,
            exact,
        }
    }
}

/// The box around the boxes of `instances` at rest, where it leaves `pose_state`.
pub(crate) fn rest_bounds(model: &Model, instances: &[Instance], pose_state: &mut PoseState) -> Extent {
    pose_state.pose(model, AnimationTime::default());
    instances
        .iter()
        .map(|instance| instance.shape.extent.mapped(pose_state.world_of(instance)))
        .fold(Extent::EMPTY, Extent::union)
}

/// For each instance, the coarsest level that gives the same fit.
fn fitting_levels(instances: &[Instance], framed: Extent, pose_state: &PoseState) -> Vec<Option<usize>> {
    if instances.iter().map(|instance| instance.shape.mesh.vertices.len()).sum::<usize>() <= FEW_VERTICES {
        return vec![None; instances.len()];
    }
    let most_error = FIT_ERROR * 1.001 * framed.size().max_element();
    let level = |instance: &Instance| {
        let scale = pose_state.scale_of(instance);
        instance.shape.levels().iter().rposition(|level| level.error() * scale <= most_error && scale > 0.0)
    };
    instances.iter().map(level).collect()
}

/// From a file's axes to the original's. A scene's are those already; all others are right-handed.
fn axes(handedness: Handedness, up: UpAxis) -> DMat3 {
    let (right, up) = up.right_and_up();
    DMat3::from_cols(right, up, right.cross(up) * -handedness.z_sign()).transpose()
}

/// The moments to measure at, and whether they are all the poses that there are.
fn sample_moments(model: &Model, vertices: usize, clip: Clip) -> (Vec<AnimationTime>, bool) {
    let affordable = (PLACING_BUDGET / (vertices + model.counts().parts)).clamp(24, 4096) as u64;
    let seconds = clip.seconds(model);
    if seconds > 0.0 {
        let steps = ((seconds * 50.0).ceil() as u64).min(affordable);
        let time = |step: u64| AnimationTime { frame: 0, clip, seconds: seconds * step as f64 / steps as f64 };
        return ((0..=steps).map(time).collect(), false);
    }
    let frames = model.tree.loop_frames();
    // Golden-ratio steps fall in time with no track, as even steps could.
    let scattered = |sample: u64| (u128::from(sample.wrapping_mul(0x9e37_79b9_7f4a_7c15)) * u128::from(frames)) >> 64;
    let frame = |sample: u64| if frames <= affordable { sample.into() } else { scattered(sample) as i128 };
    let time = |sample| AnimationTime { frame: frame(sample), clip, seconds: 0.0 };
    ((0..frames.min(affordable)).map(time).collect(), frames <= affordable)
}

/// Adds what must be in the picture to a centred `hull`, and returns the ground's height: that of its lowest point.
fn add_ground(hull: &mut Vec<DVec3>, figure_radius: f64) -> f64 {
    let height = hull.iter().fold(0.0, |lowest: f64, point| lowest.min(point.y));
    let around =
        (0..12).map(|step| DVec2::from_angle(f64::from(step * 30).to_radians()) * FITTED_GROUND_RADIUS * figure_radius);
    hull.extend(around.map(|at| DVec3::new(at.x, height, at.y)));
    height
}
