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

/// Roughly how many blanks can be written for the bytes that it takes to write a cell of text again.
const BLANKS_PER_REWRITTEN_CELL: usize = 2;

/// How an update may save bytes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Saving {
    None,
    /// Once this many bytes are written, cells with RGB colours are left for a later update. Text is always written.
    DeferColorAfter(usize),
    /// The screen is cleared first if that is shorter than erasing cells. It may flicker, so it is not for every frame.
    MayClear,
}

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
    has_deferred_cells: bool,
}

impl AnsiScreen {
    /// The first update clears the screen.
    pub fn new(size: Size, depth: ColorDepth) -> Self {
        let canvas = Buffer::empty(size.into());
        let blank = vec![true; canvas.content.len()];
        let bytes = Vec::with_capacity(RESERVED_BYTES_PER_CELL * canvas.content.len());
        Self {
            shown: canvas.clone(),
            canvas,
            blank,
            bytes,
            cursor: None,
            attributes: None,
            depth,
            has_deferred_cells: false,
        }
    }

    pub fn size(&self) -> Size {
        self.canvas.area.as_size()
    }

    /// Lets `paint` draw on a blank buffer, and returns the bytes that make the terminal show the result. There are
    /// none if nothing has changed.
    pub fn update(&mut self, paint: impl FnOnce(&mut Buffer)) -> &[u8] {
        self.update_saving(Saving::None, paint)
    }

    /// As [`update`](Self::update), for a slow link.
    pub fn update_saving(&mut self, saving: Saving, paint: impl FnOnce(&mut Buffer)) -> &[u8] {
        self.has_deferred_cells = false;
        self.update_cells(0..self.blank.len(), saving, paint)
    }

    /// Whether the last full update left cells for a later one.
    pub fn has_deferred_cells(&self) -> bool {
        self.has_deferred_cells
    }

    /// Updates one row and leaves the others as they are. `paint` must draw only in that row. This does nothing before
    /// the first full update.
    pub fn update_row(&mut self, row: u16, paint: impl FnOnce(&mut Buffer)) -> &[u8] {
        if self.attributes.is_none() || row >= self.size().height {
            return &[];
        }
        let start = self.canvas.index_of(0, row);
        self.update_cells(start..start + usize::from(self.size().width), Saving::None, paint)
    }

    fn update_cells(&mut self, cells: Range<usize>, saving: Saving, paint: impl FnOnce(&mut Buffer)) -> &[u8] {
        self.bytes.clear();
        // Each frame starts with an absolute move, so that stray output cannot displace all that follow.
        self.cursor = None;
        paint(&mut self.canvas);
        if self.attributes.is_none() || (saving == Saving::MayClear && self.is_clearing_shorter()) {
            self.clear();
        }
        let budget = if let Saving::DeferColorAfter(bytes) = saving { bytes } else { usize::MAX };
        let mut next = cells.start;
        while let Some(index) = self.next_cell_in_use(next).filter(|&index| index < cells.end) {
            if self.bytes.len() >= budget {
                self.defer_if_colored(index);
            }
            next = self.write_if_changed(index);
        }
        &self.bytes
    }

    fn clear(&mut self) {
        Attributes::PLAIN.write(&mut self.bytes);
        self.attributes = Some(Attributes::PLAIN);
        self.bytes.queue(terminal::Clear(terminal::ClearType::All)).expect("writing to memory succeeds");
        self.shown.reset();
        self.blank.fill(true);
    }

    fn is_clearing_shorter(&self) -> bool {
        let in_use = || (0..self.blank.len()).filter(|&index| !self.blank[index]);
        let erased = in_use().filter(|&index| is_unpainted(&self.canvas.content[index])).count();
        let kept = in_use().filter(|&index| self.canvas.content[index] == self.shown.content[index]).count();
        erased > BLANKS_PER_REWRITTEN_CELL * kept
    }

    /// Takes a changed cell with RGB colours off the canvas. What the terminal shows there stays if it is part of a
    /// picture, but stale text is erased.
    fn defer_if_colored(&mut self, index: usize) {
        let (cell, shown) = (&mut self.canvas.content[index], &self.shown.content[index]);
        if Attributes::of(cell).has_rgb() && cell != shown {
            self.has_deferred_cells = true;
            let is_picture = Attributes::of(shown).has_rgb() || shown.symbol().starts_with(is_picture_glyph);
            *cell = if is_picture { shown.clone() } else { Cell::EMPTY };
        }
    }

    /// Finds the first cell from `start` on that has been painted, or that is not blank on the terminal.
    fn next_cell_in_use(&self, start: usize) -> Option<usize> {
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

    fn write_cell(&mut self, index: usize, cell: Cell) {
        let position = Position::from(self.canvas.pos_of(index));
        let spaces_are_plain =
            self.attributes.is_some_and(|attributes| attributes.draws_spaces_like(Attributes::PLAIN));
        let blank = if spaces_are_plain { &self.blank[index - usize::from(position.x)..index] } else { &[] };
        cursor::write_move(self.cursor, position, blank, &mut self.bytes);

        let attributes = Attributes::of(&cell);
        let symbol = cell.symbol();
        let current = self.attributes.get_or_insert(Attributes::PLAIN);
        current.change_for(symbol, attributes.quantize(self.depth), &mut self.bytes);
        self.bytes.extend_from_slice(symbol.as_bytes());

        self.blank[index] = symbol == " " && attributes.draws_spaces_like(Attributes::PLAIN);
        self.cursor = (is_known_narrow(symbol) && position.x + 1 < self.size().width)
            .then(|| Position::new(position.x + 1, position.y));
        self.shown.content[index] = cell;
    }
}

fn is_unpainted(cell: &Cell) -> bool {
    cell.symbol() == " " && Attributes::of(cell) == Attributes::PLAIN
}

/// Whether every terminal draws `symbol` one cell wide. That holds for ASCII, box drawing and the glyphs of pictures.
fn is_known_narrow(symbol: &str) -> bool {
    let mut chars = symbol.chars();
    let first = chars.next().filter(|_| chars.next().is_none());
    first.is_some_and(|first| matches!(first, ' '..='~' | '\u{2500}'..='\u{257f}') || is_picture_glyph(first))
}

/// Whether it is a block element, a Braille pattern, an octant or a sextant.
fn is_picture_glyph(glyph: char) -> bool {
    matches!(
        glyph,
        '\u{2580}'..='\u{259f}' | '\u{2800}'..='\u{28ff}' | '\u{1cd00}'..='\u{1cde5}' | '\u{1fb00}'..='\u{1fb3b}'
    )
}
