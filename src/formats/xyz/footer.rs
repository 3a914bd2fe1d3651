//! Telling what follows a table from its faulty rows.

use super::cells::{count, is_spelled_as_number, is_whole, number};
use super::layout::Layout;
use crate::model::LoadError;
use crate::text::quoted;

const MAX_LINES: usize = 32;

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
        self.lines <= MAX_LINES
    }

    pub fn into_warning(self) -> String {
        with_length(self.warning, self.lines)
    }
}

pub(super) fn warning(text: &[u8], line: u64) -> String {
    format!("passed over a footer from line {line}: {}", quoted(text.trim_ascii()))
}

pub(super) fn with_length(warning: String, lines: usize) -> String {
    if lines > 1 { format!("{warning} ({lines} lines)") } else { warning }
}

/// Whether `line` is a whole number, alone or after a word, as in `Rows,2`.
fn is_count(layout: &Layout, line: &[u8]) -> bool {
    let cells = Vec::from_iter(layout.separator.cells(line).take(3));
    count(line).is_some() || matches!(cells[..], [word, total] if number(word).is_none() && is_whole(total))
}

/// Whether `line` could be what is left of a row that was cut off.
pub(super) fn is_like_start_of_row(layout: &Layout, line: &[u8], is_unended: bool) -> bool {
    let is_number = |cell: &[u8]| !cell.is_empty() && number(cell).is_some();
    let has_begun = if is_unended {
        layout.separator.cells(line).any(is_number) || layout.coordinates(line).last() == Some(b"-")
    } else {
        layout.coordinates(line).any(is_number) && !is_count(layout, line)
    };
    has_begun && layout.coordinates(line).all(is_spelled_as_number)
}
