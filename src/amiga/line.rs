//! Steps through the pixels of a line with Bresenham's algorithm, exactly as the Amiga's blitter does.

use super::Pixel;

/// An iterator over the pixels of the blitter's line, including both endpoints.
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
        let horizontal = Axis { length: dx.abs(), unit: Pixel { x: if dx < 0 { -1 } else { 1 }, y: 0 } };
        let vertical = Axis { length: dy.abs(), unit: Pixel { x: 0, y: if dy < 0 { -1 } else { 1 } } };
        let (major, minor) =
            if horizontal.length >= vertical.length { (horizontal, vertical) } else { (vertical, horizontal) };
        Self { start, major, minor, steps: 0..major.length + 1, next: start, error: 2 * minor.length - major.length }
    }

    /// Whether the major axis is vertical.
    #[inline]
    pub(crate) fn is_steep(&self) -> bool {
        self.major.unit.x == 0
    }

    /// Returns the indices of the next step and of the unclipped line's last step, or `None` if no steps remain.
    pub(crate) fn progress(&self) -> Option<(i64, i64)> {
        (!self.steps.is_empty()).then_some((self.steps.start, self.major.length))
    }

    /// Restricts the line to `steps`, the first of which lies `minor_offset` pixels along the minor axis. The error
    /// term is set to the value that the whole line has at that step.
    pub(super) fn resume(&mut self, steps: std::ops::Range<i64>, minor_offset: i64) {
        let (major, minor) = (i128::from(self.major.length), i128::from(self.minor.length));
        self.error = (2 * minor * i128::from(steps.start + 1) - major * i128::from(2 * minor_offset + 1)) as i64;
        self.next = moved(moved(self.start, self.major.unit, steps.start), self.minor.unit, minor_offset);
        self.steps = steps;
    }
}

/// Returns `pixel` moved `times` steps of `unit`. The arithmetic wraps, because a line that ends at the limit of `i32`
/// computes one further pixel, which is never used.
#[inline]
fn moved(pixel: Pixel, unit: Pixel, times: i64) -> Pixel {
    let advance = |coordinate: i32, unit: i32| coordinate.wrapping_add(unit.wrapping_mul(times as i32));
    Pixel { x: advance(pixel.x, unit.x), y: advance(pixel.y, unit.y) }
}

impl Iterator for Line {
    type Item = Pixel;

    #[inline]
    fn next(&mut self) -> Option<Pixel> {
        self.steps.next()?;
        let pixel = self.next;
        let minor_offset = i64::from(self.error >= 0);
        self.next = moved(moved(pixel, self.major.unit, 1), self.minor.unit, minor_offset);
        self.error += 2 * (self.minor.length - minor_offset * self.major.length);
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
    fn a_tie_steps_along_the_minor_axis_so_direction_matters() {
        assert_eq!(pixels((0, 0), (2, 1)), [(0, 0), (1, 1), (2, 1)]);
        assert_eq!(pixels((2, 1), (0, 0)), [(2, 1), (1, 0), (0, 0)]);
    }

    #[test]
    fn a_line_of_no_length_is_one_pixel() {
        assert_eq!(pixels((i32::MAX, 4), (i32::MAX, 4)), [(i32::MAX, 4)]);
    }
}
