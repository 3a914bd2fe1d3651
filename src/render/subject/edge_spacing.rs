//! Measures the typical distance between a subject's edges, from which the automatic style is chosen.

use crate::mesh::{EdgeDensityCounter, HALF_SIZE};
use crate::model::{AnimationTime, Clip, Instance, Model, PoseState};
use crate::render::camera::motion_bounds;
use crate::render::shape_properties::ShapeProperties;

/// A clip is sampled in this many steps to find each part's largest scale. The result only guides the choice of
/// style, so a few are enough.
const CLIP_STEPS: u32 = 8;
/// This lower limit avoids a division by zero for a model with no size.
const MIN_UNIT: f64 = 1e-100;

/// Returns the typical distance between the edges of `instances`, in the model's units.
pub(super) fn measure(model: &Model, instances: &[Instance], pose_state: &mut PoseState, clip: Clip) -> f64 {
    // A part that grows counts at its largest.
    let mut scales = vec![0.0f64; instances.len()];
    let last_step = if clip == Clip::Rest { 0 } else { CLIP_STEPS };
    for step in 0..=last_step {
        let seconds = clip.seconds(model) * f64::from(step) / f64::from(CLIP_STEPS);
        pose_state.pose(model, AnimationTime { frame: 0, clip, seconds });
        for (scale, instance) in scales.iter_mut().zip(instances) {
            *scale = scale.max(pose_state.scale_of(instance));
        }
    }
    // Densities are added in the fixed-point unit that the instances would have if they were one mesh.
    let unit = motion_bounds::rest_bounds(model, instances, pose_state).size().max_element() / (2.0 * HALF_SIZE);
    let unit = if model.defaults.is_exact { 1.0 } else { scales.iter().copied().fold(unit, f64::max).max(MIN_UNIT) };
    let mut density = EdgeDensityCounter::default();
    for (instance, scale) in instances.iter().zip(scales) {
        if ShapeProperties::of(&instance.shape).has_meaningful_edges {
            density.add(&instance.shape.mesh.density, scale / unit);
        }
    }
    density.spacing() * unit
}
