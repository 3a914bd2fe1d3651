//! Which points merge. A group's points are in Morton order, so those of an octree's cell come together.

use std::ops::Range;

use glam::Vec3A;

use super::ERROR_BITS;
use super::constraints::{Constraints, between};
use crate::cores::Cores;
use crate::math::Point;
use crate::mesh::Mesh;
use crate::mesh::morton::shared_bits;
use crate::mesh::spans::{Spans, part_size};

pub(super) struct Clusters {
    /// Each point's cluster.
    pub numbers: Vec<u32>,
    /// Each cluster's one remaining point.
    pub kept: Vec<u32>,
}

struct Search<'a> {
    vertices: &'a [Point],
    constraints: &'a Constraints,
    error_bits: u32,
}

impl Clusters {
    /// Each point is a cluster of its own.
    pub fn of_single_points(mesh: &Mesh) -> Self {
        let points = Vec::from_iter(0..mesh.vertices.len() as u32);
        Self { numbers: points.clone(), kept: points }
    }

    /// For cells of up to 2 to the power `bits` units.
    pub fn find(mesh: &Mesh, bits: u32, cores: Cores, group: impl Fn(u32) -> u32 + Sync) -> Self {
        let (error_bits, spans) = (bits - ERROR_BITS, Spans::of(&mesh.elements.triangles));
        let count = mesh.vertices.len();
        let is_wall = |&at: &usize| at == count || shared_bits(mesh.vertices[at - 1], mesh.vertices[at]) > bits;
        let piece = if mesh.bindings.is_empty() { part_size(count) } else { count };
        let after = |start: usize| {
            (start < count).then(|| start..((start + piece).min(count)..).find(is_wall).unwrap_or(count))
        };
        let group = |point: &u32| mesh.bindings.get(*point as usize).map_or(0, |&binding| group(binding));
        let in_order = |points: Range<usize>| {
            let mut order = Vec::from_iter(points.start as u32..points.end as u32);
            if !mesh.bindings.is_empty() {
                order.sort_by_key(group);
            }
            order
        };
        let search = |points: Range<usize>, constraints: &mut Constraints| {
            // A crease that is only a few errors across is never drawn from this level.
            constraints.find(mesh, &spans, points.start as u32..points.end as u32, f64::from(4 << error_bits));
            let search = Search { vertices: &mesh.vertices, constraints, error_bits };
            let (order, mut found) = (in_order(points.clone()), Vec::new());
            order.chunk_by(|a, b| group(a) == group(b)).for_each(|members| search.merge(members, bits, &mut found));
            (points, found)
        };
        let mut clusters = Self { numbers: vec![0; count], kept: Vec::new() };
        cores.for_each(std::iter::successors(after(0), |before| after(before.end)), search, |(points, found)| {
            let mut order = in_order(points).into_iter();
            for Cluster { size, kept } in found {
                let number = clusters.kept.len() as u32;
                order.by_ref().take(size as usize).for_each(|point| clusters.numbers[point as usize] = number);
                clusters.kept.push(kept);
            }
        });
        clusters
    }
}

/// The next so many points in the order.
struct Cluster {
    size: u32,
    kept: u32,
}

impl Search<'_> {
    /// Merges the `members` in each cell of `bits`, or else in its eighths.
    fn merge(&self, members: &[u32], bits: u32, clusters: &mut Vec<Cluster>) {
        let most = (1u64 << (2 * self.error_bits)) as f32;
        for cell in members.chunk_by(|&a, &b| shared_bits(self.vertices[a as usize], self.vertices[b as usize]) <= bits)
        {
            let kept = self.best_of(cell);
            let stays_near = |&point: &u32| self.constraints.of(point).stray_squared(self.way(point, kept)) <= most;
            if bits == self.error_bits || cell.iter().all(stays_near) {
                clusters.push(Cluster { size: cell.len() as u32, kept });
            } else {
                self.merge(cell, bits - 1, clusters);
            }
        }
    }

    /// The least free point, and of those the nearest to the middle.
    fn best_of(&self, cell: &[u32]) -> u32 {
        let middle = cell.iter().map(|&point| self.way(cell[0], point)).sum::<Vec3A>() / cell.len() as f32;
        let off_centre = |point: u32| self.way(cell[0], point).distance_squared(middle).to_bits();
        let merit = |&point: &u32| (self.constraints.of(point).freedom as u8, !off_centre(point));
        cell.iter().copied().max_by_key(merit).expect("a cell has a point")
    }

    #[inline]
    fn way(&self, from: u32, to: u32) -> Vec3A {
        between(self.vertices[from as usize], self.vertices[to as usize])
    }
}
