//! Holds the result of comparing a model with a reference, in the form that it is shown in.

#[cfg(feature = "cli")]
mod assembly;

#[cfg(feature = "cli")]
pub(crate) use assembly::Patch;
use glam::DVec3;

use super::{Instance, Model};
use crate::text::Rounded;

/// The name of the field that holds the distance from the reference.
pub(crate) const DISTANCE: &str = "distance";

pub(crate) struct Comparison {
    pub distances: Distances,
    pub reference_name: String,
    /// The reference at rest. Its instances are on an unlisted part of the compared model.
    pub reference: Vec<Instance>,
    /// A finer copy of the model, with the same parts, whose values are the distances.
    pub colored: Model,
    /// The model as it was loaded.
    #[cfg(feature = "cli")]
    pub original: std::sync::Arc<Model>,
}

/// All are unsigned, in the model's units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Distances {
    pub mean: f64,
    pub rms: f64,
    /// The point of the model that is farthest from the reference.
    pub max: Peak,
    /// The point of the reference that is farthest from the model.
    pub reverse_max: Peak,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Peak {
    pub distance: f64,
    pub at: DVec3,
}

/// Displays the largest distance between a model and its reference.
#[derive(Clone, Copy)]
pub(crate) struct Difference {
    pub distance: f64,
    /// Whether some parts are hidden. The distance is still that of them all.
    pub is_partly_shown: bool,
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let subject = if self.is_partly_shown { "whole model " } else { "" };
        write!(f, "{subject}differs by {}", Rounded(self.distance))
    }
}

impl Peak {
    pub fn greater(self, other: Self) -> Self {
        if other.distance > self.distance { other } else { self }
    }
}

impl Distances {
    /// The greater of the two maxima, or `None` if the models match.
    pub fn largest(&self) -> Option<Peak> {
        Some(self.max.greater(self.reverse_max)).filter(|peak| peak.distance > 0.0)
    }
}

impl Model {
    /// Where the model and its reference are farthest apart. It is `None` if they match, or there is no reference.
    pub(crate) fn largest_difference(&self) -> Option<DVec3> {
        Some(self.comparison.as_ref()?.distances.largest()?.at)
    }

    /// The comparison, if its distances are the model's kept field.
    pub(crate) fn kept_comparison(&self) -> Option<&Comparison> {
        self.comparison.as_deref().filter(|_| self.metadata.fields.kept_field().is_some_and(|it| it.name == DISTANCE))
    }
}
