use crate::math::Point;

/// Two indices into [`Mesh::points`].
pub(crate) type Edge = [u32; 2];

/// Geometry in flat arrays.
#[derive(Default)]
pub(crate) struct Mesh {
    pub points: Vec<Point>,
    /// What moves each point: in a scene, the index of its part.
    pub bonds: Vec<u32>,
    /// Lines, in the order of drawing.
    pub features: Vec<Edge>,
}
