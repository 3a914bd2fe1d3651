//! Cutting polygons into triangles, while remembering which sides were the polygon's own.

mod ears;

use std::ops::Range;

use ears::Ears;
use glam::DVec3;

use super::{Elements, Triangle};
use crate::math::Point;

/// For one triangle: which sides (side n runs from corner n to the next) were added by cutting a polygon. Four bits.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Sides(pub u8);

impl Sides {
    /// A triangle that the file itself has.
    pub const TRIANGLE: Self = Self(0);
    const OF_POLYGON: u8 = 8;

    /// For the triangle on these corners of a polygon that has `count`.
    pub fn of(corners: [usize; 3], count: usize) -> Self {
        let is_added = |side: usize| ![1, count - 1].contains(&corners[side].abs_diff(corners[(side + 1) % 3]));
        Self((0..3).fold(Self::OF_POLYGON, |bits, side| bits | u8::from(is_added(side)) << side))
    }

    pub fn is_added(self, side: usize) -> bool {
        self.0 >> side & 1 == 1
    }
}

/// The triangles of the first polygon from `start` on. It must not have been cut yet.
fn next_fan(sides: &[Sides], start: usize) -> Option<Range<usize>> {
    let first = start + sides[start..].iter().position(|&sides| sides != Sides::TRIANGLE)?;
    Some(first..first + 1 + sides[first + 1..].iter().take_while(|sides| sides.is_added(0)).count())
}

/// Twice its area long.
fn normal(points: &[Point], triangle: Triangle) -> DVec3 {
    let [a, b, c] = triangle.map(|corner| points[corner as usize].to_float());
    (b - a).cross(c - a)
}

impl Elements {
    /// Drops each face, line and point that has a vertex which `keep` refuses. Returns the number of such faces.
    pub fn retain_whole(&mut self, keep: impl Fn(u32) -> bool) -> usize {
        let (before, mut surplus, mut next) = (self.triangles.len(), 0, 0);
        while let Some(range) = next_fan(&self.sides, next) {
            next = range.end;
            let fan = &mut self.triangles[range];
            if let Some(&refused) = fan.as_flattened().iter().find(|&&corner| !keep(corner)) {
                fan.fill([refused; 3]);
                surplus += fan.len() - 1;
            }
        }
        self.retain(|corners| corners.iter().all(|&corner| keep(corner)));
        before - self.triangles.len() - surplus
    }

    /// Takes back the triangles after the first `count`. No group may have begun among them.
    pub fn truncate_triangles(&mut self, count: usize) {
        self.triangles.truncate(count);
        self.sides.truncate(count);
    }

    /// Whether there is no line, no point, and no triangle with any area.
    pub fn is_without_substance(&self, points: &[Point]) -> bool {
        let has_only_faces = self.lines.is_empty() && self.points.is_empty() && self.armature.is_empty();
        has_only_faces && self.triangles.iter().all(|&triangle| normal(points, triangle) == DVec3::ZERO)
    }
}

/// Cuts anew each polygon whose fan would reach outside it. The pieces are wound as the polygon is.
pub(super) fn cut_concave(points: &[Point], elements: &mut Elements) {
    let (mut ears, mut corners, mut next) = (Ears::default(), Vec::new(), 0);
    while let Some(range) = next_fan(&elements.sides, next) {
        next = range.end;
        let fan = &mut elements.triangles[range.clone()];
        let facing: DVec3 = fan.iter().map(|&triangle| normal(points, triangle)).sum();
        if facing == DVec3::ZERO || fan.iter().all(|&triangle| normal(points, triangle).dot(facing) > 0.0) {
            continue;
        }
        corners.clear();
        corners.extend(fan[0][..2].iter().copied().chain(fan.iter().map(|triangle| triangle[2])));
        // Seen from the side on which it runs anticlockwise.
        let axis = facing.abs().max_position();
        let across = if facing[axis] > 0.0 { [1, 2] } else { [2, 1] }.map(|turn| (axis + turn) % 3);
        let flat = corners.iter().map(|&corner| across.map(|axis| points[corner as usize].wide()[axis]));
        for ((triangle, sides), &piece) in fan.iter_mut().zip(&mut elements.sides[range]).zip(ears.cut(flat)) {
            (*triangle, *sides) = (piece.map(|corner| corners[corner]), Sides::of(piece, corners.len()));
        }
    }
}

/// Removes the triangles that use a point twice.
pub(super) fn drop_collapsed(elements: &mut Elements) {
    let is_whole = |corners: &[u32]| !matches!(*corners, [a, b, c] if a == b || b == c || a == c);
    if !elements.triangles.iter().all(|triangle| is_whole(triangle)) {
        elements.retain(is_whole);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Pieces that are all wound one way, and have the polygon's area between them, cover just the polygon.
    fn assert_tiled(outline: &[[i32; 2]]) {
        let mirrored = Vec::from_iter(outline.iter().map(|&[x, y]| [-x, y]));
        let slanted = Vec::from_iter(outline.iter().map(|&[x, y]| [x - y, x + y]));
        for outline in [outline, &mirrored, &slanted] {
            let points = Vec::from_iter(outline.iter().map(|&[x, y]| Point::new(x, y, 0)));
            let mut elements = Elements::default();
            elements.polygon(&Vec::from_iter(0..points.len() as u32));
            let areas = |elements: &Elements| Vec::from_iter(elements.triangles.iter().map(|&t| normal(&points, t).z));
            let whole: f64 = areas(&elements).iter().sum();
            cut_concave(&points, &mut elements);
            assert_eq!(areas(&elements).iter().sum::<f64>(), whole);
            assert!(areas(&elements).iter().all(|area| area * whole >= 0.0));
        }
    }

    #[test]
    fn a_comb_a_spiral_and_a_face_with_holes_are_tiled() {
        let teeth = (0..24_999).rev().flat_map(|n| [[2 * n + 1, 1], [2 * n + 1, 900], [2 * n, 900], [2 * n, 1]]);
        assert_tiled(&Vec::from_iter([[0, 0], [49_997, 0]].into_iter().chain(teeth)));
        let arm = |step: i32, width: f64| {
            let (angle, radius) = (f64::from(step) / 50.0, 9000.0 + 20.0 * f64::from(step) + width);
            [angle.cos(), angle.sin()].map(|part| (part * radius) as i32)
        };
        let inner = (0..10_000).rev().map(|step| arm(step, 0.0));
        assert_tiled(&Vec::from_iter((0..10_000).map(|step| arm(step, 3000.0)).chain(inner)));
        // Each hole is reached along a bridge, there and back.
        let hole = |x| [[x, 0], [x, 2], [x, 4], [x + 2, 4], [x + 2, 2], [x, 2], [x, 0]];
        let holes = (0..30).flat_map(|n| hole(4 * n + 1));
        assert_tiled(&Vec::from_iter(holes.chain([[200, 0], [200, 6], [0, 6], [0, 0]])));
    }

    proptest! {
        #[test]
        fn any_skyline_is_tiled(columns in prop::collection::vec((-4..0, 1..5), 2..30)) {
            let columns = Vec::from_iter((0..).zip(columns));
            let below = columns.iter().flat_map(|&(x, (low, _))| [[x, low], [x + 1, low]]);
            let above = columns.iter().rev().flat_map(|&(x, (_, high))| [[x + 1, high], [x, high]]);
            assert_tiled(&Vec::from_iter(below.chain(above)));
        }
    }
}
