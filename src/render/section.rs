//! Defines the public description of a section plane.

use crate::model::Axis;

/// A plane that cuts the model. The part on the same side as the initial camera is removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Section {
    /// The axis to which the plane is perpendicular.
    pub axis: Axis,
    /// The plane's coordinate along the axis, in the model's units. `None` means the middle of the model.
    pub at: Option<f64>,
}

impl Section {
    /// Creates a section through the middle of the model, perpendicular to `axis`.
    pub fn new(axis: Axis) -> Self {
        Self { axis, at: None }
    }
}
