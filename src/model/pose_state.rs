//! Computes where a model's parts and vertices are at a given time.

use glam::{DAffine3, DVec3};

use super::hinge::HingePose;
use super::skin::Skinner;
use super::{Clip, Deformer, Instance, Joint, Model, Origin, Part, PartId, Pose, Transform};
use crate::math::{Point, largest_scale};
use crate::mesh::Mesh;

/// A point in a model's motion. The pose depends on this alone and not on earlier frames, so seeking, stepping back and
/// dropping frames cost nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct AnimationTime {
    /// The frame number, which drives hinges.
    pub frame: i128,
    pub clip: Clip,
    /// The time since the clip began.
    pub seconds: f64,
}

/// The current pose of a model. Its buffers are reused, so that posing another frame does not allocate.
#[derive(Default)]
pub(crate) struct PoseState {
    /// For each part, the transform relative to its parent that the host program has set, if any.
    overrides: Vec<Option<DAffine3>>,
    is_overridden: bool,
    poses: Vec<Pose>,
    hinge_poses: Vec<HingePose>,
    morph_weights: Vec<f64>,
    /// The value that each robot joint is set to.
    joint_values: Vec<f64>,
    /// The same values, except for those that the clip sets.
    played_values: Vec<f64>,
    /// How far the clip has moved each robot joint from that value, from -1 to 1.
    sweeps: Vec<f64>,
    /// Each part's transform to the world.
    pub worlds: Vec<DAffine3>,
    skinner: Skinner,
    /// A buffer for deformed vertices, which is kept to avoid allocating.
    pub(super) scratch: Vec<Point>,
}

impl PoseState {
    /// Creates the pose of `model` at `time`. Each entry of `joints` is the index of a robot joint and a value for it.
    pub fn at(model: &Model, time: AnimationTime, joints: &[(usize, f64)]) -> Self {
        let mut pose_state = Self::new(model);
        for &(joint, value) in joints {
            pose_state.set_joint(joint, value);
        }
        pose_state.pose(model, time);
        pose_state
    }

    /// Creates the rest pose of `model`.
    pub fn new(model: &Model) -> Self {
        let count = model.tree.parts().len();
        let mut pose_state = Self {
            overrides: vec![None; count],
            is_overridden: false,
            poses: vec![Pose::IDENTITY; count],
            hinge_poses: vec![HingePose::default(); count],
            morph_weights: Vec::new(),
            joint_values: vec![0.0; model.joints.len()],
            played_values: Vec::new(),
            sweeps: vec![0.0; model.joints.len()],
            worlds: vec![DAffine3::IDENTITY; count],
            skinner: Skinner::default(),
            scratch: Vec::new(),
        };
        pose_state.pose(model, AnimationTime::default());
        pose_state
    }

    /// Replaces a part's transform relative to its parent, from the next [`pose`](Self::pose) on. An unknown part or a
    /// transform that is not finite is ignored.
    pub fn set_override(&mut self, part: usize, transform: DAffine3) {
        if part < self.overrides.len() && transform.is_finite() {
            self.overrides[part] = Some(transform);
            self.is_overridden = true;
        }
    }

    /// Sets the value of the robot joint with this index, from the next [`pose`](Self::pose) on.
    pub fn set_joint(&mut self, joint: usize, value: f64) {
        self.joint_values[joint] = value;
    }

    /// Returns the value of a robot joint in the current pose.
    pub fn joint_value(&self, model: &Model, joint: usize) -> f64 {
        model.joint_value(joint, &self.played_values, |leader| self.sweeps[leader])
    }

    /// Computes every part's world transform at `time` by forward kinematics, visiting parents before their children.
    pub fn pose(&mut self, model: &Model, time: AnimationTime) {
        for (pose, part) in self.poses.iter_mut().zip(model.tree.parts()) {
            *pose = part.rest();
        }
        self.morph_weights.clone_from(&model.morph_weights);
        self.played_values.clone_from(&self.joint_values);
        self.sweeps.fill(0.0);
        let seconds = time.clip.looped(model, time.seconds);
        for animation in time.clip.animations(model) {
            animation.apply(
                seconds,
                &mut self.poses,
                &mut self.morph_weights,
                &mut self.sweeps,
                &mut self.played_values,
            );
        }
        for (index, Part { parent, joint, .. }) in model.tree.depth_first() {
            let local = match joint {
                Joint::Posed(_) => self.poses[index].matrix(),
                Joint::Fixed(matrix) => *matrix,
                Joint::Driven(joint) => model.joints[*joint].transform(self.joint_value(model, *joint)),
                Joint::Hinged(hinge) => {
                    let parent = parent.map_or(HingePose::default(), |parent| self.hinge_poses[parent]);
                    self.hinge_poses[index] = hinge.pose(parent, time.frame);
                    parent.matrix().inverse() * self.hinge_poses[index].matrix()
                }
            };
            let local = self.overrides[index].unwrap_or(local);
            self.worlds[index] = parent.map_or(local, |parent| self.worlds[parent] * local);
        }
    }

    /// Returns the state of each part's hinge in the current pose.
    #[cfg(feature = "cli")]
    pub fn hinge_poses(&self) -> &[HingePose] {
        &self.hinge_poses
    }

    /// Returns whether the model can be in any pose other than the rest pose.
    pub fn may_be_moved(&self, model: &Model) -> bool {
        self.is_overridden || !model.animations.is_empty() || !model.joints.is_empty() || model.tree.has_hinges()
    }

    /// Returns the transform from an instance's file units to the world, ignoring any deformation.
    #[inline]
    pub fn world_of(&self, instance: &Instance) -> DAffine3 {
        self.worlds[instance.part] * instance.offset
    }

    /// Returns the approximate length in the world of one unit of the instance's fixed-point mesh.
    pub fn scale_of(&self, instance: &Instance) -> f64 {
        largest_scale(&self.world_of(instance)) * instance.shape.to_file.matrix3.x_axis.x
    }

    /// Poses `mesh`, which is one of the instance's levels of detail, and returns the transform from its vertices to
    /// the world.
    ///
    /// For a rigid shape, the transform applies to the mesh's own vertices. For any other shape, it applies to the
    /// deformed vertices, which are appended to `placed`.
    pub fn place(&mut self, instance: &Instance, mesh: &Mesh, placed: &mut Vec<Point>) -> DAffine3 {
        let shape = &instance.shape;
        let bound_vertices = mesh.vertices.iter().zip(&mesh.bindings);
        let Origin { first_part, first_weight, .. } = instance.origin;
        match &shape.deformer {
            None => self.world_of(instance) * shape.to_file,
            // An override can be any transform, which a hinge's integer arithmetic cannot express.
            Some(Deformer::Hinges) if self.is_overridden => {
                let moved = |(vertex, &part): (&Point, &u32)| {
                    self.worlds[first_part + part as usize].transform_point3(vertex.to_float())
                };
                placed.extend(bound_vertices.map(moved).map(Point::nearest));
                DAffine3::IDENTITY
            }
            Some(Deformer::Hinges) => {
                placed.extend(
                    bound_vertices.map(|(&vertex, &part)| self.hinge_poses[first_part + part as usize].place(vertex)),
                );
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

    /// Returns the world position of each vertex of `mesh`. `scratch` is overwritten.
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
}

impl Model {
    /// Returns a part's transform relative to its parent in the rest pose, or the identity if there is no such part.
    ///
    /// To rotate a joint in place, give a viewer `Transform::rotation(..).then(rest)`.
    pub fn rest_transform(&self, part: PartId) -> Transform {
        let Some(Part { joint, parent, .. }) = self.tree.parts().get(part.0) else { return Transform::IDENTITY };
        Transform(match joint {
            Joint::Posed(pose) => pose.matrix(),
            Joint::Fixed(matrix) => *matrix,
            Joint::Driven(_) | Joint::Hinged(_) => {
                let worlds = PoseState::new(self).worlds;
                parent.map_or(DAffine3::IDENTITY, |parent| worlds[parent].inverse()) * worlds[part.0]
            }
        })
    }
}
