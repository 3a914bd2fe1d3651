//! Finds a mesh's edges and classifies them as feature edges, smooth edges, or edges that are never drawn.

mod dihedral;
mod half_edges;
mod noise;
mod openings;

use std::ops::Range;

use dihedral::{Dihedral, EdgeKind};
use half_edges::{HalfEdge, HalfEdgeSorter};

use super::chunks::{TriangleChunks, vertex_range_length};
use super::density::EdgeDensityCounter;
use super::duplicates;
use super::edges_by_size::{EdgesBySize, RankedEdge};
use super::geometry::{Closure, Mesh};
use super::packed::PackedEdges;
use super::primitives::{Edge, HALF_SIZE};
use super::union_find::UnionFind;
use crate::cores::Cores;

/// The largest radius of curvature of a thin edge is a fiftieth of the model. No picture is so small that a thicker
/// rod would fall between its dots.
const MAX_THIN_RADIUS: f64 = HALF_SIZE / 25.0;

/// The results for the edges whose lower vertex index is in some range.
struct ClassifiedEdges {
    features: Vec<RankedEdge>,
    /// The features that are boundaries or non-manifold edges.
    borders: Vec<Edge>,
    thin_edges: Vec<RankedEdge>,
    smooth: PackedEdges,
    /// The file's lines that are not features because they lie along smooth or flat faces. They are sorted.
    smooth_lines: Vec<Edge>,
    closure: Closure,
    density: EdgeDensityCounter,
    /// Each duplicate triangle adds three to this count.
    duplicate_half_edges: usize,
}

/// Fills in the mesh's lists of edges, and what follows from them: its closure, edge density and count of duplicates.
pub(super) fn find(mesh: &mut Mesh, cores: Cores) {
    let mut sorted_lines: Vec<_> = mesh.elements.lines.iter().map(ascending).collect();
    sorted_lines.sort_unstable();
    let chunks = TriangleChunks::new(&mesh.elements.triangles);
    let vertex_count = mesh.vertices.len() as u32;
    let step = vertex_range_length(mesh.vertices.len());
    let ranges = (0..vertex_count).step_by(step).map(|start| start..vertex_count.min(start + step as u32));
    let mut all = ClassifiedEdges::new();
    cores.for_elements(mesh.elements.triangles.len()).for_each(
        ranges,
        |range, sorter| ClassifiedEdges::in_range(mesh, &chunks, range, &sorted_lines, sorter),
        |part| all.append(part),
    );
    mesh.duplicates = all.duplicate_half_edges / 3 + duplicates::count_in(&sorted_lines, Edge::eq);
    mesh.openings = openings::find(mesh, &all.features);
    limit_ranks_to_component_size(mesh, &mut all.features);

    // The file's own lines keep their direction and order. Those that lie along a smooth edge are not features.
    let mut loose_lines = Vec::new();
    for line in &mesh.elements.lines {
        if all.smooth_lines.binary_search(&ascending(line)).is_ok() {
            all.smooth.push(*line);
        } else {
            loose_lines.push(*line);
        }
    }
    mesh.smooth = all.smooth;
    mesh.closure = all.closure;
    mesh.density = all.density.finish();
    mesh.features = EdgesBySize::new(loose_lines.into_iter().map(RankedEdge::highest).chain(all.features).collect());
    mesh.thin_edges = EdgesBySize::new(all.thin_edges);
    mesh.is_clear_of_noise = noise::find(mesh, &all.borders);
}

/// Puts the lower vertex index of an edge first.
fn ascending(&[a, b]: &Edge) -> Edge {
    [a.min(b), a.max(b)]
}

impl ClassifiedEdges {
    fn new() -> Self {
        Self {
            features: Vec::new(),
            borders: Vec::new(),
            thin_edges: Vec::new(),
            smooth: PackedEdges::default(),
            smooth_lines: Vec::new(),
            closure: Closure::Oriented,
            density: EdgeDensityCounter::default(),
            duplicate_half_edges: 0,
        }
    }

    fn append(&mut self, next: Self) {
        self.features.extend(next.features);
        self.borders.extend(next.borders);
        self.thin_edges.extend(next.thin_edges);
        self.smooth.append(next.smooth);
        self.smooth_lines.extend(next.smooth_lines);
        self.closure = self.closure.min(next.closure);
        self.density.merge(&next.density);
        self.duplicate_half_edges += next.duplicate_half_edges;
    }

    /// Classifies the edges whose lower vertex is in `vertices`. Each of `sorted_lines` starts at its lower vertex.
    fn in_range(
        mesh: &Mesh,
        chunks: &TriangleChunks,
        vertices: Range<u32>,
        sorted_lines: &[Edge],
        sorter: &mut HalfEdgeSorter,
    ) -> Self {
        let mut edges = Self::new();
        let position = |index: u32| mesh.vertices[index as usize].to_float();
        sorter.triangles.clear();
        chunks.for_each_touching(&vertices, |index, [a, b, c]| {
            sorter.triangles.push(index as u32);
            // A triangle may touch several ranges, so only the range of its first corner counts its area.
            if vertices.contains(&a) {
                edges.density.twice_area += (position(b) - position(a)).cross(position(c) - position(a)).length();
            }
        });
        sorter.for_each_edge(&mesh.elements, vertices, |from, half_edges| {
            edges.check_topology(half_edges);
            let edge = [from, half_edges[0].upper_vertex()];
            edges.add(edge, Dihedral::measure(mesh, from, half_edges), sorted_lines);
        });
        edges
    }

    /// Updates the closure and the count of duplicates from the half-edges of one edge. A closed mesh has an even
    /// number on every edge, and if its winding is consistent then half of them run in each direction.
    #[inline(always)]
    fn check_topology(&mut self, half_edges: &[HalfEdge]) {
        let is_balanced = match half_edges {
            [first, second] => first.is_ascending() != second.is_ascending(),
            _ => 2 * half_edges.iter().filter(|half| half.is_ascending()).count() == half_edges.len(),
        };
        if !is_balanced {
            let closure = if half_edges.len().is_multiple_of(2) { Closure::Closed } else { Closure::Open };
            self.closure = self.closure.min(closure);
        }
        if half_edges.len() > duplicates::MAX_ORDINARY_COPIES {
            self.duplicate_half_edges +=
                duplicates::count_in(half_edges, |a, b| a.opposite_vertex() == b.opposite_vertex());
        }
    }

    /// Adds an edge to the lists that it belongs in.
    #[inline(always)]
    fn add(&mut self, edge: Edge, dihedral: Dihedral, sorted_lines: &[Edge]) {
        let Dihedral { kind, length_squared, width_squared, .. } = dihedral;
        let is_line_in_file = sorted_lines.binary_search(&edge).is_ok();
        match kind {
            // The file's line will be listed as a feature, so the edge need not be.
            EdgeKind::Feature | EdgeKind::Facet if is_line_in_file => {}
            _ if is_line_in_file => self.smooth_lines.push(edge),
            EdgeKind::Feature => self.features.push(RankedEdge::highest(edge)),
            EdgeKind::Facet => self.features.push(RankedEdge { rank: width_squared.sqrt() as f32, edge }),
            EdgeKind::Smooth => self.smooth.push(edge),
            EdgeKind::NeverDrawn => return,
        }
        if width_squared.is_infinite() {
            self.borders.push(edge);
        }
        if let Some(curvature) = dihedral.curvature_if_radius_below(MAX_THIN_RADIUS) {
            self.thin_edges.push(RankedEdge { rank: curvature as f32, edge });
        }
        let half_spacing_squared =
            if kind == EdgeKind::Feature { length_squared } else { length_squared.min(width_squared) };
        self.density.add_edge(4.0 * half_spacing_squared, length_squared.sqrt());
    }
}

/// Lowers each edge's rank to at most the size of its connected component, so that small details are dropped whole.
fn limit_ranks_to_component_size(mesh: &Mesh, edges: &mut [RankedEdge]) {
    if edges.is_empty() {
        return;
    }
    let mut components = UnionFind::from_edges(mesh.vertices.len(), edges.iter().map(|ranked| ranked.edge));
    // The size is the greatest distance from the root vertex, which is between half and all of the true diameter.
    let mut sizes = vec![0.0f32; mesh.vertices.len()];
    for vertex in edges.iter().flat_map(|ranked| ranked.edge) {
        let root = components.root(vertex) as usize;
        let distance = mesh.vertices[vertex as usize].to_float().distance(mesh.vertices[root].to_float());
        sizes[root] = sizes[root].max(distance as f32);
    }
    for RankedEdge { rank, edge } in edges {
        *rank = rank.min(sizes[components.root(edge[0]) as usize]);
    }
}

/// Returns one vertex of each connected component of `lines`, as a zero-length edge. Smaller components rank higher.
pub(super) fn mark_components(mesh: &Mesh, lines: &[Edge]) -> EdgesBySize {
    let mut markers: Vec<_> = lines.iter().copied().map(RankedEdge::highest).collect();
    limit_ranks_to_component_size(mesh, &mut markers);
    let mut components = UnionFind::from_edges(mesh.vertices.len(), lines.iter().copied());
    for marker in &mut markers {
        marker.rank = marker.rank.recip();
        marker.edge = [components.root(marker.edge[0]); 2];
    }
    markers.sort_unstable_by_key(|marker| marker.edge);
    markers.dedup();
    EdgesBySize::new(markers)
}
