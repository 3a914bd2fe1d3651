//! Encodes a frame as one synchronized update, which holds the cells and the image that have changed.

use std::io;

use crossterm::{QueueableCommand, terminal};
use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use super::graphics::ImageFormat;
use super::image::{ImageScreen, Placement};
use crate::app::ansi::AnsiScreen;
use crate::app::palette::ColorDepth;
use crate::app::player::Picture;
use crate::viewer::Glyphs;

/// This is enough for an ordinary frame of glyphs, so that the buffer seldom grows during play.
const INITIAL_CAPACITY: usize = 1 << 16;

/// Tracks what the terminal shows. An update returns the bytes to write, which are empty if nothing has changed. The
/// caller may append to them.
pub(super) struct Screen {
    cells: AnsiScreen,
    depth: ColorDepth,
    glyphs: Option<Glyphs>,
    image: ImageScreen,
    bytes: Vec<u8>,
}

impl Screen {
    pub fn new(size: Size, depth: ColorDepth) -> Self {
        Self {
            cells: AnsiScreen::new(size, depth),
            depth,
            glyphs: None,
            image: ImageScreen::default(),
            bytes: Vec::with_capacity(INITIAL_CAPACITY),
        }
    }

    pub fn size(&self) -> Size {
        self.cells.size()
    }

    /// Makes the next update start from a cleared screen of this size.
    pub fn invalidate(&mut self, size: Size) {
        self.image.invalidate();
        self.cells = AnsiScreen::new(size, self.depth);
    }

    /// Records how `picture` is to be shown. Returns whether the screen must be cleared first.
    pub fn prepare(&mut self, picture: Picture, format: ImageFormat) -> bool {
        let glyphs = picture.viewer.glyphs();
        // Glyphs that the terminal did not know may have left cells out of place.
        let glyphs_changed = self.glyphs.replace(glyphs).is_some_and(|before| before != glyphs);
        let placement = picture.cell.map(|cell| Placement::new(picture, cell, format));
        let placement_changed = self.image.set_placement(placement);
        placement_changed || glyphs_changed
    }

    pub fn update(&mut self, picture: Option<Picture>, text: impl FnOnce(&mut Buffer)) -> io::Result<&mut Vec<u8>> {
        synchronized(&mut self.bytes, |bytes| {
            // Text goes first, because it may clear the screen and because it answers a key sooner on a slow link.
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

/// Fills `bytes` with the output of `write` inside a synchronized update, or with nothing if there is no output.
fn synchronized(bytes: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<&mut Vec<u8>> {
    bytes.clear();
    let prefix_length = bytes.queue(terminal::BeginSynchronizedUpdate)?.len();
    write(bytes)?;
    if bytes.len() == prefix_length {
        bytes.clear();
        return Ok(bytes);
    }
    // A cursor report from the first column cannot be mistaken for F3 with a modifier, which has the same form.
    bytes.push(b'\r');
    bytes.queue(terminal::EndSynchronizedUpdate)
}
