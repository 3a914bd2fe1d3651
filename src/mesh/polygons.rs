//! Cutting polygons into triangles, while remembering which sides were the polygon's own.

use earcut::Earcut;
use glam::DVec3;

use super::Elements;
use crate::math::Point;

/// For one triangle: which sides (side n runs from corner n to the next) were added by cutting a polygon.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Sides(u8);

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

/// Cuts anew each polygon whose fan would reach outside it.
pub(super) fn cut_concave(points: &[Point], elements: &mut Elements) {
    let (mut earcut, mut corners, mut cut) = (Earcut::new(), Vec::new(), Vec::<u32>::new());
    let at = |index: u32| points[index as usize].to_float();
    let normal = |[a, b, c]: [u32; 3]| (at(b) - at(a)).cross(at(c) - at(a));
    let mut next = 0;
    while let Some(skipped) = elements.sides[next..].iter().position(|&sides| sides != Sides::TRIANGLE) {
        let first = next + skipped;
        next = first + 1 + elements.sides[first + 1..].iter().take_while(|sides| sides.is_added(0)).count();
        let fan = &mut elements.triangles[first..next];
        let facing: DVec3 = fan.iter().map(|&triangle| normal(triangle)).sum();
        if facing == DVec3::ZERO || fan.iter().all(|&triangle| normal(triangle).dot(facing) > 0.0) {
            continue;
        }
        corners.clear();
        corners.extend(fan[0][..2].iter().copied().chain(fan.iter().map(|triangle| triangle[2])));
        let axis = facing.abs().max_position();
        let flat = corners.iter().map(|&corner| [1, 2].map(|turn| at(corner)[(axis + turn) % 3]));
        earcut.earcut(flat, &[], &mut cut);
        // There are fewer triangles when corners are in line. The rest collapse, and are dropped.
        let mut pieces = cut.chunks_exact(3).map(|piece| [0, 1, 2].map(|corner| piece[corner] as usize));
        for (triangle, sides) in fan.iter_mut().zip(&mut elements.sides[first..]) {
            let piece = pieces.next().unwrap_or_default();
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
