//! The public description of a section plane.

use crate::model::Axis;

/// A plane that cuts the model. What is on the side of the starting camera is taken away.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Section {
    /// The axis that it is square to.
    pub axis: Axis,
    /// Its coordinate in the model's units, or else the middle.
    pub at: Option<f64>,
}

impl Section {
    /// Through the middle.
    pub fn new(axis: Axis) -> Self {
        Self { axis, at: None }
    }
}
