//! Makes coarser versions of a mesh, so that the cost of a frame depends on the pixels and not on the file's size.
//!
//! The method is vertex clustering. The vertices in an octree cell merge into one of them, provided that none moves
//! far from its surface or its crease; otherwise the cell is split. Edges are carried over from the finer level and
//! not detected again, so every level has the same creases.

mod clusters;
mod constraints;

use clusters::{Clusters, ERROR_BITS};

use super::duplicates;
use super::edges_by_size::{EdgesBySize, RankedEdge};
use super::elements::Elements;
use super::geometry::Mesh;
use super::morton::{MIN_CELL_BITS, shared_cell_bits};
use super::packed::PackedEdges;
use super::primitives::{Edge, Triangle};
use crate::cores::Cores;

/// A mesh with fewer elements than this is cheap enough to draw as it is.
pub(super) const MIN_ELEMENTS: usize = 1500;
/// Cells with a side of more than 2 to this power, an eighth of the model, are too coarse for any picture of it.
pub(super) const MAX_CELL_BITS: u32 = 24;
/// A mesh that is one of many small instances is simplified further, as far as these limits.
const MIN_MINIATURE_ELEMENTS: usize = 24;
const MAX_MINIATURE_CELL_BITS: u32 = 30;
/// A level is kept if it has less than this many tenths of the previous level's elements. Keeping levels that are more
/// alike would cost memory and save little drawing.
pub(super) const MAX_REMAINING_TENTHS: usize = 7;
/// Above this many vertices, the first level aims for a quarter of them and not a half. It is the most costly to make
/// and to hold, and culling keeps the full mesh quick at the zoom where it would be drawn.
const LARGE_MESH_VERTICES: usize = 100_000;
/// A surface has about two triangles for each vertex, or four if it is double-sided. A level with twice as many again
/// is made of triangles that nearly coincided, and have become duplicates.
const MAX_TRIANGLES_PER_VERTEX: usize = 8;

/// A level of detail: a mesh that can replace the original wherever its error is too small to see.
pub(crate) struct Level {
    pub mesh: Mesh,
    /// The side of the largest cell whose vertices were merged. A smooth edge may have moved this far.
    pub cell: f64,
    /// The sum of this level's error and those of the finer levels that it was made from. No dent is deeper than this.
    pub simplification_error: f64,
    /// Whether the level is so coarse that it is useful only for one of many small instances.
    pub is_miniature: bool,
}

impl Level {
    /// Returns roughly how far the surface or a crease may have moved from the previous level.
    pub fn error(&self) -> f64 {
        self.cell / f64::from(1 << ERROR_BITS)
    }
}

/// Builds the levels of detail from the finest to the coarsest. Vertices merge only if `group` gives the same value
/// for their bindings.
pub(crate) fn levels(
    mesh: &Mesh,
    with_miniatures: bool,
    cores: Cores,
    group: impl Fn(u32) -> u32 + Sync,
) -> Vec<Level> {
    let mut levels = Vec::<Level>::new();
    if duplicates::are_costly(mesh) {
        // No vertex moves, so this level is fine enough at any zoom.
        let mesh = merge_clusters(mesh, &Clusters::singletons(mesh), cores);
        levels.push(Level { mesh, cell: 1.0, simplification_error: 0.0, is_miniature: false });
    }
    for bits in first_cell_bits(mesh)..=MAX_MINIATURE_CELL_BITS {
        let finer = levels.last().map_or(mesh, |level| &level.mesh);
        let is_miniature = finer.element_count() < MIN_ELEMENTS || bits > MAX_CELL_BITS;
        if (is_miniature && !with_miniatures) || finer.element_count() < MIN_MINIATURE_ELEMENTS {
            break;
        }
        let cores = cores.for_elements(finer.vertices.len());
        let mesh = if finer.is_cloud() {
            downsample_cloud(finer, bits - ERROR_BITS)
        } else {
            merge_clusters(finer, &Clusters::find(finer, bits, cores, &group), cores)
        };
        if mesh.element_count() < finer.element_count() / 10 * MAX_REMAINING_TENTHS {
            let finer_error = levels.last().map_or(0.0, |level| level.simplification_error);
            let simplification_error = finer_error + f64::from(1 << (bits - ERROR_BITS));
            levels.push(Level { mesh, cell: f64::from(1 << bits), simplification_error, is_miniature });
        }
    }
    levels
}

/// Returns the side of the smallest cells that are worth merging, as a power of two.
fn first_cell_bits(mesh: &Mesh) -> u32 {
    // For each cell size, this counts the consecutive vertices that share a cell of that size but no smaller one.
    let mut merges = [0; 32];
    for pair in mesh.vertices.windows(2) {
        merges[shared_cell_bits(pair[0], pair[1]) as usize] += 1;
    }
    let mut remaining = mesh.vertices.len();
    let target = if remaining > LARGE_MESH_VERTICES { remaining / 4 } else { remaining / 2 };
    let first = merges.iter().position(|count| {
        remaining -= count;
        remaining <= target
    });
    let mut bits = first.unwrap_or(0) as u32;
    if mesh.is_cloud() {
        // A cloud's points merge only within the error, which is smaller than the level's cell.
        bits += ERROR_BITS;
    }
    bits.max(MIN_CELL_BITS + ERROR_BITS)
}

/// Keeps one point in each cell whose side is 2 to the power `bits`.
fn downsample_cloud(finer: &Mesh, bits: u32) -> Mesh {
    let mut vertices = Vec::new();
    let mut values = Vec::new();
    let mut start = 0;
    for cell in finer.vertices.chunk_by(|&a, &b| shared_cell_bits(a, b) <= bits) {
        let middle = start + cell.len() / 2;
        vertices.push(finer.vertices[middle]);
        values.extend(finer.values.get(middle));
        start += cell.len();
    }
    Mesh::from_points(vertices).with_values(values)
}

/// Makes the mesh in which each cluster has become one vertex.
fn merge_clusters(finer: &Mesh, clusters: &Clusters, cores: Cores) -> Mesh {
    let merge_opening =
        |RankedEdge { rank, edge }| RankedEdge { rank, edge: edge.map(|vertex| clusters.cluster_of(vertex)) };
    let mut openings: Vec<_> = finer.openings.iter().map(merge_opening).collect();
    openings.dedup();
    let (smooth, triangles) = cores.both(|| merge_smooth_edges(finer, clusters), || merge_triangles(finer, clusters));
    let representatives = &clusters.representatives;
    let mut mesh = Mesh {
        vertices: representatives.iter().map(|&vertex| finer.vertices[vertex as usize]).collect(),
        bindings: representatives.iter().filter_map(|&vertex| finer.bindings.get(vertex as usize).copied()).collect(),
        values: representatives.iter().filter_map(|&vertex| finer.values.get(vertex as usize).copied()).collect(),
        elements: Elements { triangles, ..Elements::default() },
        features: merge_ranked_edges(&finer.features, clusters),
        thin_edges: merge_ranked_edges(&finer.thin_edges, clusters),
        openings: EdgesBySize::new(openings),
        is_clear_of_noise: merge_noise_flags(finer, clusters),
        smooth,
        ..Mesh::default()
    };
    mesh.elements.points = loose_points(&mesh, finer, clusters);
    mesh
}

/// Returns the edge between the clusters of its ends with the lower index first, or `None` if it has collapsed.
#[inline]
fn merge_edge(edge: Edge, clusters: &Clusters) -> Option<Edge> {
    let a = clusters.cluster_of(edge[0]);
    let b = clusters.cluster_of(edge[1]);
    (a != b).then_some([a.min(b), a.max(b)])
}

/// Where several edges become the same, the one with the highest rank is kept.
fn merge_ranked_edges(finer: &EdgesBySize, clusters: &Clusters) -> EdgesBySize {
    let mut edges: Vec<_> = finer
        .iter()
        .filter_map(|RankedEdge { rank, edge }| Some(RankedEdge { rank, edge: merge_edge(edge, clusters)? }))
        .collect();
    edges.sort_unstable_by_key(|&RankedEdge { rank, edge: [a, b] }| {
        u128::from(a) << 64 | u128::from(b) << 32 | u128::from(!rank.to_bits())
    });
    edges.dedup_by_key(|ranked| ranked.edge);
    EdgesBySize::new(edges)
}

/// A cluster is clear of noise if any of its vertices is, so that a real crease stays in one piece.
fn merge_noise_flags(finer: &Mesh, clusters: &Clusters) -> Vec<bool> {
    if finer.is_clear_of_noise.is_empty() {
        return Vec::new();
    }
    let mut merged = vec![false; clusters.representatives.len()];
    for (vertex, &is_clear) in (0..).zip(&finer.is_clear_of_noise) {
        merged[clusters.cluster_of(vertex) as usize] |= is_clear;
    }
    merged
}

fn merge_smooth_edges(finer: &Mesh, clusters: &Clusters) -> PackedEdges {
    let mut smooth = PackedEdges::default();
    // Edges from one vertex are adjacent in the list, so remembering the last edge to each vertex finds the duplicates.
    let mut last_from = vec![u32::MAX; clusters.representatives.len()];
    for [from, to] in finer.smooth.iter().filter_map(|edge| merge_edge(edge, clusters)) {
        if std::mem::replace(&mut last_from[to as usize], from) != from {
            smooth.push([from, to]);
        }
    }
    smooth
}

fn merge_triangles(finer: &Mesh, clusters: &Clusters) -> Vec<Triangle> {
    let merge = |&[a, b, c]: &Triangle| [clusters.cluster_of(a), clusters.cluster_of(b), clusters.cluster_of(c)];
    let mut triangles: Vec<_> =
        finer.elements.triangles.iter().map(merge).filter(|[a, b, c]| (a != b) & (b != c) & (a != c)).collect();
    if duplicates::are_costly(finer) || triangles.len() > MAX_TRIANGLES_PER_VERTEX * clusters.representatives.len() {
        duplicates::remove(&mut triangles);
    }
    triangles
}

/// Returns the vertices of `merged` to draw as points. These are the points of the finer mesh, and also any piece that
/// has shrunk to a single vertex, which would otherwise disappear.
fn loose_points(merged: &Mesh, finer: &Mesh, clusters: &Clusters) -> Vec<u32> {
    let mut is_loose = vec![true; merged.vertices.len()];
    for &vertex in merged.elements.triangles.as_flattened() {
        is_loose[vertex as usize] = false;
    }
    for &vertex in merged.features.all().as_flattened() {
        is_loose[vertex as usize] = false;
    }
    for [from, to] in merged.smooth.iter() {
        is_loose[from as usize] = false;
        is_loose[to as usize] = false;
    }
    for &vertex in &finer.elements.points {
        is_loose[clusters.cluster_of(vertex) as usize] = true;
    }
    (0..merged.vertices.len() as u32).filter(|&vertex| is_loose[vertex as usize]).collect()
}
