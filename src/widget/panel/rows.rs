//! Writing the rows of one section of the panel, or only counting them.

use std::fmt::Display;
use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::viewer::Glyphs;
use crate::widget::line_writer::{LineWriter, width_of};
use crate::widget::size::SizeText;
use crate::widget::style::{HEADING, QUIET};

pub(super) struct Rows<'a> {
    area: Rect,
    /// It is `None` while rows are only counted.
    buffer: Option<&'a mut Buffer>,
    glyphs: Glyphs,
    count: usize,
}

impl<'a> Rows<'a> {
    pub fn drawing(area: Rect, buffer: &'a mut Buffer, glyphs: Glyphs) -> Self {
        Self { area, buffer: Some(buffer), glyphs, count: 0 }
    }

    pub fn counting(width: u16) -> Self {
        Self { area: Rect::new(0, 0, width, u16::MAX), buffer: None, glyphs: Glyphs::default(), count: 0 }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of rows that are still free.
    pub fn remaining(&self) -> usize {
        usize::from(self.area.height).saturating_sub(self.count)
    }

    pub fn width(&self) -> u16 {
        self.area.width
    }

    /// Adds a row. `write` is called only if the row is drawn.
    pub fn row(&mut self, write: impl FnOnce(&mut LineWriter)) {
        if let Some(buffer) = self.buffer.as_deref_mut().filter(|_| self.count < self.area.height.into()) {
            let row = Rect { y: self.area.y + self.count as u16, height: 1, ..self.area };
            write(&mut LineWriter::new(row, buffer, self.glyphs));
        }
        self.count += 1;
    }

    pub fn text(&mut self, text: impl Display) {
        self.row(|line| line.put_shortened(text, u16::MAX));
    }

    /// The hint stands at the right, if there is room for it.
    pub fn heading(&mut self, title: impl Display, hint: Option<impl Display>) {
        self.row(|line| {
            line.put_styled(title, HEADING);
            if let Some(hint) = hint.filter(|hint| width_of(hint) < line.rest.width) {
                line.skip_to_last(width_of(&hint));
                line.put_styled(hint, QUIET);
            }
        });
    }

    /// A label at the left and its value at the right. If they do not fit in one row, the value gets its own.
    pub fn fact(&mut self, label: impl Display, value: impl Display) {
        let fits_one_row = width_of(&label).saturating_add(width_of(&value)) < self.width();
        if !fits_one_row {
            self.row(|line| line.put_styled(&label, QUIET));
        }
        self.row(|line| {
            if fits_one_row {
                line.put_styled(&label, QUIET);
            }
            line.skip_to_last(width_of(&value));
            line.put_shortened(&value, u16::MAX);
        });
    }

    /// A size at the right. If it is too wide, its last length and its unit get a second row.
    pub fn size(&mut self, size: SizeText, style: Style) {
        if Self::needed_for(size, self.width()) == 1 {
            return self.at_right(size.dimensions(), style);
        }
        let [x, y, z] = size.lengths();
        self.at_right(format_args!("{x} × {y}"), style);
        match size.unit {
            Some(unit) => self.at_right(format_args!("× {z} {unit}"), style),
            None => self.at_right(format_args!("× {z}"), style),
        }
    }

    /// The number of rows that [`size`](Self::size) takes.
    pub fn needed_for(size: SizeText, width: u16) -> usize {
        if width_of(size.dimensions()) <= width { 1 } else { 2 }
    }

    fn at_right(&mut self, text: impl Display, style: Style) {
        self.row(|line| {
            line.skip_to_last(width_of(&text));
            line.style = style;
            line.put_shortened(&text, u16::MAX);
        });
    }

    /// Which of `count` items fit in the remaining rows, less `reserved`, with the one at `focus` near the middle.
    pub fn visible_range(&self, count: usize, focus: Option<usize>, reserved: usize) -> Range<usize> {
        let height = usize::from(self.area.height).saturating_sub(self.count + reserved).max(1);
        let first = focus.unwrap_or(0).saturating_sub(height / 2).min(count.saturating_sub(height));
        first..count.min(first + height)
    }
}
