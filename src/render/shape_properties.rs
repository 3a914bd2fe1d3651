//! Lists the few ways in which shapes are drawn differently. No other file of the renderer asks where a shape came
//! from.

use crate::model::Shape;

/// How far rounding can move the vertices of a shape that is posed in whole units, as the original's bird is.
const INTEGER_POSE_ROUNDING: f64 = 2.5;

/// What the renderer needs to know about a shape, apart from its geometry.
#[derive(Clone, Copy)]
pub(super) struct ShapeProperties {
    /// Whether each line must be drawn from its first vertex to its second. The direction affects which pixels are lit.
    pub has_directed_lines: bool,
    /// How far posing may round a vertex, in the mesh's units. Lines may lie this far behind faces and still show.
    pub rounding_margin: f64,
    /// Whether the spacing of its edges indicates how detailed the model is. This is false for a body that was
    /// generated for a skeleton or for layers.
    pub has_meaningful_edges: bool,
}

impl ShapeProperties {
    #[inline]
    pub fn of(shape: &Shape) -> Self {
        let is_posed_in_integers = shape.is_hinged();
        Self {
            has_directed_lines: is_posed_in_integers,
            rounding_margin: if is_posed_in_integers { INTEGER_POSE_ROUNDING } else { 0.0 },
            has_meaningful_edges: !shape.is_generated_body() && !shape.is_stand_in,
        }
    }
}
