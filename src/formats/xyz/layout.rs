//! Describes where the points are in a table, and checks lines against that description.

use super::cells::{SEPARATORS, Separator, TAB, has_digit, has_only_number_characters, number, without_comment};
use super::names::NameKind;

/// The columns of x, y and z in a table that starts with them.
pub(super) const FIRST_THREE: [usize; 3] = [0, 1, 2];
/// The columns of x, y and z in a table that has a label before them.
pub(super) const AFTER_LABEL: [usize; 3] = [1, 2, 3];

/// How the lines of a table are to be read. Lines are numbered from 1, and columns from 0.
pub(super) struct Layout {
    pub separator: Separator,
    /// The columns of x, y and z.
    pub axes: [usize; 3],
    /// How many cells the first row has.
    pub width: usize,
    /// How many names the header has, if a header gave the axes.
    pub header_width: Option<usize>,
    /// The kind of names that the header gave the axes.
    pub name_kind: Option<NameKind>,
    /// The line of the first row.
    pub first_row: u64,
    /// The line of a lone number between any header and the rows, which counts them.
    pub count_line: Option<u64>,
    /// How many lines come before the first row, apart from blank lines and comments.
    pub title_count: usize,
    /// Whether a line of free text follows each count, as in the XYZ files of chemistry.
    pub has_caption: bool,
    /// Whether the user selected the axes with `--columns`.
    pub is_selected: bool,
    /// The warning to give if the axes are a guess.
    pub warning: Option<String>,
}

impl Layout {
    pub fn new(row: &str, separator: Separator, axes: [usize; 3], header_width: Option<usize>) -> Self {
        Self {
            separator,
            axes,
            width: cell_count(row, separator),
            header_width,
            name_kind: None,
            first_row: 0,
            count_line: None,
            title_count: 0,
            has_caption: false,
            is_selected: false,
            warning: None,
        }
    }

    /// Whether `line` only looks like a comment, because it begins with a colour, a label or Excel's `#N/A`.
    pub fn is_row_despite_hash(&self, line: &[u8]) -> bool {
        let cells = || self.separator.cells(line);
        let Some(label) = cells().next().and_then(|cell| cell.strip_prefix(b"#")) else { return false };
        let is_colour = matches!(label.len(), 6 | 8) && label.iter().all(u8::is_ascii_hexdigit);
        let is_label = is_colour || label.first().is_some_and(u8::is_ascii_alphabetic);
        (label.eq_ignore_ascii_case(b"n/a") || is_label && !self.axes.contains(&0))
            && self.header_width == Some(cells().count())
            && self.axes.iter().all(|&column| cells().nth(column).and_then(number).is_some())
    }

    /// Whether `line` is meant as a row, even if it is malformed. NUL bytes count, since a failed write leaves them.
    pub fn looks_like_row(&self, line: &[u8]) -> bool {
        let is_numeric = |cell: &&[u8]| has_digit(cell) && has_only_number_characters(cell);
        self.numeric_coordinate_count(line) >= 2
            || self.coordinates(line).filter(|cell| has_digit(cell)).count() == 3
            || SEPARATORS.iter().any(|separator| separator.cells(line).take(3).filter(is_numeric).count() == 3)
            || line.contains(&0)
    }

    /// Counts how many of x, y and z are numbers. Words for a gap, such as `NA`, do not count.
    pub fn numeric_coordinate_count(&self, line: &[u8]) -> usize {
        self.coordinates(line).filter(|cell| has_digit(cell) && number(cell).is_some()).count()
    }

    /// Returns the cells of x, y and z, in the order of the line.
    pub fn coordinates<'a>(&self, line: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        self.separator.cells(line).enumerate().filter(|(column, _)| self.axes.contains(column)).map(|(_, cell)| cell)
    }

    /// Whether each tab in `rows` ends a cell, and none is there only to line the columns up.
    pub fn is_tab_separated(&self, rows: &[&str]) -> bool {
        let is_full = |row: &str| number_count(row, TAB, self.axes) == 3;
        let Some(full) = rows.iter().find(|row| is_full(row)) else { return false };
        let cells = |separator: Separator| separator.cells(full.as_bytes()).take(rightmost(self.axes) + 1);
        cells(TAB).eq(cells(Separator::Whitespace))
            && rows.iter().all(|row| is_full(row) || (3..=cell_count(full, TAB)).contains(&cell_count(row, TAB)))
    }
}

pub(super) fn leftmost([x, y, z]: [usize; 3]) -> usize {
    x.min(y).min(z)
}

pub(super) fn rightmost([x, y, z]: [usize; 3]) -> usize {
    x.max(y).max(z)
}

/// Counts the cells in `columns` that exist and hold numbers.
pub(super) fn number_count(line: &str, separator: Separator, columns: impl AsRef<[usize]>) -> usize {
    let cells = separator.cells(without_comment(line.as_bytes())).enumerate();
    cells
        .filter(|(column, cell)| columns.as_ref().contains(column) && !cell.is_empty() && number(cell).is_some())
        .count()
}

pub(super) fn cell_count(line: &str, separator: Separator) -> usize {
    separator.cells(without_comment(line.as_bytes())).count()
}

/// Returns the separator that finds the most numbers at `axes`, if it finds at least `min_numbers`.
pub(super) fn best_separator(line: &str, axes: [usize; 3], min_numbers: usize) -> Option<Separator> {
    let best = SEPARATORS.into_iter().rev().max_by_key(|&separator| number_count(line, separator, axes));
    best.filter(|&separator| number_count(line, separator, axes) >= min_numbers)
}
