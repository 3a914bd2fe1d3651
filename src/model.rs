//! What is drawn: a mesh, and the tree of parts that moves it. Loaders check their input, so a model is always valid.

mod animation;
mod edges;
mod interner;
mod mesh;
mod polygons;
mod ranked;
mod rig;
mod scene;
mod simplify;
mod spheres;
mod tree;
mod weld;

use std::path::PathBuf;

pub use animation::Animation;
pub(crate) use animation::{Channel, Interpolation, Keys, Target};
use glam::DVec3;
pub(crate) use interner::Interner;
pub(crate) use mesh::{Edge, Elements, Mesh, Triangle};
pub(crate) use ranked::Ranked;
pub(crate) use rig::{Bond, Bone, Joint, Pose, Pull, Rig};
pub(crate) use scene::{Hinge, Scene, Track};
pub(crate) use simplify::Level;
use spheres::Spheres;
pub(crate) use spheres::{RUN, Sphere};
pub(crate) use tree::{Part, Tree};
pub(crate) use weld::{HALF_SIZE, weld};

/// A 3D model, still or moving, ready for a [`Viewer`](crate::Viewer).
pub struct Model {
    pub(crate) name: String,
    pub(crate) mesh: Mesh,
    /// Coarser and coarser stand-ins for the mesh.
    pub(crate) levels: Vec<Level>,
    pub(crate) motion: Motion,
    pub(crate) facts: Facts,
}

/// How a model's points are placed in the world: the one place where kinds of model differ.
pub(crate) enum Motion {
    Still,
    /// As in the original: each part's angles are added to its parent's.
    Summed(Scene),
    /// As in glTF and BVH: each part's transform is composed with its parent's.
    Composed(Box<Rig>),
}

/// What the file said, before any clean-up.
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only `wirebird info` reads most of them"))]
pub(crate) struct Facts {
    pub format: Format,
    pub parts: usize,
    /// After welding.
    pub vertices: usize,
    pub edges: usize,
    pub triangles: usize,
    /// The lowest and highest corners in the file's own units, where they are known without posing the model.
    pub bounds: Option<[DVec3; 2]>,
    /// Whether the file loaded although it ends early.
    pub cut_short: bool,
    pub warning: Option<String>,
    /// The other files that were read.
    pub side_files: Vec<PathBuf>,
}

impl Facts {
    pub fn new(format: Format, parts: usize, triangles: usize, mesh: &Mesh) -> Self {
        let (vertices, edges) = (mesh.points.len(), mesh.edge_count());
        Self {
            format,
            parts,
            vertices,
            edges,
            triangles,
            bounds: None,
            cut_short: false,
            warning: None,
            side_files: Vec::new(),
        }
    }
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
    /// glTF 2.0, as JSON or binary.
    Gltf,
    /// Biovision motion capture.
    Bvh,
}

impl Format {
    /// The name in lower case, as `wirebird info` has it.
    pub fn name(self) -> &'static str {
        ["scene", "obj", "stl", "ply", "gltf", "bvh"][self as usize]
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

    /// Its glTF animations or its BVH motion. A scene has none, though it moves.
    pub fn animations(&self) -> &[Animation] {
        self.rig().map_or(&[], |rig| &rig.animations)
    }

    /// What was wrong with the file, if it loaded all the same.
    pub fn warning(&self) -> Option<&str> {
        self.facts.warning.as_deref()
    }

    pub(crate) fn new(mesh: Mesh, motion: Motion, facts: Facts) -> Self {
        Self { name: String::new(), mesh, levels: Vec::new(), motion, facts }
    }

    /// Adds what keeps a large model quick to draw. A scene stays as it is, to be exact, and so does a made-up body.
    pub(crate) fn index(&mut self) {
        match &self.motion {
            Motion::Still => {
                self.levels = simplify::levels(&self.mesh, |_| 0);
                for mesh in self.levels.iter_mut().map(|level| &mut level.mesh).chain([&mut self.mesh]) {
                    mesh.spheres = Spheres::around(mesh);
                }
            }
            Motion::Composed(rig) if self.mesh.armature.is_empty() => {
                self.levels = simplify::levels(&self.mesh, |bond| rig.bonds[bond as usize].strongest_bone());
            }
            _ => {}
        }
    }

    /// The mesh of one of the levels, or else the file's.
    pub(crate) fn mesh_at(&self, level: Option<usize>) -> &Mesh {
        level.map_or(&self.mesh, |level| &self.levels[level].mesh)
    }

    pub(crate) fn rig(&self) -> Option<&Rig> {
        if let Motion::Composed(rig) = &self.motion { Some(rig) } else { None }
    }

    /// The frames after which a scene repeats; 1 for any other model.
    pub(crate) fn loop_frames(&self) -> u64 {
        if let Motion::Summed(scene) = &self.motion { scene.loop_frames } else { 1 }
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model").field("name", &self.name).field("format", &self.format()).finish_non_exhaustive()
    }
}
