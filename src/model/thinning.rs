//! Describes the points that were dropped from a cloud that was too large to hold.

use std::fmt;

use glam::DVec3;

use super::Model;
use crate::math::Extent;

/// What is remembered of the dropped points, so that the cloud's count and bounds stay exact.
#[derive(Clone, Copy)]
pub(crate) struct DroppedPoints {
    pub extent: Extent,
    pub finite: u64,
    pub non_finite: u64,
}

impl DroppedPoints {
    pub const NONE: Self = Self { extent: Extent::EMPTY, finite: 0, non_finite: 0 };

    #[inline]
    pub fn add(&mut self, position: DVec3) {
        if position.is_finite() {
            self.extent = self.extent.with(position);
            self.finite += 1;
        } else {
            self.non_finite += 1;
        }
    }
}

/// The share of a file's points that a model holds. It is displayed as a percentage.
#[derive(Clone, Copy)]
pub(crate) struct PointShare {
    pub held: usize,
    pub total: u64,
}

impl fmt::Display for PointShare {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = 100.0 * self.held as f64 / self.total as f64;
        let decimals = match percent {
            ..0.095 => 3,
            ..0.95 => 1,
            _ => 0,
        };
        write!(f, "{percent:.decimals$}%")
    }
}

impl Model {
    /// Returns the share of the file's points that the model holds, or `None` if it holds them all.
    pub(crate) fn point_share(&self) -> Option<PointShare> {
        self.metadata.sampled_from.map(|total| PointShare { held: self.counts().points, total })
    }

    /// Returns the number of points in the file, including any that were dropped by thinning.
    #[cfg(feature = "cli")]
    pub(crate) fn points_in_file(&self) -> u64 {
        self.metadata.sampled_from.unwrap_or(self.counts().points as u64)
    }
}
