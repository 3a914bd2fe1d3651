//! Writes animated GIF images.

use std::io::{self, Write};
use std::ops::Range;

use gif::{DisposalMethod, Encoder, EncodingError, Repeat};

use super::canvas::{Canvas, Region};
use super::color_image::{ColorImage, Frame};
use super::color_table::{ColorTable, MAX_COLORS};
use crate::amiga::BitMap;

/// Writes a looping GIF, in which each frame holds only the rectangle that has changed. A frame with a colour layer
/// has a palette of its own.
pub(crate) struct GifWriter<W: Write> {
    encoder: Encoder<W>,
    canvas: Canvas,
    previous_frame: Option<Shown>,
    pixels: Vec<u8>,
}

enum Shown {
    Lines(BitMap),
    Color(ColorImage),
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

    pub fn frame(&mut self, frame: Frame) -> io::Result<()> {
        let Frame { bitmap, .. } = frame;
        let current = frame.in_color(&self.canvas).map_or_else(|| Shown::Lines(bitmap.clone()), Shown::Color);
        let changes = match (&self.previous_frame, &current) {
            (Some(Shown::Lines(previous)), Shown::Lines(current)) => changed_bits(previous, current),
            (Some(Shown::Color(previous)), Shown::Color(current)) => changed_colors(previous, current),
            _ => Some(Region::whole(bitmap)),
        };
        // A GIF frame cannot be empty.
        let region = changes.unwrap_or(Region { columns: 0..1, rows: 0..1 });
        let palette = if let Shown::Color(image) = &current {
            let table = ColorTable::new(image, MAX_COLORS);
            image.write_pixels(&region, self.canvas.scale, |ink| [table.entry(ink)], &mut self.pixels);
            Some(table.colors.concat())
        } else {
            self.canvas.fill_indices(bitmap, &region, &mut self.pixels);
            None
        };
        self.previous_frame = Some(current);
        let scaled = |length: usize| (length * usize::from(self.canvas.scale)) as u16;
        let frame = gif::Frame {
            palette,
            delay: FRAME_DELAY_CENTISECONDS,
            dispose: DisposalMethod::Keep,
            left: scaled(region.columns.start),
            top: scaled(region.rows.start),
            width: scaled(region.columns.len()),
            height: scaled(region.rows.len()),
            buffer: self.pixels.as_slice().into(),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(io_error)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(io_error)
    }
}

/// Returns a bounding box of the pixels that differ, widened to whole bytes.
fn changed_bits(previous: &BitMap, current: &BitMap) -> Option<Region> {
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
    changed_rows.map(|rows| Region { columns: left..right.min(current.width().into()), rows })
}

/// Returns the bounding box of the pixels that differ.
fn changed_colors(previous: &ColorImage, current: &ColorImage) -> Option<Region> {
    let changed_rows = current.whole().rows.filter_map(|y| {
        let differences = || previous.row(y).iter().zip(current.row(y)).map(|(before, now)| before != now);
        let first = differences().position(|differs| differs)?;
        let last = differences().rposition(|differs| differs)?;
        Some(Region { columns: first..last + 1, rows: y..y + 1 })
    });
    changed_rows.reduce(|above, row| Region {
        columns: above.columns.start.min(row.columns.start)..above.columns.end.max(row.columns.end),
        rows: above.rows.start..row.rows.end,
    })
}
