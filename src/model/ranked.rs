use super::Edge;

/// Edges in falling order of some measure, so that those above any threshold are a slice.
#[derive(Default)]
pub(crate) struct Ranked {
    edges: Vec<Edge>,
    ranks: Vec<f32>,
}

impl Ranked {
    /// Edges of equal rank keep their order.
    pub fn new(mut ranked: Vec<(f32, Edge)>) -> Self {
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (ranks, edges) = ranked.into_iter().unzip();
        Self { edges, ranks }
    }

    pub fn all(&self) -> &[Edge] {
        &self.edges
    }

    pub fn at_least(&self, rank: f64) -> &[Edge] {
        &self.edges[..self.ranks.partition_point(|&own| f64::from(own) >= rank)]
    }
}
