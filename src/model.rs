//! What is drawn: a mesh, and the tree of parts that moves it. Loaders check their input, so a model is always valid.

mod edges;
mod mesh;
mod polygons;
mod ranked;
mod scene;
mod tree;
mod weld;

use glam::DVec3;
pub(crate) use mesh::{Edge, Elements, Mesh, Triangle};
pub(crate) use ranked::Ranked;
pub(crate) use scene::{Hinge, Scene, Track};
pub(crate) use tree::{Part, Tree};
pub(crate) use weld::{Interner, weld};

/// A 3D model, still or moving, ready for a [`Viewer`](crate::Viewer).
pub struct Model {
    pub(crate) name: String,
    pub(crate) mesh: Mesh,
    pub(crate) motion: Motion,
    pub(crate) facts: Facts,
}

/// How a model's points are placed in the world: the one place where kinds of model differ.
pub(crate) enum Motion {
    Still,
    /// As in the original: each part's angles are added to its parent's.
    Summed(Scene),
}

/// What the file said, before any clean-up.
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only `wirebird info` reads most of them"))]
pub(crate) struct Facts {
    pub format: Format,
    pub parts: usize,
    pub triangles: usize,
    /// The lowest and highest corners in the file's own units, where they are known without posing the model.
    pub bounds: Option<[DVec3; 2]>,
    /// Whether the file loaded although it ends early.
    pub cut_short: bool,
}

/// A kind of model file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// wirebird's own jointed scenes, in TOML.
    Scene,
    /// Wavefront OBJ.
    Obj,
    /// STL, text or binary.
    Stl,
    /// PLY, text or binary.
    Ply,
}

impl Format {
    /// The name in lower case, as `wirebird info` has it.
    pub fn name(self) -> &'static str {
        ["scene", "obj", "stl", "ply"][self as usize]
    }
}

impl Model {
    /// The scene's name, or else the file's, free of control codes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The kind of file that it came from.
    pub fn format(&self) -> Format {
        self.facts.format
    }

    pub(crate) fn moves(&self) -> bool {
        match &self.motion {
            Motion::Still => false,
            Motion::Summed(scene) => scene.loop_frames > 1,
        }
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model").field("name", &self.name).field("format", &self.format()).finish_non_exhaustive()
    }
}
