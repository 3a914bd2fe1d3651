//! Draws a section: the lines along which the plane cuts faces, and the hatching of the caps.

use super::strokes::draw_line_where;
use crate::amiga::{Pixel, RastPort};
use crate::render::context::FrameContext;
use crate::render::depth::grid::MARGIN;
use crate::render::depth::section::SectionCuts;
use crate::render::geometry::screen::SUBPIXELS;

/// The horizontal distance between hatch lines, in pixels. Closer lines would look like a solid fill, and wider ones
/// would miss thin walls.
const HATCH_SPACING: i32 = 4;

/// Hatching keeps clear of a line at any of these offsets, so that outlines stand out. They are all
/// the neighbours but the two on the hatch line itself.
const HATCH_CLEARANCE: [(i32, i32); 6] = [(-1, -1), (0, -1), (-1, 0), (1, 0), (0, 1), (1, 1)];

/// It keeps further from a line that has more of the cap close behind it, which makes that the rim of a small hole. A thin
/// wall could not spare so much. The cap is looked for at this multiple of the offset.
const SMALL_HOLE_CLEARANCE: [(i32, i32); 12] =
    [(2, 0), (3, 0), (-2, 0), (-3, 0), (0, 2), (0, 3), (0, -2), (0, -3), (1, 2), (2, 1), (-1, -2), (-2, -1)];
const SMALL_HOLE_REACH: i32 = 4;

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
            let is_lit = |&(right, down): &(i32, i32)| port.is_lit((pixel.x + right, pixel.y + down));
            let has_cap_beyond = |&(right, down): &(i32, i32)| {
                let [x, y] = [pixel.x + SMALL_HOLE_REACH * right, pixel.y + SMALL_HOLE_REACH * down];
                grid.cell_at(i64::from(x) * SUBPIXELS, i64::from(y) * SUBPIXELS).is_some_and(|at| surface.is_cap(at))
            };
            let is_by_small_hole = SMALL_HOLE_CLEARANCE.iter().any(|offset| is_lit(offset) && has_cap_beyond(offset));
            if !is_colored(pixel) && !HATCH_CLEARANCE.iter().any(is_lit) && !is_by_small_hole {
                port.write_pixel(pixel);
            }
        }
    }
}
