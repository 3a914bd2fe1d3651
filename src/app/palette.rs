//! Converts between terminal colours and RGB, using xterm's default palette.

use ratatui::style::Color::{self, *};

/// The 16 ANSI colours and their RGB values, in the order of their indices.
#[rustfmt::skip]
const ANSI_COLORS: [(Color, u32); ANSI_COLOR_COUNT] = [
    (Black, 0x000000), (Red, 0xcd0000), (Green, 0x00cd00), (Yellow, 0xcdcd00),
    (Blue, 0x0000ee), (Magenta, 0xcd00cd), (Cyan, 0x00cdcd), (Gray, 0xe5e5e5),
    (DarkGray, 0x7f7f7f), (LightRed, 0xff0000), (LightGreen, 0x00ff00), (LightYellow, 0xffff00),
    (LightBlue, 0x5c5cff), (LightMagenta, 0xff00ff), (LightCyan, 0x00ffff), (White, 0xffffff),
];

pub(super) const ANSI_COLOR_COUNT: usize = 16;
const WHITE_INDEX: usize = 15;
/// In the 256-colour palette, the ANSI colours are followed by a 6x6x6 colour cube and then by a ramp of greys.
const CUBE_START: u8 = 16;
const GREY_RAMP_START: u8 = 232;
const CUBE_LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
/// A colour whose channels differ by this much is never shown as a grey, because grey stands for a missing value.
const MIN_CHROMA: u8 = 32;

/// Returns the index of one of the 16 named ANSI colours, or `None` for any other colour.
pub(super) fn ansi_index(color: Color) -> Option<usize> {
    ANSI_COLORS.iter().position(|&(named, _)| named == color)
}

/// Returns the red, green and blue of a colour. The terminal's default foreground is assumed to be white.
pub(crate) fn rgb(color: Color) -> [u8; 3] {
    match color {
        Rgb(red, green, blue) => [red, green, blue],
        Indexed(index @ ..CUBE_START) => ansi_rgb(index.into()),
        Indexed(index @ GREY_RAMP_START..) => [8 + 10 * (index - GREY_RAMP_START); 3],
        // The three base-6 digits of the position in the cube are the steps of red, green and blue.
        Indexed(index) => [36, 6, 1].map(|place| CUBE_LEVELS[usize::from((index - CUBE_START) / place % 6)]),
        _ => ansi_rgb(ansi_index(color).unwrap_or(WHITE_INDEX)),
    }
}

pub(super) fn ansi_rgb(index: usize) -> [u8; 3] {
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

pub(super) fn squared_distance(a: [u8; 3], b: [u8; 3]) -> u32 {
    a.into_iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

/// Finds the nearest colour in xterm's cube and grey ramp, and the lowest index of those that are equally near. The
/// first 16 colours are skipped, because themes change them, and so are the greys if the colour is saturated.
fn nearest_of_256(wanted: [u8; 3]) -> u8 {
    // The cube's levels are 40 apart from 95 on, and its nearest colour has the nearest level in each channel.
    let nearest_step = |level: u8| if level < 48 { 0 } else { (level.max(76) - 36) / 40 };
    let index_of = |steps: [u8; 3]| CUBE_START + steps.into_iter().fold(0, |index, step| 6 * index + step);
    let distance = |index: u8| squared_distance(rgb(Indexed(index)), wanted);
    let steps = wanted.map(nearest_step);
    let in_cube = index_of(steps);
    if chroma(wanted) >= MIN_CHROMA {
        if chroma(steps) > 0 {
            return in_cube;
        }
        // The cube has greys too. The next nearest colour differs from such a grey in one channel.
        let other_steps = (0..CUBE_LEVELS.len() as u8).filter(|&step| step != steps[0]);
        let with_step =
            |step| (0..3).map(move |moved| std::array::from_fn(|at| if at == moved { step } else { steps[at] }));
        return other_steps
            .flat_map(with_step)
            .map(index_of)
            .min_by_key(|&index| (distance(index), index))
            .unwrap_or(in_cube);
    }
    // The nearest grey is the one nearest to the mean. The sums of the greys' channels are 24, 54, 84 and so on.
    let sum: u16 = wanted.into_iter().map(u16::from).sum();
    let in_ramp = GREY_RAMP_START.saturating_add((sum.saturating_sub(10) / 30) as u8);
    if distance(in_ramp) < distance(in_cube) { in_ramp } else { in_cube }
}

fn chroma([red, green, blue]: [u8; 3]) -> u8 {
    red.max(green).max(blue) - red.min(green).min(blue)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_of_256_colours_is_the_one_that_a_search_finds() {
        let coarse = || (0..=255).step_by(17);
        let pairs = coarse().flat_map(|green| coarse().map(move |blue| (green, blue)));
        let colors = pairs.flat_map(|(green, blue)| (0..=255).map(move |red| [red, green, blue]));
        let near_greys = (0..=253).flat_map(|level| [0, 1, 2].map(|more| [level, level, level + more]));
        for color in colors.chain(near_greys) {
            let is_allowed = |&index: &u8| chroma(color) < MIN_CHROMA || chroma(rgb(Indexed(index))) > 0;
            let found =
                (CUBE_START..=255).filter(is_allowed).min_by_key(|&index| squared_distance(rgb(Indexed(index)), color));
            assert_eq!(Some(nearest_of_256(color)), found, "{color:?}");
        }
    }
}
