use super::Pixel;

/// The pixels of the blitter's line, in order, with both ends.
///
/// Each step moves one pixel along the longer (major) axis. An error term starts at 2·minor − major, and the shorter
/// (minor) axis moves too when it is zero or more. A line and its reverse therefore differ on ties.
///
/// ```
/// use wirebird::amiga::{Line, Pixel, Window};
///
/// let cut = Line::new((150, 20), (400, 50)).clip(Window::new(0, 0, 321, 256));
/// assert_eq!(cut.last(), Some(Pixel { x: 320, y: 40 }));
/// ```
#[derive(Clone, Debug)]
pub struct Line {
    pub(super) start: Pixel,
    pub(super) major: Axis,
    pub(super) minor: Axis,
    /// The steps still to be drawn.
    pub(super) steps: std::ops::Range<i64>,
    next: Pixel,
    error: i64,
}

/// How far a line goes along one axis, and the unit move in that direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub length: i64,
    pub unit: Pixel,
}

impl Line {
    /// The line between any two pixels, however far apart.
    #[inline]
    pub fn new(from: impl Into<Pixel>, to: impl Into<Pixel>) -> Self {
        let (start, end) = (from.into(), to.into());
        let (dx, dy) = (i64::from(end.x) - i64::from(start.x), i64::from(end.y) - i64::from(start.y));
        let across = Axis { length: dx.abs(), unit: Pixel { x: if dx < 0 { -1 } else { 1 }, y: 0 } };
        let down = Axis { length: dy.abs(), unit: Pixel { x: 0, y: if dy < 0 { -1 } else { 1 } } };
        let (major, minor) = if across.length >= down.length { (across, down) } else { (down, across) };
        Self { start, major, minor, steps: 0..major.length + 1, next: start, error: 2 * minor.length - major.length }
    }

    /// Whether it goes further down than across.
    #[inline]
    pub(crate) fn is_steep(&self) -> bool {
        self.major.unit.x == 0
    }

    /// The number of the next step, if there is one, and of the whole line's last.
    pub(crate) fn progress(&self) -> Option<(i64, i64)> {
        (!self.steps.is_empty()).then_some((self.steps.start, self.major.length))
    }

    /// Takes up the line at the first of `steps`, which lies `aside` pixels along the minor axis, with the error term
    /// that it would have had there.
    pub(super) fn resume(&mut self, steps: std::ops::Range<i64>, aside: i64) {
        let (major, minor) = (i128::from(self.major.length), i128::from(self.minor.length));
        self.error = (2 * minor * i128::from(steps.start + 1) - major * i128::from(2 * aside + 1)) as i64;
        self.next = moved(moved(self.start, self.major.unit, steps.start), self.minor.unit, aside);
        self.steps = steps;
    }
}

/// Wraps, because a line that ends at the edge of `i32` steps past it once, unseen.
#[inline]
fn moved(pixel: Pixel, unit: Pixel, times: i64) -> Pixel {
    let along = |at: i32, unit: i32| at.wrapping_add(unit.wrapping_mul(times as i32));
    Pixel { x: along(pixel.x, unit.x), y: along(pixel.y, unit.y) }
}

impl Iterator for Line {
    type Item = Pixel;

    #[inline]
    fn next(&mut self) -> Option<Pixel> {
        self.steps.next()?;
        let pixel = self.next;
        let aside = i64::from(self.error >= 0);
        self.next = moved(moved(pixel, self.major.unit, 1), self.minor.unit, aside);
        self.error += 2 * (self.minor.length - aside * self.major.length);
        Some(pixel)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.steps.size_hint()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pixels(from: (i32, i32), to: (i32, i32)) -> Vec<(i32, i32)> {
        Line::new(from, to).map(|pixel| (pixel.x, pixel.y)).collect()
    }

    #[test]
    fn a_tie_steps_aside_so_direction_matters() {
        assert_eq!(pixels((0, 0), (2, 1)), [(0, 0), (1, 1), (2, 1)]);
        assert_eq!(pixels((2, 1), (0, 0)), [(2, 1), (1, 0), (0, 0)]);
    }

    #[test]
    fn a_line_of_no_length_is_one_pixel() {
        assert_eq!(pixels((i32::MAX, 4), (i32::MAX, 4)), [(i32::MAX, 4)]);
    }
}
