//! Where the points are in a table, judged from its first lines.

use super::cells::{Separator, content, count, is_comment, number};
use super::names::Names;
use crate::model::{LoadError, Place};
use crate::text::quoted;

/// In the order of trial. A comma is decimal if it does not separate.
const SEPARATORS: [Separator; 4] =
    [Separator::Mark(b';'), Separator::Mark(b'|'), Separator::Mark(b','), Separator::Space];
const TAB: Separator = Separator::Mark(b'\t');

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
    /// The lines before it, but for blank ones and comments.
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

impl Layout {
    /// `opening` is in lower case.
    pub fn of(opening: &str) -> Result<Self, LoadError> {
        let opening = opening.replace("\r\n", "\n");
        let lines = (1..).zip(opening.split(['\n', '\r'])).filter(|(_, line)| !line.trim().is_empty());
        let (mut names, mut title, mut titles) = (None, None, 0);
        let mut rest = lines.clone();
        while let Some((place, line)) = rest.next() {
            if count(line.as_bytes()).is_some() {
                continue;
            }
            if !is_comment(line.as_bytes()) {
                let next = || rest.clone().map(|(_, next)| next).find(|next| !is_comment(next.as_bytes()));
                let found = match Self::named(line, names.as_ref()) {
                    Ok(None) => Self::unnamed(line, title, next),
                    found => found,
                };
                if let Some(layout) = found.map_err(|cause| LoadError::invalid(cause).at(Place::Line(place)))? {
                    return Ok(Self { first_row: place, titles, ..layout });
                }
                (title, titles) = (Some(line), titles + 1);
            }
            names = Names::of(line).or(names);
        }
        Err(LoadError::invalid("the table has no row of three numbers in its first 64 kB: points need x, y and z"))
    }

    fn new(row: &str, separator: Separator, axes: [usize; 3], names: Option<usize>) -> Self {
        Self { separator, axes, width: width(row, separator), names, first_row: 0, titles: 0 }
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

    /// The layout, if `line` is a row that begins with x, y and z, or with a label and then those.
    fn unnamed<'a>(
        line: &str,
        title: Option<&str>,
        next: impl Fn() -> Option<&'a str>,
    ) -> Result<Option<Self>, String> {
        const FIRST: [usize; 3] = [0, 1, 2];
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
        match title.filter(|title| layout.width > axes[2] + 1 && width(title, marked) == layout.width) {
            Some(title) => Err(format!("the columns are ambiguous: {} does not name x, y and z", quoted(title))),
            None => Ok(Some(layout)),
        }
    }
}
