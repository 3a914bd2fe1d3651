//! Telling what follows a table from its faulty rows.

use super::cells::{count, is_spelled_as_number, number};
use super::layout::Layout;
use crate::model::LoadError;
use crate::text::quoted;

const MOST_LINES: usize = 32;
const SUMMARIES: [&str; 16] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "count",
    "mean",
    "average",
    "avg",
    "median",
    "min",
    "minimum",
    "max",
    "maximum",
    "std",
    "stdev",
    "sd",
];

/// Lines that are no rows. Only the end of the file shows that they are a footer.
pub(super) struct Footer {
    warning: String,
    /// What is wrong with the first, if a row follows after all.
    pub fault: LoadError,
    lines: usize,
}

impl Footer {
    pub fn new(text: &[u8], line: u64, fault: LoadError) -> Self {
        Self { warning: warning(text, line), fault, lines: 0 }
    }

    /// Returns whether a footer may be so long.
    pub fn add_line(&mut self) -> bool {
        self.lines += 1;
        self.lines <= MOST_LINES
    }

    pub fn into_warning(self) -> String {
        if self.lines > 1 { format!("{} ({} lines)", self.warning, self.lines) } else { self.warning }
    }
}

pub(super) fn warning(text: &[u8], line: u64) -> String {
    format!("passed over a footer from line {line}: {}", quoted(text.trim_ascii()))
}

/// Whether `line` could be what is left of a row that was cut off. A whole number on a line of its own is a count.
pub(super) fn is_like_start_of_row(layout: &Layout, line: &[u8], is_unended: bool) -> bool {
    let is_number = |cell: &[u8]| !cell.is_empty() && number(cell).is_some();
    let has_begun = if is_unended {
        layout.separator.cells(line).any(is_number) || layout.coordinates(line).last() == Some(b"-")
    } else {
        layout.coordinates(line).any(is_number) && count(line).is_none()
    };
    has_begun && layout.coordinates(line).all(is_spelled_as_number)
}

/// Whether `row` has a label such as spreadsheets give a sum.
#[inline]
pub(super) fn is_summary(layout: &Layout, row: &[u8]) -> bool {
    let is_label = |cell: &[u8]| {
        SUMMARIES.iter().any(|word| cell.strip_suffix(b":").unwrap_or(cell).eq_ignore_ascii_case(word.as_bytes()))
    };
    // Most rows have no letter, and are not split again.
    row.iter().fold(false, |has_letter, &byte| has_letter | (byte >= b'A')) && layout.separator.cells(row).any(is_label)
}
