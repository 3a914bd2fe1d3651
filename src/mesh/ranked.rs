use super::Edge;

/// Edges in falling order of some measure, so that those above any threshold are a slice.
#[derive(Default)]
pub(crate) struct Ranked {
    edges: Vec<Edge>,
    ranks: Vec<f32>,
}

impl Ranked {
    /// Ranks are cut to four an octave, and edges of equal rank keep their order, so neighbours stay together.
    pub fn new(mut ranked: Vec<(f32, Edge)>) -> Self {
        ranked.iter_mut().for_each(|(rank, _)| *rank = f32::from_bits(rank.to_bits() & !0x1f_ffff));
        ranked.sort_by_key(|(rank, _)| !rank.to_bits());
        let (ranks, edges) = ranked.into_iter().unzip();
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
