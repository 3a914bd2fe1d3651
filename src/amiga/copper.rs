//! Colours the screen line by line, as the Amiga's copper (its display coprocessor) does.

use std::sync::Arc;

/// A copper list that waits for each raster line and moves a new colour into the foreground pen: a gradient down the
/// screen, with the bitmap still one bit deep.
///
/// The copper's other registers and its timing within a line are not emulated. Colours have 8 bits a channel, as on
/// the AGA chips.
///
/// ```
/// let sunset = wirebird::amiga::Copper::gradient(&[[255, 0, 0], [255, 200, 0]]);
/// assert_eq!(sunset.color(2, 5), [255, 100, 0]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Copper(Arc<[[u8; 3]]>);

impl Copper {
    /// Creates a gradient through evenly spaced `colors`, from the first line to the last. With no colours it is white.
    pub fn gradient(colors: &[[u8; 3]]) -> Self {
        Self(if colors.is_empty() { &[[255; 3]][..] } else { colors }.into())
    }

    /// Returns the red, green and blue of `line`, counted from 0, on a screen that has `lines` lines.
    pub fn color(&self, line: u16, lines: u16) -> [u8; 3] {
        let last = usize::from(lines.saturating_sub(1)).max(1);
        // The position among the colours is in fixed point, with `last` as the denominator.
        let position = usize::from(line).min(last) * (self.0.len() - 1);
        let from = self.0[position / last];
        let to = self.0[position.div_ceil(last)];
        let weight = position % last;
        [0, 1, 2].map(|channel| {
            let sum = usize::from(from[channel]) * (last - weight) + usize::from(to[channel]) * weight;
            ((sum + last / 2) / last) as u8
        })
    }
}
