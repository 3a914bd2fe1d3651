//! Computes the bounding box of a posed model.

use glam::DAffine3;

use super::limits::coordinate;
use super::{AnimationTime, Bounds, Deformer, Instance, LoadError, Model, PoseState};
use crate::math::Extent;

/// Bounds that are computed from fixed-point vertices are rounded to this many digits of the model's size, to hide the
/// error of quantisation.
const STILL_DIGITS: f64 = 7.0;
/// Skinning and `f32` keyframes lose more precision, so the bounds of a moving model keep one digit fewer.
const MOVING_DIGITS: f64 = 6.0;
/// This keeps the logarithm of the size finite when the model is a single point.
const MIN_SIZE: f64 = 1e-30;

impl Model {
    /// Returns the bounding box of the rest pose, in the model's own units and axes.
    pub fn bounds(&self) -> Bounds {
        self.extent().into()
    }

    /// Returns the bounding box of the rest pose.
    pub(crate) fn extent(&self) -> Extent {
        *self.extent.get_or_init(|| self.extent_at(AnimationTime::default(), &[]))
    }

    /// Returns the bounding box at `time`. Each entry of `joints` is the index of a robot joint and a value for it.
    pub(crate) fn extent_at(&self, time: AnimationTime, joints: &[(usize, f64)]) -> Extent {
        let mut pose_state = PoseState::at(self, time, joints);
        pose_state.extent(self, &self.instances)
    }
}

impl PoseState {
    /// Returns the bounding box of `instances` in this pose, rounded to the digits that are reliable.
    pub fn extent(&mut self, model: &Model, instances: &[Instance]) -> Extent {
        let mut extent = Extent::EMPTY;
        let mut is_exact = true;
        let mut moves = !model.animations.is_empty();
        for instance in instances {
            let world = self.world_of(instance);
            let is_rigid = instance.shape.deformer.is_none();
            moves |= !is_rigid;
            if is_rigid && is_axis_aligned(&world) {
                extent = extent.union(instance.shape.extent.mapped(world));
            } else {
                is_exact = false;
                extent = extent.union(self.measure(instance));
            }
        }
        if is_exact && !moves {
            return extent;
        }
        let digits = if moves { MOVING_DIGITS } else { STILL_DIGITS };
        let steps_per_unit = 10f64.powf(digits - extent.size().max_element().max(MIN_SIZE).log10().ceil());
        Extent::of([extent.low, extent.high].map(|corner| (corner * steps_per_unit).round() / steps_per_unit))
    }

    /// Returns the bounding box of an instance's posed vertices, or of its joints if the shape stands for a skeleton.
    fn measure(&mut self, instance: &Instance) -> Extent {
        let shape = &instance.shape;
        if let (Some(_), Some(Deformer::Skin(skin))) = (shape.skeleton_root, &shape.deformer) {
            let worlds = &self.worlds[instance.origin.first_part..];
            return Extent::of(skin.bones.iter().map(|bone| worlds[bone.part].translation));
        }
        let mut scratch = std::mem::take(&mut self.scratch);
        let extent = Extent::of(self.positions(instance, &shape.mesh, &mut scratch));
        self.scratch = scratch;
        extent
    }

    /// Checks that no transform takes a mesh beyond the limit on coordinates.
    pub(super) fn check_coordinates(&self, model: &Model) -> Result<(), LoadError> {
        for instance in &model.instances {
            let world = self.world_of(instance);
            let Extent { low, high } = instance.shape.extent;
            let farthest = world.matrix3.abs() * low.abs().max(high.abs()) + world.translation.abs();
            for value in farthest.to_array() {
                coordinate(value)?;
            }
        }
        Ok(())
    }
}

/// Returns whether `transform` maps axes onto axes, so that a transformed bounding box is still tight.
fn is_axis_aligned(transform: &DAffine3) -> bool {
    transform.matrix3.to_cols_array().iter().filter(|&&entry| entry != 0.0).count() <= 3
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use std::sync::Arc;

    use crate::model::{Model, ModelBuilder, SkeletonJoint, Transform};

    /// Builds a generated body on a straight skeleton whose three joints are at y = 0, 4 and 8, and at the given x.
    fn figure(x: f64) -> Model {
        let mut builder = ModelBuilder::new("figure");
        let [hips, knee, foot] = ["hips", "knee", "foot"].map(|name| builder.add_part(name));
        builder.set_transform(hips, Transform::translation([x, 0.0, 0.0]));
        let mut joints = vec![SkeletonJoint { parent: None, socket: hips.0, turning: hips.0, slides: false }];
        for [parent, child] in [[hips, knee], [knee, foot]] {
            builder.set_parent(child, parent);
            builder.set_transform(child, Transform::translation([0.0, 4.0, 0.0]));
            joints.push(SkeletonJoint { parent: Some(parent.0), socket: parent.0, turning: child.0, slides: false });
        }
        builder.add_figure(&joints).unwrap();
        builder.build().unwrap()
    }

    #[test]
    fn a_generated_body_is_bounded_by_its_joints_alone_or_with_others() {
        let alone = figure(1.0).bounds();
        assert_eq!([alone.min, alone.max], [[1.0, 0.0, 0.0], [1.0, 8.0, 0.0]]);
        assert_eq!(figure(1.0).with_only(&[0]).unwrap().bounds(), alone);

        let both = Model::together(&[figure(1.0), figure(3.0)].map(Arc::new)).unwrap().bounds();
        assert_eq!([both.min, both.max], [[1.0, 0.0, 0.0], [3.0, 8.0, 0.0]]);
    }

    #[test]
    fn one_limb_is_bounded_by_its_own_surface() {
        let shin = figure(0.0).with_only(&[1]).unwrap().bounds();
        assert!((3.0..4.0).contains(&shin.min[1]) && (8.0..9.0).contains(&shin.max[1]), "{shin:?}");
        assert!(shin.min[0] < 0.0 && shin.max[0] > 0.0, "{shin:?}");
    }
}
