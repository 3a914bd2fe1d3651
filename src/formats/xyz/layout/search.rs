//! Finding the header and the first row among the first lines of a table.

use super::{FIRST, LABELLED, Layout, TAB, best_separator, width};
use crate::formats::columns::Columns;
use crate::formats::source::Source;
use crate::formats::xyz::cells::{MINUS, SEPARATORS, Separator, count, has_decimals, is_comment, number};
use crate::formats::xyz::choice::why_not_found;
use crate::formats::xyz::names::Names;
use crate::formats::xyz::quotes::{joined_lines, may_leave_open, never_closed};
use crate::model::{LoadError, Location};

/// How many lines are searched for a header below a title of numbers, and how many rows for the use of tabs.
const LINES_AHEAD: usize = 16;

/// The line of an early header that names all three axes. A date may be above it, but no other row of numbers.
fn clear_header<'a>(lines: impl Iterator<Item = (u64, &'a str)>, chosen: Option<&Columns>) -> Option<u64> {
    let mut has_date = false;
    for (place, line) in lines.filter(|(_, line)| !is_comment(line.as_bytes())).take(LINES_AHEAD) {
        if names_in(line, chosen).is_some_and(|names| names.axes().is_ok()) {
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

/// The names in `line`: those that the user chose if there are any, or else the usual ones.
fn names_in(line: &str, chosen: Option<&Columns>) -> Option<Names> {
    match chosen {
        Some(columns) if columns.indices().is_none() => Names::chosen(line, columns),
        _ => Names::of(line),
    }
}

/// The line among `headers` that is likeliest to name the cells of `row`. Of equals, it is the last.
pub(super) fn best_header<'a>(headers: &'a [Names], row: &str) -> Option<&'a Names> {
    let widths = Vec::from_iter([TAB].into_iter().chain(SEPARATORS).map(|separator| width(row, separator)));
    headers.iter().max_by_key(|names| {
        let fits = widths.contains(&names.width);
        (names.axes().is_ok() || fits && !names.is_comment, fits, !names.is_comment, names.basis)
    })
}

/// Whether `line`, which follows the count `promised`, is free text that the count leaves out. `scan` holds the lines
/// from there to the next count, and `is_whole` says that none of them are missing.
fn is_caption(line: &str, promised: u64, scan: &[&str], is_whole: bool) -> bool {
    let Some(next) = scan.first() else { return false };
    let is_plain = |line| best_separator(line, FIRST, 3).is_some();
    if is_plain(line) && is_plain(next) || Names::of(line).is_some() || Names::numbered(line, next).is_some() {
        return false;
    }
    let kinds = |line: &str| Vec::from_iter(Separator::Space.cells(line.as_bytes()).map(|it| number(it).is_some()));
    let is_unlike_rows = count(line.as_bytes()).is_none() && !is_plain(next) && kinds(line) != kinds(next);
    scan.len() as u64 == promised || !is_whole && is_unlike_rows && best_separator(next, LABELLED, 3).is_some()
}

impl Layout {
    /// Judges the opening of `source`, and obeys the columns that were chosen for it.
    pub fn of(source: &Source) -> Result<Self, LoadError> {
        let opening = source.opening().replace("\r\n", "\n").replace(MINUS, "-");
        let joined = joined_lines(&opening);
        let mut lines = Vec::from_iter(joined.iter().map(|(place, line)| (*place, &**line)));
        if !source.is_opening_whole() && lines.len() > LINES_AHEAD {
            // The opening stops within this line.
            lines.pop();
        }
        lines.retain(|(_, line)| !line.trim().is_empty());
        let layout = Self::search(&lines, source.columns.as_ref(), source.is_opening_whole());
        match (&source.columns, layout) {
            (Some(_), Ok(layout)) if layout.axes.iter().all(|&axis| axis < layout.width) => Ok(layout),
            (Some(columns), layout) => {
                let texts = Vec::from_iter(lines.iter().map(|&(_, line)| line));
                why_not_found(&texts, columns).map_or(layout, Err)
            }
            (None, layout) => layout,
        }
    }

    /// Finds the first row among `lines`, which are numbered, in lower case and not blank.
    fn search(lines: &[(u64, &str)], chosen: Option<&Columns>, is_whole: bool) -> Result<Self, LoadError> {
        let header = clear_header(lines.iter().copied(), chosen).unwrap_or(0);
        let is_row = |line: &str| !is_comment(line.as_bytes()) && count(line.as_bytes()).is_none();
        let rows = Vec::from_iter(lines.iter().map(|&(_, line)| line).filter(|line| is_row(line)));
        let fault = |open_quote: Option<u64>, error| open_quote.map_or(error, never_closed);
        let mut below = &rows[..];
        let mut headers = Vec::new();
        let mut title = None;
        let mut titles = 0;
        let mut open_quote = None;
        let mut count_line = None;
        let mut promised = None;
        let mut has_caption = false;
        for (index, &(place, line)) in lines.iter().enumerate() {
            let from_here = below;
            below = &below[usize::from(is_row(line))..];
            if let Some(promised) = promised.take() {
                let rest = lines[index + 1..].iter().take_while(|(_, next)| count(next.as_bytes()).is_none());
                let scan = &below[..rest.filter(|(_, next)| is_row(next)).count()];
                has_caption = !is_comment(line.as_bytes()) && is_caption(line, promised, scan, is_whole);
                if has_caption {
                    continue;
                }
            }
            if let Some(count) = count(line.as_bytes()) {
                count_line = Some(place).filter(|&place| place > header);
                promised = count_line.and(Some(count));
                continue;
            }
            let recent = &headers[headers.len().saturating_sub(LINES_AHEAD)..];
            // After many titles, fewer rows are sampled, which keeps the search linear.
            let sampled = if titles < LINES_AHEAD { from_here } else { &from_here[..from_here.len().min(LINES_AHEAD)] };
            let found = if place <= header {
                Ok(None)
            } else if is_comment(line.as_bytes()) {
                let layout = Self::at_row(line, &[line], recent, chosen).ok().flatten();
                Ok(layout.filter(|layout| layout.is_row_despite_hash(line.as_bytes())))
            } else if headers.is_empty()
                && titles < LINES_AHEAD
                && chosen.is_none_or(|columns| columns.indices().is_some())
                && let Some(numbered) = below.first().and_then(|next| Names::numbered(line, next))
            {
                headers.push(numbered);
                Ok(None)
            } else {
                match Self::at_row(line, sampled, recent, chosen) {
                    Ok(None) if chosen.is_none() => {
                        // After a caption there are no more titles, so the next line need not confirm this one.
                        Self::unnamed(line, title, || below.first().copied().filter(|_| !has_caption))
                    }
                    found => found,
                }
            };
            let found =
                found.map_err(|cause| fault(open_quote, LoadError::invalid(cause).at(Location::Line(place))))?;
            if let Some(mut layout) = found {
                // The quote may have hidden the header.
                if let Some(place) = open_quote.filter(|_| layout.names.is_none()) {
                    return Err(never_closed(place));
                }
                let next = below.iter().copied().take(LINES_AHEAD).filter(|row| layout.is_like_row(row.as_bytes()));
                let first_rows = Vec::from_iter([line].into_iter().chain(next));
                if layout.separator == Separator::Space && layout.is_tabbed(&first_rows) {
                    layout.separator = TAB;
                }
                let mut layout =
                    Self { first_row: place, count_line, titles, has_caption, is_chosen: chosen.is_some(), ..layout };
                if chosen.is_none() && layout.doubt.is_none() {
                    let recent = &headers[headers.len().saturating_sub(LINES_AHEAD)..];
                    layout.doubt = layout.doubt_about(from_here, recent);
                }
                return Ok(layout);
            }
            if !is_comment(line.as_bytes()) {
                title = Some(line);
                titles += 1;
                open_quote = open_quote.or(may_leave_open(line.as_bytes()).then_some(place));
            }
            headers.extend(names_in(line, chosen));
        }
        let cause = match chosen {
            Some(_) => "no row in the table's first 64 kB has numbers in the columns that --columns gives",
            None => "the table has no row of three numbers in its first 64 kB: points need x, y and z",
        };
        Err(fault(open_quote, LoadError::invalid(cause)))
    }
}
