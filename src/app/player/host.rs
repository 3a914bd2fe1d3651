//! What the frame loop needs from the terminal, or from a test that stands in for one.

use std::io;
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;

use crate::amiga::Beam;
use crate::app::event::Event;
use crate::app::export::{Canvas, SIXEL_BAND_HEIGHT};
use crate::viewer::Viewer;

/// A screen, and a beam whose waits are cut short by events.
pub(crate) trait Host: Beam<Interrupt = Event> {
    fn size(&self) -> Size;

    /// The size of a cell in pixels, or why images cannot be shown. It is `None` unless the user asked for pixels.
    fn cell_in_pixels(&self) -> Option<Result<Size, &'static str>> {
        None
    }

    /// Switches between glyphs and pixels.
    fn toggle_pixels(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// Sets whether the mouse is reported when no button is down. That costs bytes for every cell that it crosses.
    fn report_hovering(&mut self, _is_wanted: bool) -> io::Result<()> {
        Ok(())
    }

    /// Whether a frame may be presented at the time `at`, which is at most a field away.
    fn admit(&mut self, at: Duration) -> io::Result<Admission>;

    /// Sends one row of text ahead of the next frame, if a slow link would delay that frame.
    fn present_row(&mut self, _row: u16, _text: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        Ok(())
    }

    /// Shows a frame. The host encodes the picture in its own way, and `text` draws the rest of the screen.
    fn present(&mut self, picture: Picture, text: impl FnOnce(&mut Buffer)) -> io::Result<()>;

    /// Whether part of the last frame was held back. It is sent by presenting further frames, even of a still picture.
    fn is_frame_incomplete(&self) -> bool {
        false
    }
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
    /// Draws the picture as glyphs. Without `shows_fill`, a model that is coloured by data is a line drawing.
    pub fn paint(self, shows_fill: bool, buffer: &mut Buffer) {
        self.viewer.paint(self.style, shows_fill, self.area, buffer);
    }

    /// The whole number by which an image is enlarged to fill its area.
    pub fn image_scale(self, cell: Size) -> u16 {
        let bitmap = self.viewer.display().front();
        let room = room_in(self.area.as_size(), cell);
        (room.width / bitmap.width()).min(room.height / bitmap.height()).max(1)
    }

    /// The cells that the bitmap covers, in the middle of the area.
    pub fn covered_cells(self) -> Rect {
        let Some(cell) = self.cell else { return self.viewer.covered_cells(self.area) };
        let bitmap = self.viewer.display().front();
        let room = room_in(self.area.as_size(), cell);
        let width = bitmap.width() * self.image_scale(cell);
        let height = (bitmap.height() * self.image_scale(cell)).next_multiple_of(SIXEL_BAND_HEIGHT as u16);
        Rect::new(
            self.area.x + room.width.saturating_sub(width) / 2 / cell.width,
            self.area.y + room.height.saturating_sub(height) / 2 / cell.height,
            width.div_ceil(cell.width),
            height.div_ceil(cell.height),
        )
    }
}

/// The largest image that fits in `cells`. Its height is whole bands of sixels, as an overhang could scroll the screen.
pub(crate) fn room_in(cells: Size, cell: Size) -> Size {
    let side = |cells: u16, cell: u16| cells.saturating_mul(cell).min(Canvas::MAX_PIXELS);
    Size::new(
        side(cells.width, cell.width),
        side(cells.height, cell.height) / SIXEL_BAND_HEIGHT as u16 * SIXEL_BAND_HEIGHT as u16,
    )
}

/// Whether a frame may be sent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Admission {
    Send,
    /// The link has not yet carried what was sent.
    LinkBusy,
    /// The user's limit on frames or bytes has been reached.
    Throttled,
}
