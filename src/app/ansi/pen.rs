//! Colours and attributes as one SGR sequence. crossterm would send one for each, and name even the basic colours in
//! the 256-colour form.

use std::io::{self, Write};

use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};

use crate::app::palette::{ColorDepth, NAMED};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pen {
    foreground: Color,
    background: Color,
    /// The only attribute that the player uses.
    dim: bool,
}

impl Pen {
    pub const PLAIN: Self = Self { foreground: Color::Reset, background: Color::Reset, dim: false };

    pub fn of(cell: &Cell) -> Self {
        Self { foreground: cell.fg, background: cell.bg, dim: cell.modifier.contains(Modifier::DIM) }
    }

    pub fn has_spaces_like(self, other: Self) -> bool {
        self.background == other.background
    }

    pub fn write(self, depth: ColorDepth, out: &mut Vec<u8>) {
        out.extend_from_slice(if self.dim { b"\x1b[0;2" } else { b"\x1b[0" });
        let colors = write_color(depth.shown(self.foreground), 30, out)
            .and_then(|()| write_color(depth.shown(self.background), 40, out));
        colors.expect("writing to memory succeeds");
        out.push(b'm');
    }
}

fn write_color(color: Color, base: usize, out: &mut Vec<u8>) -> io::Result<()> {
    match (color, NAMED.iter().position(|named| named.0 == color)) {
        (Color::Rgb(red, green, blue), _) => write!(out, ";{};2;{red};{green};{blue}", base + 8),
        (Color::Indexed(index), _) => write!(out, ";{};5;{index}", base + 8),
        (_, Some(index)) => write!(out, ";{}", base + index % 8 + index / 8 * 60),
        (_, None) => Ok(()),
    }
}
