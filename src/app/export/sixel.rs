//! Encodes an image as DEC sixel graphics.
//!
//! The image is divided into bands of six rows. Each column of a band is a sixel, which is written as one character,
//! and repeated sixels are run-length encoded. Each band is painted twice: in the background and in the line colour.

mod color;

use std::io::{self, Write};
use std::ops::Range;

pub(crate) use color::ColorSixelEncoder;

use super::canvas::Canvas;
use super::color_image::Frame;
use crate::amiga::BitMap;

/// The number of colour registers of a VT340. One of them is the background's.
const VT340_REGISTERS: usize = 16;
const TERMINATOR: &[u8] = b"\x1b\\";
/// The number of rows in a band.
pub(crate) const SIXEL_BAND_HEIGHT: usize = 6;
/// A sixel's character is this one plus its six bits.
const EMPTY_SIXEL: u8 = b'?';
/// A run such as `!4~` takes three bytes, so it only saves space from this length on.
const MIN_RUN_LENGTH: usize = 4;

/// Writes a whole frame as one image.
pub(crate) fn write_sixel(frame: Frame, canvas: &Canvas, out: &mut impl Write) -> io::Result<()> {
    let (width, height) = canvas.size();
    let whole = [0..width.into(), 0..height.into()];
    let mut bytes = Vec::new();
    match frame.in_color(canvas) {
        Some(image) => ColorSixelEncoder::new(&image, canvas.scale).encode(&image, whole, &mut bytes),
        None => SixelEncoder::default().encode(frame.bitmap, canvas, whole, &mut bytes),
    }
    out.write_all(&bytes)
}

/// Encodes a bitmap that has no colour layer.
#[derive(Default)]
pub(crate) struct SixelEncoder {
    /// The sixels of the current band, with the top row in the lowest bit.
    sixels: Vec<u8>,
}

impl SixelEncoder {
    /// Appends these columns and rows of the image. Every pixel in them is painted, and none outside.
    pub fn encode(&mut self, bitmap: &BitMap, canvas: &Canvas, [columns, rows]: [Range<usize>; 2], out: &mut Vec<u8>) {
        let scale = usize::from(canvas.scale);
        let height = usize::from(canvas.size().1);
        let colors = usize::from(canvas.line_color_count()).min(VT340_REGISTERS - 1);
        write_header(columns.len(), rows.len(), out);
        write_palette(canvas, colors as u16, out);
        for top in rows.clone().step_by(SIXEL_BAND_HEIGHT) {
            let band = top..rows.end.min(top + SIXEL_BAND_HEIGHT);
            self.transpose_band(bitmap, band.clone(), scale);
            out.extend_from_slice(if top == rows.start { b"#0" } else { b"-#0" });
            write_run((1 << band.len()) - 1, columns.len(), out);
            let sixels = &self.sixels[columns.clone()];
            if let Some(last) = sixels.iter().rposition(|&sixel| sixel != 0) {
                let _ = write!(out, "$#{}", 1 + top * colors / height);
                write_sixels(&sixels[..=last], out);
            }
        }
        out.extend_from_slice(TERMINATOR);
    }

    /// Converts the rows of a band into sixels, eight columns at a time.
    fn transpose_band(&mut self, bitmap: &BitMap, band: Range<usize>, scale: usize) {
        let width = 8 * bitmap.bytes_per_row();
        self.sixels.clear();
        self.sixels.resize(width * scale, 0);
        for (bit, y) in band.enumerate() {
            for (group, &byte) in self.sixels.as_chunks_mut::<8>().0.iter_mut().zip(bitmap.row(y / scale)) {
                // This spreads the byte's eight pixels over eight bytes. The multiplication moves the nth bit from the
                // top to the top of the nth byte, and the shift and the mask leave it as that byte's lowest bit.
                let spread = u64::from(byte).wrapping_mul(0x8040_2010_0804_0201) >> 7 & 0x0101_0101_0101_0101;
                *group = (u64::from_le_bytes(*group) | spread << bit).to_le_bytes();
            }
        }
        if scale == 1 {
            return;
        }
        // The sixels are widened in place, from the right, so that none is overwritten before it is read.
        for x in (0..width).rev() {
            let column = self.sixels[x];
            self.sixels[x * scale..][..scale].fill(column);
        }
    }
}

/// The header selects square pixels, and leaves unpainted pixels as they are, because erasing would flicker.
fn write_header(width: usize, height: usize, out: &mut Vec<u8>) {
    let _ = write!(out, "\x1bP9;1q\"1;1;{width};{height}");
}

/// Defines colour register 0 as the background, and the next `line_colors` registers as the stripes of the canvas.
fn write_palette(canvas: &Canvas, line_colors: u16, out: &mut Vec<u8>) {
    let stripes = (0..line_colors).map(|stripe| canvas.line_color(stripe, line_colors));
    for (register, color) in [canvas.background].into_iter().chain(stripes).enumerate() {
        write_register(register, color, out);
    }
}

fn write_register(register: usize, color: [u8; 3], out: &mut Vec<u8>) {
    // Sixel colours are percentages.
    let [red, green, blue] = color.map(|level| (u16::from(level) * 100 + 127) / 255);
    let _ = write!(out, "#{register};2;{red};{green};{blue}");
}

/// Appends sixels, with run-length encoding wherever that is shorter.
fn write_sixels(mut sixels: &[u8], out: &mut Vec<u8>) {
    while !sixels.is_empty() {
        let is_run = |window: &[u8]| window == [window[0]; MIN_RUN_LENGTH];
        let run_start = sixels.windows(MIN_RUN_LENGTH).position(is_run).unwrap_or(sixels.len());
        let (literals, rest) = sixels.split_at(run_start);
        out.extend(literals.iter().map(|sixel| EMPTY_SIXEL + sixel));
        let run = rest.chunk_by(u8::eq).next().unwrap_or_default();
        if let Some(&sixel) = run.first() {
            write_run(sixel, run.len(), out);
        }
        sixels = &rest[run.len()..];
    }
}

fn write_run(sixel: u8, count: usize, out: &mut Vec<u8>) {
    if count >= MIN_RUN_LENGTH {
        let _ = write!(out, "!{count}");
        out.push(EMPTY_SIXEL + sixel);
    } else {
        out.extend(std::iter::repeat_n(EMPTY_SIXEL + sixel, count));
    }
}
