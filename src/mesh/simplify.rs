//! Coarser versions of a mesh, so that a frame's cost follows the pixels and not the file.
//!
//! The points in a cell of an octree merge into one of them, provided that none is then far from its surface or its
//! crease; otherwise the cell is split. Edges are carried over and not found anew, so every level has the same creases.

mod clusters;
mod constraints;

use clusters::Clusters;

use super::morton::{GRAIN_BITS, shared_bits};
use super::{Edge, EdgesBySize, Elements, Mesh, PackedEdges, repeats};
use crate::cores::Cores;

/// A level's largest cell is 2 to this power times its error.
const ERROR_BITS: u32 = 4;
/// A mesh with fewer elements is cheap enough, and cells of more bits are too coarse for any picture.
const FEW: usize = 1500;
const COARSEST_BITS: u32 = 24;
/// The same for miniatures.
const VERY_FEW: usize = 24;
const MINIATURE_BITS: u32 = 30;
/// A surface has about two triangles for each vertex, or four if it is double-sided. A level with twice as many again
/// is made of triangles that nearly coincided, and have become repeats.
const MAX_TRIANGLES_PER_VERTEX: usize = 8;

/// A mesh that may stand in for the file's where its faults are too small to see.
pub(crate) struct Level {
    pub mesh: Mesh,
    /// The side of the largest cell whose points were merged: as far as a smooth edge may have moved.
    pub cell: f64,
    /// Its error and those of the finer levels that it was made from, together: as deep as a dent in it can be.
    pub simplification_error: f64,
    /// Whether it is so coarse that it pays only for one of many small instances.
    pub is_miniature: bool,
}

impl Level {
    /// About as far as the surface or a crease may have moved.
    pub fn error(&self) -> f64 {
        self.cell / f64::from(1 << ERROR_BITS)
    }
}

/// From the finest to the coarsest. Points merge only if `group` is the same for their bindings.
pub(crate) fn levels(
    mesh: &Mesh,
    with_miniatures: bool,
    cores: Cores,
    group: impl Fn(u32) -> u32 + Sync,
) -> Vec<Level> {
    let mut levels = Vec::<Level>::new();
    if repeats::are_costly(mesh) {
        // No vertex moves, so this level is fine enough at any zoom.
        let mesh = merge(mesh, &Clusters::of_single_points(mesh), cores);
        levels.push(Level { mesh, cell: 1.0, simplification_error: 0.0, is_miniature: false });
    }
    for bits in first_bits(mesh)..=MINIATURE_BITS {
        let finer = levels.last().map_or(mesh, |level| &level.mesh);
        let is_miniature = finer.element_count() < FEW || bits > COARSEST_BITS;
        if is_miniature && !with_miniatures || finer.element_count() < VERY_FEW {
            break;
        }
        let cores = cores.worth(finer.vertices.len());
        let mesh = if finer.is_cloud() {
            thin(finer, bits - ERROR_BITS)
        } else {
            merge(finer, &Clusters::find(finer, bits, cores, &group), cores)
        };
        if mesh.element_count() < finer.element_count() / 10 * 7 {
            let simplification_error =
                levels.last().map_or(0.0, |finer| finer.simplification_error) + f64::from(1 << (bits - ERROR_BITS));
            levels.push(Level { mesh, cell: f64::from(1 << bits), simplification_error, is_miniature });
        }
    }
    levels
}

/// The smallest cells that are worth merging.
fn first_bits(mesh: &Mesh) -> u32 {
    // For each size of cell, how many neighbours in the order are in the same one but in no smaller one.
    let mut joined = [0; 32];
    mesh.vertices.windows(2).for_each(|pair| joined[shared_bits(pair[0], pair[1]) as usize] += 1);
    let (wanted, mut left) =
        (mesh.vertices.len() / if mesh.vertices.len() > 100_000 { 3 } else { 2 }, mesh.vertices.len());
    let first = joined.iter().position(|count| {
        left -= count;
        left <= wanted
    });
    // A cloud's points merge only within the error.
    (first.unwrap_or(0) as u32 + if mesh.is_cloud() { ERROR_BITS } else { 0 }).max(GRAIN_BITS + ERROR_BITS)
}

/// One point of a cloud for each cell of `bits`.
fn thin(finer: &Mesh, bits: u32) -> Mesh {
    let cells = finer.vertices.chunk_by(|&a, &b| shared_bits(a, b) <= bits);
    Mesh::of_points(cells.map(|cell| cell[cell.len() / 2]).collect())
}

fn merge(finer: &Mesh, Clusters { numbers, kept }: &Clusters, cores: Cores) -> Mesh {
    let merged = |point: u32| numbers[point as usize];
    let edge = |&[a, b]: &Edge| Some([merged(a).min(merged(b)), merged(a).max(merged(b))]).filter(|[a, b]| a != b);
    let in_order = |[a, b]: Edge| u64::from(a) << 32 | u64::from(b);
    let edges_by_size = |edges: &EdgesBySize| {
        // Of edges that fall together, the one of the highest rank stays.
        let mut edges: Vec<_> = edges.iter().filter_map(|(rank, own)| Some((rank, edge(own)?))).collect();
        edges.sort_unstable_by_key(|&(rank, edge)| u128::from(in_order(edge)) << 32 | u128::from(!rank.to_bits()));
        edges.dedup_by_key(|(_, edge)| *edge);
        EdgesBySize::new(edges)
    };
    let mut openings = Vec::from_iter(finer.openings.iter().map(|(rank, own)| (rank, own.map(merged))));
    openings.dedup();
    let smooth = || {
        // Those from one vertex come together, so its last edge to each other vertex finds the repeats.
        let (mut smooth, mut last_from) = (PackedEdges::default(), vec![u32::MAX; kept.len()]);
        for [from, to] in finer.smooth.iter().filter_map(|own| edge(&own)) {
            if std::mem::replace(&mut last_from[to as usize], from) != from {
                smooth.push([from, to]);
            }
        }
        smooth
    };
    let triangles = || {
        let triangles = finer.elements.triangles.iter().map(|&[a, b, c]| [merged(a), merged(b), merged(c)]);
        let mut triangles = Vec::from_iter(triangles.filter(|[a, b, c]| (a != b) & (b != c) & (a != c)));
        if repeats::are_costly(finer) || triangles.len() > MAX_TRIANGLES_PER_VERTEX * kept.len() {
            repeats::remove(&mut triangles);
        }
        triangles
    };
    let (smooth, triangles) = cores.both(smooth, triangles);
    let mut mesh = Mesh {
        vertices: kept.iter().map(|&point| finer.vertices[point as usize]).collect(),
        bindings: kept.iter().filter_map(|&point| finer.bindings.get(point as usize).copied()).collect(),
        elements: Elements { triangles, ..Elements::default() },
        features: edges_by_size(&finer.features),
        thin_edges: edges_by_size(&finer.thin_edges),
        openings: EdgesBySize::new(openings),
        smooth,
        ..Mesh::default()
    };

    // What has shrunk to a point is still there to be seen.
    let mut is_loose = vec![true; kept.len()];
    let corners = mesh.elements.triangles.as_flattened().iter().chain(mesh.features.all().as_flattened());
    corners.copied().chain(mesh.smooth.iter().flatten()).for_each(|point| is_loose[point as usize] = false);
    finer.elements.points.iter().for_each(|&point| is_loose[merged(point) as usize] = true);
    mesh.elements.points = (0..kept.len() as u32).filter(|&point| is_loose[point as usize]).collect();
    mesh
}
