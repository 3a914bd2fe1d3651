//! Finds the sharp edges, open edges and loose lines of posed geometry, and the corners and circles that they form.

use glam::DVec3;

use super::features::{CORNER_COSINE, FeatureBuilder, Features};
use crate::cores::Cores;
use crate::measure::chains::{Graph, Link, Polyline, Step};
use crate::measure::circle::Circle;
use crate::measure::geometry::{Placement, PosedGeometry};
use crate::mesh::Interner;

/// An edge is sharp if the surface bends there by more than about 40 degrees, as for the creases that are drawn.
const SHARP_COSINE: f64 = 0.766;

pub(super) fn features_of(geometry: &PosedGeometry, tolerance: f64) -> Features {
    let mut builder = FeatureBuilder::default();
    for placement in &geometry.placements {
        let (points, links) = sharp_edges(geometry, placement);
        let graph = Graph::new(points.len(), &links);
        let degrees = graph.degrees();
        // At a junction a chain may only go nearly straight on, so that a rim stays whole where a rib meets it.
        let straightness = |last: Step, next: Step| {
            let cosine = last.direction(&points).dot(next.direction(&points));
            (degrees[last.to as usize] == 2 || cosine >= CORNER_COSINE).then_some(cosine)
        };
        for chain in graph.into_chains(straightness) {
            let line = Polyline::new(&chain, &points);
            if line.is_closed() {
                builder.add_line(&line, Circle::through(&line.points, tolerance));
                continue;
            }
            builder.add_line(&line, None);
            let (first, last) = (chain[0], chain[chain.len() - 1]);
            for (end, primitive) in [(first.from, first.primitive), (last.to, last.primitive)] {
                // The end of a loose line is a corner, but not the place where a crease fades out.
                let [_, second, third] = geometry.corners[primitive as usize];
                if degrees[end as usize] > 1 || second == third {
                    builder.add_corner(points[end as usize], primitive);
                }
            }
        }
    }
    builder.build()
}

/// One primitive's use of an edge.
struct HalfEdge {
    /// The lower index is first.
    ends: [u32; 2],
    /// The triangle's third corner.
    opposite: u32,
    primitive: u32,
}

/// Returns the vertices of a placement, welded by position, and the edges between them that are not smooth.
fn sharp_edges(geometry: &PosedGeometry, placement: &Placement) -> (Vec<DVec3>, Vec<Link>) {
    let mut interner = Interner::new();
    let mut welded: Vec<Option<u32>> = Vec::new();
    let mut weld = |vertex: u32| {
        let slot = (vertex - placement.first_vertex) as usize;
        welded.resize(welded.len().max(slot + 1), None);
        // Adding zero turns -0.0 into 0.0.
        let bits = || (geometry.vertices[vertex as usize] + 0.0).to_array().map(f64::to_bits);
        *welded[slot].get_or_insert_with(|| interner.intern(bits()))
    };
    let mut half_edges = Vec::new();
    for primitive in placement.primitives.clone() {
        let corners = geometry.corners[primitive];
        if corners[0] == corners[1] {
            continue;
        }
        let [a, b, c] = corners.map(&mut weld);
        let is_line = corners[1] == corners[2];
        if a == b || (!is_line && (b == c || c == a)) {
            continue;
        }
        let sides = [[a, b, c], [b, c, a], [c, a, b]].into_iter().take(if is_line { 1 } else { 3 });
        half_edges.extend(sides.map(|[from, to, opposite]| HalfEdge {
            ends: [from.min(to), from.max(to)],
            opposite,
            primitive: primitive as u32,
        }));
    }
    let points: Vec<DVec3> = interner.into_values().into_iter().map(|bits| bits.map(f64::from_bits).into()).collect();
    Cores::all().sort(&mut half_edges, |half| (half.ends, half.primitive));
    let edges = half_edges.chunk_by(|a, b| a.ends == b.ends).filter(|uses| is_sharp(uses, &points));
    let links = edges.map(|uses| Link { ends: uses[0].ends, primitive: uses[0].primitive }).collect();
    (points, links)
}

fn is_sharp(uses: &[HalfEdge], points: &[DVec3]) -> bool {
    let [first, second] = uses else { return true };
    if uses.iter().any(|half| half.ends.contains(&half.opposite)) {
        // A loose line runs along the edge.
        return true;
    }
    let [from, to, left, right] =
        [first.ends[0], first.ends[1], first.opposite, second.opposite].map(|index| points[index as usize]);
    // These normals come from the edge and not from the triangles, so the winding does not matter.
    let normals = [(to - from).cross(left - from), (right - from).cross(to - from)];
    normals[0].dot(normals[1]) < SHARP_COSINE * normals[0].length() * normals[1].length()
}
