//! The thick lines, blocks and rings that overlays are drawn with. None of them is hidden by faces.

use std::ops::Range;

use glam::DVec2;

use crate::amiga::{Pen, Pixel, RastPort};
use crate::render::geometry::batches::Batch;
use crate::render::geometry::screen::WideScreenVertex;
use crate::render::lines::strokes::{BLOCK, draw_dot};

/// The radius in pixels of the ring that marks anything smaller than itself. A larger ring is easier to find but hides
/// more of the model.
pub(super) const RING_RADIUS: i32 = 6;

/// Draws a line between the pixels that are nearest to two positions.
pub(super) fn draw_line(from: DVec2, to: DVec2, port: &mut RastPort) {
    let [from, to] = [from, to].map(|end| end.round().as_ivec2());
    port.move_to((from.x, from.y));
    port.draw((to.x, to.y));
}

/// Draws each point of `batch` as a block.
pub(super) fn draw_points(batch: &Batch, port: &mut RastPort) {
    for screen_vertex in batch.points.iter().filter_map(|point| batch.projected.project_vertex(point)) {
        draw_dot(screen_vertex, None, &BLOCK, port);
    }
}

/// Draws each feature edge of `batch` once at each of the pixel `offsets`.
pub(super) fn draw_lines(batch: &Batch, offsets: &[(i32, i32)], port: &mut RastPort) {
    for ends in batch.features.iter().filter_map(|edge| batch.projected.segment(edge)) {
        let [from, to] = ends.map(WideScreenVertex::pixel);
        for (right, down) in offsets {
            port.move_to((from.x + right, from.y + down));
            port.draw((to.x + right, to.y + down));
        }
    }
}

/// Draws a lit ring with a dark halo on both sides, and a lit dot at its centre.
pub(crate) fn draw_ring(centre: Pixel, port: &mut RastPort) {
    // These distances from the centre are in half pixels.
    const DOT: Range<i32> = 0..3;
    const RING: Range<i32> = 2 * RING_RADIUS - 1..2 * RING_RADIUS + 1;
    const HALO: Range<i32> = 2 * RING_RADIUS - 4..2 * RING_RADIUS + 3;

    let offsets = -RING_RADIUS - 1..=RING_RADIUS + 1;
    for right in offsets.clone() {
        for down in offsets.clone() {
            let distance = (4 * (right * right + down * down)).isqrt();
            let is_lit = DOT.contains(&distance) || RING.contains(&distance);
            if is_lit || HALO.contains(&distance) {
                port.set_pen(if is_lit { Pen::Foreground } else { Pen::Background });
                port.write_pixel((centre.x.saturating_add(right), centre.y.saturating_add(down)));
            }
        }
    }
    port.set_pen(Pen::Foreground);
}
