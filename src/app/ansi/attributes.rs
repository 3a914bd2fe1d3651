//! Encodes a cell's colours and attributes as one SGR (Select Graphic Rendition) sequence.
//!
//! crossterm would send a sequence for each, and would use the longer 256-colour form even for the basic colours.

use std::io::{self, Write};

use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};

use crate::app::palette::{ColorDepth, ansi_index};

/// The SGR parameters for a black foreground and background. Those of the other colours are offsets from them.
const FOREGROUND_BASE: usize = 30;
const BACKGROUND_BASE: usize = 40;
/// This offset introduces an indexed or RGB colour.
const EXTENDED_OFFSET: usize = 8;
/// This offset selects the bright versions of the eight basic colours.
const BRIGHT_OFFSET: usize = 60;

/// The modifiers that the interface uses, and their SGR parameters.
const MODIFIERS: [(Modifier, &[u8]); 4] =
    [(Modifier::BOLD, b";1"), (Modifier::DIM, b";2"), (Modifier::UNDERLINED, b";4"), (Modifier::REVERSED, b";7")];
/// With these, even a space shows the foreground colour.
const VISIBLE_ON_SPACES: Modifier = Modifier::UNDERLINED.union(Modifier::REVERSED);

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Attributes {
    foreground: Color,
    background: Color,
    modifiers: Modifier,
}

impl Attributes {
    pub const PLAIN: Self = Self { foreground: Color::Reset, background: Color::Reset, modifiers: Modifier::empty() };

    pub fn of(cell: &Cell) -> Self {
        Self { foreground: cell.fg, background: cell.bg, modifiers: cell.modifier }
    }

    /// Whether a space looks the same with both sets of attributes.
    pub fn draws_spaces_like(self, other: Self) -> bool {
        self == other
            || self.background == other.background && !(self.modifiers | other.modifiers).intersects(VISIBLE_ON_SPACES)
    }

    pub fn write(self, depth: ColorDepth, out: &mut Vec<u8>) {
        out.extend_from_slice(b"\x1b[0");
        for (modifier, parameter) in MODIFIERS {
            if self.modifiers.contains(modifier) {
                out.extend_from_slice(parameter);
            }
        }
        write_color(depth.quantize(self.foreground), FOREGROUND_BASE, out).expect("writing to memory succeeds");
        write_color(depth.quantize(self.background), BACKGROUND_BASE, out).expect("writing to memory succeeds");
        out.push(b'm');
    }
}

fn write_color(color: Color, base: usize, out: &mut Vec<u8>) -> io::Result<()> {
    match color {
        Color::Rgb(red, green, blue) => write!(out, ";{};2;{red};{green};{blue}", base + EXTENDED_OFFSET),
        Color::Indexed(index) => write!(out, ";{};5;{index}", base + EXTENDED_OFFSET),
        _ => match ansi_index(color) {
            Some(index) => write!(out, ";{}", base + index % 8 + index / 8 * BRIGHT_OFFSET),
            // The sequence starts with a reset, which has selected the default colour already.
            None => Ok(()),
        },
    }
}
