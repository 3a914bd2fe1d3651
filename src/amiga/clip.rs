//! Clips lines by bisection, after Jérôme Étienne (Amiga News Tech, May 1991).
//!
//! The article halves a line's coordinates, which drifts by rounding. Here the blitter's steps are halved instead, so
//! a clipped line keeps exactly the pixels of the whole one. Nothing is divided by a slope.

use std::ops::Range;

use super::{Line, Pixel, Window};

impl Line {
    /// Returns the part of this line that is inside `window`. Each edge takes at most 33 bisection steps.
    #[must_use]
    pub fn clip(mut self, window: Window) -> Self {
        let major_range = distances_inside(window, self.start, self.major.unit);
        let minor_range = distances_inside(window, self.start, self.minor.unit);
        let first = bisect(self.steps.clone(), |step| {
            step >= major_range.start && self.has_minor_offset(step, minor_range.start)
        });
        let end = bisect(first..self.steps.end, |step| {
            step >= major_range.end || self.has_minor_offset(step, minor_range.end)
        });
        let first_minor_offset =
            bisect(minor_range.start.max(0)..minor_range.end, |distance| !self.has_minor_offset(first, distance + 1));
        self.resume(first..end, first_minor_offset);
        self
    }

    /// Whether by `step` the line has moved at least `distance` along its minor axis.
    fn has_minor_offset(&self, step: i64, distance: i64) -> bool {
        let (major, minor) = (i128::from(self.major.length.max(1)), i128::from(self.minor.length));
        2 * minor * i128::from(step) + major >= 2 * major * i128::from(distance)
    }
}

/// Returns the range of distances from `start`, in the direction `unit`, that lie between the window's two edges.
fn distances_inside(window: Window, start: Pixel, unit: Pixel) -> Range<i64> {
    let (origin, low, high) = match unit.x {
        0 => (i64::from(start.y), i64::from(window.top), i64::from(window.bottom())),
        _ => (i64::from(start.x), i64::from(window.left), i64::from(window.right())),
    };
    if unit.x + unit.y > 0 { low - origin..high - origin } else { origin - high + 1..origin - low + 1 }
}

/// Finds the first value in `range` for which `predicate` holds by binary search, or returns the end of the range.
/// The two ends are tested first, because a line does not cross most of the window's edges.
fn bisect(mut range: Range<i64>, predicate: impl Fn(i64) -> bool) -> i64 {
    if range.is_empty() || predicate(range.start) {
        return range.start;
    }
    if !predicate(range.end - 1) {
        return range.end;
    }
    while !range.is_empty() {
        let middle = range.start + (range.end - range.start) / 2;
        if predicate(middle) { range.end = middle } else { range.start = middle + 1 }
    }
    range.start
}
