//! The rims of holes: creases and borders that close on themselves.

use glam::DVec3;

use crate::mesh::{Edge, EdgesBySize, Mesh, UnionFind};

/// No edge of a box is square to any of these, so the vertices furthest along them are spread over a rim.
const DIAGONALS: [[f64; 3]; 4] = [[1.0, 1.1, 1.2], [-1.0, 1.1, 1.2], [1.0, -1.1, 1.2], [1.0, 1.1, -1.2]];

/// A few vertices of each rim among `features`, as edges of no length. The smaller a rim, the higher they rank.
pub(super) fn find(mesh: &Mesh, features: &[(f32, Edge)]) -> EdgesBySize {
    let mut ends = Vec::from_iter(features.iter().flat_map(|feature| feature.1));
    ends.sort_unstable();
    // Each vertex, and whether only one edge ends on it.
    let vertices = Vec::from_iter(ends.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() == 1)));
    let mut groups = UnionFind::new(if features.is_empty() { 0 } else { mesh.vertices.len() });
    features.iter().for_each(|&(_, [a, b])| groups.join(a, b));
    let mut members =
        Vec::from_iter(vertices.into_iter().map(|(vertex, is_loose_end)| (groups.root(vertex), vertex, is_loose_end)));
    members.sort_unstable();

    let (at, mut marks) = (|vertex: u32| mesh.vertices[vertex as usize].to_float(), Vec::new());
    // Where creases fray into many loose ends, they are a scan's noise.
    for rim in members
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|group| 8 * group.iter().filter(|member| member.2).count() <= group.len())
    {
        let furthest =
            |way: DVec3| rim.iter().map(|member| member.1).max_by(|&a, &b| at(a).dot(way).total_cmp(&at(b).dot(way)));
        let mut outermost =
            Vec::from_iter(DIAGONALS.map(DVec3::from).into_iter().flat_map(|way| [way, -way]).filter_map(furthest));
        let size = outermost.iter().map(|&vertex| at(vertex).distance(at(rim[0].1))).fold(1.0, f64::max);
        outermost.sort_unstable();
        outermost.dedup();
        marks.extend(outermost.into_iter().map(|vertex| (size.recip() as f32, [vertex; 2])));
    }
    EdgesBySize::new(marks)
}
