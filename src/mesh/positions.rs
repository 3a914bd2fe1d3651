//! Vertices as a file has them, in half the memory while single precision holds them exactly.

use glam::{DVec3, Vec3};

use crate::math::{Extent, Point};

/// So many are converted before their memory is given back.
const STEP: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Positions {
    /// Those before the first that needs double precision.
    narrow: Vec<Vec3>,
    wide: Vec<DVec3>,
}

impl Positions {
    #[inline]
    pub fn push(&mut self, position: DVec3) {
        let narrow = position.as_vec3();
        if self.wide.is_empty() && (narrow.as_dvec3() == position || position.is_nan()) {
            self.narrow.push(narrow);
        } else {
            self.wide.push(position);
        }
    }

    pub fn append(&mut self, other: Self) {
        if self.wide.is_empty() {
            self.narrow.extend(other.narrow);
        } else {
            self.wide.extend(other.narrow.into_iter().map(Vec3::as_dvec3));
        }
        self.wide.extend(other.wide);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.narrow.len() + self.wide.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn truncate(&mut self, length: usize) {
        self.narrow.truncate(length);
        self.wide.truncate(length - self.narrow.len());
    }

    #[inline]
    pub fn get(&self, index: usize) -> DVec3 {
        self.narrow.get(index).map_or_else(|| self.wide[index - self.narrow.len()], |narrow| narrow.as_dvec3())
    }

    pub fn iter(&self) -> impl Iterator<Item = DVec3> {
        self.narrow.iter().map(|narrow| narrow.as_dvec3()).chain(self.wide.iter().copied())
    }

    /// The box around those that are finite, and how many are not.
    pub fn finite_extent(&self) -> (Extent, usize) {
        self.iter().fold((Extent::EMPTY, 0), |(finite, gaps), position| {
            if position.is_finite() { (finite.with(position), gaps) } else { (finite, gaps + 1) }
        })
    }

    /// The points that `convert` makes, from the last to the first. Both lists are never whole at once.
    pub(super) fn into_reversed(self, convert: impl Fn(DVec3) -> Option<Point>) -> Vec<Point> {
        fn drain<T: Copy>(mut from: Vec<T>, to: &mut Vec<Point>, convert: impl Fn(T) -> Option<Point>) {
            while !from.is_empty() {
                let start = from.len().saturating_sub(STEP.max(from.len() / 16));
                to.extend(from[start..].iter().rev().filter_map(|&position| convert(position)));
                from.truncate(start);
                from.shrink_to_fit();
            }
        }
        let mut points = Vec::with_capacity(self.len());
        drain(self.wide, &mut points, &convert);
        drain(self.narrow, &mut points, |narrow| convert(narrow.as_dvec3()));
        points
    }
}

impl Extend<DVec3> for Positions {
    fn extend<I: IntoIterator<Item = DVec3>>(&mut self, positions: I) {
        positions.into_iter().for_each(|position| self.push(position));
    }
}

impl From<Vec<DVec3>> for Positions {
    fn from(wide: Vec<DVec3>) -> Self {
        Self { narrow: Vec::new(), wide }
    }
}
