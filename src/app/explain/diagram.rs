//! The lines of a page, gathered before they are drawn so that they can be scrolled.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::viewer::Glyphs;
use crate::widget::BitMapWidget;
use crate::widget::line_writer::{LineWriter, width_of, wrap};

/// However small the pane, a list shows this many of its rows. The rest of the page can be reached by scrolling.
const MIN_LIST_ROWS: usize = 5;
const CONTINUATION_INDENT: &str = " ";

pub(super) struct Diagram {
    size: Size,
    glyphs: Glyphs,
    lines: Vec<Line<'static>>,
    /// The sentences under the diagram, wrapped.
    caption: Vec<Line<'static>>,
}

impl Diagram {
    pub fn new(size: Size, glyphs: Glyphs) -> Self {
        Self { size, glyphs, lines: Vec::new(), caption: Vec::new() }
    }

    pub fn width(&self) -> usize {
        self.size.width.into()
    }

    /// Call this first, so that lists know how much room is left.
    pub fn caption(&mut self, text: &str) {
        self.caption = [""].into_iter().chain(wrap(text, self.size.width)).map(|line| line.to_owned().into()).collect();
    }

    /// A line that is too wide is wrapped, between its spans if that is enough and otherwise between words.
    pub fn line(&mut self, line: impl Into<Line<'static>>) {
        let line = line.into();
        let mut row = Line::default().style(line.style);
        for span in &line.spans {
            let pieces = if span.width() < self.width() || line.width() <= self.width() {
                vec![&*span.content]
            } else {
                span.content.split_inclusive(' ').collect()
            };
            for mut piece in pieces {
                let has_text = row.spans.iter().any(|span| !span.content.trim().is_empty());
                if has_text && row.width() + usize::from(width_of(piece.trim_end())) > self.width() {
                    let continuation = Line::from(CONTINUATION_INDENT).style(line.style);
                    self.lines.push(std::mem::replace(&mut row, continuation));
                    piece = piece.trim_start();
                }
                row.push_span(Span::styled(piece.to_owned(), span.style));
            }
        }
        self.lines.push(row);
    }

    pub fn spans(&mut self, spans: impl IntoIterator<Item = Span<'static>>) {
        self.line(Line::from_iter(spans));
    }

    pub fn blank(&mut self) {
        self.line("");
    }

    pub fn line_count(&self) -> usize {
        self.lines.len() + self.caption.len()
    }

    /// The rows that are still free, if `reserved` more are kept for later.
    pub fn free_rows(&self, reserved: usize) -> usize {
        usize::from(self.size.height).saturating_sub(self.line_count() + reserved)
    }

    /// Which rows of a list of `count` fit, with the one at `focus` near the middle.
    pub fn visible_range(&self, count: usize, focus: usize, reserved: usize) -> Range<usize> {
        let rows = self.free_rows(reserved).max(MIN_LIST_ROWS);
        let first = focus.saturating_sub(rows / 2).min(count.saturating_sub(rows));
        first..count.min(first + rows)
    }

    /// The rows of text that `widget` makes in so many cells. They are in Braille, unless the terminal has only ASCII.
    pub fn cells_of(&self, widget: BitMapWidget, size: Size) -> Vec<String> {
        let glyphs = if self.glyphs == Glyphs::Ascii { Glyphs::Ascii } else { Glyphs::Braille };
        let mut buffer = Buffer::empty(size.into());
        widget.glyphs(glyphs).render(buffer.area, &mut buffer);
        let row_text = |row: Rect| row.positions().map(|position| buffer[position].symbol()).collect();
        buffer.area.rows().map(row_text).collect()
    }

    pub fn render(&self, first_line: usize, area: Rect, buffer: &mut Buffer) {
        for (line, row) in self.lines.iter().chain(&self.caption).skip(first_line).zip(area.rows()) {
            let mut writer = LineWriter::new(row, buffer, self.glyphs);
            for span in &line.spans {
                writer.style = line.style.patch(span.style);
                let text = span.content.trim_end();
                writer.put_shortened(text, u16::MAX);
                writer.put(&span.content[text.len()..]);
            }
        }
    }
}

/// Makes `text` take exactly `width` cells, by padding it or by ending it with an ellipsis.
pub(super) fn fit_to_width(text: &str, width: usize) -> String {
    let cells = |text: &str| usize::from(width_of(text));
    let mut fitted = text.to_owned();
    if cells(text) > width {
        fitted = text.chars().take(width).collect();
        while !fitted.is_empty() && cells(&fitted) >= width {
            fitted.pop();
        }
        fitted.extend((width > 0).then_some('…'));
    }
    let padding = width.saturating_sub(cells(&fitted));
    fitted + &" ".repeat(padding)
}
