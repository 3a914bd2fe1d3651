use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use png::{BitDepth, ColorType, Encoder, EncodingError, Filter, Writer};

use super::Canvas;
use crate::amiga::{BitMap, VideoStandard};

/// A PNG, one bit deep unless it has a copper gradient. Several frames make an animated one, which viewers that know no better show as its first frame.
pub(crate) struct PngWriter<W: Write> {
    writer: Writer<W>,
    canvas: Canvas,
    rows: Vec<u8>,
}

/// The crate's own conversion would lose the kind, by which a closed pipe is known.
fn io_error(error: EncodingError) -> io::Error {
    if let EncodingError::IoError(error) = error { error } else { io::Error::other(error) }
}

impl<W: Write> PngWriter<W> {
    pub fn new(out: W, canvas: Canvas, frames: u32, standard: VideoStandard) -> io::Result<Self> {
        let (width, height) = canvas.size();
        let mut encoder = Encoder::new(out, width.into(), height.into());
        encoder.set_color(ColorType::Indexed);
        encoder.set_depth(if canvas.bands() == 1 { BitDepth::One } else { BitDepth::Eight });
        // Filters predict bytes from their neighbours, which does nothing for indices.
        encoder.set_filter(Filter::NoFilter);
        encoder.set_palette(canvas.palette());
        if frames > 1 {
            encoder.set_animated(frames, 0).map_err(io_error)?;
            encoder.set_frame_delay(1000, (1000.0 * standard.fields_per_second()).round() as u16).map_err(io_error)?;
        }
        Ok(Self { writer: encoder.write_header().map_err(io_error)?, canvas, rows: Vec::new() })
    }

    pub fn frame(&mut self, bitmap: &BitMap) -> io::Result<()> {
        self.writer.write_image_data(rows(bitmap, &self.canvas, &mut self.rows)).map_err(io_error)
    }

    /// The only frame, a tenth larger and several times as fast: the crate compresses hard, and row by row.
    pub fn quick_frame(&mut self, bitmap: &BitMap) -> io::Result<()> {
        let rows = rows(bitmap, &self.canvas, &mut self.rows);
        let mut unfiltered = Vec::with_capacity(2 * rows.len());
        for row in rows.chunks(rows.len() / usize::from(self.canvas.size().1)) {
            unfiltered.push(0);
            unfiltered.extend_from_slice(row);
        }
        let mut zlib = ZlibEncoder::new(Vec::new(), Compression::new(2));
        zlib.write_all(&unfiltered)?;
        self.writer.write_chunk(png::chunk::IDAT, &zlib.finish()?).map_err(io_error)
    }

    pub fn finish(self) -> io::Result<()> {
        self.writer.finish().map_err(io_error)
    }
}

/// The image as a PNG's rows: the bitplane itself if that will do, and else made in `rows`.
fn rows<'a>(bitmap: &'a BitMap, canvas: &Canvas, rows: &'a mut Vec<u8>) -> &'a [u8] {
    if canvas.bands() > 1 {
        canvas.index(bitmap, &[0..bitmap.width().into(), 0..bitmap.height().into()], rows);
        return rows;
    }
    let (width, scale) = (usize::from(canvas.size().0), usize::from(canvas.scale));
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
        (1..scale).for_each(|_| rows.extend_from_within(start..start + width.div_ceil(8)));
    }
    rows
}
