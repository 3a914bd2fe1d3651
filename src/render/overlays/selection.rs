//! The pass that highlights the selected part.

use super::markers::{RING_RADIUS, draw_lines, draw_points, draw_ring};
use crate::amiga::{Pen, Pixel, RastPort};
use crate::render::context::FrameContext;
use crate::render::depth::DepthBuffer;
use crate::render::depth::section::SectionCuts;
use crate::render::geometry::batches::Batches;
use crate::render::geometry::screen::{SUBPIXELS, WideScreenVertex};
use crate::render::lines::strokes::BLOCK;
use crate::render::style::LineStyle;

/// Rims the chosen part and stipples it, more thinly where it is hidden. Lines and hatching still show through.
pub(crate) fn draw(frame: &FrameContext, batches: &Batches, depth: &mut DepthBuffer, port: &mut RastPort) {
    let Some(part) = frame.subject.overlays.selected else { return };
    let each = || batches.iter(frame.subject);
    depth.draw(batches, frame.subject, &mut SectionCuts::default(), frame.camera, LineStyle::Outline);
    if let Some(own) = depth.surface(batches) {
        let width = own.grid.width;
        for at in width..width * (own.grid.height - 1) {
            let inverse_depth = i64::from(own.inverse_depth[at]);
            let is_rim = [at - width, at - 1, at + 1, at + width]
                .iter()
                .any(|&near| (own.inverse_depth[near] == 0) != (inverse_depth == 0));
            if inverse_depth != 0 || is_rim {
                let is_hidden = frame.surface.as_ref().is_some_and(|all| {
                    i64::from(all.inverse_depth[at]) > inverse_depth + all.depth_delta(inverse_depth, 2 * SUBPIXELS)
                });
                let pixel = own.grid.pixel(at);
                let is_stipple = (pixel.x | pixel.y) & if is_hidden { 3 } else { 1 } == 0;
                if is_rim || is_stipple {
                    port.set_pen(if inverse_depth != 0 { Pen::Foreground } else { Pen::Background });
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
    if size.is_none_or(|size| size * frame.camera.scale < f64::from(RING_RADIUS)) {
        let seen =
            each().find_map(|batch| batch.projected.project_vertex(0)).or(batches.tiny_instances.first().copied());
        let located =
            || frame.camera.locate(posed).filter(|_| size.is_none()).map(|at| Pixel { x: at.x as i32, y: at.y as i32 });
        seen.map(|screen_vertex| WideScreenVertex::from(screen_vertex).pixel())
            .or_else(located)
            .into_iter()
            .for_each(|centre| draw_ring(centre, port));
    }
}
