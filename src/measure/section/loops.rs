//! Measures the loops of a cut, and finds which are holes from how they nest.

use glam::DVec3;

use crate::math::Extent;
use crate::measure::bvh::Bvh;
use crate::measure::chains::Polyline;
use crate::measure::circle::{Circle, vector_area};
use crate::measure::geometry::PosedGeometry;
use crate::mesh::Closure;
use crate::model::Axis;

/// A loop is tested for lying in another at about this many places, which tells nesting from an ordinary overlap.
const NESTING_SAMPLES: usize = 8;
/// The samples are this many tolerances inside their loop, so that they are clear of any loop that touches it.
const SAMPLE_INSET: f64 = 4.0;

/// A closed loop of a cut, or an open chain where the surface is open.
pub(crate) struct Loop {
    pub line: Polyline,
    pub extent: Extent,
    pub is_hole: bool,
    pub circle: Option<Circle>,
    axis: Axis,
    /// It is positive if the loop runs anticlockwise about the axis, and zero if it is open.
    signed_area: f64,
}

impl Loop {
    fn new(line: Polyline, axis: Axis, tolerance: f64) -> Self {
        let is_closed = line.is_closed();
        Self {
            extent: Extent::of(line.points.iter().copied()),
            is_hole: false,
            circle: is_closed.then(|| Circle::through(&line.points, tolerance)).flatten(),
            axis,
            signed_area: if is_closed { vector_area(&line.points)[axis as usize] } else { 0.0 },
            line,
        }
    }

    pub fn area(&self) -> f64 {
        self.signed_area.abs()
    }

    pub fn perimeter(&self) -> f64 {
        self.line.sides().map(|[from, to]| from.distance(to)).sum()
    }

    /// Whether the loop is closed and surrounds a point of its plane, by the even-odd rule.
    fn surrounds(&self, point: DVec3) -> bool {
        let [x, y] = [1, 2].map(|offset| (self.axis as usize + offset) % 3);
        let is_crossed = |&[from, to]: &[DVec3; 2]| {
            (from[y] > point[y]) != (to[y] > point[y])
                && point[x] < from[x] + (to[x] - from[x]) * (point[y] - from[y]) / (to[y] - from[y])
        };
        let is_in_bounds =
            [x, y].iter().all(|&axis| (self.extent.low[axis]..=self.extent.high[axis]).contains(&point[axis]));
        is_in_bounds && self.line.is_closed() && self.line.sides().filter(is_crossed).count() % 2 == 1
    }

    /// Returns points that are just inside the loop.
    fn samples(&self, tolerance: f64) -> Vec<DVec3> {
        let normal = DVec3::AXES[self.axis as usize] * self.signed_area.signum();
        let sides = self.line.sides().step_by(self.line.points.len().div_ceil(NESTING_SAMPLES));
        let inset = SAMPLE_INSET * tolerance;
        sides.map(|[from, to]| from.midpoint(to) + normal.cross(to - from).normalize_or_zero() * inset).collect()
    }
}

/// The material just inside a loop.
#[derive(Clone, Copy)]
struct Material {
    /// How many solids overlap there. There are none in a hole.
    solids: u32,
    /// Whether the outline of the outermost one runs anticlockwise. A double-sided one runs both ways.
    is_anticlockwise: Option<bool>,
}

/// Makes loops of the lines, largest first. A loop is a hole if it leaves no material inside it. As in the picture of
/// a cut, the winding tells a hole from a sunk solid, and where that is not consistent holes and islands alternate.
pub(super) fn nested(
    lines: impl Iterator<Item = Polyline>,
    geometry: &PosedGeometry,
    axis: Axis,
    tolerance: f64,
) -> Vec<Loop> {
    let mut loops: Vec<Loop> = lines.map(|line| Loop::new(line, axis, tolerance)).collect();
    loops.sort_by(|a, b| b.area().total_cmp(&a.area()));
    let bvh = Bvh::new(loops.len(), |index| loops[index].extent);
    let instance_of = |of: &Loop| &geometry.placement_of(of.line.primitives[0] as usize).instance;
    let mut inside: Vec<_> =
        loops.iter().map(|of| Material { solids: 1, is_anticlockwise: Some(of.signed_area > 0.0) }).collect();
    for index in 0..loops.partition_point(|of| of.area() > 0.0) {
        let inner = &loops[index];
        let samples = inner.samples(tolerance);
        let may_surround = |bounds: &Extent| {
            let loose = Extent { low: bounds.low - tolerance, high: bounds.high + tolerance };
            loose.contains(inner.extent.low) && loose.contains(inner.extent.high)
        };
        let mut larger = bvh.items_where(may_surround);
        larger.retain(|&other| other < index && may_surround(&loops[other].extent));
        let around = larger.into_iter().rfind(|&other| samples.iter().all(|&sample| loops[other].surrounds(sample)));
        let Some(around) = around.filter(|&around| inside[around].solids > 0) else { continue };
        let (outer, material) = (&loops[around], inside[around]);
        let trusts_winding = instance_of(inner).part != instance_of(outer).part
            || instance_of(inner).shape.mesh.closure == Closure::Oriented;
        let is_sunk = trusts_winding && inside[index].is_anticlockwise == material.is_anticlockwise;
        // Neither a second copy of a solid nor the back of a double-sided surface adds material or makes a hole.
        let is_copy = outer.area() - inner.area() <= tolerance * inner.perimeter();
        let solids =
            if is_sunk { material.solids + u32::from(!is_copy) } else { (material.solids - 1).max(is_copy.into()) };
        let is_back = is_copy && solids == material.solids && !is_sunk;
        inside[index] = Material { solids, is_anticlockwise: material.is_anticlockwise.filter(|_| !is_back) };
        loops[index].is_hole = solids == 0;
    }
    loops
}
