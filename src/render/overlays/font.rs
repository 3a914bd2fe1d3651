//! Draws text in a tiny bitmap font, for pictures that have no terminal cells to show it in.

use glam::IVec2;

use crate::amiga::RastPort;
use crate::render::params::FONT_CELL;

/// The characters that dimension labels need. Any other is left blank.
const ALPHABET: &str = "0123456789.-exyzm";
const GLYPH_WIDTH: i32 = 3;
const GLYPH_HEIGHT: i32 = 5;
/// The glyph of each character of [`ALPHABET`]. Each octal digit is a row of three pixels, starting from the top.
const GLYPHS: [u16; 17] = [
    0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717, 0o00002, 0o00700,
    0o25743, 0o00525, 0o05536, 0o07247, 0o00775,
];

/// Draws `text` enlarged by `scale`, with the top left corner of its first cell at `corner`.
pub(super) fn draw_text(text: &str, corner: IVec2, scale: i32, port: &mut RastPort) {
    for (column, character) in (0..).zip(text.chars()) {
        let Some(index) = ALPHABET.find(character) else { continue };
        // The glyph is centred in its cell.
        let left = corner.x + FONT_CELL.x * scale * column + scale / 2;
        let top = corner.y + scale;
        for y in 0..GLYPH_HEIGHT * scale {
            for x in 0..GLYPH_WIDTH * scale {
                let bit = GLYPH_WIDTH * GLYPH_HEIGHT - 1 - GLYPH_WIDTH * (y / scale) - x / scale;
                if (GLYPHS[index] >> bit) & 1 == 1 {
                    port.write_pixel((left + x, top + y));
                }
            }
        }
    }
}
