//! Finds connected components with a union-find (disjoint-set) structure.

use super::primitives::Edge;

/// Disjoint sets of indices, with path halving. The root of a set is its lowest index.
pub(crate) struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    /// Puts each index below `count` in a set of its own.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// Makes one set for each group of vertices that `edges` connect.
    pub(super) fn from_edges(vertex_count: usize, edges: impl Iterator<Item = Edge>) -> Self {
        let mut sets = Self::new(vertex_count);
        for [a, b] in edges {
            sets.join(a, b);
        }
        sets
    }

    #[inline]
    pub fn root(&mut self, mut member: u32) -> u32 {
        let parents = &mut self.parents;
        while parents[member as usize] != member {
            parents[member as usize] = parents[parents[member as usize] as usize];
            member = parents[member as usize];
        }
        member
    }

    /// Merges the sets that contain `a` and `b`.
    #[inline]
    pub fn join(&mut self, a: u32, b: u32) {
        let a = self.root(a);
        let b = self.root(b);
        self.parents[a.max(b) as usize] = a.min(b);
    }
}
