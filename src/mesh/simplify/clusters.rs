//! Which points merge. A group's points are in Morton order, so those of an octree's cell come together.

use glam::Vec3;

use super::ERROR_BITS;
use super::constraints::{Constraint, between};
use crate::math::Point;
use crate::mesh::Mesh;
use crate::mesh::weld::{GRAIN_BITS, cell_code};

pub(super) struct Clusters {
    /// Each point's cluster.
    pub numbers: Vec<u32>,
    /// Each cluster's one remaining point.
    pub kept: Vec<u32>,
}

struct Search<'a> {
    vertices: &'a [Point],
    constraints: Vec<Constraint>,
    codes: Vec<u64>,
    error_bits: u32,
}

impl Clusters {
    /// For cells of up to 2 to the power `bits` units.
    pub fn find(mesh: &Mesh, bits: u32, group: impl Fn(u32) -> u32) -> Self {
        let error_bits = bits - ERROR_BITS;
        // A crease that is only a few errors across is never drawn from this level.
        let constraints = Constraint::for_each_point(mesh, f64::from(4 << error_bits));
        let codes = mesh.vertices.iter().map(|&point| cell_code(point)).collect();
        let search = Search { vertices: &mesh.vertices, constraints, codes, error_bits };

        let group = |point: &u32| mesh.bindings.get(*point as usize).map_or(0, |&binding| group(binding));
        let mut order = Vec::from_iter(0..mesh.vertices.len() as u32);
        order.sort_by_key(group);
        let mut clusters = Self { numbers: vec![0; mesh.vertices.len()], kept: Vec::new() };
        order.chunk_by(|a, b| group(a) == group(b)).for_each(|members| search.merge(members, bits, &mut clusters));
        clusters
    }
}

impl Search<'_> {
    /// Merges the `members` in each cell of `bits`, or else in its eighths.
    fn merge(&self, members: &[u32], bits: u32, clusters: &mut Clusters) {
        let cell_of = |point: &u32| self.codes[*point as usize] >> (3 * (bits - GRAIN_BITS)).min(63);
        let most = (1u64 << (2 * self.error_bits)) as f32;
        for cell in members.chunk_by(|a, b| cell_of(a) == cell_of(b)) {
            let kept = self.best_of(cell);
            let stays_near =
                |&point: &u32| self.constraints[point as usize].stray_squared(self.way(point, kept)) <= most;
            if bits == self.error_bits || cell.iter().all(stays_near) {
                cell.iter().for_each(|&point| clusters.numbers[point as usize] = clusters.kept.len() as u32);
                clusters.kept.push(kept);
            } else {
                self.merge(cell, bits - 1, clusters);
            }
        }
    }

    /// The least free point, and of those the nearest to the middle.
    fn best_of(&self, cell: &[u32]) -> u32 {
        let middle = cell.iter().map(|&point| self.way(cell[0], point)).sum::<Vec3>() / cell.len() as f32;
        let off_centre = |point: u32| self.way(cell[0], point).distance_squared(middle).to_bits();
        let merit = |&point: &u32| (self.constraints[point as usize].freedom as u8, !off_centre(point));
        cell.iter().copied().max_by_key(merit).expect("a cell has a point")
    }

    #[inline]
    fn way(&self, from: u32, to: u32) -> Vec3 {
        between(self.vertices[from as usize], self.vertices[to as usize])
    }
}
