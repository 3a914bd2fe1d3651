//! A mesh that parts can share, with what it takes to draw it at any size.

use std::sync::{Arc, OnceLock};

use glam::DAffine3;

use super::{Counts, Skin};
use crate::cores::Cores;
use crate::math::Extent;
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
    pub(super) unwelded: Option<Unwelded>,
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
        let (unwelded, is_one_of_many, levels, sampling) = Default::default();
        Self { mesh, to_file, extent, deformer, counts, unwelded, is_one_of_many, levels, sampling }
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
            Some(Deformer::Skin(skin)) if !self.is_made_up() => {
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

    /// The part that does most to move a vertex, unless it is rigid.
    pub(super) fn part_of(&self, vertex: u32) -> Option<usize> {
        let binding = *self.mesh.bindings.get(vertex as usize)? as usize;
        Some(match self.deformer.as_ref()? {
            Deformer::Hinges => binding,
            Deformer::Skin(skin) => skin.bones[skin.bindings[binding].strongest_bone() as usize].part,
        })
    }

    /// Whether its faces are a body for a skeleton that came without one.
    pub fn is_made_up(&self) -> bool {
        !self.mesh.elements.armature.is_empty()
    }

    pub fn is_hinged(&self) -> bool {
        matches!(self.deformer, Some(Deformer::Hinges))
    }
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
