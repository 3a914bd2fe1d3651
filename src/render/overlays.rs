//! The passes that mark things on top of the picture, hidden or not.

use super::batches::{Batch, Batches};
use super::depth::DepthBuffer;
use super::lens::{SUBPIXELS, WideSpot};
use super::points::BLOCK;
use super::section::Cuts;
use super::strokes::draw_dot;
use super::{Frame, LineStyle};
use crate::amiga::{Pen, Pixel, RastPort};

/// In pixels. A defect that is smaller than the ring gets one.
const RING_RADIUS: i32 = 6;
const AROUND: [(i32, i32); 4] = [(-1, -1), (2, -1), (-1, 2), (2, 2)];

/// Rims the chosen part and stipples it, more thinly where it is hidden. Lines and hatching still show through.
pub(super) fn draw_chosen(frame: &Frame, batches: &Batches, depth: &mut DepthBuffer, port: &mut RastPort) {
    let Some(part) = frame.subject.overlays.selected else { return };
    let each = || batches.iter(frame.subject);
    depth.draw(batches, frame.subject, &mut Cuts::default(), frame.optics, LineStyle::Outline);
    if let Some(own) = depth.surface(batches) {
        let width = own.grid.width;
        for at in width..width * (own.grid.height - 1) {
            let nearness = i64::from(own.nearness[at]);
            let is_rim = [at - width, at - 1, at + 1, at + width]
                .iter()
                .any(|&near| (own.nearness[near] == 0) != (nearness == 0));
            if nearness != 0 || is_rim {
                let is_hidden = frame
                    .surface
                    .as_ref()
                    .is_some_and(|all| i64::from(all.nearness[at]) > nearness + all.fall(nearness, 2 * SUBPIXELS));
                let pixel = own.grid.pixel(at);
                let is_stipple = (pixel.x | pixel.y) & if is_hidden { 3 } else { 1 } == 0;
                if is_rim || is_stipple {
                    port.set_pen(if nearness != 0 { Pen::Foreground } else { Pen::Background });
                    port.write_pixel(pixel);
                }
            }
        }
        port.set_pen(Pen::Foreground);
    }
    for batch in each().filter(|batch| batch.triangles.all.is_empty() && batch.sampling.is_none()) {
        draw_lines(&batch, &BLOCK, port);
        draw_points(&batch, port);
    }
    // What has no size in the picture, or none at all, is ringed.
    let (posed, size) = (
        frame.subject.pose_state.worlds[part].translation,
        frame.subject.selected_extent.map(|extent| extent.size().max_element()),
    );
    if size.is_none_or(|size| size * frame.optics.scale < f64::from(RING_RADIUS)) {
        let seen = each().find_map(|batch| batch.projected.fresh_spot(0)).or(batches.specks.first().copied());
        let located =
            || frame.optics.locate(posed).filter(|_| size.is_none()).map(|at| Pixel { x: at.x as i32, y: at.y as i32 });
        seen.map(|spot| WideSpot::from(spot).pixel())
            .or_else(located)
            .into_iter()
            .for_each(|centre| draw_ring(centre, port));
    }
}

/// Thick lines, and a ring around those that would be too small to find.
pub(super) fn draw_defects(frame: &Frame, batches: &Batches, port: &mut RastPort) {
    for (pen, offsets) in [(Pen::Background, &AROUND), (Pen::Foreground, &BLOCK)] {
        port.set_pen(pen);
        batches.iter(frame.subject).for_each(|batch| draw_lines(&batch, offsets, port));
    }
    for batch in batches.iter(frame.subject) {
        let small = batch.mesh.openings.at_least(batch.scale.steady / f64::from(RING_RADIUS));
        // Past a few, rings would hide the model, and the faults are easy to find.
        for spot in small.iter().take(64).filter_map(|&[vertex, _]| batch.projected.fresh_spot(vertex)) {
            draw_ring(WideSpot::from(spot).pixel(), port);
        }
    }
}

/// Each bone as a line with a dark edge, and each joint as a block.
pub(super) fn draw_bones(frame: &Frame, batches: &Batches, port: &mut RastPort) {
    for batch in batches.iter(frame.subject) {
        port.set_pen(Pen::Background);
        draw_lines(&batch, &[(-1, 0), (1, 0), (0, -1), (0, 1)], port);
        port.set_pen(Pen::Foreground);
        draw_lines(&batch, &[(0, 0)], port);
        draw_points(&batch, port);
    }
}

fn draw_points(batch: &Batch, port: &mut RastPort) {
    batch
        .points
        .iter()
        .filter_map(|point| batch.projected.fresh_spot(point))
        .for_each(|spot| draw_dot(spot, None, &BLOCK, port));
}

/// Draws each of its features once at each offset.
fn draw_lines(batch: &Batch, offsets: &[(i32, i32)], port: &mut RastPort) {
    for ends in batch.features.iter().filter_map(|edge| batch.projected.segment(edge)) {
        let [from, to] = ends.map(WideSpot::pixel);
        for (right, down) in offsets {
            port.move_to((from.x + right, from.y + down));
            port.draw((to.x + right, to.y + down));
        }
    }
}

/// With a lit middle, and dark between.
fn draw_ring(centre: Pixel, port: &mut RastPort) {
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
