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

    pub fn line(&mut self, line: impl Into<Line<'static>>) {
        self.lines.push(line.into());
    }

    pub fn spans(&mut self, spans: impl IntoIterator<Item = Span<'static>>) {
        self.lines.push(Line::from_iter(spans));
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
            writer.style = line.style;
            for span in &line.spans {
                writer.put_styled(&span.content, span.style);
            }
        }
    }
}

/// As much of `name` as fits in `width` cells, padded to that width.
pub(super) fn column(name: &str, width: usize) -> String {
    let mut shown = name.to_owned();
    shown.truncate(name.char_indices().nth(width).map_or(name.len(), |(index, _)| index));
    while usize::from(width_of(&shown)) > width {
        shown.pop();
    }
    let padding = width - usize::from(width_of(&shown));
    shown + &" ".repeat(padding)
}
