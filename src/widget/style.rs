//! The look that the widgets share. It uses no colour, so it suits dark and light backgrounds alike.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::symbols::border;
use ratatui::widgets::{Block, Clear, Widget};

use super::line_writer::LineWriter;
use crate::viewer::Glyphs;

pub(crate) const HEADING: Style = Style::new().bold();
pub(crate) const QUIET: Style = Style::new().dim();
pub(crate) const SELECTED: Style = Style::new().reversed();

const ASCII_BORDER: border::Set = border::Set {
    top_left: "+",
    top_right: "+",
    bottom_left: "+",
    bottom_right: "+",
    vertical_left: "|",
    vertical_right: "|",
    horizontal_top: "-",
    horizontal_bottom: "-",
};

/// Box-drawing characters, unless the picture is in ASCII.
pub(crate) fn border(glyphs: Glyphs) -> border::Set<'static> {
    if glyphs == Glyphs::Ascii { ASCII_BORDER } else { border::PLAIN }
}

/// A box with a title in its top border, and a hint in its bottom one.
pub(crate) struct TitledBox {
    area: Rect,
    glyphs: Glyphs,
}

impl TitledBox {
    /// Clears `area` and draws the border.
    pub fn draw(area: Rect, glyphs: Glyphs, title: impl std::fmt::Display, buffer: &mut Buffer) -> Self {
        let area = area.intersection(buffer.area);
        Clear.render(area, buffer);
        Block::bordered().border_set(border(glyphs)).border_style(QUIET).render(area, buffer);
        let this = Self { area, glyphs };
        let mut line = this.border_row(area.y, buffer);
        line.style = HEADING.not_dim();
        line.put(" ");
        line.put_shortened(title, line.rest.width.saturating_sub(1));
        line.put(" ");
        this
    }

    /// The area for the content, which keeps a cell away from the sides.
    pub fn inner(&self) -> Rect {
        Self::inner_of(self.area)
    }

    pub fn inner_of(area: Rect) -> Rect {
        area.inner(Margin::new(2, 1))
    }

    /// Writes at the right of the bottom border, if all of `hint` fits.
    pub fn hint(&self, hint: impl std::fmt::Display, buffer: &mut Buffer) {
        let width = super::line_writer::width_of(&hint).saturating_add(2);
        let mut line = self.border_row(self.area.bottom().saturating_sub(1), buffer);
        if self.area.height > 1 && width <= line.rest.width {
            line.skip_to_last(width);
            line.style = Style::new().not_dim();
            line.put(format_args!(" {hint} "));
        }
    }

    fn border_row<'a>(&self, y: u16, buffer: &'a mut Buffer) -> LineWriter<'a> {
        let row = Rect { y, height: self.area.height.min(1), ..self.area };
        LineWriter::new(row.inner(Margin::new(1, 0)), buffer, self.glyphs)
    }
}
