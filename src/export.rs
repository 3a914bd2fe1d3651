//! Frames as bytes, for any writer.

mod ansi;

use std::io::{self, Write};

pub(crate) use ansi::AnsiScreen;
use ratatui::buffer::Buffer;

use crate::amiga::BitMap;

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
