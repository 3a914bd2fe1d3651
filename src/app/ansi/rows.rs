//! Writes cells as lines of text with colour codes, for a banner or a previewer.

use std::io::{self, Write};

use ratatui::buffer::Buffer;

use super::attributes::Attributes;
use crate::app::palette::ColorDepth;

/// The cursor is never moved, and each line ends in the default colours, so any of the lines can be shown alone.
pub(crate) fn write_rows(buffer: &Buffer, depth: ColorDepth, out: &mut impl Write) -> io::Result<()> {
    let mut line = Vec::new();
    for row in buffer.content.chunks(buffer.area.width.into()) {
        line.clear();
        let mut current = Attributes::PLAIN;
        for cell in row {
            current.change_for(cell.symbol(), Attributes::of(cell).quantize(depth), &mut line);
            line.extend_from_slice(cell.symbol().as_bytes());
        }
        if current != Attributes::PLAIN {
            Attributes::PLAIN.write(&mut line);
        }
        line.push(b'\n');
        out.write_all(&line)?;
    }
    Ok(())
}
