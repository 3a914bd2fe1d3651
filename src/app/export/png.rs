//! Writes still and animated PNG images.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use png::{BitDepth, ColorType, Encoder, EncodingError, Filter, Writer};

use super::canvas::{Canvas, Region};
use crate::amiga::{BitMap, VideoStandard};

/// The zlib level for images that are sent to a terminal during play, where speed matters more than size.
const FAST_COMPRESSION_LEVEL: u32 = 2;
/// The byte that starts an unfiltered row.
const FILTER_NONE: u8 = 0;

/// Writes an indexed PNG, which has one bit per pixel unless there is a copper gradient. Several frames make an
/// animated PNG, and viewers that do not support those show the first frame.
pub(crate) struct PngWriter<W: Write> {
    writer: Writer<W>,
    canvas: Canvas,
    rows: Vec<u8>,
}

/// Unwraps an I/O error. The png crate's own conversion would lose its kind, which is needed to detect a closed pipe.
fn io_error(error: EncodingError) -> io::Error {
    if let EncodingError::IoError(error) = error { error } else { io::Error::other(error) }
}

impl<W: Write> PngWriter<W> {
    pub fn new(out: W, canvas: Canvas, frames: u32, standard: VideoStandard) -> io::Result<Self> {
        let (width, height) = canvas.size();
        let mut encoder = Encoder::new(out, width.into(), height.into());
        encoder.set_color(ColorType::Indexed);
        encoder.set_depth(if canvas.line_color_count() == 1 { BitDepth::One } else { BitDepth::Eight });
        // Filters predict bytes from their neighbours, which does not help with palette indices.
        encoder.set_filter(Filter::NoFilter);
        encoder.set_palette(canvas.palette());
        if frames > 1 {
            encoder.set_animated(frames, 0).map_err(io_error)?;
            // The delay is a fraction of a second. Both of its terms are scaled, because the field rate is not whole.
            encoder.set_frame_delay(1000, (1000.0 * standard.fields_per_second()).round() as u16).map_err(io_error)?;
        }
        Ok(Self { writer: encoder.write_header().map_err(io_error)?, canvas, rows: Vec::new() })
    }

    pub fn frame(&mut self, bitmap: &BitMap) -> io::Result<()> {
        self.writer.write_image_data(scanlines(bitmap, &self.canvas, &mut self.rows)).map_err(io_error)
    }

    /// Writes the only frame of a still image. The result is a tenth larger than that of [`frame`](Self::frame), but it
    /// is made several times as fast, because the png crate compresses hard and one row at a time.
    pub fn write_single_frame_fast(&mut self, bitmap: &BitMap) -> io::Result<()> {
        let rows = scanlines(bitmap, &self.canvas, &mut self.rows);
        let mut unfiltered = Vec::with_capacity(2 * rows.len());
        for row in rows.chunks(rows.len() / usize::from(self.canvas.size().1)) {
            unfiltered.push(FILTER_NONE);
            unfiltered.extend_from_slice(row);
        }
        let mut zlib = ZlibEncoder::new(Vec::new(), Compression::new(FAST_COMPRESSION_LEVEL));
        zlib.write_all(&unfiltered)?;
        self.writer.write_chunk(png::chunk::IDAT, &zlib.finish()?).map_err(io_error)
    }

    pub fn finish(self) -> io::Result<()> {
        self.writer.finish().map_err(io_error)
    }
}

/// Returns the image's packed rows. They are the bitplane itself if no conversion is needed, and otherwise they are
/// built in `rows`.
fn scanlines<'a>(bitmap: &'a BitMap, canvas: &Canvas, rows: &'a mut Vec<u8>) -> &'a [u8] {
    if canvas.line_color_count() > 1 {
        canvas.fill_indices(bitmap, &Region::whole(bitmap), rows);
        return rows;
    }
    let width = usize::from(canvas.size().0);
    let scale = usize::from(canvas.scale);
    if scale == 1 {
        return bitmap.plane();
    }
    rows.clear();
    for y in 0..bitmap.height().into() {
        let start = rows.len();
        rows.resize(start + width.div_ceil(8), 0);
        for x in bitmap.lit_in_row(y).flat_map(|x| x * scale..(x + 1) * scale) {
            rows[start + x / 8] |= 0x80 >> (x % 8);
        }
        for _ in 1..scale {
            rows.extend_from_within(start..start + width.div_ceil(8));
        }
    }
    rows
}
