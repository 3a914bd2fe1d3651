//! Stores a file's vertex positions, in single precision for as long as that is exact, which halves their memory.

use glam::{DVec3, Vec3};

use crate::math::Extent;

/// Positions are converted in batches, and each batch's memory is freed before the next. Smaller batches would lower
/// the peak memory a little, but reallocate more often.
const MIN_BATCH_SIZE: usize = 1 << 16;
/// A batch of a long list is a sixteenth of what remains, so that the number of reallocations stays small.
const BATCH_DIVISOR: usize = 16;

#[derive(Default)]
pub(crate) struct Positions {
    /// The positions before the first one that needs double precision.
    single: Vec<Vec3>,
    /// All the positions from that one on.
    double: Vec<DVec3>,
}

impl Positions {
    #[inline]
    pub fn push(&mut self, position: DVec3) {
        let single = position.as_vec3();
        if self.double.is_empty() && (single.as_dvec3() == position || position.is_nan()) {
            self.single.push(single);
        } else {
            self.double.push(position);
        }
    }

    pub fn append(&mut self, other: Self) {
        if self.double.is_empty() {
            self.single.extend(other.single);
        } else {
            self.double.extend(other.single.into_iter().map(Vec3::as_dvec3));
        }
        self.double.extend(other.double);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.single.len() + self.double.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Keeps the positions for which `keep` returns true, given each one's index, and frees the memory of the rest.
    pub fn retain(&mut self, mut keep: impl FnMut(usize, DVec3) -> bool) {
        let mut indices = 0..;
        let mut keep = |position| indices.next().is_some_and(|index| keep(index, position));
        self.single.retain(|position| keep(position.as_dvec3()));
        self.double.retain(|&position| keep(position));
        self.single.shrink_to_fit();
        self.double.shrink_to_fit();
    }

    pub fn truncate(&mut self, length: usize) {
        self.single.truncate(length);
        self.double.truncate(length - self.single.len());
    }

    #[inline]
    pub fn get(&self, index: usize) -> DVec3 {
        match self.single.get(index) {
            Some(position) => position.as_dvec3(),
            None => self.double[index - self.single.len()],
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = DVec3> {
        self.single.iter().map(|position| position.as_dvec3()).chain(self.double.iter().copied())
    }

    /// Returns the bounding box of the finite positions, and the number of positions that are not finite.
    pub fn finite_extent(&self) -> (Extent, usize) {
        self.iter().fold((Extent::EMPTY, 0), |(finite, non_finite), position| {
            if position.is_finite() { (finite.with(position), non_finite) } else { (finite, non_finite + 1) }
        })
    }

    /// Converts the positions from the last to the first, leaving out those for which `convert` returns `None`. Going
    /// backwards lets this list shrink while the result grows, so the two are never both held in full.
    pub(super) fn into_reversed<T>(self, mut convert: impl FnMut(DVec3) -> Option<T>) -> Vec<T> {
        let mut converted = Vec::with_capacity(self.len());
        drain_reversed(self.double, |batch| {
            converted.extend(batch.iter().rev().filter_map(|&position| convert(position)));
        });
        drain_reversed(self.single, |batch| {
            converted.extend(batch.iter().rev().filter_map(|position| convert(position.as_dvec3())));
        });
        converted
    }
}

/// Visits `items` in batches from the last batch to the first, and frees each one afterwards.
pub(super) fn drain_reversed<T>(mut items: Vec<T>, mut visit: impl FnMut(&[T])) {
    while !items.is_empty() {
        let start = items.len().saturating_sub(MIN_BATCH_SIZE.max(items.len() / BATCH_DIVISOR));
        visit(&items[start..]);
        items.truncate(start);
        items.shrink_to_fit();
    }
}

impl Extend<DVec3> for Positions {
    fn extend<I: IntoIterator<Item = DVec3>>(&mut self, positions: I) {
        for position in positions {
            self.push(position);
        }
    }
}

impl From<Vec<DVec3>> for Positions {
    fn from(double: Vec<DVec3>) -> Self {
        Self { single: Vec::new(), double }
    }
}
