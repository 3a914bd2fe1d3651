//! A frame as bytes: the cells and the image that changed, in one synchronized update.

use std::io;

use crossterm::{QueueableCommand, terminal};
use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use super::image::{ImageScreen, Placement};
use crate::app::ansi::AnsiScreen;
use crate::app::palette::ColorDepth;
use crate::app::player::Picture;
use crate::viewer::Glyphs;

/// What the terminal shows. An update's bytes are none if that stays the same, and the caller may add to them.
pub(super) struct Screen {
    cells: AnsiScreen,
    depth: ColorDepth,
    glyphs: Option<Glyphs>,
    image: ImageScreen,
    bytes: Vec<u8>,
}

impl Screen {
    pub fn new(size: Size, depth: ColorDepth) -> Self {
        let (cells, bytes) = (AnsiScreen::new(size, depth), Vec::with_capacity(1 << 16));
        Self { cells, depth, glyphs: None, image: ImageScreen::default(), bytes }
    }

    pub fn size(&self) -> Size {
        self.cells.size()
    }

    /// The next update starts from a cleared screen of this size.
    pub fn forget(&mut self, size: Size) {
        self.image.forget();
        self.cells = AnsiScreen::new(size, self.depth);
    }

    /// Takes note of how `picture` is to be shown. Returns whether the last must be cleared away.
    pub fn prepare(&mut self, picture: Picture, uses_kitty: bool) -> bool {
        let glyphs = picture.viewer.glyphs();
        // Glyphs that the terminal did not know may have left cells out of place.
        let has_other_glyphs = self.glyphs.replace(glyphs).is_some_and(|before| before != glyphs);
        self.image.place(picture.cell.map(|cell| Placement::new(picture, cell, uses_kitty))) || has_other_glyphs
    }

    pub fn update(&mut self, picture: Option<Picture>, text: impl FnOnce(&mut Buffer)) -> io::Result<&mut Vec<u8>> {
        synchronized(&mut self.bytes, |bytes| {
            // Text first, as it may begin by clearing the screen, and on a slow link it answers a key sooner.
            bytes.extend_from_slice(self.cells.update(|buffer| {
                if let Some(picture) = picture.filter(|picture| picture.cell.is_none()) {
                    picture.paint(buffer);
                }
                text(buffer);
            }));
            self.image.update(picture, bytes)
        })
    }

    pub fn update_row(&mut self, row: u16, text: impl FnOnce(&mut Buffer)) -> io::Result<&mut Vec<u8>> {
        synchronized(&mut self.bytes, |bytes| {
            bytes.extend_from_slice(self.cells.update_row(row, text));
            Ok(())
        })
    }
}

fn synchronized(bytes: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<&mut Vec<u8>> {
    bytes.clear();
    let empty = bytes.queue(terminal::BeginSynchronizedUpdate)?.len();
    write(bytes)?;
    if bytes.len() == empty {
        bytes.clear();
        return Ok(bytes);
    }
    // The reply from the first column cannot be taken for F3.
    bytes.push(b'\r');
    bytes.queue(terminal::EndSynchronizedUpdate)
}
