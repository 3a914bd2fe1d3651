//! Decides which vertices merge. Vertices are in Morton order, so those of one octree cell are adjacent in the list.

use std::ops::Range;

use glam::Vec3A;

use super::constraints::{Constraints, displacement};
use crate::cores::Cores;
use crate::math::Point;
use crate::mesh::chunks::{TriangleChunks, vertex_range_length};
use crate::mesh::geometry::Mesh;
use crate::mesh::morton::shared_cell_bits;

/// A level's largest cell is 2 to this power times its error. Larger cells would simplify flat regions further, but
/// would move smooth edges further too.
pub(super) const ERROR_BITS: u32 = 4;
/// A crease that is smaller than this many times a level's error is never drawn from that level.
const MIN_FEATURE_SIZE_IN_ERRORS: i32 = 4;

pub(super) struct Clusters {
    /// The index of each vertex's cluster.
    assignments: Vec<u32>,
    /// The one vertex that remains of each cluster.
    pub representatives: Vec<u32>,
}

/// A cluster of consecutive vertices in the order of [`grouped_vertices`].
struct Cluster {
    size: u32,
    representative: u32,
}

impl Clusters {
    /// Makes each vertex a cluster of its own.
    pub fn singletons(mesh: &Mesh) -> Self {
        let vertices: Vec<_> = (0..mesh.vertices.len() as u32).collect();
        Self { assignments: vertices.clone(), representatives: vertices }
    }

    /// Clusters the vertices in cells with a side of up to 2 to the power `bits`. Vertices merge only if `group` gives
    /// the same value for their bindings.
    pub fn find(mesh: &Mesh, bits: u32, cores: Cores, group: impl Fn(u32) -> u32 + Sync) -> Self {
        let error_bits = bits - ERROR_BITS;
        let min_feature_size = f64::from(MIN_FEATURE_SIZE_IN_ERRORS << error_bits);
        let chunks = TriangleChunks::new(&mesh.elements.triangles);
        let group_of = |vertex: &u32| mesh.bindings.get(*vertex as usize).map_or(0, |&binding| group(binding));
        let search_range = |range: Range<u32>, constraints: &mut Constraints| {
            constraints.find(mesh, &chunks, range.clone(), min_feature_size);
            let search = Search { vertices: &mesh.vertices, constraints, error_bits };
            let mut found = Vec::new();
            for members in grouped_vertices(mesh, range.clone(), group_of).chunk_by(|a, b| group_of(a) == group_of(b)) {
                search.cluster(members, bits, &mut found);
            }
            (range, found)
        };
        let mut clusters = Self { assignments: vec![0; mesh.vertices.len()], representatives: Vec::new() };
        cores.for_each(vertex_ranges(mesh, bits), search_range, |(range, found)| {
            clusters.append(&grouped_vertices(mesh, range, group_of), found);
        });
        clusters
    }

    #[inline]
    pub fn cluster_of(&self, vertex: u32) -> u32 {
        self.assignments[vertex as usize]
    }

    /// Adds the clusters that were found among `vertices`.
    fn append(&mut self, vertices: &[u32], clusters: Vec<Cluster>) {
        let mut vertices = vertices.iter();
        for Cluster { size, representative } in clusters {
            let index = self.representatives.len() as u32;
            for &vertex in vertices.by_ref().take(size as usize) {
                self.assignments[vertex as usize] = index;
            }
            self.representatives.push(representative);
        }
    }
}

/// Splits the vertices into ranges that can be clustered in parallel, because each ends at the boundary of a cell. A
/// mesh with bindings is not split.
fn vertex_ranges(mesh: &Mesh, bits: u32) -> impl Iterator<Item = Range<u32>> {
    let count = mesh.vertices.len();
    let min_length = if mesh.bindings.is_empty() { vertex_range_length(count) } else { count };
    let starts_cell = move |&index: &usize| shared_cell_bits(mesh.vertices[index - 1], mesh.vertices[index]) > bits;
    let mut start = 0;
    std::iter::from_fn(move || {
        if start == count {
            return None;
        }
        let end = (start + min_length..count).find(starts_cell).unwrap_or(count);
        let range = start as u32..end as u32;
        start = end;
        Some(range)
    })
}

/// Lists a range of vertices by group. The sort is stable, so each group stays in Morton order.
fn grouped_vertices(mesh: &Mesh, range: Range<u32>, group_of: impl Fn(&u32) -> u32) -> Vec<u32> {
    let mut vertices: Vec<_> = range.collect();
    if !mesh.bindings.is_empty() {
        vertices.sort_by_key(group_of);
    }
    vertices
}

/// A descent of the octree that looks for the largest cells whose vertices can merge.
struct Search<'a> {
    vertices: &'a [Point],
    constraints: &'a Constraints,
    /// The permitted error is 2 to this power.
    error_bits: u32,
}

impl Search<'_> {
    /// Makes a cluster of the `members` in each cell of size `bits`. If the error would be too large, it tries that
    /// cell's eight children instead.
    fn cluster(&self, members: &[u32], bits: u32, clusters: &mut Vec<Cluster>) {
        let max_error_squared = (1u64 << (2 * self.error_bits)) as f32;
        let share_cell =
            |&a: &u32, &b: &u32| shared_cell_bits(self.vertices[a as usize], self.vertices[b as usize]) <= bits;
        for cell in members.chunk_by(share_cell) {
            let representative = self.representative_of(cell);
            let is_within_error = |&vertex: &u32| {
                self.constraints.get(vertex).error_squared(self.offset(vertex, representative)) <= max_error_squared
            };
            if bits == self.error_bits || cell.iter().all(is_within_error) {
                clusters.push(Cluster { size: cell.len() as u32, representative });
            } else {
                self.cluster(cell, bits - 1, clusters);
            }
        }
    }

    /// Returns the most constrained vertex of a cell. A tie goes to the vertex that is nearest to the centroid.
    fn representative_of(&self, cell: &[u32]) -> u32 {
        let centroid = cell.iter().map(|&vertex| self.offset(cell[0], vertex)).sum::<Vec3A>() / cell.len() as f32;
        let priority = |&vertex: &u32| {
            let distance_squared = self.offset(cell[0], vertex).distance_squared(centroid);
            // Floats that are not negative have the same order as their bits.
            (self.constraints.get(vertex).freedom as u8, !distance_squared.to_bits())
        };
        cell.iter().copied().max_by_key(priority).expect("a cell has a point")
    }

    #[inline]
    fn offset(&self, from: u32, to: u32) -> Vec3A {
        displacement(self.vertices[from as usize], self.vertices[to as usize])
    }
}
