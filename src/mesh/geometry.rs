//! Defines [`Mesh`], the form in which geometry is stored for drawing.

use std::sync::OnceLock;

use super::density::EdgeDensity;
use super::edges_by_size::EdgesBySize;
use super::elements::Elements;
use super::packed::PackedEdges;
use super::primitives::{Edge, RUN_LENGTH};
use super::spheres::{self, ElementList, Sphere, Spheres};
use super::value::Value;
use crate::math::Point;

/// Whether a mesh's faces enclose a volume. Each variant promises more than the one before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Closure {
    #[default]
    Open,
    Closed,
    /// The mesh is closed, and neighbouring faces have the same winding.
    Oriented,
}

/// Geometry in flat arrays, ready to draw.
#[derive(Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Point>,
    /// What moves each vertex: the index of its part in a scene, or of its binding in a skin. A rigid mesh has none.
    pub bindings: Vec<u32>,
    /// The value of the model's kept field at each vertex. It is empty if the mesh has none.
    pub values: Vec<Value>,
    /// The triangles, lines and points. Triangles hide what is behind them, whatever their winding.
    pub elements: Elements,
    /// The file's loose lines in their original order, and then the boundary and crease edges. Each of the latter is
    /// ranked by the size of the detail that it belongs to.
    pub features: EdgesBySize,
    /// The other edges of the file's polygons.
    pub smooth: PackedEdges,
    /// The feature and smooth edges where the surface curves so sharply that it may be a thin rod, ranked by curvature.
    pub thin_edges: EdgesBySize,
    /// Vertices on the rims of holes, stored as zero-length edges and ranked by the reciprocal of the hole's size.
    pub openings: EdgesBySize,
    /// Whether each vertex of a noisy scan is on a real crease or a border. It is empty for any other mesh.
    pub(super) is_clear_of_noise: Vec<bool>,
    pub density: EdgeDensity,
    pub closure: Closure,
    /// The number of triangles that were removed because they used a vertex twice.
    pub collapsed: usize,
    /// Roughly how many triangles and lines are copies of others, beyond the few copies that ordinary files have.
    pub(super) duplicates: usize,
    /// Whether this is a point cloud whose points followed a smooth path in the file's order.
    pub is_trajectory: bool,
    /// The bounding spheres are built when a frame first culls part of the mesh.
    pub(super) spheres: OnceLock<Spheres>,
}

impl Mesh {
    pub(super) fn from_points(vertices: Vec<Point>) -> Self {
        let elements = Elements { points: (0..vertices.len() as u32).collect(), ..Elements::default() };
        Self { vertices, elements, closure: Closure::Oriented, ..Self::default() }
    }

    pub fn with_values(self, values: Vec<Value>) -> Self {
        Self { values, ..self }
    }

    /// Whether the mesh is rigid and has only points.
    pub fn is_cloud(&self) -> bool {
        self.elements.triangles.is_empty() && self.edge_count() == 0 && self.bindings.is_empty()
    }

    /// The number of triangles, feature edges and points. Smooth edges are not counted.
    pub fn element_count(&self) -> usize {
        self.elements.triangles.len() + self.features.all().len() + self.elements.points.len()
    }

    /// Whether a feature edge is only the noise of a scan.
    #[inline]
    pub fn is_noise(&self, edge: Edge) -> bool {
        !self.is_clear_of_noise.is_empty() && edge.iter().any(|&end| !self.is_clear_of_noise[end as usize])
    }

    pub fn edge_count(&self) -> usize {
        self.features.all().len() + self.smooth.len()
    }

    /// Returns the bounding spheres of the runs of elements, and builds them on the first call.
    pub fn spheres(&self) -> &Spheres {
        self.spheres.get_or_init(|| self.build_spheres())
    }

    fn build_spheres(&self) -> Spheres {
        let vertices = &self.vertices;
        Spheres(ElementList::ALL.map(|list| match list {
            ElementList::Triangles => spheres::around_runs(vertices, &self.elements.triangles),
            ElementList::Features => spheres::around_runs(vertices, self.features.all()),
            ElementList::ThinEdges => spheres::around_runs(vertices, self.thin_edges.all()),
            ElementList::Smooth => spheres::around_packed_runs(vertices, &self.smooth),
            ElementList::Points => {
                self.elements.points.chunks(RUN_LENGTH).map(|run| Sphere::around(vertices, run)).collect()
            }
        }))
    }

    /// Makes every bounding sphere infinite, so that nothing is ever culled.
    #[cfg(test)]
    pub fn always_in_view(mut self) -> Self {
        let mut spheres = self.build_spheres();
        for sphere in spheres.0.iter_mut().flatten() {
            sphere.radius = f32::INFINITY;
        }
        self.spheres = spheres.into();
        self
    }
}
