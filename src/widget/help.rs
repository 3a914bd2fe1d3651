use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, Clear, Widget};

use super::border::BORDER;
use super::line_writer::{LineWriter, width_of};

/// A box that lists keys, in the middle of its area and in as many columns as that needs.
///
/// Each row is some keys and what they do. A row with no keys is a heading. Where the area is too small for them all,
/// what follows a comma in the keys or a colon in the meaning goes first, then the headings, and then the last rows.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Help<'a> {
    rows: &'a [(&'a str, &'a str)],
    /// From 0, if the player turns the pages.
    page: Option<usize>,
}

impl<'a> Help<'a> {
    /// Lists `rows` in their order.
    pub fn new(rows: &'a [(&'a str, &'a str)]) -> Self {
        Self { rows, page: None }
    }

    /// Shows one of as many pages as the rows need, and shortens them only if one column is too wide.
    pub(crate) fn page(self, page: usize) -> Self {
        Self { page: Some(page), ..self }
    }

    pub(crate) fn page_count(self, area: Rect) -> usize {
        // A box with no inside has nothing to turn to.
        if self.page.is_none() || area.height < 3 { 1 } else { self.columns(area).pages(area.width).count().max(1) }
    }

    fn columns(self, area: Rect) -> Columns<'a> {
        let most = usize::from(area.height.saturating_sub(2)).max(1);
        let layouts = [(true, false), (true, true), (false, true)].map(|(has_headings, is_brief)| {
            let tallest = Columns { rows: self.rows, has_headings, is_brief, height: most };
            // As even as so many columns can be.
            let even = (1..most)
                .map(|height| Columns { height, ..tallest })
                .find(|even| even.each().count() == tallest.each().count());
            even.unwrap_or(tallest)
        });
        let fits = |columns: &Columns| match self.page {
            Some(_) => columns.each().all(|column| width_around([column]) <= area.width),
            None => width_around(columns.each()) <= area.width,
        };
        layouts.into_iter().find(fits).unwrap_or(layouts[2])
    }
}

/// How much of the rows is shown, and how many of them are in a column.
#[derive(Clone, Copy)]
struct Columns<'a> {
    rows: &'a [(&'a str, &'a str)],
    has_headings: bool,
    is_brief: bool,
    height: usize,
}

#[derive(Clone, Copy)]
struct Column {
    first_row: usize,
    row_count: usize,
    key_width: u16,
    width: u16,
}

/// Of a box that holds these columns.
fn width_around(columns: impl IntoIterator<Item = Column>) -> u16 {
    columns.into_iter().fold(2, |sum: u16, column| sum.saturating_add(column.width).saturating_add(2))
}

impl<'a> Columns<'a> {
    fn rows(self) -> impl Iterator<Item = (&'a str, &'a str)> + Clone {
        // Keys that do the same stand after a comma, and a meaning's detail after a colon.
        let brief =
            move |text: &'a str, mark: &str| if self.is_brief { text.split(mark).next().unwrap_or(text) } else { text };
        let shown = self.rows.iter().filter(move |(keys, _)| self.has_headings || !keys.is_empty());
        shown.map(move |&(keys, meaning)| (brief(keys, ", "), brief(meaning, ": ")))
    }

    fn each(self) -> impl Iterator<Item = Column> + Clone {
        let mut first = 0;
        std::iter::from_fn(move || {
            let rest = self.rows().skip(first);
            let mut count = rest.clone().take(self.height).count();
            // A heading stays with its rows.
            count -= usize::from(count > 1 && rest.clone().nth(count - 1)?.0.is_empty());
            let rows = rest.take(count);
            let keys = rows.clone().map(|(keys, _)| width_of(keys)).max()?;
            let whole = rows
                .map(|(own, meaning)| {
                    width_of(meaning).saturating_add(if own.is_empty() { 0 } else { keys.saturating_add(2) })
                })
                .max()?;
            first += count;
            Some(Column { first_row: first - count, row_count: count, key_width: keys, width: whole })
        })
    }

    /// The columns of each page: as many as fit in `width`, and at least one.
    fn pages(self, width: u16) -> impl Iterator<Item = Range<usize>> {
        let mut first = 0;
        std::iter::from_fn(move || {
            let rest = self.each().skip(first);
            let fitting = (1..=rest.clone().count())
                .take_while(|&count| count == 1 || width_around(rest.clone().take(count)) <= width)
                .last()?;
            first += fitting;
            Some(first - fitting..first)
        })
    }
}

impl Widget for Help<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let area = area.intersection(buffer.area);
        let (columns, page_count) = (self.columns(area), self.page_count(area));
        let page = self.page.filter(|_| page_count > 1).map(|page| page.min(page_count - 1));
        let shown = page.and_then(|page| columns.pages(area.width).nth(page)).unwrap_or(0..usize::MAX);
        // The box keeps its size as the pages turn.
        let width = width_around(columns.each()).min(area.width);
        let height = (columns.height as u16 + 2).min(area.height);
        let frame = Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height);
        let block = Block::bordered().border_set(BORDER);
        let inner = block.inner(frame);
        Clear.render(frame, buffer);
        block.render(frame, buffer);

        let mut title = LineWriter::new(frame.inner(Margin::new(1, 0)), buffer, false);
        title.put(" Keys ");
        if let Some(number) = page.map(|page| page + 1) {
            title
                .put(format_args!("{number}/{page_count}: ? {} ", if number < page_count { "more" } else { "closes" }));
        }

        let mut left = inner.x.saturating_add(1);
        for Column { first_row, row_count, key_width, width } in columns.each().take(shown.end).skip(shown.start) {
            for (row, (keys, meaning)) in (inner.y..).zip(columns.rows().skip(first_row).take(row_count)) {
                let mut line = LineWriter::new(Rect::new(left, row, width, 1).intersection(inner), buffer, false);
                if keys.is_empty() {
                    line.style = Style::new().dim();
                } else {
                    line.put(format_args!("{keys:0$}  ", usize::from(key_width)));
                }
                line.put(meaning);
            }
            left = left.saturating_add(width).saturating_add(2);
        }
    }
}
