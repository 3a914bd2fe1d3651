//! Defines a shape: a mesh that parts can share, with the data that is needed to draw it at any size.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::DAffine3;

use super::{Counts, Skin};
use crate::cores::Cores;
use crate::math::{Extent, Point};
use crate::mesh::{self, Elements, Level, Mesh, Piece, Unwelded};

/// The bounding spheres of a mesh up to this size are built when a zoom first needs them, which is quick enough not to
/// delay a key. Those of a larger mesh are built in advance, which makes loading slower.
const MAX_ELEMENTS_FOR_LAZY_SPHERES: usize = 1_500_000;

pub(crate) struct Shape {
    pub mesh: Mesh,
    /// The transform from the mesh's fixed-point space to the file's units.
    pub to_file: DAffine3,
    /// The bounding box, in the file's units.
    pub extent: Extent,
    /// What moves the vertices individually. It is `None` for a rigid shape.
    pub deformer: Option<Deformer>,
    pub counts: Counts,
    /// The shape to draw the values from, if they change abruptly at some vertices of `mesh`.
    pub with_seams: Option<Arc<Self>>,
    /// Whether this is such a shape.
    pub(super) has_seams: bool,
    /// The cells that the mesh encloses, in the file's units, if they have values for a section to show.
    pub interior: Box<[Piece]>,
    /// Whether its faces only stand in for the model's [layers](super::Layers), and so are not the file's own.
    pub is_stand_in: bool,
    /// The file's own vertices and elements, if welding changed what the health check would find.
    pub(super) unwelded: Option<Box<Unwelded>>,
    pub(super) connectivity: Connectivity,
    /// How many degenerate triangles were removed from each group. It is empty if none were.
    pub(super) collapsed_by_group: Vec<usize>,
    /// Whether the model has several instances, so that this shape may be small in the picture.
    pub(super) is_one_of_many: bool,
    /// The part at the hips, if the shape was generated to show a whole skeleton. Its bounds are then those of the
    /// joints, because the file says nothing about the thickness of the body.
    pub(super) skeleton_root: Option<usize>,
    pub(super) levels: OnceLock<Vec<Level>>,
    pub(super) sampling: OnceLock<Option<f64>>,
}

/// How the health check decides that two faces share a vertex.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Connectivity {
    /// Vertices at the same position are one vertex. Most formats repeat vertices freely.
    #[default]
    ByPosition,
    /// Only the file's indices count, as the 3MF specification requires.
    ByIndex,
}

#[derive(Clone)]
pub(crate) enum Deformer {
    /// Each vertex moves rigidly with one hinged part, whose index is its binding. Scenes use this.
    Hinges,
    Skin(Arc<Skin>),
}

impl Shape {
    pub(super) fn new(mesh: Mesh, to_file: DAffine3, deformer: Option<Deformer>) -> Self {
        let extent = Extent::of(mesh.vertices.iter().map(|vertex| vertex.to_float())).mapped(to_file);
        Self::with_extent(extent, mesh, to_file, deformer)
    }

    pub(super) fn with_extent(extent: Extent, mesh: Mesh, to_file: DAffine3, deformer: Option<Deformer>) -> Self {
        let triangles = mesh.elements.triangles.len();
        let points = mesh.elements.points.len();
        let counts = Counts { parts: 0, vertices: mesh.vertices.len(), edges: mesh.edge_count(), triangles, points };
        Self {
            mesh,
            to_file,
            extent,
            deformer,
            counts,
            with_seams: None,
            has_seams: false,
            interior: Box::default(),
            is_stand_in: false,
            unwelded: None,
            connectivity: Connectivity::default(),
            collapsed_by_group: Vec::new(),
            is_one_of_many: false,
            skeleton_root: None,
            levels: OnceLock::new(),
            sampling: OnceLock::new(),
        }
    }

    /// Returns the vertices that [`file_elements`](Self::file_elements) refer to.
    pub fn file_vertices(&self) -> &[Point] {
        self.unwelded.as_ref().map_or(&self.mesh.vertices, |unwelded| &unwelded.vertices)
    }

    /// Returns the elements, connected as they are in the file.
    pub fn file_elements(&self) -> &Elements {
        self.unwelded.as_ref().map_or(&self.mesh.elements, |unwelded| &unwelded.elements)
    }

    /// Makes a shape for another mesh that is in the same fixed-point space and has the same deformer.
    pub(super) fn with_mesh(&self, mesh: Mesh) -> Self {
        Self { is_one_of_many: self.is_one_of_many, ..Self::new(mesh, self.to_file, self.deformer.clone()) }
    }

    /// Makes the value of [`with_seams`](Self::with_seams) from a mesh in the same space.
    pub(super) fn seam_shape(&self, mut mesh: Mesh) -> Arc<Self> {
        mesh.closure = self.mesh.closure;
        Arc::new(Self { has_seams: true, ..self.with_mesh(mesh) })
    }

    /// Returns the levels of detail, from fine to coarse. A hinged shape has none because it must be drawn exactly, and
    /// a generated body has none either.
    pub fn levels(&self) -> &[Level] {
        self.build_levels(Cores::ONE)
    }

    /// Builds the bounding spheres of those meshes that are too large to have them built on demand.
    pub(super) fn build_spheres(&self, cores: Cores) {
        let meshes = [&self.mesh].into_iter().chain(self.levels().iter().map(|level| &level.mesh));
        let large =
            meshes.filter(|mesh| self.deformer.is_none() && mesh.element_count() > MAX_ELEMENTS_FOR_LAZY_SPHERES);
        cores.for_elements(self.mesh.element_count()).visit(large, |mesh| _ = mesh.spheres());
    }

    /// Returns the levels of detail, building them on `cores` if they do not exist yet.
    pub(super) fn build_levels(&self, cores: Cores) -> &[Level] {
        if let Some(with_seams) = self.with_seams.as_ref().filter(|_| self.levels.get().is_none()) {
            with_seams.build_levels(cores);
        }
        self.levels.get_or_init(|| match &self.deformer {
            _ if self.has_seams => mesh::levels_with_seams(&self.mesh),
            None => mesh::levels(&self.mesh, self.is_one_of_many, cores, |_| 0),
            Some(Deformer::Skin(skin)) if !self.is_generated_body() => {
                mesh::levels(&self.mesh, false, cores, |binding| skin.bindings[binding as usize].strongest_bone())
            }
            Some(_) => Vec::new(),
        })
    }

    /// Returns the spacing of the points in the mesh's units, if the shape is a point cloud that samples a surface.
    pub fn surface_spacing(&self) -> Option<f64> {
        *self.sampling.get_or_init(|| mesh::surface_spacing(&self.mesh).filter(|_| !self.is_hinged()))
    }

    /// Returns the mesh of a level of detail, or the full mesh for `None`.
    pub fn mesh_at(&self, level: Option<usize>) -> &Mesh {
        level.map_or(&self.mesh, |level| &self.levels()[level].mesh)
    }

    /// Makes a separate shape from the elements that `pick` returns, unless there are none.
    pub(super) fn excerpt(&self, pick: impl Fn(&Self) -> Elements) -> Option<Self> {
        let elements = Some(pick(self)).filter(|elements| !elements.is_empty())?;
        let mut shape = self.with_mesh(self.mesh.excerpt(elements));
        shape.with_seams = self.with_seams.as_ref().map(|whole| shape.seam_shape(whole.mesh.excerpt(pick(whole))));
        Some(shape)
    }

    /// Makes a shape from the groups with these ascending indices, or returns `None` if they are empty. Unlike an
    /// [`excerpt`](Self::excerpt), it keeps all that is needed to count, measure and check them.
    #[cfg(feature = "cli")]
    pub(super) fn with_only_groups(&self, groups: &[usize]) -> Option<Self> {
        let mut shape = self.excerpt(|shape| copy_groups(&shape.mesh.elements, groups))?;
        shape.connectivity = self.connectivity;
        shape.unwelded = self.unwelded.as_ref().map(|whole| {
            Box::new(Unwelded { vertices: whole.vertices.clone(), elements: copy_groups(&whole.elements, groups) })
        });
        shape.mesh.collapsed = groups.iter().filter_map(|&group| self.collapsed_by_group.get(group)).sum();
        shape.counts.triangles += shape.mesh.collapsed;
        // Rounding to the last decimal place that fixed point holds gives back the file's own numbers.
        let steps_per_unit = 10f64.powf(-self.to_file.matrix3.x_axis.x.log10().ceil());
        let corners = [shape.extent.low, shape.extent.high];
        shape.extent = Extent::of(corners.map(|corner| (corner * steps_per_unit).round() / steps_per_unit));
        Some(shape)
    }

    /// Returns the part that has the most influence on a vertex, or `None` if the shape is rigid.
    pub(super) fn part_of(&self, vertex: u32) -> Option<usize> {
        self.part_of_binding(*self.mesh.bindings.get(vertex as usize)?)
    }

    /// Returns the part that has the most influence on the vertices with this binding, in any level of detail.
    pub fn part_of_binding(&self, binding: u32) -> Option<usize> {
        let binding = binding as usize;
        Some(match self.deformer.as_ref()? {
            Deformer::Hinges => binding,
            Deformer::Skin(skin) => skin.bones[skin.bindings[binding].strongest_bone() as usize].part,
        })
    }

    /// Returns whether the faces are a body that was generated for a bare skeleton.
    pub fn is_generated_body(&self) -> bool {
        !self.mesh.elements.armature.is_empty()
    }

    pub fn is_hinged(&self) -> bool {
        matches!(self.deformer, Some(Deformer::Hinges))
    }
}

/// Returns the range of triangles in each group. The first range holds the triangles that come before any group.
pub(super) fn triangle_ranges(elements: &Elements) -> impl Iterator<Item = Range<usize>> {
    let boundaries = || elements.groups.iter().map(|group| group.first[0]);
    let starts = [0].into_iter().chain(boundaries());
    starts.zip(boundaries().chain([elements.triangles.len()])).map(|(start, end)| start..end)
}

/// Copies the groups with these ascending indices, keeping each element in its group.
#[cfg(feature = "cli")]
fn copy_groups(elements: &Elements, groups: &[usize]) -> Elements {
    let mut copy = Elements::default();
    for &group in groups {
        if group > 0 {
            let mut header = elements.groups[group - 1];
            header.first = [copy.triangles.len(), copy.lines.len(), copy.points.len()];
            copy.groups.push(header);
        }
        copy.append(elements.subset([group].into_iter(), |_, _| true));
    }
    copy
}

#[cfg(test)]
impl Shape {
    /// Returns a copy that has no levels of detail and is never culled.
    pub fn without_shortcuts(&self) -> Self {
        let mesh =
            Mesh::new(self.mesh.vertices.clone(), self.mesh.bindings.clone(), self.mesh.elements.clone(), Cores::ONE);
        Self { levels: Vec::new().into(), skeleton_root: self.skeleton_root, ..self.with_mesh(mesh.always_in_view()) }
    }
}
