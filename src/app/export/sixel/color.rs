//! Encodes an image of many colours as sixel graphics. Each band is painted once for every colour in it.

use std::io::Write;
use std::ops::Range;

use super::{SIXEL_BAND_HEIGHT, TERMINATOR, VT340_REGISTERS, write_header, write_register, write_run};
use crate::app::export::color_image::{BACKGROUND, ColorImage};
use crate::app::export::color_table::{ColorTable, MAX_COLORS};

/// Adjacent columns of a band that have the same sixel in one colour.
struct Run {
    columns: Range<usize>,
    sixel: u8,
}

/// Encodes any parts of one image, with the same palette for all.
pub(crate) struct ColorSixelEncoder {
    table: ColorTable,
    scale: usize,
    /// The runs of each colour register in the current band, from left to right.
    runs: Vec<Vec<Run>>,
}

impl ColorSixelEncoder {
    pub fn new(image: &ColorImage, scale: u16) -> Self {
        // A line drawing needs few colours, so it can be right even on a terminal with few registers.
        let table = ColorTable::new(image, if image.has_fill { MAX_COLORS } else { VT340_REGISTERS });
        Self { runs: table.colors.iter().map(|_| Vec::new()).collect(), table, scale: scale.into() }
    }

    /// Appends these columns and rows of the enlarged image. Every pixel in them is painted, and none outside.
    pub fn encode(&mut self, image: &ColorImage, [columns, rows]: [Range<usize>; 2], out: &mut Vec<u8>) {
        write_header(columns.len(), rows.len(), out);
        let mut is_defined = [false; MAX_COLORS];
        for top in rows.clone().step_by(SIXEL_BAND_HEIGHT) {
            let band = top..rows.end.min(top + SIXEL_BAND_HEIGHT);
            self.find_runs(image, columns.clone(), band.clone());
            // The first colour is painted as one run under all the others, which is shorter than going around them.
            let base = self.base_register();
            self.runs[base].clear();
            self.runs[base].push(Run { columns: columns.clone(), sixel: (1 << band.len()) - 1 });
            for register in std::iter::once(base).chain(0..self.runs.len()) {
                if self.runs[register].is_empty() {
                    continue;
                }
                if register != base {
                    out.push(b'$');
                } else if top != rows.start {
                    out.push(b'-');
                }
                if !std::mem::replace(&mut is_defined[register], true) {
                    write_register(register, self.table.colors[register], out);
                }
                let _ = write!(out, "#{register}");
                let mut x = columns.start;
                for run in self.runs[register].drain(..) {
                    write_run(0, run.columns.start - x, out);
                    write_run(run.sixel, run.columns.len(), out);
                    x = run.columns.end;
                }
            }
        }
        out.extend_from_slice(TERMINATOR);
    }

    /// The register with the most runs in the band. The background wins a tie.
    fn base_register(&self) -> usize {
        let background = usize::from(self.table.entry(BACKGROUND));
        let saving = |&register: &usize| (self.runs[register].len(), register == background);
        (0..self.runs.len()).max_by_key(saving).unwrap_or(background)
    }

    fn find_runs(&mut self, image: &ColorImage, columns: Range<usize>, band: Range<usize>) {
        let height = band.len();
        let rows: [_; SIXEL_BAND_HEIGHT] =
            std::array::from_fn(|bit| image.row((band.start + bit).min(band.end - 1) / self.scale));
        let inks_at = |x: usize| rows.map(|row| row[x]);
        let last = (columns.end - 1) / self.scale;
        let mut next = columns.start / self.scale;
        while next <= last {
            let (first, inks) = (next, inks_at(next));
            next = (first + 1..=last).find(|&x| inks_at(x) != inks).unwrap_or(last + 1);
            let span = columns.start.max(first * self.scale)..columns.end.min(next * self.scale);
            let registers = &inks.map(|ink| self.table.entry(ink))[..height];
            for (bit, &register) in registers.iter().enumerate() {
                if registers[..bit].contains(&register) {
                    continue;
                }
                let sixel = registers.iter().rev().fold(0, |sixel, &other| sixel << 1 | u8::from(other == register));
                let runs = &mut self.runs[usize::from(register)];
                match runs.last_mut() {
                    Some(run) if run.sixel == sixel && run.columns.end == span.start => run.columns.end = span.end,
                    _ => runs.push(Run { columns: span.clone(), sixel }),
                }
            }
        }
    }
}
