//! The thick lines, blocks and rings that overlays are drawn with. None of them is hidden by faces.

use crate::amiga::{Pen, Pixel, RastPort};
use crate::render::geometry::batches::Batch;
use crate::render::geometry::screen::WideScreenVertex;
use crate::render::lines::strokes::{BLOCK, draw_dot};

/// In pixels. A defect that is smaller than the ring gets one.
pub(super) const RING_RADIUS: i32 = 6;

pub(super) fn draw_points(batch: &Batch, port: &mut RastPort) {
    batch
        .points
        .iter()
        .filter_map(|point| batch.projected.project_vertex(point))
        .for_each(|screen_vertex| draw_dot(screen_vertex, None, &BLOCK, port));
}

/// Draws each of its features once at each offset.
pub(super) fn draw_lines(batch: &Batch, offsets: &[(i32, i32)], port: &mut RastPort) {
    for ends in batch.features.iter().filter_map(|edge| batch.projected.segment(edge)) {
        let [from, to] = ends.map(WideScreenVertex::pixel);
        for (right, down) in offsets {
            port.move_to((from.x + right, from.y + down));
            port.draw((to.x + right, to.y + down));
        }
    }
}

/// With a lit middle, and dark between.
pub(super) fn draw_ring(centre: Pixel, port: &mut RastPort) {
    let reach = -RING_RADIUS - 1..=RING_RADIUS + 1;
    for (right, down) in reach.clone().flat_map(|right| reach.clone().map(move |down| (right, down))) {
        let distance = (4 * (right * right + down * down)).isqrt();
        if distance < 2 * RING_RADIUS + 3 && !(3..2 * RING_RADIUS - 4).contains(&distance) {
            let is_lit = distance < 3 || (2 * RING_RADIUS - 1..=2 * RING_RADIUS).contains(&distance);
            port.set_pen(if is_lit { Pen::Foreground } else { Pen::Background });
            port.write_pixel((centre.x.saturating_add(right), centre.y.saturating_add(down)));
        }
    }
    port.set_pen(Pen::Foreground);
}
