//! Shades solid faces with diffuse lighting and an ordered dither. The dither is fixed to the screen, so an area whose
//! tone does not change does not shimmer.

mod tone;

use crate::render::context::FrameContext;
use crate::render::depth::grid::{MARGIN, Region};
use crate::render::depth::surface::Surface;
use crate::render::simd::*;
use crate::render::style::LineStyle;
use crate::render::target::{LineMask, Target};
use tone::Lighting;

/// The 4 by 4 Bayer matrix, repeated to fill eight lanes. A pixel is lit if its tone, out of 256, is above its entry.
const THRESHOLDS: [[i32; LANES]; 4] = [
    [8, 136, 40, 168, 8, 136, 40, 168],
    [200, 72, 232, 104, 200, 72, 232, 104],
    [56, 184, 24, 152, 56, 184, 24, 152],
    [248, 120, 216, 88, 248, 120, 216, 88],
];

/// The shading pass. It keeps its buffers between frames to avoid allocating.
#[derive(Default)]
pub(crate) struct Shading {
    /// The line mask of the previous, current and next rows, with each line widened by a pixel on both sides.
    dilated_lines: [Vec<u8>; 3],
}

impl Shading {
    /// Shades the faces, and leaves a dark gap beside each line. It consumes the target, because the line mask is no
    /// longer valid afterwards.
    pub fn draw(&mut self, frame: &FrameContext, mut target: Target) {
        let Some(surface) = frame.surface.as_ref().filter(|_| frame.style == LineStyle::Solid) else { return };
        let lighting = Lighting::new(frame, surface);
        let has_caps = frame.camera.section.is_some();
        vectorised!(simd => self.dither(simd, surface, &lighting, has_caps, &mut target));
    }

    /// Dithers one byte of the bitplane (eight pixels) at a time. It skips the caps of a section, which are hatched.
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
            self.push_line_row(target.line_mask(), grid.corner.y + rows.start as i32 - above);
        }
        for row in rows {
            let y = (grid.corner.y + row as i32) as usize;
            // The next row's lines are copied before this row's shading is added to them.
            self.push_line_row(target.line_mask(), y as i32 + 1);
            let [above, beside, below] = &self.dilated_lines;
            let thresholds = load(simd, &THRESHOLDS[y % 4], 0);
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
                // The first lane is the lowest bit of the mask, but the leftmost pixel is the highest bit of the byte.
                let pixels = ((is_lit.to_bitmask() & in_window) as u8).reverse_bits();
                target.port().light_byte(byte, y, pixels & !(above[byte] | beside[byte] | below[byte]));
            }
        }
    }

    /// Drops the oldest row of `dilated_lines`, and adds row `y` of the line mask.
    #[inline(always)]
    fn push_line_row(&mut self, lines: LineMask, y: i32) {
        self.dilated_lines.rotate_left(1);
        let newest = &mut self.dilated_lines[2];
        newest.clear();
        newest.resize(lines.bytes_per_row(), 0);
        if let Some(row) = lines.row(y) {
            // Widen the lines within each byte, and then across the boundaries with the next and previous bytes.
            for (dilated, byte) in newest.iter_mut().zip(row) {
                *dilated = byte | byte << 1 | byte >> 1;
            }
            for (dilated, next) in newest.iter_mut().zip(&row[1..]) {
                *dilated |= next >> 7;
            }
            for (dilated, previous) in newest[1..].iter_mut().zip(row) {
                *dilated |= previous << 7;
            }
        }
    }
}
