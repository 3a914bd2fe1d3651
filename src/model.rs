//! Defines a model: a tree of named parts that show shared meshes, in the file's own units.
//!
//! A model does not change once it is built. Whatever varies with time is kept in a [`PoseState`].

mod animation;
mod bounds;
mod builder;
mod clips;
mod comparison;
mod defaults;
mod distribution;
#[cfg(feature = "urdf")]
mod embedding;
mod error;
mod field;
mod figure;
mod file_mesh;
mod follow_path;
mod health;
mod hinge;
mod instance;
mod layers;
pub(crate) mod limits;
mod links;
#[cfg(feature = "cli")]
mod long_axis;
mod mesh_builder;
mod metadata;
mod own_frames;
mod pose_state;
mod proportions;
#[cfg(feature = "cli")]
mod reach;
mod request;
mod robot;
mod scan_view;
mod selection;
mod shape;
mod skeleton;
mod skin;
mod space;
mod thinning;
#[cfg(feature = "cli")]
mod together;
mod trail;
#[cfg(feature = "cli")]
mod trajectory;
mod tree;
#[cfg(feature = "vtk")]
mod volume;

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

pub use animation::Animation;
pub(crate) use animation::{Channel, Clip, Interpolation, Keys, Target};
pub use builder::{MeshId, ModelBuilder};
pub(crate) use comparison::{Comparison, Difference};
#[cfg(feature = "cli")]
pub(crate) use comparison::{DISTANCE, Distances, Patch, Peak};
pub(crate) use defaults::{Handedness, Sensor, ViewDefaults};
pub(crate) use distribution::{Distribution, PERCENTILE_SAMPLE_SIZE, SharedDistribution, range_without_outliers};
pub(crate) use error::Location;
pub use error::{LoadError, LoadErrorKind};
#[cfg(feature = "cli")]
pub(crate) use field::Fields;
pub(crate) use field::{Field, FieldKind, FieldRequest, FieldSummary, RGB, ValueRange};
pub(crate) use follow_path::FollowPath;
pub use health::Health;
#[cfg(feature = "cli")]
pub(crate) use hinge::HingePose;
pub(crate) use hinge::{Hinge, MAX_SCENE_RADIUS, Track};
pub(crate) use instance::{Instance, Origin};
pub(crate) use layers::{LayerRange, Layers, Stroke};
#[cfg(feature = "cli")]
pub(crate) use layers::{counts_of, extent_of};
#[cfg(feature = "urdf")]
pub(crate) use links::LoadedGeometry;
pub(crate) use links::{LinkPose, RobotGeometry};
pub use mesh_builder::MeshBuilder;
pub(crate) use mesh_builder::VertexMotion;
pub(crate) use metadata::Metadata;
pub use metadata::{Counts, Format};
pub(crate) use pose_state::{AnimationTime, PoseState};
pub(crate) use proportions::SkeletonJoint;
pub(crate) use request::ReadRequest;
#[cfg(feature = "urdf")]
pub(crate) use robot::Mimic;
pub use robot::{JointKind, RobotJoint};
pub(crate) use selection::PartName;
pub(crate) use shape::{Connectivity, Deformer, Shape};
pub(crate) use skin::{Binding, Bone, JointWeight, ShiftBits, Skin};
pub use space::{Axis, Bounds, Transform, UpAxis};
pub(crate) use thinning::{DroppedPoints, PointShare};
#[cfg(feature = "cli")]
pub(crate) use together::TotalSize;
pub(crate) use trail::Trail;
#[cfg(feature = "cli")]
pub(crate) use trajectory::{JointTrack, Trajectory};
pub use tree::PartId;
#[cfg(feature = "cli")]
pub(crate) use tree::Row;
pub(crate) use tree::{Joint, Part, PartKind, Pose, Tree};

use crate::cores::Cores;
use crate::math::Extent;

/// A 3D model, still or moving, ready for a [`Viewer`](crate::Viewer).
///
/// It comes from a [file](Self::load) or from a [`ModelBuilder`].
pub struct Model {
    pub(crate) tree: Tree,
    pub(crate) instances: Vec<Instance>,
    /// The weight of each morph target in the rest pose.
    morph_weights: Vec<f64>,
    animations: Vec<Animation>,
    joints: Vec<RobotJoint>,
    pub(crate) metadata: Metadata,
    pub(crate) defaults: ViewDefaults,
    /// How it differs from a reference, if it has been compared with one.
    pub(crate) comparison: Option<Box<Comparison>>,
    /// The bounding box of the rest pose, which is computed on first use.
    extent: OnceLock<Extent>,
    health: OnceLock<Health>,
    /// Whether a background thread has claimed the health check.
    is_being_checked: AtomicBool,
}

impl Model {
    /// Returns the scene's name, or the file's name if the scene has none, with control codes removed.
    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    /// Returns the format of the file that the model came from.
    pub fn format(&self) -> Format {
        self.metadata.format
    }

    /// Returns the model's glTF animations, its BVH motion, or a robot's sweep through its joints.
    ///
    /// A TOML scene has no animations, although it moves.
    pub fn animations(&self) -> &[Animation] {
        &self.animations
    }

    /// Returns a description of what was wrong with the file, if it loaded in spite of a problem.
    pub fn warning(&self) -> Option<&str> {
        self.metadata.warning.as_deref()
    }

    /// Returns the part with this name. If several parts have it, returns the first.
    pub fn part(&self, name: &str) -> Option<PartId> {
        self.tree.parts().iter().position(|part| part.is_listed() && part.name == name).map(PartId)
    }

    /// Returns the movable joints in the file's order, if the model is a robot.
    pub fn joints(&self) -> &[RobotJoint] {
        &self.joints
    }

    /// Returns the number of elements of each kind. A mesh is counted once for each instance of it.
    pub fn counts(&self) -> Counts {
        let parts = self.tree.parts().iter().filter(|part| part.kind == PartKind::Jointed).count().max(1);
        let mut total = Counts { parts, ..Counts::default() };
        for instance in &self.instances {
            total = total.plus(instance.shape.counts);
        }
        total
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
        Self {
            tree,
            instances,
            morph_weights,
            animations,
            joints,
            metadata,
            defaults,
            comparison: None,
            extent: OnceLock::new(),
            health: OnceLock::new(),
            is_being_checked: AtomicBool::new(false),
        }
    }

    /// Returns the index of the robot joint that moves a part on its parent, if there is one.
    pub(crate) fn joint_of(&self, part: usize) -> Option<usize> {
        if let Joint::Driven(index) = self.tree.parts()[part].joint { Some(index) } else { None }
    }

    /// Returns the joint that must be set to move `joint`: the one that it mimics, or `joint` itself.
    pub(crate) fn leader_of(&self, joint: usize) -> usize {
        self.joints[joint].mimic.map_or(joint, |mimic| mimic.leader)
    }

    /// Returns a joint's value, given the value that each joint is set to and how far each is swept from there.
    pub(crate) fn joint_value(&self, joint: usize, values: &[f64], sweep_of: impl Fn(usize) -> f64) -> f64 {
        let leader = self.leader_of(joint);
        let value = self.joints[leader].swept(values[leader], sweep_of(leader));
        self.joints[joint].mimic.map_or(value, |mimic| value * mimic.multiplier + mimic.offset)
    }

    /// Returns whether the model was made from several that are shown [together](Self::together).
    pub(crate) fn has_several_files(&self) -> bool {
        self.instances.last().is_some_and(|instance| instance.origin.file > 0)
    }

    /// Whether it has faces, or points that sample a surface. Without either, all the styles draw it alike.
    pub(crate) fn has_surfaces(&self) -> bool {
        self.has_faces() || self.instances.iter().any(|instance| instance.shape.surface_spacing().is_some())
    }

    pub(crate) fn has_faces(&self) -> bool {
        self.instances.iter().any(|instance| !instance.shape.mesh.elements.triangles.is_empty())
    }

    /// Builds now, on all cores, the data that a viewer would otherwise build on one core for its first frame and its
    /// first zoom.
    ///
    /// It is worth calling for a large model, on the thread that loaded it. The pictures are the same without it.
    pub fn prepare(&self) {
        self.build_levels();
        for instance in &self.instances {
            instance.shape.surface_spacing();
        }
        for instance in &self.instances {
            instance.shape.build_spheres(Cores::all());
        }
        if let Some(comparison) = self.kept_comparison() {
            comparison.colored.prepare();
        }
    }

    /// Builds the levels of detail, which are the part of [`prepare`](Self::prepare) that every picture needs.
    pub(crate) fn build_levels(&self) {
        for instance in &self.instances {
            instance.shape.build_levels(Cores::all());
        }
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model").field("name", &self.name()).field("format", &self.format()).finish_non_exhaustive()
    }
}
