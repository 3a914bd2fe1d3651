//! Encodes the difference between two screens of cells as text and ANSI escape sequences, in as few bytes as possible.

mod attributes;
mod cursor;
mod rows;
#[cfg(test)]
mod tests;

use std::ops::Range;

use attributes::Attributes;
use crossterm::{QueueableCommand, terminal};
use ratatui::buffer::{Buffer, Cell, CellWidth};
use ratatui::layout::{Position, Size};
pub(crate) use rows::write_rows;

use super::palette::ColorDepth;

/// The output buffer starts with this many bytes per cell. That covers a character and a short cursor move, so the
/// buffer seldom grows during play.
const RESERVED_BYTES_PER_CELL: usize = 8;

/// Lets widgets paint a ratatui buffer, and encodes the cells that have changed.
///
/// ratatui's `Terminal` would compare, measure and reset every cell, though most of a line drawing is blank. At 200x60
/// that takes five times as long as the rest of the bird's frame.
pub(crate) struct AnsiScreen {
    /// The buffer that widgets paint. It is blank between updates.
    canvas: Buffer,
    /// What the terminal shows.
    shown: Buffer,
    /// Which cells show a plain space. The cursor can move across those by writing a space.
    blank: Vec<bool>,
    bytes: Vec<u8>,
    /// The cursor's position. It is `None` where terminals disagree, which is after writing to the last column or
    /// writing a character of uncertain width.
    cursor: Option<Position>,
    /// The terminal's current attributes. They are `None` until the first update has cleared the screen.
    attributes: Option<Attributes>,
    depth: ColorDepth,
}

impl AnsiScreen {
    /// The first update clears the screen.
    pub fn new(size: Size, depth: ColorDepth) -> Self {
        let canvas = Buffer::empty(size.into());
        let blank = vec![true; canvas.content.len()];
        let bytes = Vec::with_capacity(RESERVED_BYTES_PER_CELL * canvas.content.len());
        Self { shown: canvas.clone(), canvas, blank, bytes, cursor: None, attributes: None, depth }
    }

    pub fn size(&self) -> Size {
        self.canvas.area.as_size()
    }

    /// Lets `paint` draw on a blank buffer, and returns the bytes that make the terminal show the result. There are
    /// none if nothing has changed.
    pub fn update(&mut self, paint: impl FnOnce(&mut Buffer)) -> &[u8] {
        self.update_cells(0..self.blank.len(), paint)
    }

    /// Updates one row and leaves the others as they are. `paint` must draw only in that row. This does nothing before
    /// the first full update.
    pub fn update_row(&mut self, row: u16, paint: impl FnOnce(&mut Buffer)) -> &[u8] {
        if self.attributes.is_none() || row >= self.size().height {
            return &[];
        }
        let start = self.canvas.index_of(0, row);
        self.update_cells(start..start + usize::from(self.size().width), paint)
    }

    fn update_cells(&mut self, cells: Range<usize>, paint: impl FnOnce(&mut Buffer)) -> &[u8] {
        self.begin_update();
        paint(&mut self.canvas);
        let mut next = cells.start;
        while let Some(index) = self.next_cell_in_use(next).filter(|&index| index < cells.end) {
            next = self.write_if_changed(index);
        }
        &self.bytes
    }

    fn begin_update(&mut self) {
        self.bytes.clear();
        // Each frame starts with an absolute move, so that stray output cannot displace all that follow.
        self.cursor = None;
        if self.attributes.is_none() {
            self.set_attributes(Attributes::PLAIN);
            self.bytes.queue(terminal::Clear(terminal::ClearType::All)).expect("writing to memory succeeds");
        }
    }

    /// Finds the first cell from `start` on that has been painted, or that is not blank on the terminal.
    fn next_cell_in_use(&self, start: usize) -> Option<usize> {
        let is_unpainted = |cell: &Cell| cell.symbol() == " " && Attributes::of(cell) == Attributes::PLAIN;
        let mut cells = self.canvas.content[start..].iter().zip(&self.blank[start..]);
        Some(start + cells.position(|(cell, &blank)| !(blank && is_unpainted(cell)))?)
    }

    /// Takes a cell from the canvas, and encodes it if it has changed. Returns the index of the next cell, skipping any
    /// that a wide character covers.
    fn write_if_changed(&mut self, index: usize) -> usize {
        let cell = std::mem::take(&mut self.canvas.content[index]);
        let width = if is_known_narrow(cell.symbol()) { 1 } else { usize::from(cell.cell_width().max(1)) };
        let covered = index + 1..self.blank.len().min(index + width);
        self.canvas.content[covered.clone()].fill(Cell::EMPTY);
        if cell != self.shown.content[index] {
            // The covered cells are erased first, because a terminal may draw a wide character as a narrow one.
            for covered_index in covered.clone() {
                self.write_cell(covered_index, Cell::EMPTY);
            }
            self.blank[covered.clone()].fill(false);
            self.write_cell(index, cell);
        }
        covered.end
    }

    fn set_attributes(&mut self, attributes: Attributes) {
        attributes.write(self.depth, &mut self.bytes);
        self.attributes = Some(attributes);
    }

    fn write_cell(&mut self, index: usize, cell: Cell) {
        let position = Position::from(self.canvas.pos_of(index));
        let spaces_are_plain =
            self.attributes.is_some_and(|attributes| attributes.draws_spaces_like(Attributes::PLAIN));
        let blank = if spaces_are_plain { &self.blank[index - usize::from(position.x)..index] } else { &[] };
        cursor::write_move(self.cursor, position, blank, &mut self.bytes);

        let attributes = Attributes::of(&cell);
        let symbol = cell.symbol();
        let can_keep_attributes = self
            .attributes
            .is_some_and(|current| current == attributes || (symbol == " " && current.draws_spaces_like(attributes)));
        if !can_keep_attributes {
            self.set_attributes(attributes);
        }
        self.bytes.extend_from_slice(symbol.as_bytes());

        self.blank[index] = symbol == " " && attributes.draws_spaces_like(Attributes::PLAIN);
        self.cursor = (is_known_narrow(symbol) && position.x + 1 < self.size().width)
            .then(|| Position::new(position.x + 1, position.y));
        self.shown.content[index] = cell;
    }
}

/// Whether every terminal draws `symbol` one cell wide. That holds for ASCII and for the characters of pictures: box
/// drawing, block elements, Braille, octants and sextants.
fn is_known_narrow(symbol: &str) -> bool {
    let mut chars = symbol.chars();
    let first = chars.next().filter(|_| chars.next().is_none());
    matches!(
        first,
        Some(
            ' '..='~'
            | '\u{2500}'..='\u{259f}'
            | '\u{2800}'..='\u{28ff}'
            | '\u{1cd00}'..='\u{1cde5}'
            | '\u{1fb00}'..='\u{1fb3b}',
        )
    )
}
