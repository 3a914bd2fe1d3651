//! Tells the creases that are only a scanner's noise from those that belong to the shape.
//!
//! A designed crease runs on in a line or a smooth curve, whereas noise makes short zigzags with loose ends. In a mesh
//! whose creases are mostly of that kind, a crease is real only if the surface still bends there after smoothing.
//!
//! The thresholds are estimates from the geometry, checked by eye on a few noisy and clean meshes.

use glam::Vec3;

use crate::mesh::geometry::Mesh;
use crate::mesh::primitives::{Edge, HALF_SIZE};
use crate::mesh::union_find::UnionFind;

/// A noisy scan has at least this many loose ends of creases, and one for every so many vertices of creases.
const MIN_LOOSE_ENDS: usize = 32;
const MAX_VERTICES_PER_LOOSE_END: usize = 32;
/// A crease runs straight through a vertex if it turns there by less than about 25 degrees.
const STRAIGHT_COSINE: f32 = 0.9;
/// Noise runs straight through about a tenth of its vertices by chance, and designed creases through most of theirs.
const MAX_STRAIGHT_SHARE: f64 = 0.25;
/// A mesh has 1.5 edges for each triangle. A scan bends at nearly all of them, but a machine part has flat faces.
const MIN_BENT_EDGES_PER_TRIANGLE: f64 = 1.3;
/// A scan's creases are on average shorter than a fortieth of the model. Longer ones are the facets of a coarse mesh.
const MAX_MEAN_LENGTH: f64 = HALF_SIZE / 20.0;
/// The surface folds at a vertex if the mean of the smoothed normals around it is shorter than this. That length is
/// about 0.9 on a right-angled edge, 0.96 in the row beside it, and over 0.98 in heavy noise.
const MAX_FOLD_COHERENCE: f32 = 0.945;
/// A fold of fewer connected vertices than this is a speck.
const MIN_FOLD_VERTICES: u32 = 12;

/// Returns whether each vertex is clear of noise, or an empty list if the mesh is not a noisy scan. The mesh's edges
/// must have been found. `borders` are those of its features that are not creases, and they are never noise.
pub(super) fn find(mesh: &Mesh, borders: &[Edge]) -> Vec<bool> {
    if !is_noisy(mesh) {
        return Vec::new();
    }
    let mut is_clear = find_folds(mesh);
    let along_folds = mesh.features.all().iter().copied().filter(|edge| edge.iter().all(|&end| is_clear[end as usize]));
    let mut folds = UnionFind::from_edges(mesh.vertices.len(), along_folds);
    let mut sizes = vec![0; mesh.vertices.len()];
    for vertex in 0..mesh.vertices.len() as u32 {
        sizes[folds.root(vertex) as usize] += 1;
    }
    for (vertex, is_clear) in (0..).zip(&mut is_clear) {
        *is_clear = sizes[folds.root(vertex) as usize] >= MIN_FOLD_VERTICES;
    }
    for &vertex in borders.iter().chain(&mesh.elements.lines).flatten() {
        is_clear[vertex as usize] = true;
    }
    is_clear
}

fn is_noisy(mesh: &Mesh) -> bool {
    let features = mesh.features.all();
    let triangles = mesh.elements.triangles.len();
    if triangles == 0 || (mesh.edge_count() as f64) < MIN_BENT_EDGES_PER_TRIANGLE * triangles as f64 {
        return false;
    }
    let total_length: f64 = features.iter().map(|&[a, b]| f64::from(offset(mesh, a, b).length())).sum();
    if total_length > MAX_MEAN_LENGTH * features.len() as f64 {
        return false;
    }
    let mut spokes: Vec<Edge> = features.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
    spokes.sort_unstable_by_key(|spoke| spoke[0]);
    let direction = |&[from, to]: &Edge| offset(mesh, from, to).normalize_or_zero();
    let (mut vertices, mut loose_ends, mut straight) = (0, 0, 0);
    for at_vertex in spokes.chunk_by(|a, b| a[0] == b[0]) {
        vertices += 1;
        match at_vertex {
            [_] => loose_ends += 1,
            [first, second] if direction(first).dot(direction(second)) < -STRAIGHT_COSINE => straight += 1,
            _ => {}
        }
    }
    loose_ends >= MIN_LOOSE_ENDS.max(vertices / MAX_VERTICES_PER_LOOSE_END)
        && f64::from(straight) < MAX_STRAIGHT_SHARE * vertices as f64
}

/// Returns whether the smoothed surface folds at each vertex.
fn find_folds(mesh: &Mesh) -> Vec<bool> {
    let unit = |sums: Vec<Vec3>| -> Vec<Vec3> { sums.into_iter().map(Vec3::normalize_or_zero).collect() };
    let normals = unit(sum_around_vertices(mesh, |[a, b, c]| offset(mesh, a, b).cross(offset(mesh, a, c))));
    let mean_of =
        |normals: &[Vec3], corners: [u32; 3]| corners.iter().map(|&at| normals[at as usize]).sum::<Vec3>() / 3.0;
    let smoothed = unit(sum_around_vertices(mesh, |corners| mean_of(&normals, corners)));
    drop(normals);
    let sums = sum_around_vertices(mesh, |corners| mean_of(&smoothed, corners).extend(1.0));
    sums.iter().map(|sum| sum.truncate().length() < MAX_FOLD_COHERENCE * sum.w).collect()
}

/// Adds the value of each triangle to each of its corners.
fn sum_around_vertices<T>(mesh: &Mesh, value_of: impl Fn([u32; 3]) -> T) -> Vec<T>
where
    T: Copy + Default + std::ops::AddAssign,
{
    let mut sums = vec![T::default(); mesh.vertices.len()];
    for &corners in &mesh.elements.triangles {
        let value = value_of(corners);
        for corner in corners {
            sums[corner as usize] += value;
        }
    }
    sums
}

fn offset(mesh: &Mesh, from: u32, to: u32) -> Vec3 {
    (mesh.vertices[to as usize].to_float() - mesh.vertices[from as usize].to_float()).as_vec3()
}
