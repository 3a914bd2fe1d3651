//! What the frame loop needs of the world.

use std::io;
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;

use crate::amiga::Beam;
use crate::app::event::Event;
use crate::app::export::{BAND, Canvas};
use crate::viewer::Viewer;

/// The world as the frame loop sees it: a beam whose waits are cut short by events, and a screen.
pub(crate) trait Host: Beam<Interrupt = Event> {
    fn size(&self) -> Size;

    /// If the picture is wanted as an image: the size of a cell in pixels, or why it cannot be one.
    fn cell_in_pixels(&self) -> Option<Result<Size, &'static str>> {
        None
    }

    /// Whether a frame may be presented at the time `at`, which is at most a field away.
    fn admit(&mut self, at: Duration) -> io::Result<Admission>;

    /// Where the next frame would be long in coming, shows ahead of it what `text` puts into one row.
    fn present_row(&mut self, _row: u16, _text: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        Ok(())
    }

    /// Shows a frame: the picture in the host's own encoding, and what `text` puts into a buffer of the whole screen.
    fn present(&mut self, picture: Picture, text: impl FnOnce(&mut Buffer)) -> io::Result<()>;
}

/// A viewer's front bitmap, and where it goes.
#[derive(Clone, Copy)]
pub(crate) struct Picture<'a> {
    pub viewer: &'a Viewer,
    pub area: Rect,
    pub style: Style,
    /// The size of a cell in pixels, if it was drawn to be an image.
    pub cell: Option<Size>,
}

impl Picture<'_> {
    /// As glyphs.
    pub fn paint(self, buffer: &mut Buffer) {
        self.viewer.paint(self.style, self.area, buffer);
    }
}

/// The pixels that an image may have in so many cells. A last band of sixels that overhung them could scroll the screen.
pub(crate) fn room_in(cells: Size, cell: Size) -> Size {
    let side = |cells: u16, cell: u16| cells.saturating_mul(cell).min(Canvas::MAX_PIXELS);
    Size::new(side(cells.width, cell.width), side(cells.height, cell.height) / BAND as u16 * BAND as u16)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Admission {
    Send,
    /// The link has not yet carried what was sent.
    LinkBusy,
    /// A limit that the user set.
    Throttled,
}
