use super::Edge;

/// Edges in falling order of some measure, so that those above any threshold are a slice.
#[derive(Default)]
pub(crate) struct EdgesBySize {
    edges: Vec<Edge>,
    ranks: Vec<f32>,
}

impl EdgesBySize {
    /// Ranks are cut to four an octave, and edges of equal rank keep their order, so neighbours stay together.
    pub fn new(mut edges_by_size: Vec<(f32, Edge)>) -> Self {
        edges_by_size.iter_mut().for_each(|(rank, _)| *rank = f32::from_bits(rank.to_bits() & !0x1f_ffff));
        edges_by_size.sort_by_key(|(rank, _)| !rank.to_bits());
        let (ranks, edges) = edges_by_size.into_iter().unzip();
        Self { edges, ranks }
    }

    pub fn all(&self) -> &[Edge] {
        &self.edges
    }

    pub fn iter(&self) -> impl Iterator<Item = (f32, &Edge)> {
        self.ranks.iter().copied().zip(&self.edges)
    }

    pub fn at_least(&self, rank: f64) -> &[Edge] {
        &self.edges[..self.ranks.partition_point(|&own| f64::from(own) >= rank)]
    }
}
