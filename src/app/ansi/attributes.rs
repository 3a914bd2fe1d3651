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

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Attributes {
    foreground: Color,
    background: Color,
    /// This is the only text modifier that the player uses.
    dim: bool,
}

impl Attributes {
    pub const PLAIN: Self = Self { foreground: Color::Reset, background: Color::Reset, dim: false };

    pub fn of(cell: &Cell) -> Self {
        Self { foreground: cell.fg, background: cell.bg, dim: cell.modifier.contains(Modifier::DIM) }
    }

    /// Whether a space looks the same with both sets of attributes.
    pub fn draws_spaces_like(self, other: Self) -> bool {
        self.background == other.background
    }

    pub fn write(self, depth: ColorDepth, out: &mut Vec<u8>) {
        out.extend_from_slice(if self.dim { b"\x1b[0;2" } else { b"\x1b[0" });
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
