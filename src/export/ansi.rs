//! A screen of cells as the fewest bytes that bring a terminal up to date.

mod cursor;
mod pen;
#[cfg(test)]
mod tests;

use std::convert::Infallible;

use crossterm::{QueueableCommand, terminal};
use pen::Pen;
use ratatui::Terminal;
use ratatui::backend::{Backend, ClearType, WindowSize};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Size};

/// ratatui's `Terminal` finds the cells that changed, and [`Encoder`] spells them.
pub(crate) struct AnsiScreen(Terminal<Encoder>);

impl AnsiScreen {
    /// The first update clears the screen.
    pub fn new(size: Size) -> Self {
        let blank = vec![true; usize::from(size.width) * usize::from(size.height)];
        let encoder = Encoder { size, bytes: Vec::with_capacity(8 * blank.len()), cursor: None, pen: None, blank };
        let Ok(terminal) = Terminal::new(encoder);
        Self(terminal)
    }

    pub fn size(&self) -> Size {
        self.0.backend().size
    }

    /// The bytes that turn the last screen into what `paint` puts on a blank one: none if they are the same.
    pub fn update(&mut self, paint: impl FnOnce(&mut Buffer)) -> &[u8] {
        self.0.backend_mut().begin();
        let Ok(_) = self.0.draw(|frame| paint(frame.buffer_mut()));
        &self.0.backend().bytes
    }
}

struct Encoder {
    size: Size,
    bytes: Vec<u8>,
    /// `None` where terminals disagree: after the last column, or a character of doubtful width.
    cursor: Option<Position>,
    /// `None` until the screen has been cleared.
    pen: Option<Pen>,
    /// The cells that show a plain space, and can be crossed by writing one.
    blank: Vec<bool>,
}

impl Encoder {
    fn begin(&mut self) {
        self.bytes.clear();
        // Each frame starts with an absolute move, so that stray output cannot displace all that follow.
        self.cursor = None;
        if self.pen.is_none() {
            self.take_pen(Pen::PLAIN);
            self.bytes.queue(terminal::Clear(terminal::ClearType::All)).expect("writing to memory succeeds");
        }
    }

    fn take_pen(&mut self, pen: Pen) {
        pen.write(&mut self.bytes);
        self.pen = Some(pen);
    }

    fn put(&mut self, at: Position, cell: &Cell) {
        let row = usize::from(at.y) * usize::from(self.size.width);
        let plain_spaces = self.pen.is_some_and(|pen| pen.has_spaces_like(Pen::PLAIN));
        let blank = if plain_spaces { &self.blank[row..][..at.x.into()] } else { &[] };
        cursor::write_move(self.cursor, at, blank, &mut self.bytes);

        let (pen, symbol) = (Pen::of(cell), cell.symbol());
        if !self.pen.is_some_and(|held| held == pen || symbol == " " && held.has_spaces_like(pen)) {
            self.take_pen(pen);
        }
        self.bytes.extend_from_slice(symbol.as_bytes());

        let narrow = is_surely_narrow(symbol);
        self.blank[row + usize::from(at.x)] = symbol == " " && pen.has_spaces_like(Pen::PLAIN);
        self.cursor = (narrow && at.x + 1 < self.size.width).then(|| Position::new(at.x + 1, at.y));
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

/// Only drawing writes anything: the cursor and the modes belong to whoever owns the terminal.
impl Backend for Encoder {
    type Error = Infallible;

    fn draw<'a, I: Iterator<Item = (u16, u16, &'a Cell)>>(&mut self, content: I) -> Result<(), Infallible> {
        content.for_each(|(x, y, cell)| self.put(Position { x, y }, cell));
        Ok(())
    }

    fn size(&self) -> Result<Size, Infallible> {
        Ok(self.size)
    }

    fn window_size(&mut self) -> Result<WindowSize, Infallible> {
        Ok(WindowSize { columns_rows: self.size, pixels: Size::ZERO })
    }

    fn get_cursor_position(&mut self) -> Result<Position, Infallible> {
        Ok(self.cursor.unwrap_or_default())
    }

    fn set_cursor_position<P: Into<Position>>(&mut self, _: P) -> Result<(), Infallible> {
        Ok(())
    }

    fn hide_cursor(&mut self) -> Result<(), Infallible> {
        Ok(())
    }

    fn show_cursor(&mut self) -> Result<(), Infallible> {
        Ok(())
    }

    fn clear(&mut self) -> Result<(), Infallible> {
        Ok(())
    }

    fn clear_region(&mut self, _: ClearType) -> Result<(), Infallible> {
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
