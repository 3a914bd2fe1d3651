//! Finds the header and the first row among the first lines of a table.

use super::cells::{Separator, TAB, UNICODE_MINUS, has_decimals, is_comment, number, point_count};
use super::header::{best_header, layout_from_header, layout_from_indices, layout_without_header};
use super::layout::{AFTER_LABEL, FIRST_THREE, Layout, best_separator};
use super::names::Header;
use super::quotes::{joined_lines, may_leave_quote_open, unclosed_quote};
use super::{comment, selection, warning};
use crate::formats::columns::Columns;
use crate::formats::source::Source;
use crate::model::{LoadError, Location};

/// How many lines are examined when looking ahead for a header or for the use of tabs, and when looking back for
/// headers. It covers the titles of ordinary files and keeps the search linear.
pub(super) const MAX_CONTEXT_LINES: usize = 16;

/// A line that is not blank, in lower case.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: u64,
    text: &'a str,
}

/// Finds the layout from the start of `source`, using any columns that the user selected.
pub(super) fn find_layout(source: &Source) -> Result<Layout, LoadError> {
    let opening = source.head_text().replace("\r\n", "\n").replace(UNICODE_MINUS, "-");
    let joined = joined_lines(&opening);
    let mut lines: Vec<Line> = joined.iter().map(|(number, text)| Line { number: *number, text }).collect();
    let is_whole_file = source.is_head_whole_file();
    if !is_whole_file && lines.len() > MAX_CONTEXT_LINES {
        // The text that was read ends within this line.
        lines.pop();
    }
    lines.retain(|line| !line.text.trim().is_empty());
    let search = Search { selected: source.options.columns.as_ref(), is_whole_file, ..Search::default() };
    let layout = search.run(&lines);
    let Some(columns) = &source.options.columns else { return layout };
    if layout.as_ref().is_ok_and(|layout| layout.axes.iter().all(|&axis| axis < layout.width)) {
        return layout;
    }
    let texts: Vec<&str> = lines.iter().map(|line| line.text).collect();
    selection::why_not_found(&texts, columns).map_or(layout, Err)
}

/// What is known about the lines above the first row.
#[derive(Default)]
struct Search<'a> {
    selected: Option<&'a Columns>,
    /// Whether the lines that are searched reach the end of the file.
    is_whole_file: bool,
    /// The lines so far that may be the header.
    headers: Vec<Header>,
    last_title: Option<&'a str>,
    title_count: usize,
    /// The line of the first title that opens a quote and does not close it.
    open_quote: Option<u64>,
    count_line: Option<u64>,
    has_caption: bool,
}

impl<'a> Search<'a> {
    fn run(mut self, lines: &[Line<'a>]) -> Result<Layout, LoadError> {
        let header_line = self.find_clear_header(lines).unwrap_or(0);
        let rows: Vec<&str> = lines.iter().map(|line| line.text).filter(|text| may_be_row(text)).collect();
        let mut rows_below = &rows[..];
        let mut pending_count = None;
        for (index, &line) in lines.iter().enumerate() {
            let rows_from_here = rows_below;
            rows_below = &rows_below[usize::from(may_be_row(line.text))..];
            if let Some(count) = pending_count.take() {
                let rest = lines[index + 1..].iter().take_while(|next| point_count(next.text.as_bytes()).is_none());
                let scan = &rows_below[..rest.filter(|next| may_be_row(next.text)).count()];
                self.has_caption = !is_comment(line.text.as_bytes()) && self.is_caption(line.text, count, scan);
                if self.has_caption {
                    continue;
                }
            }
            if let Some(count) = point_count(line.text.as_bytes()) {
                self.count_line = Some(line.number).filter(|&number| number > header_line);
                pending_count = self.count_line.and(Some(count));
                continue;
            }
            if line.number > header_line {
                match self.try_first_row(line.text, rows_from_here) {
                    Ok(Some(layout)) => return self.finish(layout, line, rows_from_here),
                    Ok(None) => {}
                    Err(cause) => return Err(self.explain(LoadError::invalid(cause).at(Location::Line(line.number)))),
                }
            }
            self.add_title_or_comment(line);
        }
        let cause = match self.selected {
            Some(_) => "no row in the table's first 64 kB has numbers in the columns that --columns gives",
            None => "the table has no row of three numbers in its first 64 kB: points need x, y and z",
        };
        Err(self.explain(LoadError::invalid(cause)))
    }

    /// Returns the line of an early header that names all three axes. A date may be above it, but no other numbers.
    fn find_clear_header(&self, lines: &[Line]) -> Option<u64> {
        let mut has_date = false;
        for line in lines.iter().filter(|line| !is_comment(line.text.as_bytes())).take(MAX_CONTEXT_LINES) {
            if self.parse_header(line.text).is_some_and(|header| header.axes().is_ok()) {
                return Some(line.number);
            }
            if let Some(separator) = best_separator(line.text, FIRST_THREE, 3) {
                if has_date || separator.cells(line.text.as_bytes()).any(has_decimals) {
                    break;
                }
                has_date = true;
            }
        }
        None
    }

    /// Looks in `line` for the names that the user selected, or otherwise for the standard names of the axes.
    fn parse_header(&self, line: &str) -> Option<Header> {
        match self.selected {
            Some(columns) if columns.indices().is_none() => Header::with_selected_names(line, columns),
            _ => Header::parse(line),
        }
    }

    /// Whether `line`, which follows `count`, is free text that the count leaves out. `scan` holds the rows between it
    /// and the next count.
    fn is_caption(&self, line: &str, count: u64, scan: &[&str]) -> bool {
        let Some(next) = scan.first() else { return false };
        let starts_with_point = |line| best_separator(line, FIRST_THREE, 3).is_some();
        let is_header = Header::parse(line).is_some() || Header::numbered(line, next).is_some();
        if is_header || starts_with_point(line) && starts_with_point(next) {
            return false;
        }
        let numeric_cells = |line: &str| -> Vec<bool> {
            Separator::Whitespace.cells(line.as_bytes()).map(|cell| number(cell).is_some()).collect()
        };
        let differs_from_rows = point_count(line.as_bytes()).is_none()
            && !starts_with_point(next)
            && numeric_cells(line) != numeric_cells(next);
        scan.len() as u64 == count
            || !self.is_whole_file && differs_from_rows && best_separator(next, AFTER_LABEL, 3).is_some()
    }

    /// Returns the layout if `line` is the first row. Unless it is a comment, it is also the first of `rows`.
    fn try_first_row(&mut self, line: &str, rows: &[&str]) -> Result<Option<Layout>, String> {
        if is_comment(line.as_bytes()) {
            let layout = self.layout_from_names_or_indices(line, &[line]).unwrap_or(None);
            return Ok(layout.filter(|layout| layout.is_row_despite_hash(line.as_bytes())));
        }
        let next = rows.get(1).copied();
        let has_few_titles = self.title_count < MAX_CONTEXT_LINES;
        if self.headers.is_empty()
            && has_few_titles
            && self.selected.is_none_or(|columns| columns.indices().is_some())
            && let Some(header) = next.and_then(|next| Header::numbered(line, next))
        {
            self.headers.push(header);
            return Ok(None);
        }
        // After many titles, fewer rows are sampled, which keeps the search linear.
        let rows = if has_few_titles { rows } else { &rows[..rows.len().min(MAX_CONTEXT_LINES)] };
        let layout = self.layout_from_names_or_indices(line, rows)?;
        if layout.is_some() || self.selected.is_some() {
            return Ok(layout);
        }
        // No titles come after a caption, so the next line need not confirm this one.
        layout_without_header(line, self.last_title, next.filter(|_| !self.has_caption))
    }

    fn layout_from_names_or_indices(&self, line: &str, rows: &[&str]) -> Result<Option<Layout>, String> {
        let header = best_header(self.recent_headers(), line);
        if let Some(axes) = self.selected.and_then(Columns::indices) {
            return Ok(layout_from_indices(line, axes, header));
        }
        match header {
            Some(header) if !header.is_comment => layout_from_header(line, rows, header),
            _ => Ok(comment::best_layout(self.recent_headers(), line, rows)),
        }
    }

    fn recent_headers(&self) -> &[Header] {
        &self.headers[self.headers.len().saturating_sub(MAX_CONTEXT_LINES)..]
    }

    fn add_title_or_comment(&mut self, line: Line<'a>) {
        if !is_comment(line.text.as_bytes()) {
            self.last_title = Some(line.text);
            self.title_count += 1;
            if self.open_quote.is_none() && may_leave_quote_open(line.text.as_bytes()) {
                self.open_quote = Some(line.number);
            }
        }
        if let Some(header) = self.parse_header(line.text) {
            self.headers.push(header);
        }
    }

    /// Completes the layout that was found at `first_row`, where `rows` begin.
    fn finish(self, mut layout: Layout, first_row: Line, rows: &[&str]) -> Result<Layout, LoadError> {
        if let Some(line) = self.open_quote
            && layout.header_width.is_none()
        {
            // The quote may have hidden the header.
            return Err(unclosed_quote(line));
        }
        let rows_below = rows[usize::from(may_be_row(first_row.text))..].iter().take(MAX_CONTEXT_LINES);
        let mut first_rows = vec![first_row.text];
        first_rows.extend(rows_below.filter(|row| layout.looks_like_row(row.as_bytes())));
        if layout.separator == Separator::Whitespace && layout.is_tab_separated(&first_rows) {
            layout.separator = TAB;
        }
        layout.first_row = first_row.number;
        layout.count_line = self.count_line;
        layout.title_count = self.title_count;
        layout.has_caption = self.has_caption;
        layout.is_selected = self.selected.is_some();
        if !layout.is_selected && layout.warning.is_none() {
            layout.warning = warning::about_axes(&layout, rows, self.recent_headers());
        }
        Ok(layout)
    }

    /// Reports an unclosed quote in place of `error`, since the quote is the likelier cause.
    fn explain(&self, error: LoadError) -> LoadError {
        self.open_quote.map_or(error, unclosed_quote)
    }
}

fn may_be_row(line: &str) -> bool {
    !is_comment(line.as_bytes()) && point_count(line.as_bytes()).is_none()
}
