//! Encodes frames as text, images and recordings, for any writer.

mod canvas;
mod cast;
mod color_image;
mod color_table;
mod gif;
mod kitty;
mod png;
mod sixel;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

pub(crate) use canvas::Canvas;
pub(crate) use cast::CastWriter;
pub(crate) use color_image::{ColorImage, Frame};
pub(crate) use kitty::KittyUpload;
use ratatui::buffer::Buffer;
pub(crate) use sixel::{ColorSixelEncoder, SIXEL_BAND_HEIGHT, SixelEncoder, write_sixel};

pub(crate) use self::gif::{GIF_FRAMES_PER_SECOND, GifWriter};
pub(crate) use self::png::PngWriter;

use crate::amiga::BitMap;

/// Writes a line for each row, with a space for each empty cell and no escape codes.
pub(crate) fn write_text(buffer: &Buffer, out: &mut impl Write) -> io::Result<()> {
    for row in buffer.content.chunks(buffer.area.width.into()) {
        for cell in row {
            out.write_all(cell.symbol().as_bytes())?;
        }
        out.write_all(b"\n")?;
    }
    Ok(())
}

/// Writes a binary PBM image, whose rows are packed just as a bitplane's are.
pub(crate) fn write_pbm(bitmap: &BitMap, out: &mut impl Write) -> io::Result<()> {
    write!(out, "P4\n{} {}\n", bitmap.width(), bitmap.height())?;
    out.write_all(bitmap.plane())
}
