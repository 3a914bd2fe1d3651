use glam::{BVec3, DAffine3, DVec3};

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    pub low: DVec3,
    pub high: DVec3,
}

impl Extent {
    pub const EMPTY: Self = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    #[inline]
    pub fn of(positions: impl IntoIterator<Item = DVec3>) -> Self {
        positions.into_iter().fold(Self::EMPTY, Self::with)
    }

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

    /// With this share of its longest side added all round.
    pub fn padded(self, share: f64) -> Self {
        let padding = share * self.size().max_element();
        Self { low: self.low - padding, high: self.high + padding }
    }

    pub fn middle(self) -> DVec3 {
        self.low.midpoint(self.high)
    }

    /// Bit n of a corner's index says whether it is high on axis n.
    pub fn corners(self) -> [DVec3; 8] {
        std::array::from_fn(|at| DVec3::select(BVec3::new(at & 1 != 0, at & 2 != 0, at & 4 != 0), self.high, self.low))
    }

    /// The box around this one once `map` has moved it.
    pub fn mapped(self, map: DAffine3) -> Self {
        Self::of(self.corners().map(|corner| map.transform_point3(corner)))
    }
}
