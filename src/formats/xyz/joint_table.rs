//! Reads a table of joint values row by row, from a file or a live stream. Its cells are those of a table of points.

mod lines;

use std::io::Read;

use lines::Lines;

use super::cells::{SEPARATORS, Separator, TAB, has_digit, is_comment, is_unsigned_integer, number, without_comment};
use crate::model::LoadError;
use crate::text::{printable, quoted};

/// The limit on the magnitude of a value. It keeps the value finite as an `f32`.
const MAX_VALUE: f64 = 1e30;

/// A header of names, and a cursor on the rows below it.
pub(crate) struct JointTable<'a> {
    lines: Lines<'a>,
    names: Vec<String>,
    separator: Separator,
    /// The number in each cell of the current row. It is NaN for a gap, and `None` for anything else.
    numbers: Vec<Option<f64>>,
    /// Whether the current line is a row that was read while looking for the header.
    has_unread_row: bool,
}

/// A time in seconds. It is kept in two parts because one `f64` cannot hold the nanoseconds of a Unix time.
#[derive(Clone, Copy)]
pub(crate) struct Timestamp {
    whole: f64,
    fraction: f64,
}

impl Timestamp {
    /// The result is rounded to nanoseconds, to drop the error of the subtraction.
    pub fn seconds_since(self, start: Self) -> f64 {
        (((self.whole - start.whole) + (self.fraction - start.fraction)) * 1e9).round() / 1e9
    }
}

impl<'a> JointTable<'a> {
    /// Reads the header. It may be a comment, as NumPy writes it, if `is_joint` accepts one of its names.
    pub fn open(reader: impl Read + 'a, is_joint: impl Fn(&str) -> bool) -> Result<Self, LoadError> {
        let mut lines = Lines::new(reader);
        let mut names_in_comment = Vec::new();
        while lines.advance()? {
            let line = lines.text.trim_ascii();
            if is_comment(line) {
                let marks = line.iter().take_while(|byte| b"#%/".contains(byte)).count();
                let (names, _) = split_header(&line[marks..]);
                if names.iter().any(|name| is_joint(name)) {
                    names_in_comment = names;
                }
            } else if !line.is_empty() {
                let row_separator = separator_of_row(&lines.text, names_in_comment.len());
                let (names, separator) = match row_separator {
                    Some(separator) => (names_in_comment, separator),
                    None => split_header(&lines.text),
                };
                let has_unread_row = row_separator.is_some();
                return Ok(Self { lines, names, separator, numbers: Vec::new(), has_unread_row });
            }
        }
        Err(LoadError::invalid("the table is empty: it needs a line of joint names, and then rows of values"))
    }

    /// The name of each column, with control codes removed.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Moves to the next row, and returns whether there is one. Reading can carry on after a bad row.
    pub fn next_row(&mut self) -> Result<bool, LoadError> {
        while std::mem::take(&mut self.has_unread_row) || self.lines.advance()? {
            let cells = || self.separator.cells(without_comment(&self.lines.text));
            if is_comment(&self.lines.text) || cells().all(<[u8]>::is_empty) {
                continue;
            }
            let width = self.names.len();
            self.numbers.clear();
            self.numbers.extend(cells().take(width).map(|cell| number(cell).map(|number| number.value)));
            // Some programs end each row with a delimiter.
            if self.numbers.len() < width || cells().skip(width).any(|cell| !cell.is_empty()) {
                return Err(self.invalid(format!("expected {width} values, but the row has {}", cells().count())));
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// Whether the table ends within the current line, as it does if its writer was stopped.
    pub fn is_on_unterminated_line(&self) -> bool {
        self.lines.is_unterminated
    }

    /// The value in a column of the current row, or `None` if the cell is empty or marks a gap.
    pub fn value(&self, column: usize) -> Result<Option<f64>, LoadError> {
        match self.numbers[column] {
            Some(value) if value.is_nan() => Ok(None),
            Some(value) if value.abs() <= MAX_VALUE => Ok(Some(value)),
            Some(_) => Err(self.bad_cell(column, "is too large")),
            None => Err(self.bad_cell(column, "is not a number")),
        }
    }

    /// The time in a column of the current row.
    pub fn time(&self, column: usize) -> Result<Timestamp, LoadError> {
        let value = self.value(column)?.ok_or_else(|| self.invalid("the row has no time"))?;
        let cell = self.cell(column);
        let in_two_parts = || {
            let (whole, fraction) = cell.split_at(cell.iter().position(|byte| b".,".contains(byte))?);
            if !is_unsigned_integer(whole) || !is_unsigned_integer(&fraction[1..]) {
                return None;
            }
            Some(Timestamp { whole: number(whole)?.value, fraction: number(fraction)?.value })
        };
        Ok(in_two_parts().unwrap_or(Timestamp { whole: value, fraction: 0.0 }))
    }

    /// An error in the current line.
    pub fn invalid(&self, cause: impl std::fmt::Display) -> LoadError {
        LoadError::invalid(cause).at(self.lines.location())
    }

    fn cell(&self, column: usize) -> &[u8] {
        self.separator.cells(without_comment(&self.lines.text)).nth(column).unwrap_or_default()
    }

    fn bad_cell(&self, column: usize, fault: &str) -> LoadError {
        self.invalid(format!("{} {fault}, in the column {}", quoted(self.cell(column)), quoted(&self.names[column])))
    }
}

/// Tabs are tried first, because a cell between them may be empty or hold any other separator.
fn separators() -> impl Iterator<Item = Separator> {
    [TAB].into_iter().chain(SEPARATORS)
}

/// Returns the names in a header, and what separates them.
fn split_header(line: &[u8]) -> (Vec<String>, Separator) {
    let splits = |separator: &Separator| separator.cells(line.trim_ascii()).nth(1).is_some();
    // A comma, with or without a tab to align what follows it, is a delimiter in a header, as it has no decimals.
    let separator = SEPARATORS.into_iter().find(splits).unwrap_or(Separator::Whitespace);
    let separator = if separator == Separator::Whitespace && line.contains(&b'\t') { TAB } else { separator };
    let mut names: Vec<_> = separator.cells(line).map(|cell| printable(&String::from_utf8_lossy(cell))).collect();
    while names.last().is_some_and(String::is_empty) {
        names.pop();
    }
    (names, separator)
}

/// Returns the separator under which `line` is a row of `width` cells, unless it has no numbers.
fn separator_of_row(line: &[u8], width: usize) -> Option<Separator> {
    separators().find(|separator| {
        let cells = || separator.cells(without_comment(line));
        cells().count() == width && cells().any(|cell| has_digit(cell) && number(cell).is_some())
    })
}
