//! Frames as bytes, for any writer.

mod cast;
mod gif;
mod png;

use std::io::{self, Write};

pub(crate) use cast::CastWriter;
use ratatui::buffer::Buffer;
use ratatui::style::Color;

pub(crate) use self::gif::{GIF_FRAMES_A_SECOND, GifWriter};
pub(crate) use self::png::PngWriter;

use super::palette::rgb;
use crate::amiga::BitMap;

/// How bitmaps of some size become images: lit pixels in a colour on black, each a square of `scale`.
#[derive(Clone, Copy)]
pub(crate) struct Canvas {
    pub bitmap: (u16, u16),
    pub scale: u16,
    pub color: Color,
}

impl Canvas {
    pub const MOST_PIXELS: u16 = 16_384;

    pub fn is_within_limit(self) -> bool {
        self.bitmap.0.max(self.bitmap.1).saturating_mul(self.scale) <= Self::MOST_PIXELS
    }

    fn size(self) -> (u16, u16) {
        (self.bitmap.0 * self.scale, self.bitmap.1 * self.scale)
    }

    fn palette(self) -> [u8; 6] {
        let [red, green, blue] = rgb(self.color);
        [0, 0, 0, red, green, blue]
    }
}

/// A line for each row, a space for an empty cell, and no escape codes.
pub(crate) fn write_text(buffer: &Buffer, out: &mut impl Write) -> io::Result<()> {
    for row in buffer.content.chunks(buffer.area.width.into()) {
        row.iter().try_for_each(|cell| out.write_all(cell.symbol().as_bytes()))?;
        out.write_all(b"\n")?;
    }
    Ok(())
}

/// Binary PBM, whose rows are packed just as a bitplane's are.
pub(crate) fn write_pbm(bitmap: &BitMap, out: &mut impl Write) -> io::Result<()> {
    write!(out, "P4\n{} {}\n", bitmap.width(), bitmap.height())?;
    out.write_all(bitmap.plane())
}
