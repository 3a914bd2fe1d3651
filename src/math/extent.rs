//! Defines the axis-aligned bounding box.

use glam::{BVec3, DAffine3, DVec3};

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    pub low: DVec3,
    pub high: DVec3,
}

impl Extent {
    /// The box that contains nothing. Its union with any other box is that box.
    pub const EMPTY: Self = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    /// Returns the smallest box that contains all of `positions`.
    #[inline]
    pub fn of(positions: impl IntoIterator<Item = DVec3>) -> Self {
        positions.into_iter().fold(Self::EMPTY, Self::with)
    }

    /// Returns this box, grown to contain `position`.
    #[inline]
    pub fn with(self, position: DVec3) -> Self {
        Self { low: self.low.min(position), high: self.high.max(position) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn size(self) -> DVec3 {
        (self.high - self.low).max(DVec3::ZERO)
    }

    pub fn contains(self, position: DVec3) -> bool {
        position.cmpge(self.low).all() && position.cmple(self.high).all()
    }

    /// Returns this box with a `fraction` of its longest side added in every direction.
    pub fn padded(self, fraction: f64) -> Self {
        let padding = fraction * self.size().max_element();
        Self { low: self.low - padding, high: self.high + padding }
    }

    pub fn middle(self) -> DVec3 {
        self.low.midpoint(self.high)
    }

    /// Returns the eight corners. Bit n of a corner's index is set if the corner has the maximum on axis n.
    pub fn corners(self) -> [DVec3; 8] {
        std::array::from_fn(|index| {
            DVec3::select(BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0), self.high, self.low)
        })
    }

    /// Returns the bounding box of this box after `transform` is applied to it.
    pub fn mapped(self, transform: DAffine3) -> Self {
        Self::of(self.corners().map(|corner| transform.transform_point3(corner)))
    }
}
