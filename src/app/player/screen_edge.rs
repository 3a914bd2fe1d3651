//! The edge of the Amiga's screen, drawn around the bitmap.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::{Block, Borders, Widget};

use super::Picture;
use crate::widget::style::{QUIET, border};

/// Draws each side that has a free cell beyond it. The bitmap is never shrunk to make room, so it stays pixel for pixel.
pub(super) fn draw(picture: Picture, buffer: &mut Buffer) {
    let area = picture.area.intersection(buffer.area);
    let bitmap = picture.covered_cells().intersection(area);
    if bitmap.is_empty() {
        return;
    }
    let left = u16::from(bitmap.left() > area.left());
    let right = u16::from(bitmap.right() < area.right());
    let top = u16::from(bitmap.top() > area.top());
    let bottom = u16::from(bitmap.bottom() < area.bottom());
    let mut sides = Borders::NONE;
    for (side, thickness) in
        [(Borders::LEFT, left), (Borders::RIGHT, right), (Borders::TOP, top), (Borders::BOTTOM, bottom)]
    {
        sides.set(side, thickness > 0);
    }
    let around = Rect::new(bitmap.x - left, bitmap.y - top, bitmap.width + left + right, bitmap.height + top + bottom);
    Block::new().borders(sides).border_set(border(picture.viewer.glyphs())).border_style(QUIET).render(around, buffer);
}
