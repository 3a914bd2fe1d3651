//! Clipping by bisection, after Jérôme Étienne (Amiga News Tech, May 1991).
//!
//! The article halves a line's coordinates, which drifts by rounding. Here the blitter's steps are halved instead, so
//! a clipped line keeps exactly the pixels of the whole one. Nothing is divided by a slope.

use std::ops::Range;

use super::{Line, Pixel, Window};

impl Line {
    /// The part of this line inside `window`, found in at most 33 halvings for each edge.
    #[must_use]
    pub fn clip(mut self, window: Window) -> Self {
        let along = distances_inside(window, self.start, self.major.unit);
        let aside = distances_inside(window, self.start, self.minor.unit);
        let first = first_where(self.steps.clone(), |step| step >= along.start && self.is_aside(step, aside.start));
        let end = first_where(first..self.steps.end, |step| step >= along.end || self.is_aside(step, aside.end));
        let first_aside = first_where(aside.start.max(0)..aside.end, |distance| !self.is_aside(first, distance + 1));
        self.resume(first..end, first_aside);
        self
    }

    /// Whether by `step` the line has moved at least `distance` along its minor axis.
    fn is_aside(&self, step: i64, distance: i64) -> bool {
        let (major, minor) = (i128::from(self.major.length.max(1)), i128::from(self.minor.length));
        2 * minor * i128::from(step) + major >= 2 * major * i128::from(distance)
    }
}

/// The numbers of moves by `unit` from `start` that are between the window's two edges in that direction.
fn distances_inside(window: Window, start: Pixel, unit: Pixel) -> Range<i64> {
    let (at, low, high) = match unit.x {
        0 => (i64::from(start.y), i64::from(window.top), i64::from(window.bottom())),
        _ => (i64::from(start.x), i64::from(window.left), i64::from(window.right())),
    };
    if unit.x + unit.y > 0 { low - at..high - at } else { at - high + 1..at - low + 1 }
}

/// Halves `range` down to the first value that has `crossed`, or to its end if none has.
fn first_where(mut range: Range<i64>, crossed: impl Fn(i64) -> bool) -> i64 {
    if range.is_empty() || crossed(range.start) {
        return range.start;
    }
    if !crossed(range.end - 1) {
        return range.end;
    }
    while !range.is_empty() {
        let middle = range.start + (range.end - range.start) / 2;
        if crossed(middle) { range.end = middle } else { range.start = middle + 1 }
    }
    range.start
}
