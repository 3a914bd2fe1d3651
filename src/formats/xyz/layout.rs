//! Where the points are in a table, judged from its first lines.

use super::cells::{
    MINUS, SEPARATORS, Separator, content, count, has_decimals, has_digit, is_comment, is_spelled_as_number, is_whole,
    number,
};
use super::names::Names;
use super::quotes::{joined_lines, may_leave_open, never_closed};
use crate::model::{LoadError, Place};
use crate::text::quoted;

const TAB: Separator = Separator::Mark(b'\t');
const FIRST: [usize; 3] = [0, 1, 2];
/// How many lines are searched for a header below a title of numbers, and how many rows for the use of tabs.
const LINES_AHEAD: usize = 16;

pub(super) struct Layout {
    pub separator: Separator,
    /// The columns of x, y and z.
    pub axes: [usize; 3],
    /// How many cells the first row has.
    pub width: usize,
    /// How many the header has, if that gave the axes.
    pub names: Option<usize>,
    /// Its line, counted from 1.
    pub first_row: u64,
    /// The line of a lone number between any header and the rows, which counts them.
    pub count_line: Option<u64>,
    /// The lines before the first row, but for blank ones and comments.
    pub titles: usize,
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

/// The line of an early header that names all three axes. A date may be above it, but no other row of numbers.
fn clear_header<'a>(lines: impl Iterator<Item = (u64, &'a str)>) -> Option<u64> {
    let mut has_date = false;
    for (place, line) in lines.filter(|(_, line)| !is_comment(line.as_bytes())).take(LINES_AHEAD) {
        if Names::of(line).is_some_and(|names| names.axes().is_ok()) {
            return Some(place);
        }
        if let Some(separator) = best_separator(line, FIRST, 3) {
            if has_date || separator.cells(line.as_bytes()).any(has_decimals) {
                break;
            }
            has_date = true;
        }
    }
    None
}

impl Layout {
    /// `opening` is in lower case.
    pub fn of(opening: &str) -> Result<Self, LoadError> {
        let opening = opening.replace("\r\n", "\n").replace(MINUS, "-");
        let lines = joined_lines(&opening);
        let lines = lines.iter().map(|(place, line)| (*place, &**line)).filter(|(_, line)| !line.trim().is_empty());
        let header = clear_header(lines.clone()).unwrap_or(0);
        let (mut names, mut title, mut titles, mut open_quote) = (None, None, 0, None);
        let fault = |open_quote: Option<u64>, error| open_quote.map_or(error, never_closed);
        let (mut rest, mut count_line) = (lines, None);
        while let Some((place, line)) = rest.next() {
            if count(line.as_bytes()).is_some() {
                count_line = Some(place).filter(|&place| place > header);
                continue;
            }
            let is_row = |line: &&str| !is_comment(line.as_bytes()) && count(line.as_bytes()).is_none();
            let below = || rest.clone().map(|(_, next)| next).filter(is_row);
            let numbered = || Names::numbered(line, below().next()?);
            let found = if is_comment(line.as_bytes()) {
                let layout = Self::named(line, names.as_ref()).ok().flatten();
                Ok(layout.filter(|layout| place > header && layout.is_row_despite_hash(line.as_bytes())))
            } else if place <= header {
                Ok(None)
            } else if names.is_none()
                && titles < LINES_AHEAD
                && let Some(numbered) = numbered()
            {
                names = Some(numbered);
                Ok(None)
            } else {
                match Self::named(line, names.as_ref()) {
                    Ok(None) => Self::unnamed(line, title, || below().next()),
                    found => found,
                }
            };
            let found = found.map_err(|cause| fault(open_quote, LoadError::invalid(cause).at(Place::Line(place))))?;
            if let Some(mut layout) = found {
                // The quote may have hidden the header.
                if let Some(place) = open_quote.filter(|_| layout.names.is_none()) {
                    return Err(never_closed(place));
                }
                let rows = Vec::from_iter(
                    [line]
                        .into_iter()
                        .chain(below().take(LINES_AHEAD).filter(|row| layout.is_like_row(row.as_bytes()))),
                );
                if layout.separator == Separator::Space && layout.is_tabbed(&rows) {
                    layout.separator = TAB;
                }
                return Ok(Self { first_row: place, count_line, titles, ..layout });
            }
            if !is_comment(line.as_bytes()) {
                (title, titles) = (Some(line), titles + 1);
                open_quote = open_quote.or(may_leave_open(line.as_bytes()).then_some(place));
            }
            names = Names::of(line).or(names);
        }
        let cause = "the table has no row of three numbers in its first 64 kB: points need x, y and z";
        Err(fault(open_quote, LoadError::invalid(cause)))
    }

    fn new(row: &str, separator: Separator, axes: [usize; 3], names: Option<usize>) -> Self {
        Self { separator, axes, width: width(row, separator), names, first_row: 0, count_line: None, titles: 0 }
    }

    /// The layout, if `line` is a row that `names` are the header of. A title may mention x and y too.
    fn named(line: &str, names: Option<&Names>) -> Result<Option<Self>, String> {
        let Some(names) = names else { return Ok(None) };
        let has_its_width = width(line, names.separator) == names.width;
        let axes = match names.axes() {
            Ok(axes) => axes,
            Err(cause) if has_its_width && !names.is_comment => return Err(cause),
            Err(_) => return Ok(None),
        };
        if let Some(layout) = Self::with_row_names(line, names, axes) {
            return Ok(Some(layout));
        }
        let is_marked = names.separator != Separator::Space && (names.separator != TAB || has_its_width);
        let own = Some(names.separator).filter(|&own| is_marked && numbers(line, own, axes) > 0);
        let Some(separator) = own.or_else(|| best_separator(line, axes, 2)) else { return Ok(None) };
        let found = width(line, separator);
        if found == names.width || axes.iter().all(|&column| column < 3) || own.is_some() && !names.is_comment {
            Ok(Some(Self::new(line, separator, axes, Some(names.width))))
        } else if names.is_comment || found == 3 {
            Ok(None)
        } else {
            Err(format!("the columns are ambiguous: {found} values are under {} names", names.width))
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
        const LABELLED: [usize; 3] = [1, 2, 3];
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
            Some(title) => Err(format!("the columns are ambiguous: {} does not name x, y and z", quoted(title))),
            None => Ok(Some(layout)),
        }
    }
}
