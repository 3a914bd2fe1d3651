//! Writes still and animated PNG images.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use png::{BitDepth, ColorType, Encoder, EncodingError, Filter, Writer};

use super::canvas::{Canvas, Region};
use super::color_image::{ColorImage, Frame};
use super::color_table::{ColorTable, MAX_COLORS};
use crate::amiga::{BitMap, VideoStandard};

/// The zlib level for images that are sent to a terminal during play, where speed matters more than size.
const FAST_COMPRESSION_LEVEL: u32 = 2;
/// The byte that starts an unfiltered row.
const FILTER_NONE: u8 = 0;

/// Writes a PNG. Several frames make an animated one, and viewers that do not support those show the first frame.
///
/// If the first frame has a colour layer, the image is RGB. Otherwise it is indexed, and has one bit per pixel unless
/// there is a copper gradient.
pub(crate) struct PngWriter<W: Write> {
    writer: Writer<W>,
    canvas: Canvas,
    is_rgb: bool,
    rows: Vec<u8>,
}

/// Unwraps an I/O error. The png crate's own conversion would lose its kind, which is needed to detect a closed pipe.
fn io_error(error: EncodingError) -> io::Error {
    if let EncodingError::IoError(error) = error { error } else { io::Error::other(error) }
}

impl<W: Write> PngWriter<W> {
    /// Writes the header that suits `first`, but not that frame itself.
    pub fn new(out: W, canvas: Canvas, first: Frame, frames: u32, standard: VideoStandard) -> io::Result<Self> {
        let is_rgb = first.colors.is_in_use();
        let mut encoder = if is_rgb { rgb_encoder(out, &canvas) } else { bitmap_encoder(out, &canvas) };
        if frames > 1 {
            encoder.set_animated(frames, 0).map_err(io_error)?;
            // The delay is a fraction of a second. Both of its terms are scaled, because the field rate is not whole.
            encoder.set_frame_delay(1000, (1000.0 * standard.fields_per_second()).round() as u16).map_err(io_error)?;
        }
        Ok(Self { writer: encoder.write_header().map_err(io_error)?, canvas, is_rgb, rows: Vec::new() })
    }

    pub fn frame(&mut self, frame: Frame) -> io::Result<()> {
        let rows = if self.is_rgb {
            ColorImage::new(frame, &self.canvas, true).write_rgb(self.canvas.scale, &mut self.rows);
            &self.rows
        } else {
            scanlines(frame.bitmap, &self.canvas, &mut self.rows)
        };
        self.writer.write_image_data(rows).map_err(io_error)
    }

    pub fn finish(self) -> io::Result<()> {
        self.writer.finish().map_err(io_error)
    }
}

fn rgb_encoder<W: Write>(out: W, canvas: &Canvas) -> Encoder<'static, W> {
    let (width, height) = canvas.size();
    let mut encoder = Encoder::new(out, width.into(), height.into());
    encoder.set_color(ColorType::Rgb);
    // Filters predict bytes from their neighbours, which does not help with a few exact colours or with indices.
    encoder.set_filter(Filter::NoFilter);
    encoder
}

fn indexed_encoder<W: Write>(out: W, canvas: &Canvas, palette: Vec<u8>) -> Encoder<'static, W> {
    let mut encoder = rgb_encoder(out, canvas);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(palette);
    encoder
}

fn bitmap_encoder<W: Write>(out: W, canvas: &Canvas) -> Encoder<'static, W> {
    let mut encoder = indexed_encoder(out, canvas, canvas.palette());
    encoder.set_depth(if canvas.line_color_count() == 1 { BitDepth::One } else { BitDepth::Eight });
    encoder
}

/// Encodes a bitmap as a still image for a terminal.
pub(super) fn quick_png(bitmap: &BitMap, canvas: &Canvas) -> io::Result<Vec<u8>> {
    let mut png = Vec::new();
    write_quickly(bitmap_encoder(&mut png, canvas), scanlines(bitmap, canvas, &mut Vec::new()), canvas)?;
    Ok(png)
}

/// Encodes a still image for a terminal. It is indexed if that loses nothing, which leaves a third to compress.
pub(super) fn quick_color_png(image: &ColorImage, canvas: &Canvas) -> io::Result<Vec<u8>> {
    let (mut png, mut rows) = (Vec::new(), Vec::new());
    let table = ColorTable::new(image, MAX_COLORS);
    let encoder = if table.is_exact {
        image.write_pixels(&image.whole(), canvas.scale, |ink| [table.entry(ink)], &mut rows);
        indexed_encoder(&mut png, canvas, table.colors.concat())
    } else {
        image.write_rgb(canvas.scale, &mut rows);
        rgb_encoder(&mut png, canvas)
    };
    write_quickly(encoder, &rows, canvas)?;
    Ok(png)
}

/// Writes a whole still image. The result is a tenth larger than that of [`PngWriter`], but it is made several times
/// as fast, because the png crate compresses hard and one row at a time.
fn write_quickly(encoder: Encoder<impl Write>, rows: &[u8], canvas: &Canvas) -> io::Result<()> {
    let mut unfiltered = Vec::with_capacity(2 * rows.len());
    for row in rows.chunks(rows.len() / usize::from(canvas.size().1)) {
        unfiltered.push(FILTER_NONE);
        unfiltered.extend_from_slice(row);
    }
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::new(FAST_COMPRESSION_LEVEL));
    zlib.write_all(&unfiltered)?;
    let mut writer = encoder.write_header().map_err(io_error)?;
    writer.write_chunk(png::chunk::IDAT, &zlib.finish()?).map_err(io_error)?;
    writer.finish().map_err(io_error)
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
