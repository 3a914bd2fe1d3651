//! Handles quoted cells that hold line breaks. The lines of such a row are joined, with a space for each break.

use std::borrow::Cow;

use super::cells::{SEPARATORS, Separator, is_comment};
use crate::model::{LoadError, Location};

/// How many line breaks the header or the first row may hold. It keeps the search for the closing quote short.
const MAX_BREAKS: usize = 1000;

/// What a line does to a quote that was open when it began.
#[derive(PartialEq)]
pub(super) enum Quote {
    StaysOpen,
    Closes,
    /// The next quote does not end a cell, so the opening quote was a mistake.
    WasUnmatched,
}

impl Quote {
    /// Follows an open quote through `line`. `leaves_quote_open` tests whether the cells after it open another quote.
    pub fn after(line: &[u8], leaves_quote_open: impl Fn(&[u8]) -> bool) -> Self {
        let mut rest = line;
        while let Some(at) = memchr::memchr(b'"', rest) {
            rest = match &rest[at + 1..] {
                [b'"', after_pair @ ..] => after_pair,
                [next, ..] if !b";|, \t\x1a".contains(next) => return Self::WasUnmatched,
                cells => return if leaves_quote_open(cells) { Self::StaysOpen } else { Self::Closes },
            };
        }
        Self::StaysOpen
    }
}

pub(super) fn unclosed_quote(line: u64) -> LoadError {
    LoadError::invalid("a quote is opened and not closed").at(Location::Line(line))
}

/// Whether the last cell opens a quote and does not close it.
#[inline]
pub(super) fn leaves_quote_open(line: &[u8], separator: Separator) -> bool {
    let is_open = |cell: &[u8]| cell.starts_with(b"\"") && memchr::memchr_iter(b'"', cell).count() % 2 == 1;
    line.contains(&b'"') && separator.cells(line).last().is_some_and(is_open)
}

/// Whether `line` leaves a quote open under any separator, for use while the separator is not known.
pub(super) fn may_leave_quote_open(line: &[u8]) -> bool {
    memchr::memchr_iter(b'"', line).count() % 2 == 1
        && SEPARATORS.iter().any(|&separator| leaves_quote_open(line, separator))
}

/// Splits `text` into lines, and joins those that a quote spans. Each comes with the number of its first line.
pub(super) fn joined_lines(text: &str) -> Vec<(u64, Cow<'_, str>)> {
    let lines: Vec<&str> = text.split(['\n', '\r']).collect();
    let mut joined = Vec::new();
    let mut next = 0;
    while let Some(&line) = lines.get(next) {
        let breaks = quoted_break_count(line, &lines[next + 1..]);
        let row = if breaks == 0 { line.into() } else { lines[next..=next + breaks].join(" ").into() };
        joined.push((next as u64 + 1, row));
        next += 1 + breaks;
    }
    joined
}

/// Counts the line breaks in a quote that `line` opens. The count is 0 unless one of the lines `below` closes it.
fn quoted_break_count(line: &str, below: &[&str]) -> usize {
    if is_comment(line.as_bytes()) || !may_leave_quote_open(line.as_bytes()) {
        return 0;
    }
    for (index, line) in below.iter().take(MAX_BREAKS).enumerate() {
        match Quote::after(line.as_bytes(), may_leave_quote_open) {
            Quote::StaysOpen => {}
            Quote::Closes => return index + 1,
            Quote::WasUnmatched => break,
        }
    }
    0
}
