//! Places an image on the terminal's screen.

use std::io::{self, Write};

use ratatui::layout::{Position, Size};
use ratatui::style::Color;

use crate::app::export::Canvas;
use crate::app::palette::rgb;
use crate::app::player::Picture;
use crate::app::terminal::graphics::ImageFormat;

const BLACK: [u8; 3] = [0; 3];
const WHITE: [u8; 3] = [255; 3];

/// Where and how a picture is shown.
#[derive(Clone, PartialEq)]
pub(in crate::app::terminal) struct Placement {
    top_left: Position,
    /// The size of a cell in pixels.
    pub cell: Size,
    pub canvas: Canvas,
    pub format: ImageFormat,
}

impl Placement {
    /// Centres the picture in its area, enlarged by the largest whole factor that fits.
    pub fn new(picture: Picture, cell: Size, format: ImageFormat) -> Self {
        let Picture { viewer, style, .. } = picture;
        let bitmap = viewer.display().front();
        let scale = picture.image_scale(cell);
        let color = style.fg.unwrap_or(Color::Reset);
        // An image cannot have the terminal's own background, so black lines get a white one.
        let default_background = if rgb(color) == BLACK { WHITE } else { BLACK };
        let background = style.bg.map_or(default_background, rgb);
        let copper = viewer.display().copper().cloned();
        let canvas = Canvas { bitmap: (bitmap.width(), bitmap.height()), scale, color, background, copper };
        Self { top_left: picture.covered_cells().as_position(), cell, canvas, format }
    }

    /// Moves the cursor to a cell, counted from the image's top left corner.
    pub fn write_cursor_move(&self, column: u16, row: u16, out: &mut Vec<u8>) -> io::Result<()> {
        write!(out, "\x1b[{};{}H", self.top_left.y + row + 1, self.top_left.x + column + 1)
    }
}
