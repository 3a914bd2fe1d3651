//! Converts between terminal colours and RGB, using xterm's default palette.

use ratatui::style::Color::{self, *};

/// The 16 ANSI colours and their RGB values, in the order of their indices.
#[rustfmt::skip]
const ANSI_COLORS: [(Color, u32); 16] = [
    (Black, 0x000000), (Red, 0xcd0000), (Green, 0x00cd00), (Yellow, 0xcdcd00),
    (Blue, 0x0000ee), (Magenta, 0xcd00cd), (Cyan, 0x00cdcd), (Gray, 0xe5e5e5),
    (DarkGray, 0x7f7f7f), (LightRed, 0xff0000), (LightGreen, 0x00ff00), (LightYellow, 0xffff00),
    (LightBlue, 0x5c5cff), (LightMagenta, 0xff00ff), (LightCyan, 0x00ffff), (White, 0xffffff),
];

const WHITE_INDEX: usize = 15;
/// In the 256-colour palette, the ANSI colours are followed by a 6x6x6 colour cube and then by a ramp of greys.
const CUBE_START: u8 = 16;
const GREY_RAMP_START: u8 = 232;

/// Returns the index of one of the 16 named ANSI colours, or `None` for any other colour.
pub(super) fn ansi_index(color: Color) -> Option<usize> {
    ANSI_COLORS.iter().position(|&(named, _)| named == color)
}

/// Returns the red, green and blue of a colour. The terminal's default foreground is assumed to be white.
pub(crate) fn rgb(color: Color) -> [u8; 3] {
    let cube_level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    match color {
        Rgb(red, green, blue) => [red, green, blue],
        Indexed(index @ ..CUBE_START) => ansi_rgb(index.into()),
        Indexed(index @ GREY_RAMP_START..) => [8 + 10 * (index - GREY_RAMP_START); 3],
        // The three base-6 digits of the position in the cube are the steps of red, green and blue.
        Indexed(index) => [36, 6, 1].map(|place| cube_level((index - CUBE_START) / place % 6)),
        _ => ansi_rgb(ansi_index(color).unwrap_or(WHITE_INDEX)),
    }
}

fn ansi_rgb(index: usize) -> [u8; 3] {
    let (_, value) = ANSI_COLORS[index];
    let [_, red, green, blue] = value.to_be_bytes();
    [red, green, blue]
}

/// The colours that a terminal supports: a palette of 256, or 24-bit true colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ColorDepth {
    Indexed,
    True,
}

impl ColorDepth {
    /// Returns `color` if the terminal supports it, and otherwise the nearest colour that it does support.
    pub fn quantize(self, color: Color) -> Color {
        match (self, color) {
            (Self::Indexed, Rgb(red, green, blue)) => Indexed(nearest_of_256([red, green, blue])),
            _ => color,
        }
    }
}

/// Searches xterm's colour cube and grey ramp. The first 16 colours are skipped, because themes change them.
fn nearest_of_256(wanted: [u8; 3]) -> u8 {
    let squared_distance = |index: &u8| {
        rgb(Color::Indexed(*index)).iter().zip(wanted).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>()
    };
    (CUBE_START..=u8::MAX).min_by_key(squared_distance).expect("the palette is not empty")
}
