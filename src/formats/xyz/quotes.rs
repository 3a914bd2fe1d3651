//! Quoted cells that hold line breaks. The lines of such a row are joined, with a space for each break.

use std::borrow::Cow;

use super::cells::{SEPARATORS, Separator, is_comment};
use crate::model::{LoadError, Location};

/// In the header or the first row. It keeps the search for the closing quote short.
const MAX_BREAKS: usize = 1000;

/// What a line does to a quote that was open when it began.
#[derive(PartialEq)]
pub(super) enum Quote {
    StaysOpen,
    Closes,
    /// Its next quote does not end a cell, so the first was a slip.
    WasStray,
}

impl Quote {
    pub fn after(line: &[u8], leaves_open: impl Fn(&[u8]) -> bool) -> Self {
        let mut rest = line;
        while let Some(at) = memchr::memchr(b'"', rest) {
            rest = match &rest[at + 1..] {
                [b'"', after_pair @ ..] => after_pair,
                [next, ..] if !b";|, \t\x1a".contains(next) => return Self::WasStray,
                cells => return if leaves_open(cells) { Self::StaysOpen } else { Self::Closes },
            };
        }
        Self::StaysOpen
    }
}

pub(super) fn never_closed(line: u64) -> LoadError {
    LoadError::invalid("a quote is opened and not closed").at(Location::Line(line))
}

/// Whether the last cell opens a quote and does not close it.
#[inline]
pub(super) fn leaves_open(line: &[u8], separator: Separator) -> bool {
    let is_open = |cell: &[u8]| cell.starts_with(b"\"") && memchr::memchr_iter(b'"', cell).count() % 2 == 1;
    line.contains(&b'"') && separator.cells(line).last().is_some_and(is_open)
}

/// The same while the separator is not known.
pub(super) fn may_leave_open(line: &[u8]) -> bool {
    memchr::memchr_iter(b'"', line).count() % 2 == 1 && SEPARATORS.iter().any(|&each| leaves_open(line, each))
}

/// The lines of `text`, joined where a quote goes on, each with the number of its first.
pub(super) fn joined_lines(text: &str) -> Vec<(u64, Cow<'_, str>)> {
    let (lines, mut joined, mut next) = (Vec::from_iter(text.split(['\n', '\r'])), Vec::new(), 0);
    while let Some(&line) = lines.get(next) {
        let is_open = !is_comment(line.as_bytes()) && may_leave_open(line.as_bytes());
        let below = lines[next + 1..].iter().take(if is_open { MAX_BREAKS } else { 0 });
        let mut outcomes = (1..).zip(below.map(|line| Quote::after(line.as_bytes(), may_leave_open)));
        let (whole, breaks) = match outcomes.find(|(_, quote)| *quote != Quote::StaysOpen) {
            Some((breaks, Quote::Closes)) => (lines[next..=next + breaks].join(" ").into(), breaks),
            _ => (line.into(), 0),
        };
        joined.push((next as u64 + 1, whole));
        next += 1 + breaks;
    }
    joined
}
