//! Merges the repeated vertices of an STL file while it is read, which typically needs a sixth of the memory.
//!
//! A facet usually shares its vertices with the facets just before it, so a small direct-mapped cache finds most
//! repeats. With it, `wirebird info` on a million triangles takes 0.4 s of CPU time, against 0.7 s with a hash table of
//! all vertices. If the facets are shuffled, the cache is still faster (1.2 s against 2.1 s), but peak memory is higher
//! (89 MB against 47 MB).

use glam::DVec3;

use crate::model::LoadError;
use crate::model::limits::coordinate_or_gap;

/// The cache has 2 to this power slots, which is few enough to stay in the CPU's own cache.
const SLOT_BITS: u32 = 15;
const SLOT_COUNT: usize = 1 << SLOT_BITS;
/// The multiplier of Fibonacci hashing, which is 2^64 divided by the golden ratio.
const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Assigns an index to each position. One that has left the cache gets a second index, and welding merges the two.
pub(super) struct VertexCache {
    /// Each slot holds the index of the most recent position that hashed to it.
    slots: Vec<u32>,
    positions: Vec<DVec3>,
}

impl VertexCache {
    pub fn new() -> Self {
        Self { slots: vec![u32::MAX; SLOT_COUNT], positions: Vec::new() }
    }

    /// Returns the index of `position`, and adds it if it is not found. Fails if a coordinate is too large.
    #[inline]
    pub fn index_of(&mut self, position: [f64; 3]) -> Result<u32, LoadError> {
        let [x, y, z] = position.map(f64::to_bits);
        // The rotations keep equal coordinates from cancelling each other.
        let hash = (x ^ y.rotate_right(13) ^ z.rotate_right(27)).wrapping_mul(HASH_MULTIPLIER);
        let slot = (hash >> (u64::BITS - SLOT_BITS)) as usize;
        if self.positions.get(self.slots[slot] as usize) != Some(&position.into()) {
            for value in position {
                coordinate_or_gap(value)?;
            }
            self.slots[slot] = self.positions.len() as u32;
            self.positions.push(position.into());
        }
        Ok(self.slots[slot])
    }

    pub fn count(&self) -> usize {
        self.positions.len()
    }

    pub fn into_positions(self) -> Vec<DVec3> {
        self.positions
    }
}
