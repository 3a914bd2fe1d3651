//! Triangulates concave polygons and removes faces that cannot be drawn.
//!
//! Every polygon starts as a triangle fan, which is already right for a convex one.

mod ears;

use std::ops::Range;

use ears::EarClipper;
use glam::DVec3;

use super::elements::Elements;
use super::primitives::{SideFlags, Triangle};
use crate::math::Point;

/// Returns the range of triangles of the first polygon at or after `start`. That polygon must still be a fan.
fn next_fan(flags: &[SideFlags], start: usize) -> Option<Range<usize>> {
    let first = start + flags[start..].iter().position(|&flags| flags != SideFlags::TRIANGLE)?;
    // Every triangle of a fan except the first begins with a diagonal.
    let others = flags[first + 1..].iter().take_while(|flags| flags.is_diagonal(0)).count();
    Some(first..first + 1 + others)
}

/// Returns a normal whose length is twice the triangle's area.
fn normal(vertices: &[Point], triangle: Triangle) -> DVec3 {
    let [a, b, c] = triangle.map(|corner| vertices[corner as usize].to_float());
    (b - a).cross(c - a)
}

impl Elements {
    /// Removes each face, line and point that has a vertex which `keep` rejects. Returns the number of faces removed,
    /// counting a polygon as one.
    pub fn retain_by_vertex(&mut self, keep: impl Fn(u32) -> bool) -> usize {
        let triangles_before = self.triangles.len();
        let mut extra_triangles = 0;
        let mut next = 0;
        while let Some(range) = next_fan(&self.side_flags, next) {
            next = range.end;
            let fan = &mut self.triangles[range];
            if let Some(&rejected) = fan.as_flattened().iter().find(|&&corner| !keep(corner)) {
                // Giving the rejected vertex to every triangle makes `retain` remove the whole polygon.
                fan.fill([rejected; 3]);
                extra_triangles += fan.len() - 1;
            }
        }
        self.retain(|corners| corners.iter().all(|&corner| keep(corner)));
        triangles_before - self.triangles.len() - extra_triangles
    }

    /// Whether there is no line, no point, and no triangle with any area.
    pub fn is_degenerate(&self, vertices: &[Point]) -> bool {
        let has_only_faces = self.lines.is_empty() && self.points.is_empty() && self.armature.is_empty();
        has_only_faces && self.triangles.iter().all(|&triangle| normal(vertices, triangle) == DVec3::ZERO)
    }
}

/// Triangulates again each polygon whose fan reaches outside it. The new triangles keep the polygon's winding.
pub(super) fn triangulate_concave(vertices: &[Point], elements: &mut Elements) {
    let mut clipper = EarClipper::default();
    let mut corners = Vec::new();
    let mut next = 0;
    while let Some(range) = next_fan(&elements.side_flags, next) {
        next = range.end;
        let fan = &mut elements.triangles[range.clone()];
        let polygon_normal: DVec3 = fan.iter().map(|&triangle| normal(vertices, triangle)).sum();
        let faces_forward = |&triangle: &Triangle| normal(vertices, triangle).dot(polygon_normal) > 0.0;
        if polygon_normal == DVec3::ZERO || fan.iter().all(faces_forward) {
            continue;
        }
        corners.clear();
        corners.extend(fan[0][..2].iter().copied().chain(fan.iter().map(|triangle| triangle[2])));
        let axes = projection_axes(polygon_normal);
        let outline = corners.iter().map(|&corner| axes.map(|axis| vertices[corner as usize].wide()[axis]));
        let pieces = clipper.triangulate(outline);
        for ((triangle, flags), &piece) in fan.iter_mut().zip(&mut elements.side_flags[range]).zip(pieces) {
            *triangle = piece.map(|corner| corners[corner]);
            *flags = SideFlags::in_polygon(piece, corners.len());
        }
    }
}

/// Returns the two axes to project a polygon onto, in the order that makes it run anticlockwise.
fn projection_axes(normal: DVec3) -> [usize; 2] {
    let dominant = normal.abs().max_position();
    let u = (dominant + 1) % 3;
    let v = (dominant + 2) % 3;
    if normal[dominant] > 0.0 { [u, v] } else { [v, u] }
}

/// Removes the triangles that use a vertex twice.
pub(super) fn remove_collapsed(elements: &mut Elements) {
    let is_collapsed = |corners: &[u32]| matches!(*corners, [a, b, c] if a == b || b == c || a == c);
    if elements.triangles.iter().any(|triangle| is_collapsed(triangle)) {
        elements.retain(|corners| !is_collapsed(corners));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::test_support::seeded::seeded;

    /// Triangles cover exactly the polygon if they all have its winding and their areas add up to its area.
    fn assert_tiled(outline: &[[i32; 2]]) {
        let mirrored: Vec<_> = outline.iter().map(|&[x, y]| [-x, y]).collect();
        let slanted: Vec<_> = outline.iter().map(|&[x, y]| [x - y, x + y]).collect();
        for outline in [outline, &mirrored, &slanted] {
            let vertices: Vec<_> = outline.iter().map(|&[x, y]| Point::new(x, y, 0)).collect();
            let corners: Vec<_> = (0..vertices.len() as u32).collect();
            let mut elements = Elements::default();
            elements.polygon(&corners);
            let areas = |elements: &Elements| -> Vec<f64> {
                elements.triangles.iter().map(|&triangle| normal(&vertices, triangle).z).collect()
            };
            let total: f64 = areas(&elements).iter().sum();
            triangulate_concave(&vertices, &mut elements);
            assert_eq!(areas(&elements).iter().sum::<f64>(), total);
            assert!(areas(&elements).iter().all(|area| area * total >= 0.0));
        }
    }

    #[test]
    fn a_comb_is_tiled() {
        let teeth = (0..24_999).rev().flat_map(|n| [[2 * n + 1, 1], [2 * n + 1, 900], [2 * n, 900], [2 * n, 1]]);
        assert_tiled(&[[0, 0], [49_997, 0]].into_iter().chain(teeth).collect::<Vec<_>>());
    }

    #[test]
    fn a_spiral_is_tiled() {
        let spiral = |step: i32, offset: f64| {
            let angle = f64::from(step) / 50.0;
            let radius = 9000.0 + 20.0 * f64::from(step) + offset;
            [angle.cos(), angle.sin()].map(|coordinate| (coordinate * radius) as i32)
        };
        let outer = (0..10_000).map(|step| spiral(step, 3000.0));
        let inner = (0..10_000).rev().map(|step| spiral(step, 0.0));
        assert_tiled(&outer.chain(inner).collect::<Vec<_>>());
    }

    #[test]
    fn a_face_with_holes_is_tiled() {
        // The outline reaches each hole along a bridge, and returns along the same bridge.
        let hole = |x| [[x, 0], [x, 2], [x, 4], [x + 2, 4], [x + 2, 2], [x, 2], [x, 0]];
        let holes = (0..30).flat_map(|n| hole(4 * n + 1));
        assert_tiled(&holes.chain([[200, 0], [200, 6], [0, 6], [0, 0]]).collect::<Vec<_>>());
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn any_skyline_is_tiled(columns in prop::collection::vec((-4..0, 1..5), 2..30)) {
            let columns: Vec<_> = (0..).zip(columns).collect();
            let below = columns.iter().flat_map(|&(x, (low, _))| [[x, low], [x + 1, low]]);
            let above = columns.iter().rev().flat_map(|&(x, (_, high))| [[x + 1, high], [x, high]]);
            assert_tiled(&below.chain(above).collect::<Vec<_>>());
        }
    }
}
