//! Reads a table of joint values row by row, from a file or a live stream. Its cells are those of a table of points.

mod header;
mod lines;

use std::io::Read;

use header::{Header, LinesAbove, RowLayout, starts_with_value};
use lines::Lines;

use super::cells::{is_comment, is_unsigned_integer, number};
use crate::model::LoadError;
use crate::text::quoted;

/// The limit on the magnitude of a value. It keeps the value finite as an `f32`.
const MAX_VALUE: f64 = 1e30;

/// A header of names, and a cursor on the rows below it.
pub(crate) struct JointTable<'a> {
    lines: Lines<'a>,
    header: Header,
    /// The layout of the first good row, once there has been one.
    layout: Option<RowLayout>,
    /// The number in each cell of the current row. It is NaN for a gap, and `None` for anything else.
    numbers: Vec<Option<f64>>,
    /// Whether the current line is a row that was read while looking for the header.
    has_unread_row: bool,
}

/// A time in seconds. It is kept in two parts because one `f64` cannot hold the nanoseconds of a Unix time.
#[derive(Clone, Copy, Default)]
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
    /// Reads up to the first row below a line in which `is_joint` accepts a name. That line may be a comment, as NumPy
    /// writes it. If the table ends without one, the header is the line that was most likely meant as one.
    ///
    /// For each row that comes before any such line, `on_stray_row` gets the likeliest names, and may end the search.
    pub fn open(
        reader: impl Read + 'a,
        is_joint: impl Fn(&str) -> bool,
        mut on_stray_row: impl FnMut(&[String]) -> Result<(), LoadError>,
    ) -> Result<Self, LoadError> {
        let mut lines = Lines::new(reader);
        let mut above = LinesAbove::default();
        let (header, has_unread_row) = loop {
            if !lines.advance()? {
                let header = above.best_header("", &is_joint).or_else(|| above.likeliest());
                let cause = "the table is empty: it needs a line of joint names, and then rows of values";
                break (header.ok_or_else(|| LoadError::invalid(cause))?, false);
            }
            let line = String::from_utf8_lossy(&lines.text);
            if line.trim().is_empty() {
                continue;
            }
            if let Some(header) = above.header_above(&line, &is_joint) {
                break (header, true);
            }
            above.push(&line, &is_joint);
            if starts_with_value(&line)
                && let Some(header) = above.likeliest()
            {
                on_stray_row(&header.names)?;
            }
        };
        Ok(Self { lines, header, layout: None, numbers: Vec::new(), has_unread_row })
    }

    /// The name of each column, with control codes removed.
    pub fn names(&self) -> &[String] {
        &self.header.names
    }

    /// Moves to the next row, and returns whether there is one. Reading can carry on after a bad row.
    pub fn next_row(&mut self) -> Result<bool, LoadError> {
        while std::mem::take(&mut self.has_unread_row) || self.lines.advance()? {
            let line = &self.lines.text;
            if is_comment(line) {
                continue;
            }
            if self.layout.is_none() {
                self.layout = self.header.layout_of(&String::from_utf8_lossy(line));
            }
            let (layout, width) = (self.row_layout(), self.header.names.len());
            if layout.cells(line).all(<[u8]>::is_empty) {
                continue;
            }
            if !layout.has_width(line, width) {
                let count = layout.cells(line).count();
                return Err(self.invalid(format!("expected {width} values, but the row has {count}")));
            }
            self.numbers.clear();
            self.numbers.extend(layout.cells(line).take(width).map(|cell| number(cell).map(|number| number.value)));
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
        self.row_layout().cells(&self.lines.text).nth(column).unwrap_or_default()
    }

    fn row_layout(&self) -> RowLayout {
        self.layout.unwrap_or(self.header.own_layout()).adapted_to(&self.lines.text, self.header.names.len())
    }

    fn bad_cell(&self, column: usize, fault: &str) -> LoadError {
        self.invalid(format!(
            "{} {fault}, in the column {}",
            quoted(self.cell(column)),
            quoted(&self.header.names[column])
        ))
    }
}
