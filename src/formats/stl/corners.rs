//! Each facet repeats its corners, so they are merged as they come: a sixth of the memory, as a rule.

use glam::DVec3;

use crate::mesh::Interner;
use crate::model::LoadError;
use crate::model::limits::coordinate_or_gap;

/// Most corners have been seen lately, and a table of this many bits finds those without leaving the cache.
const RECENT_BITS: u32 = 15;

/// The bits of a position.
type Corner = [u64; 3];

/// Numbers corners. A few may get two numbers, which welding makes one.
pub(super) struct Corners {
    recent: Vec<u32>,
    positions: Vec<DVec3>,
    asked: usize,
    /// For a file in no order at all: every corner since that became clear, and the first of their numbers.
    all: Option<(Interner<Corner>, u32)>,
}

impl Corners {
    pub fn new() -> Self {
        Self { recent: vec![u32::MAX; 1 << RECENT_BITS], positions: Vec::new(), asked: 0, all: None }
    }

    #[inline]
    pub fn number(&mut self, position: [f64; 3]) -> Result<u32, LoadError> {
        let corner @ [x, y, z] = position.map(f64::to_bits);
        let mixed = (x ^ y.rotate_right(13) ^ z.rotate_right(27)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = (mixed >> (64 - RECENT_BITS)) as usize;
        self.asked += 1;
        if self.positions.get(self.recent[slot] as usize) != Some(&position.into()) {
            position.into_iter().try_for_each(|value| coordinate_or_gap(value).map(drop))?;
            self.recent[slot] = self.add(corner);
        }
        Ok(self.recent[slot])
    }

    pub fn count(&self) -> usize {
        self.positions.len()
    }

    pub fn into_positions(self) -> Vec<DVec3> {
        self.positions
    }

    fn add(&mut self, corner: Corner) -> u32 {
        let next = self.positions.len() as u32;
        if self.all.is_none() && self.positions.len() > self.asked / 3 + (1 << RECENT_BITS) {
            self.all = Some((Interner::new(), next));
        }
        let number = self.all.as_mut().map_or(next, |(all, first)| *first + all.number(corner));
        if number == next {
            self.positions.push(corner.map(f64::from_bits).into());
        }
        number
    }
}
