//! Draws a section: the lines along which the plane cuts faces, and the hatching of the caps.

use super::strokes::draw_line_where;
use crate::amiga::{Pixel, RastPort};
use crate::render::context::FrameContext;
use crate::render::depth::grid::MARGIN;
use crate::render::depth::section::SectionCuts;

/// The horizontal distance between hatch lines, in pixels. Closer lines would look like a solid fill, and wider ones
/// would miss thin walls.
const HATCH_SPACING: i32 = 4;

/// Hatching keeps clear of a line at any of these offsets, so that the outline of a small hole stands out. They are all
/// the neighbours but the two on the hatch line itself.
const HATCH_CLEARANCE: [(i32, i32); 6] = [(-1, -1), (0, -1), (-1, 0), (1, 0), (0, 1), (1, 1)];

/// Draws the visible parts of the lines along which the plane cuts faces.
pub(crate) fn draw_lines(frame: &FrameContext, cuts: &SectionCuts, port: &mut RastPort) {
    // When the eye is on the side that is cut away, nothing can be in front of these lines.
    let surface = frame.surface.as_ref().filter(|_| frame.hides_lines() && !frame.camera.eye_is_on_cut_side());
    for &[from, to] in cuts.lines() {
        draw_line_where(
            from,
            to,
            |screen_vertex| surface.is_none_or(|surface| surface.is_visible(screen_vertex)),
            port,
        );
    }
}

/// Fills the visible caps with diagonal lines that are fixed to the screen, except where the cut `is_colored`.
pub(crate) fn draw_hatching(frame: &FrameContext, is_colored: impl Fn(Pixel) -> bool, port: &mut RastPort) {
    let Some(surface) = frame.surface.as_ref().filter(|_| frame.camera.section.is_some()) else { return };
    let grid = surface.grid;
    for row in MARGIN as usize..grid.height - MARGIN as usize {
        // A pixel is on a hatch line if the sum of its screen coordinates is a multiple of the spacing.
        let first = (-(grid.corner.x + grid.corner.y + row as i32)).rem_euclid(HATCH_SPACING) as usize;
        for column in (first..grid.width)
            .step_by(HATCH_SPACING as usize)
            .filter(|column| surface.is_cap(row * grid.width + column))
        {
            let pixel = Pixel { x: grid.corner.x + column as i32, y: grid.corner.y + row as i32 };
            if !is_colored(pixel)
                && !HATCH_CLEARANCE.iter().any(|(right, down)| port.is_lit((pixel.x + right, pixel.y + down)))
            {
                port.write_pixel(pixel);
            }
        }
    }
}
