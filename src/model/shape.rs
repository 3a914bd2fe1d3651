//! A mesh that parts can share, with what it takes to draw it at any size.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::DAffine3;

use super::{Connectivity, Counts, Skin};
use crate::cores::Cores;
use crate::math::{Extent, Point};
use crate::mesh::{self, Elements, Level, Mesh, Unwelded};

/// Finding the spheres around so many elements does not hold up a key.
const QUICKLY_BOUNDED: usize = 1_500_000;

pub(crate) struct Shape {
    pub mesh: Mesh,
    /// From the mesh's fixed-point space to the file's units.
    pub to_file: DAffine3,
    /// In the file's units.
    pub extent: Extent,
    /// What moves its vertices one by one, unless it is rigid.
    pub deformer: Option<Deformer>,
    pub counts: Counts,
    /// The file's own vertices and elements, if welding changed what the health check would find.
    pub(super) unwelded: Option<Box<Unwelded>>,
    pub(super) connectivity: Connectivity,
    /// How many degenerate triangles were removed from each group. It is empty if none were.
    pub(super) collapsed_by_group: Vec<usize>,
    /// Whether it may be one of many, each small in the picture.
    pub(super) is_one_of_many: bool,
    pub(super) levels: OnceLock<Vec<Level>>,
    pub(super) sampling: OnceLock<Option<f64>>,
}

#[derive(Clone)]
pub(crate) enum Deformer {
    /// A scene's: each vertex swings with the part that its binding is the index of.
    Hinges,
    Skin(Arc<Skin>),
}

impl Shape {
    pub(super) fn new(mesh: Mesh, to_file: DAffine3, deformer: Option<Deformer>) -> Self {
        let extent = Extent::of(mesh.vertices.iter().map(|vertex| vertex.to_float())).mapped(to_file);
        Self::within(extent, mesh, to_file, deformer)
    }

    pub(super) fn within(extent: Extent, mesh: Mesh, to_file: DAffine3, deformer: Option<Deformer>) -> Self {
        let (triangles, points) = (mesh.elements.triangles.len(), mesh.elements.points.len());
        let counts = Counts { parts: 0, vertices: mesh.vertices.len(), edges: mesh.edge_count(), triangles, points };
        Self {
            mesh,
            to_file,
            extent,
            deformer,
            counts,
            unwelded: None,
            connectivity: Connectivity::default(),
            collapsed_by_group: Vec::new(),
            is_one_of_many: false,
            levels: OnceLock::new(),
            sampling: OnceLock::new(),
        }
    }

    /// The vertices that [`file_elements`](Self::file_elements) refer to.
    pub(super) fn file_vertices(&self) -> &[Point] {
        self.unwelded.as_ref().map_or(&self.mesh.vertices, |unwelded| &unwelded.vertices)
    }

    /// The elements, connected as they are in the file.
    pub(super) fn file_elements(&self) -> &Elements {
        self.unwelded.as_ref().map_or(&self.mesh.elements, |unwelded| &unwelded.elements)
    }

    /// Another mesh in its space, that moves as it does.
    pub(super) fn alike(&self, mesh: Mesh) -> Self {
        Self { is_one_of_many: self.is_one_of_many, ..Self::new(mesh, self.to_file, self.deformer.clone()) }
    }

    /// Coarser and coarser stand-ins for the mesh. A scene has none, to be exact, and nor has a made-up body.
    pub fn levels(&self) -> &[Level] {
        self.levels_made_on(Cores::ONE)
    }

    /// Only for the meshes that are so large that a key would wait for them.
    pub(super) fn build_spheres(&self, cores: Cores) {
        let meshes = [&self.mesh].into_iter().chain(self.levels().iter().map(|level| &level.mesh));
        let large = meshes.filter(|mesh| self.deformer.is_none() && mesh.element_count() > QUICKLY_BOUNDED);
        cores.worth(self.mesh.element_count()).visit(large, |mesh| _ = mesh.spheres());
    }

    pub(super) fn levels_made_on(&self, cores: Cores) -> &[Level] {
        self.levels.get_or_init(|| match &self.deformer {
            None => mesh::levels(&self.mesh, self.is_one_of_many, cores, |_| 0),
            Some(Deformer::Skin(skin)) if !self.is_generated_body() => {
                mesh::levels(&self.mesh, false, cores, |binding| skin.bindings[binding as usize].strongest_bone())
            }
            Some(_) => Vec::new(),
        })
    }

    /// The distance between its points in the mesh's units, if it is a cloud that samples a surface.
    pub fn sampling(&self) -> Option<f64> {
        *self.sampling.get_or_init(|| mesh::surface_spacing(&self.mesh).filter(|_| !self.is_hinged()))
    }

    /// The mesh of one of the levels, or else the file's.
    pub fn mesh_at(&self, level: Option<usize>) -> &Mesh {
        level.map_or(&self.mesh, |level| &self.levels()[level].mesh)
    }

    /// A shape of its own for some of its elements, unless there are none.
    pub(super) fn excerpt(&self, elements: Elements) -> Option<Self> {
        (!elements.is_empty()).then(|| self.alike(self.mesh.excerpt(elements)))
    }

    /// A shape for the groups with these ascending indices, unless they are empty. Unlike an
    /// [`excerpt`](Self::excerpt), it keeps all that is needed to count, measure and check them.
    pub(super) fn with_only_groups(&self, groups: &[usize]) -> Option<Self> {
        let mut shape = self.excerpt(copy_groups(&self.mesh.elements, groups))?;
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

    /// The part that does most to move a vertex, unless it is rigid.
    pub(super) fn part_of(&self, vertex: u32) -> Option<usize> {
        let binding = *self.mesh.bindings.get(vertex as usize)? as usize;
        Some(match self.deformer.as_ref()? {
            Deformer::Hinges => binding,
            Deformer::Skin(skin) => skin.bones[skin.bindings[binding].strongest_bone() as usize].part,
        })
    }

    /// Whether its faces are a body for a skeleton that came without one.
    pub fn is_generated_body(&self) -> bool {
        !self.mesh.elements.armature.is_empty()
    }

    pub fn is_hinged(&self) -> bool {
        matches!(self.deformer, Some(Deformer::Hinges))
    }
}

/// The triangles of each group. The first range is of those before any group.
pub(super) fn triangle_ranges(elements: &Elements) -> impl Iterator<Item = Range<usize>> {
    let boundaries = || elements.groups.iter().map(|group| group.first[0]);
    let starts = [0].into_iter().chain(boundaries());
    starts.zip(boundaries().chain([elements.triangles.len()])).map(|(start, end)| start..end)
}

/// The elements of the groups with these ascending indices, still in their groups.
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
    /// A copy with no levels of detail, of which nothing is ever out of view.
    pub fn without_shortcuts(&self) -> Self {
        let mesh =
            Mesh::new(self.mesh.vertices.clone(), self.mesh.bindings.clone(), self.mesh.elements.clone(), Cores::ONE);
        Self { levels: Vec::new().into(), ..self.alike(mesh.always_in_view()) }
    }
}
