//! Cuts posed geometry with a plane, and chains the pieces into loops.

mod loops;

use glam::DVec3;
use hashbrown::HashMap;
pub(crate) use loops::Loop;

use super::chains::{Graph, Link, Polyline, Step};
use super::geometry::PosedGeometry;
use crate::math::Extent;
use crate::model::Axis;

/// The turn, in radians, beyond which a loop doubles back along the face of a solid that touches its own.
const U_TURN: f64 = std::f64::consts::PI - 1e-3;
/// The side of a cell of the welding grid, in tolerances. Most points are then far enough inside one to need no other.
const CELL_TOLERANCES: f64 = 16.0;

/// A section, which takes away everything on one side of a plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cut {
    pub axis: Axis,
    pub at: f64,
    /// Whether the side with the greater coordinates is the one that is taken away.
    pub removes_above: bool,
}

impl Cut {
    /// The direction of the axis.
    pub(super) fn normal(self) -> DVec3 {
        DVec3::AXES[self.axis as usize]
    }

    /// How far a point is into the side that is taken away. It is negative on the side that is kept.
    pub(super) fn excess(self, point: DVec3) -> f64 {
        let height = point[self.axis as usize] - self.at;
        if self.removes_above { height } else { -height }
    }
}

/// Returns the loops in which a plane cuts the geometry, largest first. A plane that lies in a face is taken to be just
/// below it, or just above if it would otherwise cut nothing.
pub(crate) fn section_loops(geometry: &PosedGeometry, axis: Axis, at: f64) -> Vec<Loop> {
    let tolerance = rounding_error(Extent::of(geometry.vertices.iter().copied()));
    let cut = |removes_above| loops_of(geometry, 0..geometry.corners.len(), Cut { axis, at, removes_above }, tolerance);
    let below = cut(true);
    if below.is_empty() { cut(false) } else { below }
}

/// How far apart two points in a model of this extent may be, and still be meant as one.
pub(super) fn rounding_error(extent: Extent) -> f64 {
    /// Coordinates that are far larger than the model must have been in double precision, or it would be ruined.
    const MAX_MAGNITUDE_IN_SIZES: f64 = 100.0;
    let size = extent.size().max_element();
    let magnitude = extent.low.abs().max(extent.high.abs()).max_element().min(MAX_MAGNITUDE_IN_SIZES * size);
    (f64::from(f32::EPSILON) * (size + magnitude)).max(f64::MIN_POSITIVE)
}

/// Returns the loops of those `primitives` that the plane crosses. A vertex in the plane counts as taken away, so every
/// triangle is crossed at two sides or none, and the loops bound the material that is kept.
pub(super) fn loops_of(
    geometry: &PosedGeometry,
    primitives: impl Iterator<Item = usize>,
    cut: Cut,
    tolerance: f64,
) -> Vec<Loop> {
    let mut welder = Welder { tolerance, points: Vec::new(), cells: HashMap::new() };
    let mut links = Vec::new();
    for primitive in primitives {
        if let Some(segment) = cross_triangle(geometry.primitive(primitive).0, cut, tolerance) {
            let ends = segment.map(|end| welder.index_of(end));
            if ends[0] != ends[1] {
                links.push(Link { ends, primitive: primitive as u32 });
            }
        }
    }
    let points = welder.points;
    let chains = Graph::new(points.len(), &links)
        .into_chains(|last, next| Some(preference_for_same_solid(last, next, &points, cut.normal())));
    let lines = chains.iter().map(|chain| Polyline::new(chain, &points));
    loops::nested(lines, geometry, cut.axis, tolerance)
}

/// Returns the segment in which the plane crosses a triangle. Seen from above, the triangle faces to its right.
fn cross_triangle(corners: [DVec3; 3], cut: Cut, tolerance: f64) -> Option<[DVec3; 2]> {
    let is_kept = corners.map(|corner| cut.excess(corner) < -tolerance);
    let side_from = |kept: bool| (0..3).find(|&side| is_kept[side] == kept && is_kept[(side + 1) % 3] != kept);
    let (entering, leaving) = (side_from(false)?, side_from(true)?);
    let crossing = |kept: DVec3, removed: DVec3| {
        let excess = cut.excess(removed);
        let share = if excess <= tolerance { 0.0 } else { excess / (excess - cut.excess(kept)) };
        let mut point = removed + (kept - removed) * share;
        point[cut.axis as usize] = cut.at;
        point
    };
    let first = crossing(corners[(entering + 1) % 3], corners[entering]);
    let second = crossing(corners[leaving], corners[(leaving + 1) % 3]);
    Some(if cut.removes_above { [first, second] } else { [second, first] })
}

/// Where solids touch, a loop stays on its own by keeping to its winding and turning as far as it can toward the
/// material. The winding is only a preference, because some files wind their faces at random.
fn preference_for_same_solid(last: Step, next: Step, points: &[DVec3], normal: DVec3) -> f64 {
    use std::f64::consts::TAU;
    let [before, after] = [last, next].map(|step| step.direction(points));
    let left_turn = before.cross(after).dot(normal).atan2(before.dot(after));
    if left_turn.abs() > U_TURN {
        return -2.0 * TAU;
    }
    let inward_turn = if last.is_forward { left_turn } else { -left_turn };
    if next.is_forward == last.is_forward { inward_turn } else { inward_turn - TAU }
}

/// Gives one index to points that are within the tolerance of each other.
struct Welder {
    tolerance: f64,
    points: Vec<DVec3>,
    cells: HashMap<[i64; 3], Vec<u32>>,
}

impl Welder {
    fn index_of(&mut self, point: DVec3) -> u32 {
        let cell_of = |point: DVec3| {
            (point / (CELL_TOLERANCES * self.tolerance)).round().to_array().map(|coordinate| coordinate as i64)
        };
        let [low, high] = [point - self.tolerance, point + self.tolerance].map(cell_of);
        let columns = (low[0]..=high[0]).flat_map(|x| (low[1]..=high[1]).map(move |y| (x, y)));
        let cells = columns.flat_map(|(x, y)| (low[2]..=high[2]).map(move |z| [x, y, z]));
        let mut nearby = cells.filter_map(|cell| self.cells.get(&cell)).flatten();
        if let Some(&index) = nearby.find(|&&index| self.points[index as usize].distance(point) <= self.tolerance) {
            return index;
        }
        let index = self.points.len() as u32;
        self.cells.entry(cell_of(point)).or_default().push(index);
        self.points.push(point);
        index
    }
}
