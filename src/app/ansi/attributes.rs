//! Encodes a cell's colours and attributes as one SGR (Select Graphic Rendition) sequence.
//!
//! crossterm would send a sequence for each, and would use the longer 256-colour form even for the basic colours.

use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};

use crate::app::palette::{ColorDepth, ansi_index};

/// The SGR parameters for a black foreground and background. Those of the other colours are offsets from them.
const FOREGROUND_BASE: u8 = 30;
const BACKGROUND_BASE: u8 = 40;
/// This offset introduces an indexed or RGB colour.
const EXTENDED_OFFSET: u8 = 8;
/// This offset selects the terminal's default colour.
const DEFAULT_OFFSET: u8 = 9;
/// This offset selects the bright versions of the eight basic colours.
const BRIGHT_OFFSET: u8 = 60;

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

    /// The nearest attributes that a terminal supports.
    pub fn quantize(self, depth: ColorDepth) -> Self {
        Self { foreground: depth.quantize(self.foreground), background: depth.quantize(self.background), ..self }
    }

    /// Whether either colour is an RGB one, as those of a fill are.
    pub fn has_rgb(self) -> bool {
        matches!(self.foreground, Color::Rgb(..)) || matches!(self.background, Color::Rgb(..))
    }

    /// Whether a space looks the same with both sets of attributes.
    pub fn draws_spaces_like(self, other: Self) -> bool {
        self == other
            || self.background == other.background && !(self.modifiers | other.modifiers).intersects(VISIBLE_ON_SPACES)
    }

    /// Changes the terminal's attributes from these to ones that draw `symbol` as `wanted` does, if they do not yet.
    pub fn change_for(&mut self, symbol: &str, mut wanted: Self, out: &mut Vec<u8>) {
        if *self == wanted || (symbol == " " && self.draws_spaces_like(wanted)) {
            return;
        }
        // A coloured space leaves the foreground as it is, since the next cell may well need it again.
        if symbol == " " && wanted.background != Color::Reset && wanted.modifiers.is_empty() {
            wanted.foreground = self.foreground;
        }
        let drops_a_color = (wanted.foreground == Color::Reset && self.foreground != Color::Reset)
            || (wanted.background == Color::Reset && self.background != Color::Reset);
        // A default colour is reached by a full reset, because lf 28 ignores the codes for one default colour.
        if *self == Self::PLAIN || self.modifiers != wanted.modifiers || drops_a_color {
            wanted.write(out);
        } else {
            wanted.write_changed_colors(*self, out);
        }
        *self = wanted;
    }

    /// Sets these attributes, whatever the terminal's are.
    pub fn write(self, out: &mut Vec<u8>) {
        out.extend_from_slice(b"\x1b[0");
        for (modifier, parameter) in MODIFIERS {
            if self.modifiers.contains(modifier) {
                out.extend_from_slice(parameter);
            }
        }
        for (color, base) in [(self.foreground, FOREGROUND_BASE), (self.background, BACKGROUND_BASE)] {
            if color != Color::Reset {
                out.push(b';');
                write_color(color, base, out);
            }
        }
        out.push(b'm');
    }

    fn write_changed_colors(self, before: Self, out: &mut Vec<u8>) {
        out.extend_from_slice(b"\x1b[");
        if self.foreground != before.foreground {
            write_color(self.foreground, FOREGROUND_BASE, out);
        }
        if self.background != before.background {
            if self.foreground != before.foreground {
                out.push(b';');
            }
            write_color(self.background, BACKGROUND_BASE, out);
        }
        out.push(b'm');
    }
}

fn write_color(color: Color, base: u8, out: &mut Vec<u8>) {
    match color {
        Color::Rgb(red, green, blue) => write_parameters([base + EXTENDED_OFFSET, 2, red, green, blue], out),
        Color::Indexed(index) => write_parameters([base + EXTENDED_OFFSET, 5, index], out),
        _ => {
            let offset = |index: usize| index as u8 % 8 + index as u8 / 8 * BRIGHT_OFFSET;
            write_parameters([base + ansi_index(color).map_or(DEFAULT_OFFSET, offset)], out);
        }
    }
}

/// Writes numbers with semicolons between them. `write!` would take most of the time of a coloured frame.
fn write_parameters<const COUNT: usize>(parameters: [u8; COUNT], out: &mut Vec<u8>) {
    for value in parameters {
        if value >= 100 {
            out.push(b'0' + value / 100);
        }
        if value >= 10 {
            out.push(b'0' + value / 10 % 10);
        }
        out.extend_from_slice(&[b'0' + value % 10, b';']);
    }
    out.pop();
}
