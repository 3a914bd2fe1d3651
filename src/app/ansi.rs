//! A screen of cells as the fewest bytes that bring a terminal up to date.

mod cursor;
mod pen;
#[cfg(test)]
mod tests;

use std::ops::Range;

use crossterm::{QueueableCommand, terminal};
use pen::Pen;
use ratatui::buffer::{Buffer, Cell, CellWidth};
use ratatui::layout::{Position, Size};

use super::palette::ColorDepth;

/// Widgets paint a ratatui buffer, and this finds and spells the cells that changed.
///
/// ratatui's `Terminal` would compare, measure and reset every cell, though most of a line drawing is blank: at 200x60
/// that takes five times as long as the rest of the bird's frame.
pub(crate) struct AnsiScreen {
    /// Blank between updates.
    canvas: Buffer,
    shown: Buffer,
    /// The cells that show a plain space, and can be crossed by writing one.
    blank: Vec<bool>,
    bytes: Vec<u8>,
    /// `None` where terminals disagree: after the last column, or a character of doubtful width.
    cursor: Option<Position>,
    /// `None` until the screen has been cleared.
    pen: Option<Pen>,
    depth: ColorDepth,
}

impl AnsiScreen {
    /// The first update clears the screen.
    pub fn new(size: Size, depth: ColorDepth) -> Self {
        let canvas = Buffer::empty(size.into());
        let (blank, bytes) = (vec![true; canvas.content.len()], Vec::with_capacity(8 * canvas.content.len()));
        Self { shown: canvas.clone(), canvas, blank, bytes, cursor: None, pen: None, depth }
    }

    pub fn size(&self) -> Size {
        self.canvas.area.as_size()
    }

    /// The bytes that turn the last screen into what `paint` puts on a blank one: none if they are the same.
    pub fn update(&mut self, paint: impl FnOnce(&mut Buffer)) -> &[u8] {
        self.update_cells(0..self.blank.len(), paint)
    }

    /// As `update`, for a `paint` that keeps to one row: the others stay. Nothing before the first whole update.
    pub fn update_row(&mut self, row: u16, paint: impl FnOnce(&mut Buffer)) -> &[u8] {
        if self.pen.is_none() || row >= self.size().height {
            return &[];
        }
        let start = self.canvas.index_of(0, row);
        self.update_cells(start..start + usize::from(self.size().width), paint)
    }

    fn update_cells(&mut self, cells: Range<usize>, paint: impl FnOnce(&mut Buffer)) -> &[u8] {
        self.begin();
        paint(&mut self.canvas);
        let mut next = cells.start;
        while let Some(index) = self.first_in_use(next).filter(|&index| index < cells.end) {
            next = self.send_if_changed(index);
        }
        &self.bytes
    }

    fn begin(&mut self) {
        self.bytes.clear();
        // Each frame starts with an absolute move, so that stray output cannot displace all that follow.
        self.cursor = None;
        if self.pen.is_none() {
            self.take_pen(Pen::PLAIN);
            self.bytes.queue(terminal::Clear(terminal::ClearType::All)).expect("writing to memory succeeds");
        }
    }

    /// The first cell from `start` on that has been painted, or that shows something.
    fn first_in_use(&self, start: usize) -> Option<usize> {
        let is_unpainted = |cell: &Cell| cell.symbol() == " " && Pen::of(cell) == Pen::PLAIN;
        let mut cells = self.canvas.content[start..].iter().zip(&self.blank[start..]);
        Some(start + cells.position(|(cell, &blank)| !(blank && is_unpainted(cell)))?)
    }

    /// Moves a cell off the canvas, and returns the index of the next one that it does not cover.
    fn send_if_changed(&mut self, index: usize) -> usize {
        let cell = std::mem::take(&mut self.canvas.content[index]);
        let width = if is_surely_narrow(cell.symbol()) { 1 } else { usize::from(cell.cell_width().max(1)) };
        let covered = index + 1..self.blank.len().min(index + width);
        self.canvas.content[covered.clone()].fill(Cell::EMPTY);
        if cell != self.shown.content[index] {
            // A terminal may take a wide character for a narrow one, and leave what was beside it.
            covered.clone().for_each(|beside| self.put(beside, Cell::EMPTY));
            self.blank[covered.clone()].fill(false);
            self.put(index, cell);
        }
        covered.end
    }

    fn take_pen(&mut self, pen: Pen) {
        pen.write(self.depth, &mut self.bytes);
        self.pen = Some(pen);
    }

    fn put(&mut self, index: usize, cell: Cell) {
        let at = Position::from(self.canvas.pos_of(index));
        let plain_spaces = self.pen.is_some_and(|pen| pen.has_spaces_like(Pen::PLAIN));
        let blank = if plain_spaces { &self.blank[index - usize::from(at.x)..index] } else { &[] };
        cursor::write_move(self.cursor, at, blank, &mut self.bytes);

        let (pen, symbol) = (Pen::of(&cell), cell.symbol());
        if !self.pen.is_some_and(|held| held == pen || symbol == " " && held.has_spaces_like(pen)) {
            self.take_pen(pen);
        }
        self.bytes.extend_from_slice(symbol.as_bytes());

        self.blank[index] = symbol == " " && pen.has_spaces_like(Pen::PLAIN);
        self.cursor = (is_surely_narrow(symbol) && at.x + 1 < self.size().width).then(|| Position::new(at.x + 1, at.y));
        self.shown.content[index] = cell;
    }
}

/// ASCII, and the characters of pictures.
fn is_surely_narrow(symbol: &str) -> bool {
    let mut chars = symbol.chars();
    let first = chars.next().filter(|_| chars.next().is_none());
    matches!(
        first,
        Some(
            ' '..='~'
            | '\u{2580}'..='\u{259f}'
            | '\u{2800}'..='\u{28ff}'
            | '\u{1cd00}'..='\u{1cde5}'
            | '\u{1fb00}'..='\u{1fb3b}',
        )
    )
}
