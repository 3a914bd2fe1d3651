//! Widens the narrow peaks of a distance, which would otherwise be lost when pixels are reduced to cells.

use super::samples::{FillSamples, Kind, Sample};
use crate::model::ValueRange;

/// A peak spreads this many pixels each way, which makes a single pixel cover most of a cell.
const RADIUS: usize = 2;
/// It covers only what is lower by this share of the ramp, so that gradual changes and their shading stay as they are.
const MIN_CONTRAST: f64 = 0.25;

#[derive(Default)]
pub(super) struct Peaks {
    /// The highest sample near each one in its row.
    in_rows: Vec<Sample>,
}

impl Peaks {
    /// Applies a maximum filter, first along the rows and then along the columns. It leaves the outline as it is.
    pub fn widen(&mut self, fill: &mut FillSamples, ramp: ValueRange) {
        let width = usize::from(fill.window.width).max(1);
        let height = usize::from(fill.window.height);
        let around = |at: usize, length: usize| at.saturating_sub(RADIUS)..length.min(at + RADIUS + 1);
        self.in_rows.clear();
        for row in fill.samples.chunks(width) {
            self.in_rows.extend((0..width).map(|x| highest(row[around(x, width)].iter().copied())));
        }
        let min_rise = (MIN_CONTRAST * (ramp.high - ramp.low).abs()) as f32;
        for (index, sample) in fill.samples.iter_mut().enumerate().filter(|(_, sample)| sample.kind != Kind::Blank) {
            let peak = highest(around(index / width, height).map(|y| self.in_rows[y * width + index % width]));
            if peak.number > sample.number + min_rise {
                sample.color = peak.color;
            }
        }
    }
}

/// Blank samples have the number zero, which no distance is below.
fn highest(samples: impl Iterator<Item = Sample>) -> Sample {
    samples.max_by(|a, b| a.number.total_cmp(&b.number)).unwrap_or_default()
}
