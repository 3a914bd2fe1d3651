//! What is drawn: a mesh, and the tree of parts that moves it. Loaders check their input, so a model is always valid.

mod mesh;
mod scene;
mod tree;

pub(crate) use mesh::{Edge, Mesh};
pub(crate) use scene::{Hinge, Scene, Track};
pub(crate) use tree::{Part, Tree};

/// A 3D model, still or moving, ready for a [`Viewer`](crate::Viewer).
pub struct Model {
    pub(crate) name: String,
    pub(crate) mesh: Mesh,
    pub(crate) motion: Motion,
}

/// How a model's points are placed in the world: the one place where kinds of model differ.
pub(crate) enum Motion {
    /// As in the original: each part's angles are added to its parent's.
    Summed(Scene),
}

impl Model {
    /// The scene's name, or else the file's, free of control codes.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model").field("name", &self.name).finish_non_exhaustive()
    }
}
