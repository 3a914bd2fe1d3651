//! Recognises faces that are in the same place, however their points are numbered.

use glam::DVec3;

use super::cell_matching::scrambled;
use super::cells::Grid;
use crate::math::Extent;

/// Points coincide if they round to the same one of this many steps across the model. That is coarser than the
/// rounding of a computed coordinate, and finer than a mesh's own precision needs.
const STEPS_ACROSS_MODEL: f64 = (1 << 26) as f64;

/// Where a face is, and which way it faces.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    /// The sum of the scrambled positions of its corners, which does not depend on their order.
    pub fingerprint: u64,
    /// This differs between two faces that have the same corners and opposite windings.
    pub is_reversed: bool,
}

/// A set of places.
#[derive(Default)]
pub(crate) struct Places {
    origin: DVec3,
    steps_per_unit: f64,
    /// They are in ascending order.
    fingerprints: Vec<u64>,
}

impl Places {
    /// Makes an empty set for faces that lie within `extent`.
    pub(super) fn within(extent: Extent) -> Self {
        let steps_per_unit = STEPS_ACROSS_MODEL / extent.size().max_element();
        Self { origin: extent.low, steps_per_unit, fingerprints: Vec::new() }
    }

    /// Places must be added in ascending order.
    pub(super) fn add(&mut self, place: Place) {
        self.fingerprints.push(place.fingerprint);
    }

    /// Whether the face with these corners is in one of the places, whichever way it faces.
    pub fn contains(&self, grid: &Grid, corners: &[u32]) -> bool {
        !self.fingerprints.is_empty()
            && self.fingerprints.binary_search(&self.place_of(grid, corners).fingerprint).is_ok()
    }

    pub(super) fn place_of(&self, grid: &Grid, corners: &[u32]) -> Place {
        let mut positions = corners.iter().map(|&point| self.scrambled_position(grid.point(point)));
        let first = positions.next().unwrap_or(0);
        let (mut fingerprint, mut previous, mut winding) = (0u64, first, 0i64);
        for position in positions.chain([first]) {
            fingerprint = fingerprint.wrapping_add(position);
            // Each side adds a number whose sign changes with the side's direction.
            let side = (position ^ previous) as i64;
            winding = if previous < position { winding.wrapping_add(side) } else { winding.wrapping_sub(side) };
            previous = position;
        }
        Place { fingerprint, is_reversed: winding < 0 }
    }

    fn scrambled_position(&self, position: DVec3) -> u64 {
        let steps = ((position - self.origin) * self.steps_per_unit + 0.5).as_ivec3();
        steps.to_array().into_iter().fold(0, |bits, step| scrambled(bits ^ step as u64))
    }
}
