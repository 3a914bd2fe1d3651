//! Defines an instance, which places a shared shape on one part of a model.

use std::sync::Arc;

use glam::DAffine3;

use super::Shape;

/// One placement of a shape in a model.
#[derive(Clone)]
pub(crate) struct Instance {
    pub shape: Arc<Shape>,
    pub part: usize,
    /// The transform from the shape's file units to the part's space.
    pub offset: DAffine3,
    pub origin: Origin,
}

/// Which of several files an instance came from, and where that file's parts and morph weights begin in the model.
///
/// A shape refers to parts and morph weights by their indices in its own file, so these offsets must be added.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Origin {
    pub file: usize,
    pub first_part: usize,
    pub first_weight: usize,
}
