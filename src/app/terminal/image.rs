//! Shows the picture as a sixel or kitty image on the terminal's screen.

use std::io::{self, Write};
use std::ops::Range;

use ratatui::layout::{Position, Size};
use ratatui::style::Color;

use super::graphics::ImageFormat;
use super::guard::{DELETE_KITTY_IMAGES, delete_kitty_images_on_restore};
use crate::amiga::BitMap;
use crate::app::export::{Canvas, SIXEL_BAND_HEIGHT, SixelEncoder, write_kitty};
use crate::app::palette::rgb;
use crate::app::player::Picture;

/// xterm drops whatever lies beyond this width or height in one sixel image, so larger pictures are sent as tiles.
const MAX_TILE_PIXELS: u16 = 1000;
/// The control keys of two kitty images, which are used in turn for double buffering. Replacing a single image would
/// blank it while the new one is on its way.
const KITTY_KEYS: [&str; 2] = [",i=8501,p=1,C=1", ",i=8502,p=1,C=1"];
const BLACK: [u8; 3] = [0; 3];
const WHITE: [u8; 3] = [255; 3];

/// Where and how a picture is shown.
#[derive(Clone, PartialEq)]
pub(super) struct Placement {
    top_left: Position,
    /// The size of a cell in pixels.
    cell: Size,
    canvas: Canvas,
    format: ImageFormat,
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
    fn write_cursor_move(&self, column: u16, row: u16, out: &mut Vec<u8>) -> io::Result<()> {
        write!(out, "\x1b[{};{}H", self.top_left.y + row + 1, self.top_left.x + column + 1)
    }

    fn write_sixel_tiles(&self, bitmap: &BitMap, encoder: &mut SixelEncoder, out: &mut Vec<u8>) -> io::Result<()> {
        let (width, height) = self.canvas.size();
        for rows in tile_spans(height, self.cell.height) {
            for columns in tile_spans(width, self.cell.width) {
                self.write_cursor_move(columns.first_cell, rows.first_cell, out)?;
                encoder.encode(bitmap, &self.canvas, [columns.pixels, rows.pixels.clone()], out);
            }
        }
        Ok(())
    }
}

/// The extent of a sixel tile along one axis.
struct TileSpan {
    first_cell: u16,
    pixels: Range<usize>,
}

/// Splits `length` pixels into tiles. They begin on cell boundaries and, if possible, on those of sixel bands too.
fn tile_spans(length: u16, cell_length: u16) -> impl Iterator<Item = TileSpan> {
    let max_length = MAX_TILE_PIXELS / cell_length * cell_length;
    let is_aligned =
        |length: &u16| length.is_multiple_of(cell_length) && length.is_multiple_of(SIXEL_BAND_HEIGHT as u16);
    let tile_length = (cell_length..=max_length).rev().find(is_aligned).unwrap_or(max_length);
    (0..length).step_by(tile_length.into()).map(move |start| TileSpan {
        first_cell: start / cell_length,
        pixels: start.into()..length.min(start + tile_length).into(),
    })
}

/// Tracks the image that the terminal shows, so that an unchanged one is not sent again.
#[derive(Default)]
pub(super) struct ImageScreen {
    placement: Option<Placement>,
    /// The bitplane that is on the screen. It is empty if there is none.
    shown_plane: Vec<u8>,
    sixel: SixelEncoder,
    /// The index of the kitty image that may be on the screen.
    kitty_image: Option<usize>,
}

impl ImageScreen {
    /// Sets where the next image goes, if anywhere. Returns whether that has changed, so the screen must be cleared.
    pub fn set_placement(&mut self, placement: Option<Placement>) -> bool {
        let has_changed = self.placement != placement;
        self.placement = placement;
        has_changed
    }

    /// Makes the next update send the image again, because the screen may have been cleared.
    pub fn invalidate(&mut self) {
        self.shown_plane.clear();
    }

    /// Appends the bytes that bring the image up to date, if it has changed.
    pub fn update(&mut self, picture: Option<Picture>, out: &mut Vec<u8>) -> io::Result<()> {
        let uses_kitty = self.placement.as_ref().is_some_and(|placement| placement.format == ImageFormat::Kitty);
        if !uses_kitty && self.kitty_image.is_some() {
            self.kitty_image = None;
            out.extend(DELETE_KITTY_IMAGES.concat());
        }
        let (Some(placement), Some(picture)) = (&self.placement, picture) else { return Ok(()) };
        let bitmap = picture.viewer.display().front();
        if self.shown_plane == bitmap.plane() {
            return Ok(());
        }
        bitmap.plane().clone_into(&mut self.shown_plane);
        match placement.format {
            ImageFormat::Sixel => placement.write_sixel_tiles(bitmap, &mut self.sixel, out),
            ImageFormat::Kitty => {
                delete_kitty_images_on_restore();
                let image = if self.kitty_image == Some(0) { 1 } else { 0 };
                self.kitty_image = Some(image);
                placement.write_cursor_move(0, 0, out)?;
                write_kitty(bitmap, &placement.canvas, KITTY_KEYS[image], out)?;
                out.write_all(DELETE_KITTY_IMAGES[1 - image])
            }
        }
    }
}
