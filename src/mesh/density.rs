//! How crowded a mesh's edges are: their total length, by the room around each.

/// Bins to a doubling of the room's square.
const FINENESS: usize = 4;
const BINS: usize = 64 * FINENESS;

/// A histogram that is being filled, in a mesh's units.
pub(crate) struct EdgeDensityCounter {
    lengths: [f64; BINS],
    pub twice_area: f64,
}

/// The same, with only the bins in use.
#[derive(Default)]
pub(crate) struct EdgeDensity {
    rooms_and_lengths: Vec<(f32, f32)>,
    twice_area: f64,
}

impl Default for EdgeDensityCounter {
    fn default() -> Self {
        Self { lengths: [0.0; BINS], twice_area: 0.0 }
    }
}

/// The exponent and the top two bits of a float's mantissa, counted from 1.
const BIN_SHIFT: u32 = 21;
const FIRST_BIN: u32 = 1f32.to_bits() >> BIN_SHIFT;

impl EdgeDensityCounter {
    #[inline]
    pub fn add_edge(&mut self, room_squared: f64, length: f64) {
        let bin = ((room_squared as f32).to_bits() >> BIN_SHIFT).saturating_sub(FIRST_BIN);
        self.lengths[(bin as usize).min(BINS - 1)] += length;
    }

    pub(super) fn join(&mut self, other: &Self) {
        self.twice_area += other.twice_area;
        self.lengths.iter_mut().zip(other.lengths).for_each(|(length, more)| *length += more);
    }

    /// Adds the edges of a mesh that is shown at `scale`.
    pub fn add(&mut self, density: &EdgeDensity, scale: f64) {
        self.twice_area += density.twice_area * scale * scale;
        for &(room, length) in &density.rooms_and_lengths {
            self.add_edge((f64::from(room) * scale).powi(2), f64::from(length) * scale);
        }
    }

    pub(super) fn finish(&self) -> EdgeDensity {
        let middle = |bin: u32| f32::from_bits((bin + FIRST_BIN) << BIN_SHIFT | 1 << (BIN_SHIFT - 1)).sqrt();
        let in_use = (0..).zip(self.lengths).filter(|bin| bin.1 > 0.0);
        EdgeDensity {
            rooms_and_lengths: in_use.map(|(bin, length)| (middle(bin), length as f32)).collect(),
            twice_area: self.twice_area,
        }
    }

    /// The usual distance between neighbouring edges: the side of a grid with as much ink on as much area, or less if a
    /// third of the ink is more crowded than that.
    pub fn spacing(&self) -> f64 {
        let (total, mut so_far) = (self.lengths.iter().sum::<f64>(), 0.0);
        let crowded = self.lengths.iter().position(|length| {
            so_far += length;
            so_far >= total / 3.0
        });
        (self.twice_area / total.max(1.0)).min(2f64.sqrt().powi((crowded.unwrap_or(0) / FINENESS) as i32))
    }
}
