use std::sync::Arc;

/// A copper list that waits for each raster line and moves a new colour into the foreground pen: a gradient down the
/// screen, with the bitmap still one bit deep.
///
/// Left out: the copper's other registers and its timing within a line. Colours have 8 bits a gun, as on the AGA chips.
///
/// ```
/// let sunset = wirebird::amiga::Copper::gradient(&[[255, 0, 0], [255, 200, 0]]);
/// assert_eq!(sunset.color(2, 5), [255, 100, 0]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Copper(Arc<[[u8; 3]]>);

impl Copper {
    /// Through these colours at even steps, from the first line to the last. With none, it is white.
    pub fn gradient(colors: &[[u8; 3]]) -> Self {
        Self(if colors.is_empty() { &[[255; 3]][..] } else { colors }.into())
    }

    /// Red, green and blue on one of so many `lines`, counted from 0.
    pub fn color(&self, line: u16, lines: u16) -> [u8; 3] {
        let last = usize::from(lines.saturating_sub(1)).max(1);
        let along = usize::from(line).min(last) * (self.0.len() - 1);
        let (from, to, part) = (self.0[along / last], self.0[along.div_ceil(last)], along % last);
        [0, 1, 2]
            .map(|gun| ((usize::from(from[gun]) * (last - part) + usize::from(to[gun]) * part + last / 2) / last) as u8)
    }
}
