//! Finds the layout of a row from the header above it, from column numbers, or from the row alone.
//!
//! The functions here return no layout if the line is not a row, and an error message if the table is ambiguous.

use super::cells::{SEPARATORS, Separator, TAB, is_unsigned_integer, number, without_comment};
use super::layout::{AFTER_LABEL, FIRST_THREE, Layout, best_separator, cell_count, number_count, rightmost};
use super::names::{Header, NameKind};
use super::sample::Sample;
use crate::formats::columns::HOW_TO_CHOOSE;
use crate::text::quoted;

/// Returns the header that is likeliest to name the cells of `row`. The last one wins a tie.
pub(super) fn best_header<'a>(headers: &'a [Header], row: &str) -> Option<&'a Header> {
    let widths: Vec<usize> = [TAB].into_iter().chain(SEPARATORS).map(|separator| cell_count(row, separator)).collect();
    headers.iter().max_by_key(|header| {
        let fits = widths.contains(&header.width);
        (header.axes().is_ok() || fits && !header.is_comment, fits, !header.is_comment, header.name_kind)
    })
}

/// Returns the layout if `line` has numbers in the columns that the user selected by number.
pub(super) fn layout_from_indices(line: &str, axes: [usize; 3], header: Option<&Header>) -> Option<Layout> {
    // Tabs are tried first, because a cell between them may be empty or hold spaces.
    let separator = if number_count(line, TAB, axes) == 3 { TAB } else { best_separator(line, axes, 2)? };
    // R's row names make the rows one cell wider than the header.
    let row_names = usize::from(line.starts_with('"'));
    let header_width = header.filter(|header| !header.is_comment).map(|header| header.width + row_names);
    Some(Layout::new(line, separator, axes, header_width))
}

/// Returns the layout if `line`, the first of `rows`, is a row under `header`, which is not a comment.
pub(super) fn layout_from_header(line: &str, rows: &[&str], header: &Header) -> Result<Option<Layout>, String> {
    let axes = match header.axes() {
        Ok(axes) => axes,
        Err(cause) if cell_count(line, header.separator) == header.width => return Err(cause),
        // The line is only a title that mentions x and y.
        Err(_) => return Ok(None),
    };
    if let Some(layout) = layout_with_row_names(line, header, axes) {
        return Ok(Some(Layout { name_kind: Some(header.name_kind), ..layout }));
    }
    let Some(separator) = separator_under(header, line, axes) else { return Ok(None) };
    let mut layout = Layout::new(line, separator, axes, Some(header.width));
    layout.name_kind = Some(header.name_kind);
    let is_delimited = separator == header.separator && separator != Separator::Whitespace;
    if layout.width == header.width || header.name_kind == NameKind::Selected || rightmost(axes) < 3 || is_delimited {
        return Ok(Some(layout));
    }
    // The line may be a title that mentions x, y and z, so the rows must agree with it.
    let sample = Sample::new(rows, separator);
    if sample.is_ragged() && sample.has_only_ids_before(axes) {
        Ok(Some(layout))
    } else if layout.width == 3 {
        Ok(None)
    } else {
        Err(format!(
            "the columns are ambiguous, as {} values are under {} names: {HOW_TO_CHOOSE}",
            layout.width, header.width
        ))
    }
}

/// Returns the separator of `line` if it has numbers at `axes`. The header's own separator is preferred.
pub(super) fn separator_under(header: &Header, line: &str, axes: [usize; 3]) -> Option<Separator> {
    let has_same_width = cell_count(line, header.separator) == header.width;
    let is_delimited = header.separator != Separator::Whitespace && (header.separator != TAB || has_same_width);
    if is_delimited && number_count(line, header.separator, axes) > 0 {
        Some(header.separator)
    } else {
        best_separator(line, axes, 2)
    }
}

/// Returns the layout if `line` starts with a row name. R writes one before each row, with no name in the header.
pub(super) fn layout_with_row_names(line: &str, header: &Header, axes: [usize; 3]) -> Option<Layout> {
    let separator = header.separator;
    let shifted = axes.map(|column| column + 1);
    (has_row_name(line, separator, header.width, &axes) && number_count(line, separator, shifted) >= 2)
        .then(|| Layout::new(line, separator, shifted, Some(header.width + 1)))
}

/// Whether `line` has a name before its `width` cells. Without one, it would have numbers in `columns`.
pub(super) fn has_row_name(line: &str, separator: Separator, width: usize, columns: &[usize]) -> bool {
    let cells: Vec<&[u8]> = separator.cells(without_comment(line.as_bytes())).collect();
    let [first, .., last] = cells[..] else { return false };
    let starts_with_name = if line.trim_start().starts_with('"') {
        number(first).is_none() || is_unsigned_integer(first)
    } else {
        // If the columns already hold numbers, the header has a column for this word.
        number(first).is_none() && number_count(line, separator, columns) < columns.len()
    };
    starts_with_name && cells.len() == width + 1 && !last.is_empty()
}

/// Returns the layout if `line` is a row that begins with x, y and z, or with a label and then those. `title` is the
/// line above it, and `next` is the line below it if that has to confirm a label.
pub(super) fn layout_without_header(
    line: &str,
    title: Option<&str>,
    next: Option<&str>,
) -> Result<Option<Layout>, String> {
    let layout = if let Some(separator) = best_separator(line, FIRST_THREE, 3) {
        Layout::new(line, separator, FIRST_THREE, None)
    } else if let Some(separator) = best_separator(line, AFTER_LABEL, 3)
        && next.is_none_or(|next| number_count(next, separator, AFTER_LABEL) == 3)
    {
        if next.is_some_and(|next| number_count(next, separator, FIRST_THREE) == 3) {
            return Err(format!("{} is ambiguous, as a title or a row: name the columns x, y and z", quoted(line)));
        }
        Layout::new(line, separator, AFTER_LABEL, None)
    } else if let Some(separator) = best_separator(line, [0, 1, 1], 2) {
        // Only x and y are numbers. The row is accepted here, so that its error is reported like that of any other row.
        Layout::new(line, separator, FIRST_THREE, None)
    } else {
        return Ok(None);
    };
    let delimiter = if layout.separator == Separator::Whitespace { TAB } else { layout.separator };
    // A word that ends in a comma belongs to a sentence.
    let is_header = |title: &str| {
        cell_count(title, delimiter) == layout.width
            && !delimiter.cells(title.as_bytes()).any(|cell| cell.ends_with(b","))
    };
    match title.filter(|title| layout.width > layout.axes[2] + 1 && is_header(title)) {
        Some(title) => {
            Err(format!("the columns are ambiguous, as {} does not name x, y and z: {HOW_TO_CHOOSE}", quoted(title)))
        }
        None => Ok(Some(layout)),
    }
}
