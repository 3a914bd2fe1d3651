//! Defines an instance, which places a shared shape on one part of a model.

use std::sync::Arc;

use glam::DAffine3;

use super::Shape;
use crate::mesh::{Mesh, Value};

/// One placement of a shape in a model.
#[derive(Clone)]
pub(crate) struct Instance {
    pub shape: Arc<Shape>,
    pub part: usize,
    /// The transform from the shape's file units to the part's space.
    pub offset: DAffine3,
    pub origin: Origin,
    /// The value of the kept field all over the instance, such as a part's colour, for a shape with none of its own.
    pub value: Value,
}

impl Instance {
    /// The value of the model's kept field at a vertex of `mesh`, which is one of the shape's levels of detail.
    #[inline]
    pub fn value_at(&self, mesh: &Mesh, vertex: usize) -> Value {
        self.shifted(mesh.values.get(vertex).copied().unwrap_or(self.value))
    }

    /// Converts one of the shape's own values to a value of the model's kept field.
    #[inline]
    pub fn shifted(&self, value: Value) -> Value {
        match self.origin.value_shift {
            Some(0.0) => value,
            Some(shift) => Value::of_number(value.number() + shift),
            None => Value::MISSING,
        }
    }

    /// The same instance with the shape whose values are right along its seams.
    pub fn with_seams(&self) -> Self {
        Self { shape: self.shape.with_seams.as_ref().unwrap_or(&self.shape).clone(), ..*self }
    }
}

/// Which of several files an instance came from, and where that file's parts and morph weights begin in the model.
///
/// A shape refers to parts and morph weights by their indices in its own file, so these offsets must be added.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Origin {
    pub file: usize,
    pub first_part: usize,
    pub first_weight: usize,
    /// This is added to the instance's values to make them relative to the model's offset. It is `None` if its file
    /// kept another field than the model did.
    pub value_shift: Option<f32>,
}

impl Default for Origin {
    fn default() -> Self {
        Self { file: 0, first_part: 0, first_weight: 0, value_shift: Some(0.0) }
    }
}
