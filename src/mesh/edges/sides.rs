//! Bringing together the sides of triangles that lie on the same edge.

use std::ops::Range;

use crate::mesh::Mesh;
use crate::mesh::polygons::Sides;

/// One triangle's side, listed under the lower of its two points.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub to: u32,
    /// The triangle's third corner.
    pub wing: u32,
    /// By cutting a polygon.
    pub added: bool,
    pub of_polygon: bool,
    /// Whether its triangle runs from the lower point to the higher.
    pub rises: bool,
}

/// Triangles are passed over so many at a time.
const SPAN: usize = 256;

/// The lowest and the highest point in each run of triangles.
pub(super) fn spans(mesh: &Mesh) -> Vec<[u32; 2]> {
    let span = |run: &[u32]| run.iter().fold([u32::MAX, 0], |[low, high], &point| [low.min(point), high.max(point)]);
    mesh.elements.triangles.as_flattened().chunks(3 * SPAN).map(span).collect()
}

/// Calls `visit` with the lower point and the sides of each edge whose lower point is among `points`, in order.
pub(super) fn for_each_edge(mesh: &Mesh, spans: &[[u32; 2]], points: Range<u32>, mut visit: impl FnMut(u32, &[Side])) {
    let (sides, count) = (&mesh.elements.sides, points.len());
    // From the first of `points`. Others are past the last.
    let lower_points = |&[a, b, c]: &[u32; 3]| {
        let place = |point: u32| point.wrapping_sub(points.start) as usize;
        [place(a.min(b)), place(b.min(c)), place(c.min(a))]
    };
    let runs = (0..).step_by(SPAN).zip(mesh.elements.triangles.chunks(SPAN)).zip(spans);
    let runs = runs.filter(|(_, [low, high])| *low < points.end && *high >= points.start).map(|run| run.0);
    let mut ends = vec![0u32; count + 1];
    for triangle in runs.clone().flat_map(|run| run.1) {
        lower_points(triangle).into_iter().filter(|&point| point < count).for_each(|point| ends[point + 1] += 1);
    }
    (1..ends.len()).for_each(|point| ends[point] += ends[point - 1]);
    // A triangle's index, and a side's in the two low bits.
    let mut listed = vec![0u32; ends[count] as usize];
    for (index, triangle) in runs.flat_map(|(first, run): (u32, _)| (first..).zip(run)) {
        for (side, point) in (0..).zip(lower_points(triangle)).filter(|side| side.1 < count) {
            listed[ends[point] as usize] = index << 2 | side;
            ends[point] += 1;
        }
    }

    let (mut start, mut around) = (0, Vec::new());
    for (from, &end) in points.clone().zip(&ends) {
        around.clear();
        around.extend(listed[start..end as usize].iter().map(|&entry| {
            let (index, side) = (entry as usize >> 2, entry as usize & 3);
            let [a, b, c] = mesh.elements.triangles[index];
            let wing = [c, a, b][side];
            Side {
                to: a ^ b ^ c ^ from ^ wing,
                wing,
                rises: [a, b, c][side] == from,
                added: sides[index].is_added(side),
                of_polygon: sides[index] != Sides::TRIANGLE,
            }
        }));
        around.sort_unstable_by_key(|side| u64::from(side.to) << 32 | u64::from(side.wing));
        around.chunk_by(|a, b| a.to == b.to).for_each(|sides| visit(from, sides));
        start = end as usize;
    }
}
