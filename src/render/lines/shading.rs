//! Solid faces: Lambert's law by an ordered dither that is fixed to the screen, so that still tone stays still.

mod tone;

use crate::render::context::FrameContext;
use crate::render::depth::grid::{MARGIN, Region};
use crate::render::depth::surface::Surface;
use crate::render::simd::*;
use crate::render::style::LineStyle;
use crate::render::target::{LineMask, Target};
use tone::Lighting;

/// Bayer's matrix, twice across, as the tone out of 256 above which each pixel is lit.
const THRESHOLDS: [[i32; LANES]; 4] = [
    [8, 136, 40, 168, 8, 136, 40, 168],
    [200, 72, 232, 104, 200, 72, 232, 104],
    [56, 184, 24, 152, 56, 184, 24, 152],
    [248, 120, 216, 88, 248, 120, 216, 88],
];

#[derive(Default)]
pub(crate) struct Shading {
    /// Three rows of the bitplane before any shading, with each line a pixel wider on both sides.
    near_lines: [Vec<u8>; 3],
}

impl Shading {
    /// Leaves a dark gap beside the lines. It consumes the target, whose line mask is no longer valid afterwards.
    pub fn draw(&mut self, frame: &FrameContext, mut target: Target) {
        let Some(surface) = frame.surface.as_ref().filter(|_| frame.style == LineStyle::Solid) else { return };
        let (lighting, has_caps) = (Lighting::new(frame, surface), frame.camera.section.is_some());
        vectorised!(simd => self.dither(simd, surface, &lighting, has_caps, &mut target));
    }

    /// A byte of the bitplane at a time. A section's caps are left to their hatching.
    #[inline(always)]
    fn dither<S: Simd>(
        &mut self,
        simd: S,
        surface: &Surface,
        lighting: &Lighting,
        has_caps: bool,
        target: &mut Target,
    ) {
        let grid = surface.grid;
        let Region { columns, rows } = surface.covered.intersection(&grid.inset(MARGIN as usize));
        let [left, right] = [columns.start, columns.end].map(|column| (grid.corner.x + column as i32).max(0) as usize);
        for above in [1, 0] {
            self.note_lines(target.line_mask(), grid.corner.y + rows.start as i32 - above);
        }
        for row in rows {
            let y = (grid.corner.y + row as i32) as usize;
            // The next row's lines are noted before this row's shading is added to them.
            self.note_lines(target.line_mask(), y as i32 + 1);
            let ([above, beside, below], thresholds) = (&self.near_lines, load(simd, &THRESHOLDS[y % 4], 0));
            for byte in left / 8..right.div_ceil(8) {
                let column = 8 * byte as i32 - grid.corner.x;
                let first = (row * grid.width).wrapping_add_signed(column as isize);
                let is_face = load(simd, surface.inverse_depth, first).simd_gt(0);
                if is_face.all_false() {
                    continue;
                }
                let is_face = if has_caps { is_face & !surface.are_caps(simd, first) } else { is_face };
                let is_lit = is_face & lighting.is_brighter(simd, surface, column, row, thresholds);
                let in_window = first_lanes(right - 8 * byte) & !first_lanes(left.saturating_sub(8 * byte));
                let pixels = ((is_lit.to_bitmask() & in_window) as u8).reverse_bits();
                target.port().light_byte(byte, y, pixels & !(above[byte] | beside[byte] | below[byte]));
            }
        }
    }

    #[inline(always)]
    fn note_lines(&mut self, lines: LineMask, y: i32) {
        self.near_lines.rotate_left(1);
        let newest = &mut self.near_lines[2];
        newest.clear();
        newest.resize(lines.bytes_per_row(), 0);
        if let Some(row) = lines.row(y) {
            newest.iter_mut().zip(row).for_each(|(near, own)| *near = own | own << 1 | own >> 1);
            newest.iter_mut().zip(&row[1..]).for_each(|(near, next)| *near |= next >> 7);
            newest[1..].iter_mut().zip(row).for_each(|(near, before)| *near |= before << 7);
        }
    }
}
