//! What terminal colours look like, by xterm's defaults.

use ratatui::style::Color::{self, *};

/// In the order of their indices.
#[rustfmt::skip]
pub(super) const NAMED: [(Color, u32); 16] = [
    (Black, 0x000000), (Red, 0xcd0000), (Green, 0x00cd00), (Yellow, 0xcdcd00),
    (Blue, 0x0000ee), (Magenta, 0xcd00cd), (Cyan, 0x00cdcd), (Gray, 0xe5e5e5),
    (DarkGray, 0x7f7f7f), (LightRed, 0xff0000), (LightGreen, 0x00ff00), (LightYellow, 0xffff00),
    (LightBlue, 0x5c5cff), (LightMagenta, 0xff00ff), (LightCyan, 0x00ffff), (White, 0xffffff),
];

/// The terminal's own foreground is taken to be white.
pub(crate) fn rgb(color: Color) -> [u8; 3] {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    match color {
        Rgb(red, green, blue) => [red, green, blue],
        Indexed(named @ ..16) => rgb(NAMED[usize::from(named)].0),
        Indexed(grey @ 232..) => [8 + 10 * (grey - 232); 3],
        Indexed(cube) => [36, 6, 1].map(|place| level((cube - 16) / place % 6)),
        _ => {
            [16, 8, 0].map(|shift| (NAMED.iter().find(|named| named.0 == color).unwrap_or(&NAMED[15]).1 >> shift) as u8)
        }
    }
}

/// The colours that a terminal takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ColorDepth {
    Indexed,
    True,
}

impl ColorDepth {
    /// `color`, or the nearest that there is.
    pub fn shown(self, color: Color) -> Color {
        match (self, color) {
            (Self::Indexed, Rgb(red, green, blue)) => Indexed(nearest_of_256([red, green, blue])),
            _ => color,
        }
    }
}

/// Searches xterm's colour cube and grey ramp. The first 16 colours are the theme's, and unknown.
fn nearest_of_256(wanted: [u8; 3]) -> u8 {
    let distance = |index: &u8| {
        rgb(Color::Indexed(*index)).iter().zip(wanted).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>()
    };
    (16..=255).min_by_key(distance).expect("the palette is not empty")
}
