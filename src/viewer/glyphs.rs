//! Defines the sets of characters that can show a picture, and maps a cell's dots to a character.

use std::cmp::Ordering;

use ratatui::symbols::{braille, half_block, pixel};

/// The characters that a picture is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Glyphs {
    /// Braille patterns, with 2 by 4 dots per cell.
    #[default]
    Braille,
    /// Octants, with 2 by 4 blocks per cell. The font, the terminal and any tmux in between must support Unicode 16.
    Octant,
    /// Sextants, with 2 by 3 blocks per cell. They need Unicode 13.
    Sextant,
    /// Quadrants, with 2 by 2 blocks per cell.
    Quadrant,
    /// Half blocks, with 1 by 2 blocks per cell.
    Half,
    /// ASCII characters, each selected to resemble its cell's 2 by 4 dots.
    Ascii,
}

impl Glyphs {
    pub(crate) const ALL: [Self; 6] =
        [Self::Braille, Self::Octant, Self::Sextant, Self::Quadrant, Self::Half, Self::Ascii];

    /// Returns the name in lower case, as it is written on the command line.
    pub fn name(self) -> &'static str {
        ["braille", "octant", "sextant", "quadrant", "half", "ascii"][self as usize]
    }

    /// Returns the number of dots across and down a cell.
    pub(crate) fn dots_per_cell(self) -> (u16, u16) {
        match self {
            Self::Braille | Self::Octant | Self::Ascii => (2, 4),
            Self::Sextant => (2, 3),
            Self::Quadrant => (2, 2),
            Self::Half => (1, 2),
        }
    }

    /// Returns a dot's height divided by its width, assuming that a cell is twice as tall as it is wide.
    pub(crate) fn dot_aspect(self) -> f64 {
        let (across, down) = self.dots_per_cell();
        2.0 * f64::from(across) / f64::from(down)
    }

    /// Returns the character for a pattern of dots, in which dot (x, y) is bit x + 2y.
    pub(crate) fn symbol(self, pattern: u8) -> char {
        let index = usize::from(pattern);
        match self {
            Self::Braille => braille::BRAILLE[index],
            Self::Octant => pixel::OCTANTS[index],
            Self::Sextant => pixel::SEXTANTS[index],
            Self::Quadrant => pixel::QUADRANTS[index],
            // The two dots are bits 0 and 2, which are packed into an index from 0 to 3.
            Self::Half => [' ', half_block::UPPER, half_block::LOWER, half_block::FULL][index & 1 | index >> 1],
            Self::Ascii => ascii_stroke(pattern),
        }
    }
}

/// Returns an ASCII character whose brightness matches the number of lit dots.
pub(crate) fn ascii_tone(pattern: u8) -> char {
    [' ', '.', ':', '-', '=', '+', '*', '#', '@'][pattern.count_ones() as usize]
}

/// Returns an ASCII character that resembles the dots as a stroke, judged by its height, position and slant.
fn ascii_stroke(pattern: u8) -> char {
    const LEFT_COLUMN: u8 = 0b0101_0101;
    const RIGHT_COLUMN: u8 = 0b1010_1010;

    if pattern == 0 {
        return ' ';
    }
    let top_row = pattern.trailing_zeros() / 2;
    let bottom_row = pattern.ilog2() / 2;
    let height = bottom_row - top_row + 1;
    // This is the middle of the stroke, in half rows from 0 to 6.
    let middle = (top_row + bottom_row) as usize;
    let is_wide = pattern & LEFT_COLUMN != 0 && pattern & RIGHT_COLUMN != 0;
    let lit_rows = ((pattern | pattern >> 1) & LEFT_COLUMN).count_ones();
    let has_gap = lit_rows < height;
    // This gives -1 if only the row's left dot is lit, 1 if only its right dot is, and otherwise 0.
    let side = |row: u32| i32::from(pattern >> (2 * row + 1) & 1) - i32::from(pattern >> (2 * row) & 1);
    match pattern.count_ones() {
        // More than four dots cannot be a single thin stroke.
        7.. => '#',
        5.. => '+',
        _ if has_gap && is_wide => '=',
        _ if has_gap => ':',
        _ if height >= 3 => match side(bottom_row).cmp(&side(top_row)) {
            Ordering::Less => '/',
            Ordering::Equal => '|',
            Ordering::Greater => '\\',
        },
        _ if is_wide => ['"', '"', '-', '-', '-', '.', '_'][middle],
        _ => ['\'', '\'', '\'', ':', '.', '.', '.'][middle],
    }
}
