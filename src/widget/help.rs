//! The box that lists the keys.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::widgets::Widget;

use super::line_writer::{LineWriter, width_of, wrap};
use super::style::{HEADING, TitledBox};
use crate::viewer::Glyphs;

/// The cells between two columns, and between a row's keys and its meaning.
const COLUMN_GAP: u16 = 2;
const KEY_GAP: u16 = 2;
/// The cells that the border and its margins take, across and down.
const BORDER_WIDTH: u16 = 4;
const BORDER_HEIGHT: u16 = 2;
/// More columns than this are hard to scan.
const MAX_COLUMNS: u16 = 3;
/// In a box that scrolls, the notes come first only if they take at most its height divided by this.
const MAX_NOTES_SHARE: usize = 3;

/// A box that lists keys, in the middle of its area and in as many columns as that needs.
///
/// Each row is some keys and what they do. A row with no keys is a heading. A meaning that is too long is wrapped, and
/// rows that do not fit can be reached by [scrolling](Self::scroll).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Help<'a> {
    rows: &'a [(&'a str, &'a str)],
    /// A paragraph that always comes first.
    message: Option<&'a str>,
    /// Paragraphs that stand above the rows, or below them in a box where they would crowd out the keys.
    notes: &'a [&'a str],
    glyphs: Glyphs,
    scroll: u16,
}

/// One line of a column.
#[derive(Clone, Copy)]
enum Line<'a> {
    Blank,
    Heading(&'a str),
    Row { keys: &'a str, meaning: &'a str },
}

/// The content, laid out for an area.
struct Page<'a> {
    /// The lines of text above the columns, and below them.
    header: Vec<&'a str>,
    footer: Vec<&'a str>,
    columns: Vec<Vec<Line<'a>>>,
    key_width: u16,
    column_width: u16,
}

impl<'a> Help<'a> {
    /// Lists `rows` in their order.
    pub fn new(rows: &'a [(&'a str, &'a str)]) -> Self {
        Self { rows, message: None, notes: &[], glyphs: Glyphs::default(), scroll: 0 }
    }

    /// With [`Glyphs::Ascii`], the border and the text keep to ASCII.
    pub fn glyphs(self, glyphs: Glyphs) -> Self {
        Self { glyphs, ..self }
    }

    /// Starts this many lines down, or as far down as there are lines.
    pub fn scroll(self, lines: u16) -> Self {
        Self { scroll: lines, ..self }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn notes(self, notes: &'a [&'a str]) -> Self {
        Self { notes, ..self }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn message(self, message: Option<&'a str>) -> Self {
        Self { message, ..self }
    }

    /// The number of lines that do not fit in `area`.
    #[cfg(feature = "cli")]
    pub(crate) fn max_scroll(self, area: Rect) -> u16 {
        self.lay_out(area).height().saturating_sub(area.height.saturating_sub(BORDER_HEIGHT))
    }

    /// Uses the fewest columns that need no scrolling, or else as many as fit.
    fn lay_out(self, area: Rect) -> Page<'a> {
        let room = area.width.saturating_sub(BORDER_WIDTH);
        let key_width = self.rows.iter().map(|(keys, _)| width_of(keys)).max().unwrap_or(0).min(room / 2);
        let indent = key_width + KEY_GAP;
        let row_width =
            |(keys, meaning): &(&str, &str)| width_of(meaning).saturating_add(if keys.is_empty() { 0 } else { indent });
        let column_width = self.rows.iter().map(row_width).max().unwrap_or(room).min(room);
        let max_columns = ((room + COLUMN_GAP) / (column_width + COLUMN_GAP)).clamp(1, MAX_COLUMNS);
        let groups = self.groups(column_width.saturating_sub(indent));
        let mut count = 1;
        loop {
            let mut page = Page {
                header: Vec::new(),
                footer: Vec::new(),
                columns: balance(&groups, count),
                key_width,
                column_width,
            };
            self.add_text(&mut page, area.height);
            if count == max_columns || page.height().saturating_add(BORDER_HEIGHT) <= area.height {
                return page;
            }
            count += 1;
        }
    }

    fn add_text(self, page: &mut Page<'a>, height: u16) {
        let width = page.width();
        page.header.extend(self.message.into_iter().flat_map(|message| wrap(message, width)));
        let notes: Vec<_> = self.notes.iter().flat_map(|note| wrap(note, width)).collect();
        // A blank line stands between the text and the keys.
        let all_fits = usize::from(page.height()) + notes.len() + 1 + usize::from(BORDER_HEIGHT) <= height.into();
        if all_fits || notes.len() <= usize::from(height) / MAX_NOTES_SHARE {
            page.header.extend(notes);
        } else {
            page.footer = [""].into_iter().chain(notes).collect();
        }
        page.header.extend((!page.header.is_empty()).then_some(""));
    }

    /// Each heading with its rows, whose meanings are wrapped to `meaning_width`.
    fn groups(self, meaning_width: u16) -> Vec<Vec<Line<'a>>> {
        let group = |rows: &'a [(&'a str, &'a str)]| {
            let mut lines = Vec::new();
            for &(keys, meaning) in rows {
                if keys.is_empty() {
                    lines.push(Line::Heading(meaning));
                    continue;
                }
                let mut pieces = wrap(meaning, meaning_width);
                lines.push(Line::Row { keys, meaning: pieces.next().unwrap_or("") });
                lines.extend(pieces.map(|meaning| Line::Row { keys: "", meaning }));
            }
            lines
        };
        self.rows.chunk_by(|_, (keys, _)| !keys.is_empty()).map(group).collect()
    }
}

/// Deals the groups into at most `count` columns, in order, so that the tallest column is as short as can be.
fn balance<'a>(groups: &[Vec<Line<'a>>], count: u16) -> Vec<Vec<Line<'a>>> {
    // A list without headings is one group, which has to be cut to fill several columns.
    if let [only] = groups {
        return only.chunks(only.len().div_ceil(count.into())).map(<[Line]>::to_vec).collect();
    }
    let with_height = |height: usize| {
        let mut columns: Vec<Vec<Line>> = Vec::new();
        for group in groups {
            match columns.last_mut() {
                Some(column) if column.len() + 1 + group.len() <= height => {
                    column.push(Line::Blank);
                    column.extend(group);
                }
                _ => columns.push(group.clone()),
            }
        }
        columns
    };
    let min_height = groups.iter().map(Vec::len).sum::<usize>() / usize::from(count);
    (min_height..).map(with_height).find(|columns| columns.len() <= count.into()).unwrap_or_default()
}

impl Page<'_> {
    fn width(&self) -> u16 {
        (self.columns.len().max(1) as u16).saturating_mul(self.column_width + COLUMN_GAP) - COLUMN_GAP
    }

    fn height(&self) -> u16 {
        (self.footer_start() + self.footer.len()).try_into().unwrap_or(u16::MAX)
    }

    fn footer_start(&self) -> usize {
        self.header.len() + self.columns.iter().map(Vec::len).max().unwrap_or(0)
    }

    fn draw_line(&self, index: usize, row: Rect, shows_headings: bool, glyphs: Glyphs, buffer: &mut Buffer) {
        let footer_line = index.checked_sub(self.footer_start()).and_then(|index| self.footer.get(index));
        if let Some(note) = self.header.get(index).or(footer_line) {
            return LineWriter::new(row, buffer, glyphs).put(note);
        }
        for (number, column) in (0..).zip(&self.columns) {
            let x = row.x + number * (self.column_width + COLUMN_GAP);
            let mut line =
                LineWriter::new(Rect { x, width: self.column_width, ..row }.intersection(row), buffer, glyphs);
            match column.get(index - self.header.len()) {
                Some(Line::Heading(heading)) if shows_headings => line.put_styled(heading, HEADING.underlined()),
                Some(Line::Row { keys, meaning }) => {
                    line.put_styled(keys, Style::new().bold());
                    line.skip_to_last(self.column_width.saturating_sub(self.key_width + KEY_GAP));
                    line.put(meaning);
                }
                Some(Line::Heading(_) | Line::Blank) | None => {}
            }
        }
    }
}

impl Widget for Help<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let area = area.intersection(buffer.area);
        let page = self.lay_out(area);
        let width = Constraint::Length(page.width().saturating_add(BORDER_WIDTH));
        let height = Constraint::Length(page.height().saturating_add(BORDER_HEIGHT));
        let frame = TitledBox::draw(area.centered(width, height), self.glyphs, "Keys", buffer);
        let inner = frame.inner();
        let max_scroll = page.height().saturating_sub(inner.height);
        let first = self.scroll.min(max_scroll);
        for (index, row) in (usize::from(first)..).zip(inner.rows()) {
            // A heading in the last row would stand alone, so it waits until its first key scrolls into view.
            let is_cut_off_below = first < max_scroll && inner.height > 1 && row.bottom() == inner.bottom();
            page.draw_line(index, row, !is_cut_off_below, self.glyphs, buffer);
        }
        match (first > 0, first < max_scroll) {
            (false, false) => {}
            (false, true) => frame.hint("↓ more", buffer),
            (true, true) => frame.hint("↑↓ more", buffer),
            (true, false) => frame.hint("↑ more", buffer),
        }
    }
}
