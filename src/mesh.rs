//! Geometry in fixed point: welding, cutting polygons, finding edges, and levels of detail.

mod density;
mod edges;
mod edges_by_size;
mod elements;
mod interner;
mod morton;
mod order;
mod packed;
mod polygons;
mod positions;
mod repeats;
mod sampling;
mod simplify;
mod spans;
mod spheres;
mod union_find;
mod weld;

use density::EdgeDensity;
pub(crate) use density::EdgeDensityCounter;
use edges_by_size::EdgesBySize;
pub(crate) use elements::Elements;
pub(crate) use interner::Interner;
pub(crate) use packed::PackedEdges;
pub(crate) use positions::Positions;
pub(crate) use sampling::surface_spacing;
pub(crate) use simplify::{Level, levels};
pub(crate) use spheres::{List, RUN, Sphere, Spheres};
pub(crate) use union_find::UnionFind;
pub(crate) use weld::{HALF_SIZE, Unwelded, WeldOptions, cloud, weld};

use crate::cores::Cores;
use crate::math::Point;

/// Two indices into [`Mesh::vertices`].
pub(crate) type Edge = [u32; 2];
pub(crate) type Triangle = [u32; 3];

/// Whether a mesh's faces shut in a space.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Closure {
    #[default]
    Open,
    Closed,
    /// Closed, and neighbouring faces are wound the same way.
    Wound,
}

/// Geometry in flat arrays, ready to draw.
#[derive(Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Point>,
    /// What moves each vertex: the index of its part in a scene, or of its binding in a skin. Empty for a rigid mesh.
    pub bindings: Vec<u32>,
    /// Its triangles hide what is behind them, whichever way they are wound.
    pub elements: Elements,
    /// Loose lines in the file's order, then borders and creases, by the size of the drawing that each is a part of.
    pub features: EdgesBySize,
    /// The other edges of the file's polygons.
    pub smooth: PackedEdges,
    /// Edges of either kind where the surface curves so tightly that it may be a thin rod, by their curvature.
    pub thin_edges: EdgesBySize,
    /// Vertices on the rims of holes, as edges of no length, by one over the size of the hole.
    pub openings: EdgesBySize,
    pub density: EdgeDensity,
    pub closure: Closure,
    /// The triangles that were dropped, as two of their corners were one.
    pub collapsed: usize,
    /// About how many of its triangles and lines are copies of others, beyond the few that ordinary files have.
    repeats: usize,
    /// Whether it is a cloud whose points came in the order of a smooth path.
    is_trajectory: bool,
    /// Built when a frame first leaves out some of the mesh.
    spheres: std::sync::OnceLock<Spheres>,
}

impl Mesh {
    /// Every index in `elements` must be that of one of `vertices`.
    pub fn new(vertices: Vec<Point>, bindings: Vec<u32>, mut elements: Elements, cores: Cores) -> Self {
        polygons::cut_concave(&vertices, &mut elements);
        let before = elements.triangles.len();
        polygons::drop_collapsed(&mut elements);
        order::gather_scattered(&vertices, &mut elements, cores);
        Self { collapsed: before - elements.triangles.len(), ..Self::of_triangles(vertices, bindings, elements, cores) }
    }

    fn of_points(vertices: Vec<Point>) -> Self {
        let elements = Elements { points: (0..vertices.len() as u32).collect(), ..Elements::default() };
        Self { vertices, elements, closure: Closure::Wound, ..Self::default() }
    }

    /// Whether it is rigid points and nothing else.
    fn is_cloud(&self) -> bool {
        self.elements.triangles.len() + self.edge_count() + self.bindings.len() == 0
    }

    /// Loose `lines` on some of `vertices`, with each connected group of them as one of the openings.
    pub fn of_marks(vertices: Vec<Point>, bindings: Vec<u32>, lines: Vec<Edge>) -> Self {
        let elements = Elements { lines, ..Elements::default() };
        let mut mesh = Self { vertices, bindings, ..Self::default() }.excerpt(elements);
        mesh.openings = edges::one_of_each_group(&mesh, &mesh.elements.lines);
        mesh
    }

    /// A mesh of its own for a [subset](Elements::subset) of this one's elements, in the same space.
    pub fn excerpt(&self, mut elements: Elements) -> Self {
        let mut used = Vec::from_iter(elements.indices().map(|index| *index));
        used.sort_unstable();
        used.dedup();
        elements.indices().for_each(|index| *index = used.partition_point(|&before| before < *index) as u32);
        let bindings = used.iter().filter_map(|&index| self.bindings.get(index as usize)).copied().collect();
        Self::of_triangles(
            used.iter().map(|&index| self.vertices[index as usize]).collect(),
            bindings,
            elements,
            Cores::ONE,
        )
    }

    fn of_triangles(vertices: Vec<Point>, bindings: Vec<u32>, elements: Elements, cores: Cores) -> Self {
        let mut mesh = Self { vertices, bindings, elements, ..Self::default() };
        edges::find(&mut mesh, cores);
        mesh
    }

    pub fn element_count(&self) -> usize {
        self.elements.triangles.len() + self.features.all().len() + self.elements.points.len()
    }

    pub fn edge_count(&self) -> usize {
        self.features.all().len() + self.smooth.len()
    }

    pub fn spheres(&self) -> &Spheres {
        self.spheres.get_or_init(|| Spheres::around(self))
    }
}

#[cfg(test)]
impl Mesh {
    pub fn always_in_view(mut self) -> Self {
        let mut spheres = Spheres::around(&self);
        spheres.0.iter_mut().flatten().for_each(|sphere| sphere.radius = f32::INFINITY);
        self.spheres = spheres.into();
        self
    }
}
