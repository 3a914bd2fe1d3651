//! DEC's sixel graphics: bands of six rows, as runs of columns.

use std::io::Write;
use std::ops::Range;

use super::Canvas;
use crate::amiga::BitMap;

/// A VT340 has 16 colour registers, and one is the background's.
const MAX_COLORS: usize = 15;
pub(crate) const BAND: usize = 6;

#[derive(Default)]
pub(crate) struct SixelEncoder {
    columns: Vec<u8>,
}

impl SixelEncoder {
    /// Appends these columns and rows of the image. Every pixel in them is painted, and none outside.
    pub fn encode(&mut self, bitmap: &BitMap, canvas: &Canvas, [columns, rows]: [Range<usize>; 2], out: &mut Vec<u8>) {
        let (scale, height) = (usize::from(canvas.scale), usize::from(canvas.size().1));
        let colors = usize::from(canvas.bands()).min(MAX_COLORS);
        // Square pixels, and those that are not painted stay as they are: erasing first would flicker.
        let _ = write!(out, "\x1bP9;1q\"1;1;{};{}", columns.len(), rows.len());
        let lines = (0..colors as u16).map(|band| canvas.line_color(band, colors as u16));
        for (register, color) in [canvas.background].into_iter().chain(lines).enumerate() {
            let [red, green, blue] = color.map(|level| (u16::from(level) * 100 + 127) / 255);
            let _ = write!(out, "#{register};2;{red};{green};{blue}");
        }
        for top in rows.clone().step_by(BAND) {
            let band = top..rows.end.min(top + BAND);
            self.gather(bitmap, band.clone(), scale);
            out.extend_from_slice(if top == rows.start { b"#0" } else { b"-#0" });
            write_run((1 << band.len()) - 1, columns.len(), out);
            let own = &self.columns[columns.clone()];
            if let Some(last) = own.iter().rposition(|&column| column != 0) {
                let _ = write!(out, "$#{}", 1 + top * colors / height);
                write_columns(&own[..=last], out);
            }
        }
        out.extend_from_slice(b"\x1b\\");
    }

    /// Turns the rows of a band into its columns.
    fn gather(&mut self, bitmap: &BitMap, band: Range<usize>, scale: usize) {
        let width = 8 * bitmap.bytes_per_row();
        self.columns.clear();
        self.columns.resize(width * scale, 0);
        for (bit, y) in band.enumerate() {
            for (eight, &byte) in self.columns.as_chunks_mut::<8>().0.iter_mut().zip(bitmap.row(y / scale)) {
                // The product has the byte's nth bit from the top as the top bit of its own nth byte.
                let spread = u64::from(byte).wrapping_mul(0x8040_2010_0804_0201) >> 7 & 0x0101_0101_0101_0101;
                *eight = (u64::from_le_bytes(*eight) | spread << bit).to_le_bytes();
            }
        }
        for x in (0..width).rev().take_while(|_| scale > 1) {
            let column = self.columns[x];
            self.columns[x * scale..][..scale].fill(column);
        }
    }
}

fn write_columns(mut columns: &[u8], out: &mut Vec<u8>) {
    while !columns.is_empty() {
        // Only four or more alike are shorter as a run.
        let is_run = |four: &[u8]| four == [four[0]; 4];
        let (varied, rest) = columns.split_at(columns.windows(4).position(is_run).unwrap_or(columns.len()));
        out.extend(varied.iter().map(|column| b'?' + column));
        let run = rest.chunk_by(u8::eq).next().unwrap_or_default();
        run.first().inspect(|&&column| write_run(column, run.len(), out));
        columns = &rest[run.len()..];
    }
}

fn write_run(column: u8, count: usize, out: &mut Vec<u8>) {
    if count > 3 {
        let _ = write!(out, "!{count}");
    }
    out.extend(std::iter::repeat_n(b'?' + column, if count > 3 { 1 } else { count }));
}
