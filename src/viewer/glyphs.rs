use ratatui::symbols::{braille, half_block, pixel};

/// The characters that a picture is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Glyphs {
    /// 2 by 4 dots a cell.
    #[default]
    Braille,
    /// 2 by 4 blocks a cell. They need Unicode 16 in the font, the terminal and any tmux between.
    Octant,
    /// 2 by 3 blocks a cell, from Unicode 13.
    Sextant,
    /// 2 by 2 blocks a cell.
    Quadrant,
    /// 1 by 2 blocks a cell.
    Half,
    /// The ASCII character most like each cell's 2 by 4 dots.
    Ascii,
}

impl Glyphs {
    pub(crate) const ALL: [Self; 6] =
        [Self::Braille, Self::Octant, Self::Sextant, Self::Quadrant, Self::Half, Self::Ascii];

    /// The name in lower case, as the command line has it.
    pub fn name(self) -> &'static str {
        ["braille", "octant", "sextant", "quadrant", "half", "ascii"][self as usize]
    }

    /// Dots across and down a cell.
    pub(crate) fn dots(self) -> (u16, u16) {
        match self {
            Self::Braille | Self::Octant | Self::Ascii => (2, 4),
            Self::Sextant => (2, 3),
            Self::Quadrant => (2, 2),
            Self::Half => (1, 2),
        }
    }

    /// A dot's height over its width, in a cell twice as tall as it is wide.
    pub(crate) fn dot_aspect(self) -> f64 {
        let (across, down) = self.dots();
        2.0 * f64::from(across) / f64::from(down)
    }

    /// The character for a cell in which dot (x, y) is bit x + 2y.
    pub(crate) fn symbol(self, pattern: u8) -> char {
        let index = usize::from(pattern);
        match self {
            Self::Braille => braille::BRAILLE[index],
            Self::Octant => pixel::OCTANTS[index],
            Self::Sextant => pixel::SEXTANTS[index],
            Self::Quadrant => pixel::QUADRANTS[index],
            Self::Half => [' ', half_block::UPPER, half_block::LOWER, half_block::FULL][index & 1 | index >> 1],
            Self::Ascii => ascii_stroke(pattern),
        }
    }
}

/// Reads the dots as a tone.
pub(crate) fn ascii_tone(pattern: u8) -> char {
    [' ', '.', ':', '-', '=', '+', '*', '#', '@'][pattern.count_ones() as usize]
}

/// Reads the dots as a stroke: how tall, how high in the cell, and which way it leans.
fn ascii_stroke(pattern: u8) -> char {
    if pattern == 0 {
        return ' ';
    }
    let (top, bottom) = (pattern.trailing_zeros() / 2, pattern.ilog2() / 2);
    let side = |row: u32| i32::from(pattern >> (2 * row + 1) & 1) - i32::from(pattern >> (2 * row) & 1);
    let wide = pattern & 0x55 != 0 && pattern & 0xaa != 0;
    let filled_rows = (pattern | pattern >> 1) & 0x55;
    match (bottom - top + 1, pattern.count_ones()) {
        (_, 7..) => '#',
        (_, 5..) => '+',
        (rows, _) if filled_rows.count_ones() < rows => {
            if wide {
                '='
            } else {
                ':'
            }
        }
        (3.., _) => ['/', '|', '\\'][((side(bottom) - side(top)).signum() + 1) as usize],
        _ if wide => ['"', '"', '-', '-', '-', '.', '_'][(top + bottom) as usize],
        _ => ['\'', '\'', '\'', ':', '.', '.', '.'][(top + bottom) as usize],
    }
}
