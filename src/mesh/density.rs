//! Estimates how crowded a mesh's edges are, from a histogram of their total length by the spacing around them.

/// The histogram is logarithmic in the squared spacing. A bin is selected by the exponent and the top two mantissa
/// bits of an `f32`, which gives four bins for each power of two.
const BIN_SHIFT: u32 = 21;
const BINS_PER_OCTAVE: usize = 4;
const BIN_COUNT: usize = 64 * BINS_PER_OCTAVE;
/// The first bin is for a spacing of 1 or less.
const FIRST_BIN: u32 = 1f32.to_bits() >> BIN_SHIFT;
/// The most crowded third of the total edge length can decide the spacing. A smaller share would let one detailed spot
/// speak for the whole model.
const CROWDED_SHARE_DIVISOR: f64 = 3.0;

/// A histogram that is being filled, in a mesh's units.
pub(crate) struct EdgeDensityCounter {
    lengths: [f64; BIN_COUNT],
    pub twice_area: f64,
}

/// A finished histogram, which stores only the bins that are not empty.
#[derive(Default)]
pub(crate) struct EdgeDensity {
    bins: Vec<Bin>,
    twice_area: f64,
}

struct Bin {
    spacing: f32,
    length: f32,
}

impl Default for EdgeDensityCounter {
    fn default() -> Self {
        Self { lengths: [0.0; BIN_COUNT], twice_area: 0.0 }
    }
}

impl EdgeDensityCounter {
    #[inline]
    pub fn add_edge(&mut self, spacing_squared: f64, length: f64) {
        let bin = ((spacing_squared as f32).to_bits() >> BIN_SHIFT).saturating_sub(FIRST_BIN);
        self.lengths[(bin as usize).min(BIN_COUNT - 1)] += length;
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.twice_area += other.twice_area;
        for (length, other_length) in self.lengths.iter_mut().zip(other.lengths) {
            *length += other_length;
        }
    }

    /// Adds the edges of a mesh that is shown at `scale`.
    pub fn add(&mut self, density: &EdgeDensity, scale: f64) {
        self.twice_area += density.twice_area * scale * scale;
        for bin in &density.bins {
            self.add_edge((f64::from(bin.spacing) * scale).powi(2), f64::from(bin.length) * scale);
        }
    }

    pub(super) fn finish(&self) -> EdgeDensity {
        let central_spacing = |bin: u32| f32::from_bits((bin + FIRST_BIN) << BIN_SHIFT | 1 << (BIN_SHIFT - 1)).sqrt();
        let bins = (0..)
            .zip(self.lengths)
            .filter(|&(_, length)| length > 0.0)
            .map(|(bin, length)| Bin { spacing: central_spacing(bin), length: length as f32 })
            .collect();
        EdgeDensity { bins, twice_area: self.twice_area }
    }

    /// Returns the typical distance between neighbouring edges. This is the spacing of a square grid with the same
    /// edge length on the same area, or less if a third of the edge length is more crowded than that.
    pub fn spacing(&self) -> f64 {
        let total_length: f64 = self.lengths.iter().sum();
        let mut cumulative_length = 0.0;
        let crowded_bin = self.lengths.iter().position(|length| {
            cumulative_length += length;
            cumulative_length >= total_length / CROWDED_SHARE_DIVISOR
        });
        let crowded_spacing = 2f64.sqrt().powi((crowded_bin.unwrap_or(0) / BINS_PER_OCTAVE) as i32);
        let grid_spacing = self.twice_area / total_length.max(1.0);
        grid_spacing.min(crowded_spacing)
    }
}
