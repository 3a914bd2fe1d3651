//! Builds meshes in fixed point: welds vertices, triangulates polygons, finds edges and makes levels of detail.

#[cfg(feature = "vtk")]
mod cell_boundary;
#[cfg(feature = "vtk")]
mod cell_matching;
mod cell_slice;
#[cfg_attr(not(feature = "vtk"), allow(dead_code, reason = "only VTK files have cells"))]
mod cell_types;
#[cfg_attr(not(feature = "vtk"), allow(dead_code, reason = "only VTK files have cells"))]
mod cells;
mod chunks;
mod corner_values;
mod density;
mod duplicates;
mod edges;
mod edges_by_size;
mod elements;
#[cfg(feature = "vtk")]
mod face_places;
mod geometry;
mod interner;
mod locality;
mod morton;
mod packed;
mod polygons;
mod positions;
mod primitives;
#[cfg(feature = "cli")]
mod revalued;
mod sampling;
mod seams;
mod simplify;
mod spheres;
mod union_find;
mod value;
mod weld;

#[cfg(feature = "vtk")]
pub(crate) use cell_boundary::Boundary;
pub(crate) use cell_slice::{Blend, SliceCorner, Slicer};
#[cfg(feature = "vtk")]
pub(crate) use cell_types::CellKind;
pub(crate) use cells::Piece;
#[cfg(feature = "vtk")]
pub(crate) use cells::{Cells, Grid, GridValues};
pub(crate) use corner_values::{CornerValue, SplitCorners};
pub(crate) use density::EdgeDensityCounter;
pub(crate) use elements::Elements;
#[cfg(feature = "vtk")]
pub(crate) use face_places::Places;
pub(crate) use geometry::{Closure, Mesh};
pub(crate) use interner::Interner;
pub(crate) use morton::shared_cell_bits;
#[cfg(feature = "cli")]
pub(crate) use morton::spread_bits;
pub(crate) use packed::PackedEdges;
pub(crate) use positions::Positions;
pub(crate) use primitives::{Edge, HALF_SIZE, RUN_LENGTH, Triangle};
pub(crate) use sampling::surface_spacing;
pub(crate) use seams::levels_with_seams;
pub(crate) use simplify::{Level, levels};
pub(crate) use spheres::{ElementList, Sphere};
pub(crate) use union_find::UnionFind;
pub(crate) use value::Value;
pub(crate) use weld::{Unwelded, VertexData, WeldOptions, cloud, weld};

use crate::cores::Cores;
use crate::math::Point;

impl Mesh {
    /// Triangulates the polygons and finds the edges. Every index in `elements` must refer to one of `vertices`.
    pub fn new(vertices: Vec<Point>, bindings: Vec<u32>, mut elements: Elements, cores: Cores) -> Self {
        polygons::triangulate_concave(&vertices, &mut elements);
        let triangles_before = elements.triangles.len();
        polygons::remove_collapsed(&mut elements);
        let collapsed = triangles_before - elements.triangles.len();
        locality::sort_if_scattered(&vertices, &mut elements, cores);
        Self { collapsed, ..Self::from_triangulated(vertices, bindings, elements, cores) }
    }

    /// Makes a mesh of `lines` that mark places on a model. Each connected group of lines is also listed in
    /// [`openings`](Self::openings), so that it can be shown when it is too small to see.
    pub fn from_markers(vertices: Vec<Point>, bindings: Vec<u32>, lines: Vec<Edge>) -> Self {
        let elements = Elements { lines, ..Elements::default() };
        let mut mesh = Self { vertices, bindings, ..Self::default() }.excerpt(elements);
        mesh.openings = edges::mark_components(&mesh, &mesh.elements.lines);
        mesh
    }

    /// Makes a separate mesh from a [subset](Elements::subset) of this one's elements, in the same coordinates.
    pub fn excerpt(&self, mut elements: Elements) -> Self {
        let mut used: Vec<u32> = elements.indices().map(|index| *index).collect();
        used.sort_unstable();
        used.dedup();
        for index in elements.indices() {
            *index = used.partition_point(|other| other < index) as u32;
        }
        let bindings = used.iter().filter_map(|&index| self.bindings.get(index as usize)).copied().collect();
        let vertices = used.iter().map(|&index| self.vertices[index as usize]).collect();
        let values = used.iter().filter_map(|&index| self.values.get(index as usize)).copied().collect();
        Self::from_triangulated(vertices, bindings, elements, Cores::ONE).with_values(values)
    }

    fn from_triangulated(vertices: Vec<Point>, bindings: Vec<u32>, elements: Elements, cores: Cores) -> Self {
        let mut mesh = Self { vertices, bindings, elements, ..Self::default() };
        edges::find(&mut mesh, cores);
        mesh
    }
}
