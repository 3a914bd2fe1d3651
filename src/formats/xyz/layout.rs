//! Where the points are in a table, judged from its first lines.

mod comment;
mod search;

use super::cells::{SEPARATORS, Separator, content, has_digit, is_spelled_as_number, is_whole, number};
use super::degrees;
use super::names::{Basis, Names};
use super::sample::Sample;
use crate::formats::columns::{Columns, HOW_TO_CHOOSE, assumption};
use crate::text::quoted;

const TAB: Separator = Separator::Mark(b'\t');
const FIRST: [usize; 3] = [0, 1, 2];
const LABELLED: [usize; 3] = [1, 2, 3];
const FIRST_COLUMN_DOUBT: &str = "the first column perhaps counts the rows or is a time";

pub(super) struct Layout {
    pub separator: Separator,
    /// The columns of x, y and z.
    pub axes: [usize; 3],
    /// How many cells the first row has.
    pub width: usize,
    /// How many the header has, if that gave the axes.
    pub names: Option<usize>,
    /// How the header named the axes.
    basis: Option<Basis>,
    /// Its line, counted from 1.
    pub first_row: u64,
    /// The line of a lone number between any header and the rows, which counts them.
    pub count_line: Option<u64>,
    /// The lines before the first row, but for blank ones and comments.
    pub titles: usize,
    /// Whether a line of free text follows each count, as in the XYZ files of chemistry.
    pub has_caption: bool,
    /// Whether the user chose the axes.
    pub is_chosen: bool,
    /// The warning, if the axes are a guess.
    pub doubt: Option<String>,
}

/// How many of the cells at `axes` are there and hold numbers.
fn numbers(line: &str, separator: Separator, axes: [usize; 3]) -> usize {
    let cells = separator.cells(content(line.as_bytes())).enumerate();
    cells.filter(|(column, cell)| axes.contains(column) && !cell.is_empty() && number(cell).is_some()).count()
}

fn width(line: &str, separator: Separator) -> usize {
    separator.cells(content(line.as_bytes())).count()
}

/// The separator under which most of `axes` are numbers, if `least` are.
fn best_separator(line: &str, axes: [usize; 3], least: usize) -> Option<Separator> {
    let best = SEPARATORS.into_iter().rev().max_by_key(|&separator| numbers(line, separator, axes));
    best.filter(|&separator| numbers(line, separator, axes) >= least)
}

impl Layout {
    fn new(row: &str, separator: Separator, axes: [usize; 3], names: Option<usize>) -> Self {
        Self {
            separator,
            axes,
            width: width(row, separator),
            names,
            basis: None,
            first_row: 0,
            count_line: None,
            titles: 0,
            has_caption: false,
            is_chosen: false,
            doubt: None,
        }
    }

    /// Returns a warning if the axes may be wrong for `rows`. `headers` holds every line that may be a header.
    fn doubt_about(&self, rows: &[&str], headers: &[Names]) -> Option<String> {
        let sample = Sample::new(rows, self.separator);
        let skips_measurement = !self.axes.contains(&0) && sample.starts_with_measurement();
        let has_unnamed_columns = self.width > self.names.unwrap_or(3);
        // The XYZ files of chemistry have a count and labels, and fix the order of their columns.
        let is_chemistry = self.count_line.is_some() && self.axes == LABELLED;
        let doubt = if self.axes.contains(&0) && has_unnamed_columns && sample.may_start_with_id_or_time() {
            FIRST_COLUMN_DOUBT
        } else if self.basis == Some(Basis::Degrees) {
            return Some(degrees::warning("longitude and latitude are in degrees", self.axes));
        } else if self.basis == Some(Basis::FirstVector) || self.basis == Some(Basis::OnlyVector) && skips_measurement {
            "no columns are named plainly x, y and z"
        } else if self.names.is_some() {
            return None;
        } else if headers.iter().any(|names| comment::contradicts(names, self, &sample)) {
            "a comment mentions x, y and z but does not fit the rows"
        } else if !is_chemistry && !sample.has_customary_columns(self.axes) {
            "no header names the table's columns"
        } else {
            return None;
        };
        Some(assumption(doubt, self.axes))
    }

    /// The layout, if `line` is a row by the numbers that were `chosen`, or else by `names`. It is the first of `rows`.
    fn at_row(line: &str, rows: &[&str], headers: &[Names], chosen: Option<&Columns>) -> Result<Option<Self>, String> {
        let names = search::best_header(headers, line);
        let Some(axes) = chosen.and_then(Columns::indices) else {
            return match names {
                Some(names) if !names.is_comment => {
                    let layout = Self::named(line, rows, names)?;
                    Ok(layout.map(|layout| Self { basis: Some(names.basis), ..layout }))
                }
                _ => Ok(comment::best_layout(headers, line, rows)),
            };
        };
        // Between tabs, a cell may be empty or hold spaces.
        let separator = if numbers(line, TAB, axes) == 3 { Some(TAB) } else { best_separator(line, axes, 2) };
        let named = names.filter(|names| !names.is_comment).map(|names| names.width);
        // R's row names make the rows one wider than the header.
        let named = named.map(|named| named + usize::from(line.starts_with('"')));
        Ok(separator.map(|separator| Self::new(line, separator, axes, named)))
    }

    /// The layout, if `line` is a row that `names` are the header of. A title may mention x and y too.
    fn named(line: &str, rows: &[&str], names: &Names) -> Result<Option<Self>, String> {
        let has_its_width = width(line, names.separator) == names.width;
        let axes = match names.axes() {
            Ok(axes) => axes,
            Err(cause) if has_its_width => return Err(cause),
            Err(_) => return Ok(None),
        };
        if let Some(layout) = Self::with_row_names(line, names, axes) {
            return Ok(Some(layout));
        }
        let Some(separator) = Self::separator_under(names, line, axes) else { return Ok(None) };
        let layout = Self::new(line, separator, axes, Some(names.width));
        let found = layout.width;
        let is_delimited = separator == names.separator && separator != Separator::Space;
        if found == names.width || names.basis == Basis::Chosen || axes.iter().all(|&column| column < 3) || is_delimited
        {
            return Ok(Some(layout));
        }
        // The line may be a title that mentions x, y and z, so the rows must agree with it.
        let sample = Sample::new(rows, separator);
        if sample.is_ragged() && comment::skips_only_ids(&layout, &sample) {
            Ok(Some(layout))
        } else if found == 3 {
            Ok(None)
        } else {
            Err(format!(
                "the columns are ambiguous, as {found} values are under {} names: {HOW_TO_CHOOSE}",
                names.width
            ))
        }
    }

    /// Returns the separator of `line` if it has numbers at `axes`. The header's own separator is preferred.
    fn separator_under(names: &Names, line: &str, axes: [usize; 3]) -> Option<Separator> {
        let has_same_width = width(line, names.separator) == names.width;
        let is_delimited = names.separator != Separator::Space && (names.separator != TAB || has_same_width);
        if is_delimited && numbers(line, names.separator, axes) > 0 {
            Some(names.separator)
        } else {
            best_separator(line, axes, 2)
        }
    }

    /// R writes a name before each row, and none above those.
    fn with_row_names(line: &str, names: &Names, axes: [usize; 3]) -> Option<Self> {
        let (separator, shifted) = (names.separator, axes.map(|column| column + 1));
        let cells = Vec::from_iter(separator.cells(content(line.as_bytes())));
        let (first, last) = (cells.first()?, cells.last()?);
        let is_name = match (line.trim_start().starts_with('"'), number(first)) {
            (true, value) => value.is_none() || is_whole(first),
            // Unless the header has a column for it.
            (false, value) => value.is_none() && numbers(line, separator, axes) < 3,
        };
        (is_name && cells.len() == names.width + 1 && !last.is_empty() && numbers(line, separator, shifted) >= 2)
            .then(|| Self::new(line, separator, shifted, Some(cells.len())))
    }

    /// Whether `line` only looks like a comment, as it begins with a colour, a label or Excel's `#N/A`.
    pub fn is_row_despite_hash(&self, line: &[u8]) -> bool {
        let cells = || self.separator.cells(line);
        let Some(label) = cells().next().and_then(|cell| cell.strip_prefix(b"#")) else { return false };
        let is_colour = matches!(label.len(), 6 | 8) && label.iter().all(u8::is_ascii_hexdigit);
        let is_label = is_colour || label.first().is_some_and(u8::is_ascii_alphabetic);
        (label.eq_ignore_ascii_case(b"n/a") || is_label && !self.axes.contains(&0))
            && self.names == Some(cells().count())
            && self.axes.iter().all(|&column| cells().nth(column).and_then(number).is_some())
    }

    /// Whether `line` is meant as a row, if a faulty one, and is not words. A write that failed leaves zeros.
    pub fn is_like_row(&self, line: &[u8]) -> bool {
        let is_numeric = |cell: &&[u8]| has_digit(cell) && is_spelled_as_number(cell);
        self.coordinates_in_digits(line) >= 2
            || self.coordinates(line).filter(|cell| has_digit(cell)).count() == 3
            || SEPARATORS.iter().any(|each| each.cells(line).take(3).filter(is_numeric).count() == 3)
            || line.contains(&0)
    }

    /// How many of x, y and z are numbers, and not words for a gap.
    pub fn coordinates_in_digits(&self, line: &[u8]) -> usize {
        self.coordinates(line).filter(|cell| has_digit(cell) && number(cell).is_some()).count()
    }

    /// The cells of x, y and z, in the order of the line.
    pub fn coordinates<'a>(&self, line: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        self.separator.cells(line).enumerate().filter(|(column, _)| self.axes.contains(column)).map(|(_, cell)| cell)
    }

    /// Whether each tab in `rows` ends a cell, and none is there only to line the columns up.
    fn is_tabbed(&self, rows: &[&str]) -> bool {
        let is_full = |row: &str| numbers(row, TAB, self.axes) == 3;
        let Some(full) = rows.iter().find(|row| is_full(row)) else { return false };
        let cells =
            |separator: Separator| separator.cells(full.as_bytes()).take(self.axes.into_iter().fold(0, usize::max) + 1);
        cells(TAB).eq(cells(Separator::Space))
            && rows.iter().all(|row| is_full(row) || (3..=width(full, TAB)).contains(&width(row, TAB)))
    }

    /// The layout, if `line` is a row that begins with x, y and z, or with a label and then those.
    fn unnamed<'a>(
        line: &str,
        title: Option<&str>,
        next: impl Fn() -> Option<&'a str>,
    ) -> Result<Option<Self>, String> {
        let (separator, axes) = if let Some(separator) = best_separator(line, FIRST, 3) {
            (separator, FIRST)
        } else if let Some(separator) = best_separator(line, LABELLED, 3)
            && next().is_none_or(|next| numbers(next, separator, LABELLED) == 3)
        {
            if next().is_some_and(|next| numbers(next, separator, FIRST) == 3) {
                return Err(format!("{} is ambiguous, as a title or a row: name the columns x, y and z", quoted(line)));
            }
            (separator, LABELLED)
        } else if let Some(separator) = best_separator(line, [0, 1, 1], 2) {
            // A row with a fault, which is reported as any other's is.
            (separator, FIRST)
        } else {
            return Ok(None);
        };
        let layout = Self::new(line, separator, axes, None);
        let marked = if separator == Separator::Space { TAB } else { separator };
        // A word that ends in a comma is of a sentence.
        let is_header = |title: &str| {
            width(title, marked) == layout.width && !marked.cells(title.as_bytes()).any(|cell| cell.ends_with(b","))
        };
        match title.filter(|title| layout.width > axes[2] + 1 && is_header(title)) {
            Some(title) => Err(format!(
                "the columns are ambiguous, as {} does not name x, y and z: {HOW_TO_CHOOSE}",
                quoted(title)
            )),
            None => Ok(Some(layout)),
        }
    }
}
