//! Formatting straight into a row of cells, so that a frame allocates nothing.

use std::fmt;

use ratatui::buffer::{Buffer, CellWidth};
use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::viewer::Glyphs;

/// Writes along the first row of an area, and drops what does not fit.
pub(crate) struct LineWriter<'a> {
    buffer: &'a mut Buffer,
    /// What is left of the row.
    pub rest: Rect,
    pub style: Style,
    /// Whether to keep to ASCII, for a terminal that shows nothing else.
    is_ascii: bool,
}

impl<'a> LineWriter<'a> {
    pub fn new(area: Rect, buffer: &'a mut Buffer, glyphs: Glyphs) -> Self {
        Self { rest: area.intersection(buffer.area), buffer, style: Style::new(), is_ascii: glyphs == Glyphs::Ascii }
    }

    pub fn put(&mut self, text: impl fmt::Display) {
        // It fails only when the row is full.
        let _ = fmt::Write::write_fmt(self, format_args!("{text}"));
    }

    pub fn put_styled(&mut self, text: impl fmt::Display, style: Style) {
        let before = self.style;
        self.style = before.patch(style);
        self.put(text);
        self.style = before;
    }

    /// Writes in at most `width` cells. A longer text is cut off, and ends in an ellipsis.
    pub fn put_shortened(&mut self, text: impl fmt::Display, width: u16) {
        let width = width.min(self.rest.width);
        if width_of(&text) <= width {
            return self.put(text);
        }
        let ellipsis = self.ellipsis();
        self.put_within(text, width.saturating_sub(width_of(ellipsis)));
        self.put_within(ellipsis, width);
    }

    /// Writes a name in at most `width` cells. A longer one loses its middle, since the files of a job differ at the end.
    pub fn put_name(&mut self, name: &str, width: u16) {
        let width = width.min(self.rest.width);
        let room = width.saturating_sub(width_of(self.ellipsis()));
        if width_of(name) <= width || room < 4 {
            return self.put_shortened(name, width);
        }
        let tail_starts = name.char_indices().rev().map(|(index, _)| index);
        let tail = tail_starts.map(|index| &name[index..]).take_while(|tail| width_of(tail) <= room / 2).last();
        let tail = tail.unwrap_or("");
        self.put_shortened(name, width - width_of(tail));
        self.put(tail);
    }

    /// Pads the rest of the row with spaces, so that its style shows across the whole of it.
    pub fn fill(&mut self) {
        self.put(format_args!("{:1$}", "", self.rest.width.into()));
    }

    /// Skips ahead until at most `width` cells are left.
    pub fn skip_to_last(&mut self, width: u16) {
        let skipped = self.rest.width.saturating_sub(width);
        self.rest.x += skipped;
        self.rest.width -= skipped;
    }

    fn ellipsis(&self) -> &'static str {
        if self.is_ascii { "..." } else { "…" }
    }

    fn put_within(&mut self, text: impl fmt::Display, width: u16) {
        let beyond = self.rest.width.saturating_sub(width);
        self.rest.width -= beyond;
        self.put(text);
        self.rest.width += beyond;
    }

    fn put_str(&mut self, text: &str) -> fmt::Result {
        if self.rest.is_empty() {
            return Err(fmt::Error);
        }
        let (end, _) = self.buffer.set_stringn(self.rest.x, self.rest.y, text, self.rest.width.into(), self.style);
        self.rest.width = self.rest.right() - end;
        self.rest.x = end;
        Ok(())
    }
}

impl fmt::Write for LineWriter<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if !self.is_ascii || text.is_ascii() {
            return self.put_str(text);
        }
        text.chars().try_for_each(|letter| self.put_str(in_ascii(letter).encode_utf8(&mut [0; 4])))
    }
}

/// The ASCII character that is most like one that the interface uses, or else a question mark.
fn in_ascii(letter: char) -> char {
    match letter {
        _ if letter.is_ascii() => letter,
        '×' => 'x',
        '─' => '-',
        '━' => '=',
        '│' => '|',
        '├' | '└' => '+',
        '█' | '●' => '#',
        '·' => '.',
        '…' => '~',
        '→' | '▶' => '>',
        '↑' => '^',
        '↓' => 'v',
        '²' => '2',
        '³' => '3',
        'É' => 'E',
        'é' => 'e',
        'ô' => 'o',
        _ => '?',
    }
}

/// The number of cells that `text` takes.
pub(crate) fn width_of(text: impl fmt::Display) -> u16 {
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

/// Breaks `text` into lines of at most `width` cells, at spaces where it can.
pub(crate) fn wrap(text: &str, width: u16) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let mut used = 0;
        let overflow = rest.char_indices().find(|(_, letter)| {
            used = width_of(letter).saturating_add(used);
            used > width
        });
        let end = match overflow {
            None => rest.len(),
            Some((index, ' ')) => index,
            Some((index, _)) => rest[..index].rfind(' ').unwrap_or(index),
        };
        let (line, after) = rest.split_at(end.max(first.len_utf8()));
        rest = after.trim_start();
        Some(line)
    })
}
