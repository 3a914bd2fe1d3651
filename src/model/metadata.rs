//! Describes what is known about a model apart from its geometry.

use std::path::PathBuf;
use std::sync::Arc;

use super::distribution::Distribution;
use super::field::Fields;
use super::layers::Layers;
use super::links::LoadedGeometry;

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
    /// No file: the model was made with a [`ModelBuilder`](super::ModelBuilder).
    Built,
    /// The 3D Manufacturing Format, as slicers save it.
    ThreeMf,
    /// COLLADA's static geometry.
    Collada,
    /// A robot in the Unified Robot Description Format.
    Urdf,
    /// Geomview's Object File Format.
    Off,
    /// A table of points as text: XYZ, CSV or PTS.
    Xyz,
    /// The Point Cloud Library's PCD.
    Pcd,
    /// A NumPy array of points, or an NPZ archive of arrays.
    Npy,
    /// A lidar survey, as LAS or LAZ.
    Las,
    /// A simulation's grid and fields, in any of VTK's legacy and XML formats.
    Vtk,
    /// The moves of a 3D printer that extrude. They are drawn as a coarse surface, and counted as edges.
    Gcode,
    /// A part or an assembly in STEP (ISO 10303). Its triangles only approximate the file's surfaces.
    Step,
    /// A lidar scan as the KITTI data set stores it.
    Kitti,
    /// The points of a COLMAP reconstruction, as text or binary.
    Colmap,
}

/// The number of elements of each kind in a model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// The number of jointed parts: a scene's parts, glTF nodes, BVH joints, or the parts added to a builder.
    pub parts: usize,
    /// The number of vertices after those that coincide are welded.
    pub vertices: usize,
    /// The number of edges that [`LineStyle::Wire`](crate::LineStyle::Wire) draws.
    pub edges: usize,
    /// The number of triangles before degenerate ones are removed. A polygon of n corners counts as n − 2.
    pub triangles: usize,
    /// The number of points that are drawn as points, before any welding. Of a cloud that was thinned because of its
    /// size, only the points that were kept count, and the model's [warning](super::Model::warning) says so.
    pub points: usize,
}

impl Counts {
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            parts: self.parts + other.parts,
            vertices: self.vertices + other.vertices,
            edges: self.edges + other.edges,
            triangles: self.triangles + other.triangles,
            points: self.points + other.points,
        }
    }
}

/// Where a model came from, and what was noticed while reading it.
#[derive(Clone, Debug)]
pub(crate) struct Metadata {
    pub name: String,
    pub format: Format,
    /// The unit of its coordinates, where the format has one.
    pub unit: Option<&'static str>,
    /// Whether the triangles only approximate the file's own surfaces, so that their defects say nothing about it.
    pub is_approximate: bool,
    /// Whether the file loaded although it ends early.
    pub cut_short: bool,
    /// Whether the file's own counts or end marker show that it was written to its end.
    pub is_known_whole: bool,
    /// Whether it came through a pipe, and so cannot be read again for another field.
    #[cfg(feature = "cli")]
    pub is_from_pipe: bool,
    /// The number of points in the file, if the model holds only a sample of them.
    pub sampled_from: Option<u64>,
    /// Whether that sample only stands in for the model while the file is read. Its bounds are then too small.
    pub is_preview: bool,
    pub warning: Option<String>,
    /// The other files that were read, or were looked for and may yet appear.
    pub side_files: Vec<PathBuf>,
    /// The files that belong to the model but are not read, such as its textures.
    pub unread_files: Vec<PathBuf>,
    /// Which geometry was loaded, if it is a robot.
    pub geometry: Option<LoadedGeometry>,
    pub fields: Fields,
    /// How the values of the kept field are distributed, if they are numbers.
    pub distribution: Option<Distribution>,
    /// The strokes that the meshes stand in for, if the model is made in layers.
    pub layers: Option<Arc<Layers>>,
}

impl Metadata {
    /// Puts a warning, if there is one, before those that the model has already.
    #[cfg(feature = "cli")]
    pub fn add_warning(&mut self, warning: Option<String>) {
        self.warning = warning.into_iter().chain(self.warning.take()).reduce(|new, old| format!("{new}; {old}"));
    }

    pub(super) fn new(name: String) -> Self {
        Self {
            name,
            format: Format::Built,
            unit: None,
            is_approximate: false,
            cut_short: false,
            is_known_whole: false,
            #[cfg(feature = "cli")]
            is_from_pipe: false,
            sampled_from: None,
            is_preview: false,
            warning: None,
            side_files: Vec::new(),
            unread_files: Vec::new(),
            geometry: None,
            fields: Fields::default(),
            distribution: None,
            layers: None,
        }
    }
}
