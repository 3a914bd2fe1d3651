//! Encodes a frame as one synchronized update, which holds the cells and the image that have changed.

use std::io;
use std::time::Duration;

use crossterm::{QueueableCommand, terminal};
use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use super::capacity::Capacity;
use super::fill_policy::{FillPolicy, FillSummary, Plan};
use super::graphics::ImageFormat;
use super::image::{ImageScreen, Placement};
use crate::app::ansi::{AnsiScreen, Saving};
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
    policy: FillPolicy,
    /// How the last picture was shown. It is `None` if that had no fill.
    fill_plan: Option<Plan>,
    bytes: Vec<u8>,
}

impl Screen {
    pub fn new(size: Size, depth: ColorDepth) -> Self {
        Self {
            cells: AnsiScreen::new(size, depth),
            depth,
            glyphs: None,
            image: ImageScreen::default(),
            policy: FillPolicy::default(),
            fill_plan: None,
            bytes: Vec::with_capacity(INITIAL_CAPACITY),
        }
    }

    pub fn size(&self) -> Size {
        self.cells.size()
    }

    /// Makes the next update start from a cleared screen of this size.
    pub fn invalidate(&mut self, size: Size) {
        self.image.invalidate();
        self.policy.invalidate();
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

    /// Whether the screen shows less than the last picture, so that further updates are needed.
    pub fn is_incomplete(&self) -> bool {
        self.fill_plan == Some(Plan::Lines) || self.cells.has_deferred_cells() || self.image.is_incomplete()
    }

    pub fn update(
        &mut self,
        picture: Option<Picture>,
        capacity: Capacity,
        now: Duration,
        text: impl FnOnce(&mut Buffer),
    ) -> io::Result<&mut Vec<u8>> {
        let fill = picture.and_then(FillSummary::of);
        let plan = self.policy.plan(fill, capacity, now);
        let showed_fill = self.fill_plan.is_some_and(Plan::shows_fill);
        self.fill_plan = fill.map(|_| plan);
        let in_cells = picture.filter(|picture| picture.cell.is_none());
        let saving = match self.fill_plan {
            _ if in_cells.is_none() => Saving::None,
            Some(Plan::Piece(bytes)) => Saving::DeferColorAfter(bytes),
            Some(Plan::Lines) | None if showed_fill => Saving::MayClear,
            _ => Saving::None,
        };
        synchronized(&mut self.bytes, |bytes| {
            // Text goes first, because it may clear the screen and because it answers a key sooner on a slow link.
            bytes.extend_from_slice(self.cells.update_saving(saving, |buffer| {
                if let Some(picture) = in_cells {
                    picture.paint(plan.shows_fill(), buffer);
                }
                text(buffer);
            }));
            self.image.update(picture, plan, bytes)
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
