//! Keeps edges sorted by a measure such as size, so that those above any threshold form a slice.

use super::primitives::Edge;

/// Clearing these bits of an `f32` leaves two bits of its mantissa, which is four values for each power of two.
const LOW_MANTISSA_BITS: u32 = 0x1f_ffff;

/// An edge and the measure that it is sorted by, which is never negative.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct RankedEdge {
    pub rank: f32,
    pub edge: Edge,
}

impl RankedEdge {
    /// Gives an edge the highest rank, which passes every threshold.
    pub fn highest(edge: Edge) -> Self {
        Self { rank: f32::INFINITY, edge }
    }
}

/// Edges in descending order of rank.
#[derive(Default)]
pub(crate) struct EdgesBySize {
    edges: Vec<Edge>,
    ranks: Vec<f32>,
}

impl EdgesBySize {
    /// Ranks are rounded down coarsely and the sort is stable, so that neighbouring edges tend to stay together.
    pub(super) fn new(mut edges: Vec<RankedEdge>) -> Self {
        for edge in &mut edges {
            edge.rank = f32::from_bits(edge.rank.to_bits() & !LOW_MANTISSA_BITS);
        }
        // Floats that are not negative have the same order as their bits.
        edges.sort_by_key(|edge| !edge.rank.to_bits());
        let (ranks, edges) = edges.into_iter().map(|RankedEdge { rank, edge }| (rank, edge)).unzip();
        Self { edges, ranks }
    }

    pub fn all(&self) -> &[Edge] {
        &self.edges
    }

    pub fn iter(&self) -> impl Iterator<Item = RankedEdge> {
        self.ranks.iter().zip(&self.edges).map(|(&rank, &edge)| RankedEdge { rank, edge })
    }

    pub fn at_least(&self, min_rank: f64) -> &[Edge] {
        &self.edges[..self.ranks.partition_point(|&rank| f64::from(rank) >= min_rank)]
    }
}
