//! Writes animated GIF images.

use std::io::{self, Write};
use std::ops::Range;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::canvas::{Canvas, Region};
use crate::amiga::BitMap;

/// Writes a looping GIF, in which each frame holds only the rectangle that has changed.
pub(crate) struct GifWriter<W: Write> {
    encoder: Encoder<W>,
    canvas: Canvas,
    previous_frame: Option<BitMap>,
    pixels: Vec<u8>,
}

/// This is the shortest delay between frames that browsers honour.
const FRAME_DELAY_CENTISECONDS: u16 = 2;
pub(crate) const GIF_FRAMES_PER_SECOND: f64 = 100.0 / FRAME_DELAY_CENTISECONDS as f64;

/// Unwraps an I/O error, so that its kind is kept.
fn io_error(error: EncodingError) -> io::Error {
    if let EncodingError::Io(error) = error { error } else { io::Error::other(error) }
}

impl<W: Write> GifWriter<W> {
    pub fn new(out: W, canvas: Canvas) -> io::Result<Self> {
        let (width, height) = canvas.size();
        let mut encoder = Encoder::new(out, width, height, &canvas.palette()).map_err(io_error)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io_error)?;
        Ok(Self { encoder, canvas, previous_frame: None, pixels: Vec::new() })
    }

    pub fn frame(&mut self, bitmap: &BitMap) -> io::Result<()> {
        let region = match &self.previous_frame {
            Some(previous) => changed_region(previous, bitmap),
            None => Region::whole(bitmap),
        };
        self.previous_frame = Some(bitmap.clone());
        self.canvas.fill_indices(bitmap, &region, &mut self.pixels);
        let scaled = |length: usize| (length * usize::from(self.canvas.scale)) as u16;
        let frame = Frame {
            delay: FRAME_DELAY_CENTISECONDS,
            dispose: DisposalMethod::Keep,
            left: scaled(region.columns.start),
            top: scaled(region.rows.start),
            width: scaled(region.columns.len()),
            height: scaled(region.rows.len()),
            buffer: self.pixels.as_slice().into(),
            ..Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(io_error)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(io_error)
    }
}

/// Returns a bounding box of the pixels that differ, widened to whole bytes. A GIF frame cannot be empty, so the box is
/// one pixel if nothing differs.
fn changed_region(previous: &BitMap, current: &BitMap) -> Region {
    let mut left = usize::MAX;
    let mut right = 0;
    let mut changed_rows: Option<Range<usize>> = None;
    for y in (0..current.height().into()).filter(|&y| previous.row(y) != current.row(y)) {
        for byte in (0..current.bytes_per_row()).filter(|&byte| previous.row(y)[byte] != current.row(y)[byte]) {
            left = left.min(8 * byte);
            right = right.max(8 * byte + 8);
        }
        let top = changed_rows.map_or(y, |rows| rows.start);
        changed_rows = Some(top..y + 1);
    }
    match changed_rows {
        Some(rows) => Region { columns: left..right.min(current.width().into()), rows },
        None => Region { columns: 0..1, rows: 0..1 },
    }
}
