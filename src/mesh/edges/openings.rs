//! Finds the rims of holes, which are loops of crease and boundary edges.

use glam::DVec3;

use crate::mesh::edges_by_size::{EdgesBySize, RankedEdge};
use crate::mesh::geometry::Mesh;
use crate::mesh::union_find::UnionFind;

/// A rim is marked at its extreme vertices along these directions. No edge of an axis-aligned box is perpendicular to
/// any of them, so the marks are spread around the rim.
const DIAGONALS: [[f64; 3]; 4] = [[1.0, 1.1, 1.2], [-1.0, 1.1, 1.2], [1.0, -1.1, 1.2], [1.0, 1.1, -1.2]];
/// Creases with more loose ends than one in this many vertices are taken to be noise in a scan, and not a rim. A
/// higher number would also reject real rims that have a few creases branching off them.
const MIN_VERTICES_PER_LOOSE_END: usize = 8;

/// A vertex of a feature edge. The order of the fields makes these sort by component.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FeatureVertex {
    component: u32,
    index: u32,
    /// Whether only one feature edge ends here.
    is_loose_end: bool,
}

/// Returns a few vertices of each rim among `features`, as zero-length edges. Smaller rims rank higher.
pub(super) fn find(mesh: &Mesh, features: &[RankedEdge]) -> EdgesBySize {
    if features.is_empty() {
        return EdgesBySize::default();
    }
    let mut markers = Vec::new();
    for component in vertices_by_component(mesh, features).chunk_by(|a, b| a.component == b.component) {
        let loose_ends = component.iter().filter(|vertex| vertex.is_loose_end).count();
        if MIN_VERTICES_PER_LOOSE_END * loose_ends <= component.len() {
            mark_rim(mesh, component, &mut markers);
        }
    }
    EdgesBySize::new(markers)
}

/// Lists each vertex of `features` once, sorted by connected component.
fn vertices_by_component(mesh: &Mesh, features: &[RankedEdge]) -> Vec<FeatureVertex> {
    let edges = features.iter().map(|feature| feature.edge);
    let mut endpoints: Vec<u32> = edges.clone().flatten().collect();
    endpoints.sort_unstable();
    let mut components = UnionFind::from_edges(mesh.vertices.len(), edges);
    let mut vertices: Vec<_> = endpoints
        .chunk_by(|a, b| a == b)
        .map(|uses| FeatureVertex {
            component: components.root(uses[0]),
            index: uses[0],
            is_loose_end: uses.len() == 1,
        })
        .collect();
    vertices.sort_unstable();
    vertices
}

fn mark_rim(mesh: &Mesh, rim: &[FeatureVertex], markers: &mut Vec<RankedEdge>) {
    let position = |vertex: u32| mesh.vertices[vertex as usize].to_float();
    let farthest_along = |direction: DVec3| {
        let distance = |vertex: u32| position(vertex).dot(direction);
        rim.iter().map(|vertex| vertex.index).max_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    };
    let directions = DIAGONALS.map(DVec3::from).into_iter().flat_map(|direction| [direction, -direction]);
    let mut extremes: Vec<_> = directions.filter_map(farthest_along).collect();
    let size = extremes.iter().map(|&vertex| position(vertex).distance(position(rim[0].index))).fold(1.0, f64::max);
    extremes.sort_unstable();
    extremes.dedup();
    markers.extend(extremes.into_iter().map(|vertex| RankedEdge { rank: size.recip() as f32, edge: [vertex; 2] }));
}
