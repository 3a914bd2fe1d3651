//! What is known of the rate at which bytes may be sent. Rates are in bytes a second.

/// The rate that a link is trusted with before it has carried anything. It is that of a 56 kbit/s modem.
pub(super) const INITIAL_RATE: f64 = 7000.0;

/// A link that has only carried small frames has proven little, but that does not make it slow. So there are two
/// figures: one says how much may be sent at once, and the other whether to do without colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Capacity {
    /// The link carries at least this much.
    pub proven_rate: f64,
    /// The link carries no more than this. It is infinite unless there is evidence.
    pub max_rate: f64,
}

impl Capacity {
    pub const UNLIMITED: Self = Self::exactly(f64::INFINITY);

    pub const fn exactly(rate: f64) -> Self {
        Self { proven_rate: rate, max_rate: rate }
    }

    pub const fn at_least(rate: f64) -> Self {
        Self { proven_rate: rate, max_rate: f64::INFINITY }
    }

    /// The capacity of two links in a row.
    pub fn min(self, other: Self) -> Self {
        Self { proven_rate: self.proven_rate.min(other.proven_rate), max_rate: self.max_rate.min(other.max_rate) }
    }
}
