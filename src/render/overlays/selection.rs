//! The pass that highlights the selected part, and the mask of the pixels that the part covers.

use super::markers::{RING_RADIUS, draw_lines, draw_points, draw_ring};
use crate::amiga::{BitMap, Pen, Pixel, RastPort};
use crate::render::context::FrameContext;
use crate::render::depth::DepthBuffer;
use crate::render::depth::section::SectionCuts;
use crate::render::depth::surface::Surface;
use crate::render::geometry::batches::{Batch, Batches};
use crate::render::geometry::screen::{SUBPIXELS, WideScreenVertex};
use crate::render::lines::strokes::{BLOCK, draw_dot};
use crate::render::style::LineStyle;

/// The distance in pixels between stipple dots where the part is visible, and where it is hidden. Both are powers of
/// two, and are sparse enough for lines and hatching to show through.
const VISIBLE_STIPPLE_SPACING: i32 = 2;
const HIDDEN_STIPPLE_SPACING: i32 = 4;
/// The part counts as hidden where it is more than two pixel widths behind the body's surface. The tolerance keeps it
/// from being hidden by its own faces, which are in the body too.
const DEPTH_TOLERANCE: i64 = 2 * SUBPIXELS;

/// Highlights the selected part, whose projected geometry is `batches`. Faces are outlined and stippled, lines and
/// points are thickened, and a part that is too small to see gets a ring.
pub(crate) fn draw(frame: &FrameContext, batches: &Batches, depth: &mut DepthBuffer, port: &mut RastPort) {
    let Some(part) = frame.subject.overlays.selected else { return };
    depth.draw(batches, frame.subject, &mut SectionCuts::default(), frame.camera, LineStyle::Outline);
    if frame.subject.is_selection_alone() && frame.subject.selected_extent.is_some() {
        // There is nothing else in the picture to tell the part from.
        return;
    }
    if let Some(surface) = depth.surface(batches) {
        outline_and_stipple(frame, &surface, port);
    }
    for batch in batches.iter(frame.subject) {
        if has_no_surface(&batch) {
            draw_lines(&batch, &BLOCK, port);
            draw_points(&batch, port);
        }
    }
    if let Some(centre) = ring_centre(frame, batches, part) {
        draw_ring(centre, port);
    }
}

/// Lights the pixels of `mask` that the selected part covers, whether or not it is hidden there, and clears the rest.
/// [`draw`] must have filled `depth` for this frame.
pub(crate) fn draw_mask(frame: &FrameContext, batches: &Batches, depth: &DepthBuffer, mask: &mut BitMap) {
    let port = &mut RastPort::new(mask);
    port.clear();
    port.set_window(frame.params.viewport.window);
    let Some(part) = frame.subject.overlays.selected else { return };
    // The ring comes first, because its halo clears pixels.
    if let Some(centre) = ring_centre(frame, batches, part) {
        draw_ring(centre, port);
    }
    if let Some(surface) = depth.surface(batches) {
        for index in 0..surface.grid.width * surface.grid.height {
            if surface.inverse_depth[index] != 0 {
                port.write_pixel(surface.grid.pixel(index));
            }
        }
    }
    for batch in batches.iter(frame.subject) {
        // Edges count even where there are faces, because a face that is seen edge on covers no pixel.
        let offsets: &[_] = if has_no_surface(&batch) { &BLOCK } else { &[(0, 0)] };
        draw_lines(&batch, offsets, port);
        draw_points(&batch, port);
    }
    for &screen_vertex in &batches.tiny_instances {
        draw_dot(screen_vertex, None, &[(0, 0)], port);
    }
}

/// Whether `batch` has only lines, or points that do not sample a surface.
fn has_no_surface(batch: &Batch) -> bool {
    batch.triangles.all.is_empty() && batch.sampling.is_none()
}

/// Stipples the pixels that `selected` covers, and draws their boundary lit on the inside and dark on the outside.
fn outline_and_stipple(frame: &FrameContext, selected: &Surface, port: &mut RastPort) {
    let width = selected.grid.width;
    for index in width..width * (selected.grid.height - 1) {
        let inverse_depth = i64::from(selected.inverse_depth[index]);
        let is_covered = inverse_depth != 0;
        let neighbours = [index - width, index - 1, index + 1, index + width];
        let is_boundary = neighbours.iter().any(|&neighbour| (selected.inverse_depth[neighbour] != 0) != is_covered);
        if !is_covered && !is_boundary {
            continue;
        }
        let is_hidden = frame.surface.as_ref().is_some_and(|body| {
            i64::from(body.inverse_depth[index]) > inverse_depth + body.depth_delta(inverse_depth, DEPTH_TOLERANCE)
        });
        let spacing = if is_hidden { HIDDEN_STIPPLE_SPACING } else { VISIBLE_STIPPLE_SPACING };
        let pixel = selected.grid.pixel(index);
        let is_stipple = (pixel.x | pixel.y) & (spacing - 1) == 0;
        if is_boundary || is_stipple {
            port.set_pen(if is_covered { Pen::Foreground } else { Pen::Background });
            port.write_pixel(pixel);
        }
    }
    port.set_pen(Pen::Foreground);
}

/// Where to draw a ring, if the part is smaller than one or has no geometry at all.
fn ring_centre(frame: &FrameContext, batches: &Batches, part: usize) -> Option<Pixel> {
    let size = frame.subject.selected_extent.map(|extent| extent.size().max_element());
    let needs_ring = size.is_none_or(|size| size * frame.camera.scale < f64::from(RING_RADIUS));
    if !needs_ring {
        return None;
    }
    let first_vertex = batches.iter(frame.subject).find_map(|batch| batch.projected.project_vertex(0));
    if let Some(screen_vertex) = first_vertex.or(batches.tiny_instances.first().copied()) {
        return Some(WideScreenVertex::from(screen_vertex).pixel());
    }
    if size.is_some() {
        return None;
    }
    // A part with no geometry, such as a joint, is marked at its origin.
    let origin = frame.camera.locate(frame.subject.pose_state.worlds[part].translation)?;
    Some(Pixel { x: origin.x as i32, y: origin.y as i32 })
}
