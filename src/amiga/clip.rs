//! Clips lines by bisection, after Jérôme Étienne (Amiga News Tech, May 1991).
//!
//! The article halves a line's coordinates, which drifts by rounding. Here the blitter's steps are halved instead, so
//! a clipped line keeps exactly the pixels of the whole one. Nothing is divided by a slope.

use std::ops::Range;

use super::{Line, Pixel, Window};

/// One step of a search for the place where a line crosses the window's edge.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command's explanation looks at the halvings"))]
pub(crate) struct Halving {
    pub crossing: Crossing,
    /// The steps of the line that are still in question, and the one that is tested.
    pub steps: Range<i64>,
    pub middle: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Crossing {
    Entry,
    Exit,
}

impl Line {
    /// Returns the part of this line that is inside `window`. Each edge takes at most 33 bisection steps.
    #[must_use]
    pub fn clip(self, window: Window) -> Self {
        self.clip_observed(window, &mut |_| {})
    }

    /// Clips the line, and tells `observer` of each halving in the searches for its first and its last step inside.
    #[inline]
    pub(crate) fn clip_observed(mut self, window: Window, observer: &mut impl FnMut(Halving)) -> Self {
        let major_range = distances_inside(window, self.start, self.major.unit);
        let minor_range = distances_inside(window, self.start, self.minor.unit);
        let has_entered = |step| step >= major_range.start && self.has_minor_offset(step, minor_range.start);
        let has_left = |step| step >= major_range.end || self.has_minor_offset(step, minor_range.end);
        let first = bisect(self.steps.clone(), has_entered, |steps, middle| {
            observer(Halving { crossing: Crossing::Entry, steps, middle });
        });
        let end = bisect(first..self.steps.end, has_left, |steps, middle| {
            observer(Halving { crossing: Crossing::Exit, steps, middle });
        });
        let first_minor_offset = self.minor_offset_at(first, minor_range.start.max(0)..minor_range.end);
        self.resume(first..end, first_minor_offset);
        self
    }

    /// Returns how far the line has moved along its minor axis by `step`. The answer must be among `candidates`.
    fn minor_offset_at(&self, step: i64, candidates: Range<i64>) -> i64 {
        bisect(candidates, |distance| !self.has_minor_offset(step, distance + 1), |_, _| {})
    }

    /// Returns the pixel of any step, without walking there.
    #[cfg(feature = "cli")]
    pub(crate) fn pixel_at(&self, step: i64) -> Pixel {
        let mut rest = self.clone();
        rest.resume(step..step + 1, self.minor_offset_at(step, 0..self.minor.length + 1));
        rest.next().unwrap_or(self.start)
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
fn bisect(mut range: Range<i64>, predicate: impl Fn(i64) -> bool, mut observer: impl FnMut(Range<i64>, i64)) -> i64 {
    if range.is_empty() || predicate(range.start) {
        return range.start;
    }
    if !predicate(range.end - 1) {
        return range.end;
    }
    while !range.is_empty() {
        let middle = range.start + (range.end - range.start) / 2;
        observer(range.clone(), middle);
        if predicate(middle) { range.end = middle } else { range.start = middle + 1 }
    }
    range.start
}
