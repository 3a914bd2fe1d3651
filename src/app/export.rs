//! Frames as bytes, for any writer.

mod cast;
mod gif;
mod kitty;
mod png;
mod sixel;

use std::io::{self, Write};
use std::ops::Range;

pub(crate) use cast::CastWriter;
pub(crate) use kitty::write_kitty;
use ratatui::buffer::Buffer;
use ratatui::style::Color;
pub(crate) use sixel::{BAND, SixelEncoder};

pub(crate) use self::gif::{GIF_FRAMES_A_SECOND, GifWriter};
pub(crate) use self::png::PngWriter;

use super::palette::rgb;
use crate::amiga::{BitMap, Copper};

/// How bitmaps of some size become images: lit pixels in a colour on a background, each a square of `scale`.
#[derive(Clone, PartialEq)]
pub(crate) struct Canvas {
    pub bitmap: (u16, u16),
    pub scale: u16,
    pub color: Color,
    pub background: [u8; 3],
    /// It outranks `color`.
    pub copper: Option<Copper>,
}

impl Canvas {
    pub const MAX_PIXELS: u16 = 16_384;

    pub fn is_within_limit(&self) -> bool {
        self.bitmap.0.max(self.bitmap.1).saturating_mul(self.scale) <= Self::MAX_PIXELS
    }

    pub fn size(&self) -> (u16, u16) {
        (self.bitmap.0 * self.scale, self.bitmap.1 * self.scale)
    }

    /// Its colours besides the background: a band of rows has one.
    fn bands(&self) -> u16 {
        if self.copper.is_some() { self.bitmap.1.min(255) } else { 1 }
    }

    fn line_color(&self, band: u16, bands: u16) -> [u8; 3] {
        self.copper.as_ref().map_or(rgb(self.color), |copper| copper.color(band, bands))
    }

    /// Red, green and blue of the background, and then of each band.
    fn palette(&self) -> Vec<u8> {
        let lines = (0..self.bands()).map(|band| self.line_color(band, self.bands()));
        [self.background].into_iter().chain(lines).flatten().collect()
    }

    /// Fills `pixels` with a palette index for each image pixel of a part of `bitmap`.
    fn index(&self, bitmap: &BitMap, [columns, rows]: &[Range<usize>; 2], pixels: &mut Vec<u8>) {
        let scale = usize::from(self.scale);
        let width = columns.len() * scale;
        pixels.clear();
        for y in rows.clone() {
            let (start, band) = (pixels.len(), y * usize::from(self.bands()) / usize::from(self.bitmap.1));
            pixels.resize(start + width, 0);
            for x in bitmap.lit_in_row(y).filter(|x| columns.contains(x)) {
                pixels[start + (x - columns.start) * scale..][..scale].fill(1 + band as u8);
            }
            (1..scale).for_each(|_| pixels.extend_from_within(start..start + width));
        }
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
