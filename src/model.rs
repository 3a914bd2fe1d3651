//! What is drawn: a tree of named parts over shared meshes, in the file's own units. A model is whole once built.

mod animation;
mod builder;
mod defaults;
mod embedding;
mod error;
mod figure;
mod health;
mod hinge;
pub(crate) mod limits;
mod mesh_builder;
mod metadata;
mod pose_state;
mod robot;
mod selection;
mod shape;
mod skeleton;
mod skin;
mod space;
mod together;
mod travel;
mod tree;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

pub use animation::Animation;
pub(crate) use animation::{Channel, Clip, Interpolation, Keys, Target};
pub use builder::{MeshId, ModelBuilder};
pub(crate) use defaults::{Handedness, ViewDefaults};
pub(crate) use error::Location;
pub use error::{LoadError, LoadErrorKind};
pub(crate) use figure::Limb;
use glam::DAffine3;
pub(crate) use health::Health;
pub(crate) use hinge::{Hinge, SCENE_REACH, Track};
pub use mesh_builder::MeshBuilder;
pub(crate) use mesh_builder::{Connectivity, VertexMotion};
pub(crate) use metadata::Metadata;
pub use metadata::{Counts, Format};
pub(crate) use pose_state::{AnimationTime, PoseState};
pub(crate) use robot::Mimic;
pub use robot::{JointKind, RobotJoint};
pub(crate) use selection::PartName;
pub(crate) use shape::{Deformer, Shape};
pub(crate) use skin::{Binding, Bone, JointWeight, ShiftBits, Skin};
pub use space::{Axis, Bounds, Transform, UpAxis};
pub(crate) use together::TotalSize;
pub(crate) use travel::Travel;
pub use tree::PartId;
pub(crate) use tree::{Joint, Part, PartKind, Pose, Row, Tree};

use crate::cores::Cores;
use crate::math::Extent;

/// A 3D model, still or moving, ready for a [`Viewer`](crate::Viewer).
///
/// It comes from a [file](Self::load) or from a [`ModelBuilder`].
pub struct Model {
    pub(crate) tree: Tree,
    pub(crate) instances: Vec<Instance>,
    /// At rest.
    morph_weights: Vec<f64>,
    animations: Vec<Animation>,
    joints: Vec<RobotJoint>,
    pub(crate) metadata: Metadata,
    pub(crate) defaults: ViewDefaults,
    extent: OnceLock<Extent>,
    health: OnceLock<Health>,
    /// Whether another thread has undertaken to check it.
    is_being_checked: AtomicBool,
}

/// One showing of a shape.
#[derive(Clone)]
pub(crate) struct Instance {
    pub shape: Arc<Shape>,
    pub part: usize,
    /// Where it is within its part.
    pub offset: DAffine3,
    pub origin: Origin,
}

/// Which of several files an instance came from, and where that file's parts and morph weights begin in the model.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Origin {
    pub file: usize,
    pub first_part: usize,
    pub first_weight: usize,
}

impl Model {
    /// The scene's name, or else the file's, free of control codes.
    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    /// The kind of file that it came from.
    pub fn format(&self) -> Format {
        self.metadata.format
    }

    /// Its glTF animations, its BVH motion, or a robot's sweep. A scene has none, though it moves.
    pub fn animations(&self) -> &[Animation] {
        &self.animations
    }

    /// What was wrong with the file, if it loaded all the same.
    pub fn warning(&self) -> Option<&str> {
        self.metadata.warning.as_deref()
    }

    /// The part with this name: the first, if several have it.
    pub fn part(&self, name: &str) -> Option<PartId> {
        self.tree.parts().iter().position(|part| part.is_listed() && part.name == name).map(PartId)
    }

    /// Where a part is on its parent at rest. For a part of another model, the identity.
    ///
    /// To turn a joint in place, give a viewer `Transform::rotation(..).then(rest)`.
    pub fn rest_transform(&self, part: PartId) -> Transform {
        Transform(self.tree.parts().get(part.0).map_or(DAffine3::IDENTITY, |own| match (&own.joint, own.parent) {
            (Joint::Posed(pose), _) => pose.matrix(),
            (Joint::Fixed(matrix), _) => *matrix,
            (Joint::Driven(_) | Joint::Summed(_), parent) => {
                let worlds = PoseState::new(self).worlds;
                parent.map_or(DAffine3::IDENTITY, |parent| worlds[parent].inverse()) * worlds[part.0]
            }
        }))
    }

    /// The box around it at rest, in its own units and axes.
    pub fn bounds(&self) -> Bounds {
        self.extent().into()
    }

    /// How much it has of each kind of element, counting each instance.
    pub fn counts(&self) -> Counts {
        let parts = self.tree.parts().iter().filter(|part| part.kind == PartKind::Jointed).count().max(1);
        self.instances.iter().fold(Counts { parts, ..Counts::default() }, |sum, each| sum.plus(each.shape.counts))
    }

    fn new(
        tree: Tree,
        instances: Vec<Instance>,
        morph_weights: Vec<f64>,
        animations: Vec<Animation>,
        joints: Vec<RobotJoint>,
        metadata: Metadata,
        defaults: ViewDefaults,
    ) -> Self {
        let (extent, health, is_being_checked) = Default::default();
        Self {
            tree,
            instances,
            morph_weights,
            animations,
            joints,
            metadata,
            defaults,
            extent,
            health,
            is_being_checked,
        }
    }

    pub(crate) fn extent(&self) -> Extent {
        *self.extent.get_or_init(|| self.extent_at(AnimationTime::default(), &[]))
    }

    /// Checked when first asked for.
    pub(crate) fn health(&self) -> &Health {
        self.health.get_or_init(|| Health::of(self))
    }

    /// The same, but `None` while another thread is at it.
    pub(crate) fn health_unless_busy(&self) -> Option<&Health> {
        if self.is_being_checked.load(Relaxed) { self.health.get() } else { Some(self.health()) }
    }

    /// Whether the caller is the first to undertake to call [`health`](Self::health) on another thread.
    pub(crate) fn claim_health_check(&self) -> bool {
        self.health.get().is_none() && !self.is_being_checked.swap(true, Relaxed)
    }

    /// With these joints set to these values.
    pub(crate) fn extent_at(&self, moment: AnimationTime, joints: &[(usize, f64)]) -> Extent {
        let mut pose_state = PoseState::new(self);
        joints.iter().for_each(|&(joint, value)| pose_state.set_joint(joint, value));
        pose_state.pose(self, moment);
        pose_state.extent(self, &self.instances)
    }

    pub(crate) fn has_faces(&self) -> bool {
        self.instances.iter().any(|instance| !instance.shape.mesh.elements.triangles.is_empty())
    }

    /// Builds now, on all cores, what a viewer's first frame and first zoom would otherwise build on one.
    ///
    /// It is worth calling for a large model, on the thread that loaded it. The pictures are the same without it.
    pub fn prepare(&self) {
        self.build_levels();
        for instance in &self.instances {
            instance.shape.sampling();
        }
        self.instances.iter().for_each(|instance| instance.shape.build_spheres(Cores::all()));
    }

    /// As much of that as any picture needs.
    pub(crate) fn build_levels(&self) {
        self.instances.iter().for_each(|instance| _ = instance.shape.levels_made_on(Cores::all()));
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model").field("name", &self.name()).field("format", &self.format()).finish_non_exhaustive()
    }
}
