//! Chooses the side from which a long, thin model is first seen, so that it is not seen end on.

use glam::{DVec2, DVec3};

use super::{Format, Model, PoseState, UpAxis};

/// About this many vertices are examined, which is enough to find a direction and too few to take any time.
const SAMPLE_SIZE: usize = 4096;
/// This share of the samples at each end of a direction is left out of its size, as they may be outliers.
const TRIMMED_SHARE: f64 = 0.02;
/// A model is long and thin if its length is at least these multiples of its width and its height. They take in a rod
/// and a four-legged animal, and leave out a car and an upright panel.
const MIN_LENGTH_PER_WIDTH: f64 = 3.0;
const MIN_LENGTH_PER_HEIGHT: f64 = 1.5;
/// A length that is within this many degrees of the line of sight is seen more from its end than from its side.
const END_ON_DEGREES: f64 = 45.0;
/// The angle between the length and the line of sight after turning. The usual view has it for a model that is wide.
const BROADSIDE_DEGREES: f64 = 60.0;

impl Model {
    /// Returns a yaw that shows the model's length, if it is long and thin and its default view would look along it.
    /// Scenes, scans of places, figures and robots keep the views that were chosen for them.
    pub(crate) fn broadside_yaw(&self, up: UpAxis) -> Option<f64> {
        let defaults = &self.defaults;
        let has_own_view = defaults.eye.is_some()
            || defaults.sensor.is_some()
            || defaults.is_terrain_or_room
            || defaults.follow_target.is_some()
            || self.format() == Format::Urdf;
        if has_own_view {
            return None;
        }
        let (right, up) = up.right_and_up();
        let points = self.sample_vertices();
        // In the plan, x points to the front and y to the right, so that the eye's bearing is minus the yaw.
        let plan: Vec<DVec2> =
            points.iter().map(|point| DVec2::new(point.dot(right.cross(up)), point.dot(right))).collect();
        let bearing = principal_angle(&plan);
        let along = DVec2::from_angle(bearing);
        let length = trimmed_size(plan.iter().map(|point| point.dot(along)))?;
        let width = trimmed_size(plan.iter().map(|point| point.perp_dot(along)))?;
        let height = trimmed_size(points.iter().map(|point| point.dot(up)))?;
        let is_long = length > MIN_LENGTH_PER_WIDTH * width && length > MIN_LENGTH_PER_HEIGHT * height;

        let eye_from_length = (-defaults.yaw - bearing.to_degrees() + 90.0).rem_euclid(180.0) - 90.0;
        let turn = BROADSIDE_DEGREES.copysign(eye_from_length) - eye_from_length;
        (is_long && eye_from_length.abs() < END_ON_DEGREES).then(|| (defaults.yaw - turn).round())
    }

    /// Returns the positions of vertices from all over the model, in its rest pose.
    fn sample_vertices(&self) -> Vec<DVec3> {
        let total: usize = self.instances.iter().map(|instance| instance.shape.mesh.vertices.len()).sum();
        let stride = total.div_ceil(SAMPLE_SIZE).max(1);
        let mut pose_state = PoseState::new(self);
        let (mut points, mut deformed) = (Vec::new(), Vec::new());
        // This is the index of the next sample, counted from the present instance's first vertex.
        let mut next = 0;
        for instance in &self.instances {
            let mesh = &instance.shape.mesh;
            if next < mesh.vertices.len() {
                deformed.clear();
                let to_world = pose_state.place(instance, mesh, &mut deformed);
                let vertices = if instance.shape.deformer.is_some() { &deformed[..] } else { &mesh.vertices };
                while next < mesh.vertices.len() {
                    points.extend(vertices.get(next).map(|vertex| to_world.transform_point3(vertex.to_float())));
                    next += stride;
                }
            }
            next -= mesh.vertices.len();
        }
        points
    }
}

/// Returns the angle in radians of the first principal component of `points`.
fn principal_angle(points: &[DVec2]) -> f64 {
    let mean = points.iter().sum::<DVec2>() / points.len() as f64;
    // Squaring an offset as a complex number doubles its angle, so that opposite offsets add up.
    let doubled: DVec2 = points.iter().map(|point| (point - mean).rotate(point - mean)).sum();
    doubled.to_angle() / 2.0
}

/// Returns the range of `values` without their extremes, or `None` if there are none.
fn trimmed_size(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    let trimmed = (values.len() as f64 * TRIMMED_SHARE) as usize;
    let kept = &values[trimmed..values.len() - trimmed];
    Some(kept.last()? - kept.first()?)
}
