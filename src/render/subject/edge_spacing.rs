//! Measures the typical distance between a subject's edges, from which the automatic style is chosen.

use crate::mesh::{EdgeDensityCounter, HALF_SIZE};
use crate::model::{AnimationTime, Clip, Instance, Model, PoseState};
use crate::render::camera::motion_bounds;
use crate::render::shape_properties::ShapeProperties;

/// The usual distance between the edges of `instances`, in the model's units.
pub(super) fn measure(model: &Model, instances: &[Instance], pose_state: &mut PoseState, clip: Clip) -> f64 {
    // A part that grows counts at its largest.
    let mut scales = vec![0.0f64; instances.len()];
    for step in 0..=if clip == Clip::Rest { 0 } else { 8 } {
        pose_state.pose(model, AnimationTime { frame: 0, clip, seconds: clip.seconds(model) * f64::from(step) / 8.0 });
        scales
            .iter_mut()
            .zip(instances)
            .for_each(|(scale, instance)| *scale = scale.max(pose_state.scale_of(instance)));
    }
    // In the units that they would have as one mesh.
    let unit = motion_bounds::rest_bounds(model, instances, pose_state).size().max_element() / (2.0 * HALF_SIZE);
    let unit = if model.defaults.is_exact { 1.0 } else { scales.iter().copied().fold(unit, f64::max).max(1e-100) };
    let mut density = EdgeDensityCounter::default();
    for (instance, scale) in
        instances.iter().zip(scales).filter(|(instance, _)| ShapeProperties::of(&instance.shape).has_meaningful_edges)
    {
        density.add(&instance.shape.mesh.density, scale / unit);
    }
    density.spacing() * unit
}
