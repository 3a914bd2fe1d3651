//! Where a model's parts and vertices are at a given moment.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::hinge::Swing;
use super::limits::coordinate;
use super::skin::Skinner;
use super::{Clip, Deformer, Instance, Joint, LoadError, Model, Origin, Part, Pose};
use crate::math::{Extent, Point, largest_scale};
use crate::mesh::Mesh;

/// A posture is a function of this alone, so seeking, stepping back and dropping frames cost nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AnimationTime {
    /// For hinges.
    pub frame: i128,
    pub clip: Clip,
    /// Since the clip began.
    pub seconds: f64,
}

/// It has all its memory from the start.
#[derive(Default)]
pub(crate) struct PoseState {
    /// For each part, the place on its parent that a program has given it.
    overrides: Vec<Option<DAffine3>>,
    is_overridden: bool,
    poses: Vec<Pose>,
    swings: Vec<Swing>,
    morph_weights: Vec<f64>,
    /// For each of a robot's joints, what it is set to, and how far the clip sweeps it from there.
    joint_values: Vec<f64>,
    sweeps: Vec<f64>,
    /// Each part's transform to the world.
    pub worlds: Vec<DAffine3>,
    skinner: Skinner,
    scratch: Vec<Point>,
}

impl PoseState {
    /// At rest.
    pub fn new(model: &Model) -> Self {
        let count = model.tree.parts().len();
        let mut pose_state = Self {
            overrides: vec![None; count],
            is_overridden: false,
            poses: vec![Pose::IDENTITY; count],
            swings: vec![Swing::default(); count],
            morph_weights: Vec::new(),
            joint_values: vec![0.0; model.joints.len()],
            sweeps: vec![0.0; model.joints.len()],
            worlds: vec![DAffine3::IDENTITY; count],
            skinner: Skinner::default(),
            scratch: Vec::new(),
        };
        pose_state.pose(model, AnimationTime::default());
        pose_state
    }

    /// From the next [`pose`](Self::pose) on, `part` is here on its parent whatever its joint says.
    pub fn set_override(&mut self, part: usize, transform: DAffine3) {
        if let Some(slot) = self.overrides.get_mut(part).filter(|_| transform.is_finite()) {
            (*slot, self.is_overridden) = (Some(transform), true);
        }
    }

    /// From the next [`pose`](Self::pose) on, the robot's joint with this index has this value.
    pub fn set_joint(&mut self, joint: usize, value: f64) {
        self.joint_values[joint] = value;
    }

    /// As it was last posed.
    pub fn joint_value(&self, model: &Model, joint: usize) -> f64 {
        model.joint_value(joint, &self.joint_values, |leader| self.sweeps[leader])
    }

    pub fn pose(&mut self, model: &Model, moment: AnimationTime) {
        self.poses.iter_mut().zip(model.tree.parts()).for_each(|(pose, part)| *pose = part.rest());
        self.morph_weights.clone_from(&model.morph_weights);
        self.sweeps.fill(0.0);
        let seconds = moment.clip.looped(model, moment.seconds);
        for animation in moment.clip.animations(model) {
            animation.apply(seconds, &mut self.poses, &mut self.morph_weights, &mut self.sweeps);
        }
        for (index, Part { parent, joint, .. }) in model.tree.depth_first() {
            let own = match joint {
                Joint::Posed(_) => self.poses[index].matrix(),
                Joint::Fixed(matrix) => *matrix,
                Joint::Driven(joint) => model.joints[*joint].transform(self.joint_value(model, *joint)),
                Joint::Summed(hinge) => {
                    let parent = parent.map_or(Swing::default(), |parent| self.swings[parent]);
                    self.swings[index] = hinge.swing(parent, moment.frame);
                    parent.matrix().inverse() * self.swings[index].matrix()
                }
            };
            let own = self.overrides[index].unwrap_or(own);
            self.worlds[index] = parent.map_or(own, |parent| self.worlds[parent] * own);
        }
    }

    /// Whether any pose of it differs from the one at rest.
    pub fn may_be_moved(&self, model: &Model) -> bool {
        self.is_overridden || !model.animations.is_empty() || !model.joints.is_empty() || model.tree.has_hinges()
    }

    /// The map from an instance's own units to the world, as if it were rigid.
    #[inline]
    pub fn world_of(&self, instance: &Instance) -> DAffine3 {
        self.worlds[instance.part] * instance.offset
    }

    /// About how many of the world's units one of the mesh's makes.
    pub fn scale_of(&self, instance: &Instance) -> f64 {
        largest_scale(&self.world_of(instance)) * instance.shape.to_file.matrix3.x_axis.x
    }

    /// Returns the map to the world from the vertices of `mesh`, which is one of the instance's levels. Those of a
    /// rigid shape are its own; any others are added to `placed`.
    pub fn place(&mut self, instance: &Instance, mesh: &Mesh, placed: &mut Vec<Point>) -> DAffine3 {
        let (shape, bound) = (&instance.shape, mesh.vertices.iter().zip(&mesh.bindings));
        let Origin { first_part, first_weight, .. } = instance.origin;
        match &shape.deformer {
            None => self.world_of(instance) * shape.to_file,
            Some(Deformer::Hinges) if self.is_overridden => {
                let moved = |(vertex, &part): (&Point, &u32)| {
                    self.worlds[first_part + part as usize].transform_point3(vertex.to_float())
                };
                placed.extend(bound.map(moved).map(Point::nearest));
                DAffine3::IDENTITY
            }
            Some(Deformer::Hinges) => {
                placed.extend(bound.map(|(&vertex, &part)| self.swings[first_part + part as usize].place(vertex)));
                self.world_of(instance)
            }
            Some(Deformer::Skin(skin)) => {
                let to_world = self.skinner.pose(
                    skin,
                    shape.to_file,
                    &self.worlds[first_part..],
                    &self.morph_weights[first_weight..],
                );
                self.skinner.place(skin, mesh, placed);
                to_world
            }
        }
    }

    /// The place in the world of each vertex of `mesh`. `scratch` is only for its memory.
    pub fn positions<'a>(
        &mut self,
        instance: &Instance,
        mesh: &'a Mesh,
        scratch: &'a mut Vec<Point>,
    ) -> impl Iterator<Item = DVec3> + use<'a> {
        scratch.clear();
        let to_world = self.place(instance, mesh, scratch);
        let vertices = if instance.shape.deformer.is_some() { &scratch[..] } else { &mesh.vertices };
        vertices.iter().map(move |vertex| to_world.transform_point3(vertex.to_float()))
    }

    /// The box around `instances`, to the digits that have survived. A made-up body's is that of its joints.
    pub fn extent(&mut self, model: &Model, instances: &[Instance]) -> Extent {
        let (mut scratch, mut is_exact) = (std::mem::take(&mut self.scratch), true);
        let mut of_instance = |instance: &Instance| {
            let (shape, world) = (&instance.shape, self.world_of(instance));
            let stays_square = world.matrix3.to_cols_array().iter().filter(|&&entry| entry != 0.0).count() <= 3;
            is_exact &= stays_square && shape.deformer.is_none();
            match &shape.deformer {
                None if stays_square => shape.extent.mapped(world),
                Some(Deformer::Skin(skin))
                    if model.defaults.follow_target.is_some() && Arc::ptr_eq(shape, &model.instances[0].shape) =>
                {
                    Extent::of(skin.bones.iter().map(|bone| self.worlds[bone.part].translation))
                }
                _ => Extent::of(self.positions(instance, &shape.mesh, &mut scratch)),
            }
        };
        let extent = instances.iter().map(&mut of_instance).fold(Extent::EMPTY, Extent::union);
        self.scratch = scratch;
        let moves = !model.animations.is_empty() || instances.iter().any(|instance| instance.shape.deformer.is_some());
        let steps = 10f64.powf(if moves { 6.0 } else { 7.0 } - extent.size().max_element().max(1e-30).log10().ceil());
        if is_exact && !moves {
            extent
        } else {
            Extent::of([extent.low, extent.high].map(|corner| (corner * steps).round() / steps))
        }
    }

    /// Checks that no transform takes a mesh beyond what can be reckoned with.
    pub(super) fn check_reach(&self, model: &Model) -> Result<(), LoadError> {
        model.instances.iter().try_for_each(|instance| {
            let (world, Extent { low, high }) = (self.world_of(instance), instance.shape.extent);
            let reach = world.matrix3.abs() * low.abs().max(high.abs()) + world.translation.abs();
            reach.to_array().into_iter().try_for_each(|value| coordinate(value).map(drop))
        })
    }
}
