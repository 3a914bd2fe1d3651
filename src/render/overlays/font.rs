//! Draws text in a tiny bitmap font, for pictures that have no terminal cells to show it in.

use glam::IVec2;

use crate::amiga::RastPort;
use crate::render::params::FONT_CELL;

/// The capitals, and the small letters that dimensions need. Any other character is left blank.
const ALPHABET: &str = "0123456789.-exyzmABCDEFGHIJKLMNOPQRSTUVWXYZ_+<>()/:=,%";
const GLYPH_WIDTH: i32 = 3;
const GLYPH_HEIGHT: i32 = 5;
/// The glyph of each character of [`ALPHABET`]. Each octal digit is a row of three pixels, starting from the top.
const GLYPHS: [u16; ALPHABET.len()] = [
    0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717, 0o00002, 0o00700,
    0o25743, 0o00525, 0o05536, 0o07247, 0o00775, 0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553,
    0o55755, 0o72227, 0o11152, 0o55655, 0o44447, 0o57755, 0o65555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216,
    0o72222, 0o55557, 0o55552, 0o55775, 0o55255, 0o55222, 0o71247, 0o00007, 0o02720, 0o12421, 0o42124, 0o24442,
    0o21112, 0o11244, 0o02020, 0o07070, 0o00024, 0o51245,
];

/// Draws `text` enlarged by `scale`, with the top left corner of its first cell at `corner`.
pub(super) fn draw_text(text: &str, corner: IVec2, scale: i32, port: &mut RastPort) {
    for (column, character) in (0..).zip(text.chars()) {
        let Some(index) = ALPHABET.find(character).or(ALPHABET.find(character.to_ascii_uppercase())) else { continue };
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
