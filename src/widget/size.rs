//! A model's size in words, which say what pose it was measured in.

use std::fmt;

use crate::math::Extent;
use crate::text::{Dimensions, Rounded};
use crate::viewer::{MeasuredPose, Viewer};

/// Such as `120 × 80 × 3 mm at rest`.
#[derive(Clone, Copy)]
pub(super) struct SizeText {
    size: [f64; 3],
    pub unit: Option<&'static str>,
    pose: MeasuredPose,
}

impl SizeText {
    pub fn new(extent: Extent, pose: MeasuredPose, viewer: &Viewer) -> Self {
        Self { size: extent.size().into(), unit: viewer.model().metadata.unit, pose }
    }

    pub fn dimensions(self) -> Dimensions {
        Dimensions(self.size, self.unit)
    }

    /// The three lengths, for a place that is too narrow to have them in one row.
    pub fn lengths(self) -> [Rounded; 3] {
        self.size.map(Rounded)
    }

    /// It is `None` for a model that has only one pose.
    pub fn pose(self) -> Option<&'static str> {
        match self.pose {
            MeasuredPose::OnlyPose => None,
            MeasuredPose::Rest => Some("at rest"),
            MeasuredPose::AsShown => Some("as posed"),
            MeasuredPose::BeforeClip => Some("ignoring the sweep"),
        }
    }
}

impl fmt::Display for SizeText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.dimensions())?;
        self.pose().map_or(Ok(()), |pose| write!(f, " {pose}"))
    }
}
