//! Formatting straight into a row of cells, so that a frame allocates nothing.

use std::fmt;

use ratatui::buffer::{Buffer, CellWidth};
use ratatui::layout::Rect;
use ratatui::style::Style;

/// Writes along the first row of an area, and drops what does not fit.
pub(super) struct LineWriter<'a> {
    buffer: &'a mut Buffer,
    /// What is left of the row.
    pub rest: Rect,
    pub style: Style,
    /// Whether to keep to ASCII, for a terminal that shows nothing else.
    ascii: bool,
}

impl<'a> LineWriter<'a> {
    pub fn new(area: Rect, buffer: &'a mut Buffer, ascii: bool) -> Self {
        Self { rest: area.intersection(buffer.area), buffer, style: Style::new(), ascii }
    }

    pub fn put(&mut self, text: impl fmt::Display) {
        // It fails only when the row is full.
        let _ = fmt::Write::write_fmt(self, format_args!("{text}"));
    }

    /// Writes in at most `width` cells.
    pub fn put_within(&mut self, text: impl fmt::Display, width: u16) {
        let beyond = self.rest.width.saturating_sub(width);
        self.rest.width -= beyond;
        self.put(text);
        self.rest.width += beyond;
    }

    /// Skips ahead until at most `width` cells are left.
    pub fn skip_to_last(&mut self, width: u16) {
        let skipped = self.rest.width.saturating_sub(width);
        (self.rest.x, self.rest.width) = (self.rest.x + skipped, self.rest.width - skipped);
    }

    fn put_str(&mut self, text: &str) -> fmt::Result {
        if self.rest.is_empty() {
            return Err(fmt::Error);
        }
        let (end, _) = self.buffer.set_stringn(self.rest.x, self.rest.y, text, self.rest.width.into(), self.style);
        (self.rest.width, self.rest.x) = (self.rest.right() - end, end);
        Ok(())
    }
}

impl fmt::Write for LineWriter<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if !self.ascii || text.is_ascii() {
            return self.put_str(text);
        }
        let plain = |c: char| match c {
            '×' => 'x',
            _ if c.is_ascii() => c,
            _ => '?',
        };
        text.chars().try_for_each(|c| self.put_str(plain(c).encode_utf8(&mut [0; 4])))
    }
}

/// The number of cells that `text` takes.
pub(super) fn width_of(text: impl fmt::Display) -> u16 {
    let mut counter = WidthCounter(0);
    let _ = fmt::Write::write_fmt(&mut counter, format_args!("{text}"));
    counter.0
}

struct WidthCounter(u16);

impl fmt::Write for WidthCounter {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // A longer text fits no screen, and its width could overflow.
        const MAX_MEASURED_BYTES: usize = 4096;
        self.0 = self.0.saturating_add(if text.len() > MAX_MEASURED_BYTES { u16::MAX } else { text.cell_width() });
        Ok(())
    }
}
