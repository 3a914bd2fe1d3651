//! Distinguishes the text that follows a table from malformed rows.

use super::cells::{has_only_number_characters, is_unsigned_integer, number, point_count};
use super::layout::Layout;
use crate::model::LoadError;
use crate::text::quoted;

/// A footer is a few lines of totals or notes. A longer run of text is more likely a damaged part of the table.
const MAX_LINES: usize = 32;

/// A run of lines that are not rows. It is a footer only if it reaches the end of the file.
pub(super) struct Footer {
    warning: String,
    /// The error in the first line, which is reported if a row follows after all.
    pub error: LoadError,
    lines: usize,
}

impl Footer {
    pub fn new(text: &[u8], line: u64, error: LoadError) -> Self {
        Self { warning: warning(text, line), error, lines: 0 }
    }

    /// Counts another line, and returns whether the footer is still within its limit.
    pub fn add_line(&mut self) -> bool {
        self.lines += 1;
        self.lines <= MAX_LINES
    }

    pub fn into_warning(self) -> String {
        with_length(self.warning, self.lines)
    }
}

/// Builds the warning about a footer whose first line is `text`.
pub(super) fn warning(text: &[u8], line: u64) -> String {
    format!("passed over a footer from line {line}: {}", quoted(text.trim_ascii()))
}

/// Adds the number of lines to a warning about a footer, if there are several.
pub(super) fn with_length(warning: String, lines: usize) -> String {
    if lines > 1 { format!("{warning} ({lines} lines)") } else { warning }
}

/// Whether `line` is a whole number, alone or after a word, as in `Rows,2`.
fn is_count(layout: &Layout, line: &[u8]) -> bool {
    let cells: Vec<&[u8]> = layout.separator.cells(line).take(3).collect();
    point_count(line).is_some()
        || matches!(cells[..], [word, total] if number(word).is_none() && is_unsigned_integer(total))
}

/// Whether `line` could be what is left of a row that was cut off.
pub(super) fn looks_like_truncated_row(layout: &Layout, line: &[u8], is_unterminated: bool) -> bool {
    let is_number = |cell: &[u8]| !cell.is_empty() && number(cell).is_some();
    let has_begun = if is_unterminated {
        layout.separator.cells(line).any(is_number) || layout.coordinates(line).last() == Some(b"-")
    } else {
        layout.coordinates(line).any(is_number) && !is_count(layout, line)
    };
    has_begun && layout.coordinates(line).all(has_only_number_characters)
}
