//! Solid faces: Lambert's law by an ordered dither that is fixed to the screen, so that still tone stays still.

mod tone;

use tone::Lighting;

use super::depth::{MARGIN, Region, Surface};
use super::lanes::*;
use super::{Frame, LineStyle};
use crate::amiga::{BitMap, RastPort};

/// Bayer's matrix, twice across, as the tone out of 256 above which each pixel is lit.
const THRESHOLDS: [[i32; LANES]; 4] = [
    [8, 136, 40, 168, 8, 136, 40, 168],
    [200, 72, 232, 104, 200, 72, 232, 104],
    [56, 184, 24, 152, 56, 184, 24, 152],
    [248, 120, 216, 88, 248, 120, 216, 88],
];

#[derive(Default)]
pub(super) struct Shading {
    /// Three rows of the bitplane before any shading, with each line a pixel wider on both sides.
    near_lines: [Vec<u8>; 3],
}

impl Shading {
    /// Comes after all lines, and leaves a dark gap beside them.
    pub fn draw(&mut self, frame: &Frame, port: &mut RastPort) {
        let Some(surface) = frame.surface.as_ref().filter(|_| frame.style == LineStyle::Solid) else { return };
        let (lighting, has_caps) = (Lighting::new(frame, surface), frame.optics.section.is_some());
        vectorised!(simd => self.dither(simd, surface, &lighting, has_caps, port));
    }

    /// A byte of the bitplane at a time. A section's caps are left to their hatching.
    #[inline(always)]
    fn dither<S: Simd>(
        &mut self,
        simd: S,
        surface: &Surface,
        lighting: &Lighting,
        has_caps: bool,
        port: &mut RastPort,
    ) {
        let grid = surface.grid;
        let Region { columns, rows } = surface.covered.within(&grid.inset(MARGIN as usize));
        let [left, right] = [columns.start, columns.end].map(|column| (grid.corner.x + column as i32).max(0) as usize);
        for above in [1, 0] {
            self.note_lines(port.bitmap(), grid.corner.y + rows.start as i32 - above);
        }
        for row in rows {
            let y = (grid.corner.y + row as i32) as usize;
            // The next row's lines are noted before this row's shading is added to them.
            self.note_lines(port.bitmap(), y as i32 + 1);
            let ([above, beside, below], thresholds) = (&self.near_lines, load(simd, &THRESHOLDS[y % 4], 0));
            for byte in left / 8..right.div_ceil(8) {
                let column = 8 * byte as i32 - grid.corner.x;
                let first = (row * grid.width).wrapping_add_signed(column as isize);
                let is_face = load(simd, surface.nearness, first).simd_gt(0);
                if is_face.all_false() {
                    continue;
                }
                let is_face = if has_caps { is_face & !surface.are_caps(simd, first) } else { is_face };
                let is_lit = is_face & lighting.is_brighter(simd, surface, column, row, thresholds);
                let in_window = first_lanes(right - 8 * byte) & !first_lanes(left.saturating_sub(8 * byte));
                let pixels = ((is_lit.to_bitmask() & in_window) as u8).reverse_bits();
                port.light_byte(byte, y, pixels & !(above[byte] | beside[byte] | below[byte]));
            }
        }
    }

    #[inline(always)]
    fn note_lines(&mut self, bitmap: &BitMap, y: i32) {
        self.near_lines.rotate_left(1);
        let newest = &mut self.near_lines[2];
        newest.clear();
        newest.resize(bitmap.bytes_per_row(), 0);
        if (0..bitmap.height().into()).contains(&y) {
            let row = bitmap.row(y as usize);
            newest.iter_mut().zip(row).for_each(|(near, own)| *near = own | own << 1 | own >> 1);
            newest.iter_mut().zip(&row[1..]).for_each(|(near, next)| *near |= next >> 7);
            newest[1..].iter_mut().zip(row).for_each(|(near, before)| *near |= before << 7);
        }
    }
}
