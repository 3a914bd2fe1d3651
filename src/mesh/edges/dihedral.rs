//! Measures the angle between the faces that meet at an edge, and classifies the edge by it.
//!
//! The normals are computed from the vertices opposite the edge, so the winding of the triangles does not matter.

use super::half_edges::HalfEdge;
use crate::mesh::geometry::Mesh;

/// An edge is a crease if the surface bends there by more than this angle, which is about 40 degrees. A smaller angle
/// would show more detail, but also the facets of more curved surfaces.
const CREASE_COSINE: f64 = 0.766;
/// Up to this angle, about 75 degrees, a crease between slivers may only be a facet of a coarsely tessellated tube.
const FACET_COSINE: f64 = 0.26;
/// Faces are slivers if the edge is more than this many times as long as they are wide. A lower ratio would treat more
/// real creases as facets.
const MIN_SLIVER_ASPECT: f64 = 2.5;
/// Triangles are coplanar if the sine of the angle between them is less than this, which is about 0.06 degrees.
const COPLANAR_SINE: f64 = 1e-3;
/// Rounding in the file can tilt a sliver by up to this sine, provided that its opposite vertex moves by no more than
/// [`MAX_ROUNDING_DISTANCE`].
const MAX_ROUNDING_SINE: f64 = 2e-2;
/// Rounding in the file may have moved a vertex by this many units, which is about a millionth of the model.
const MAX_ROUNDING_DISTANCE: f64 = 150.0;
/// This keeps the squared sine positive when rounding makes it zero or negative.
const MIN_SINE_SQUARED: f64 = 1e-12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum EdgeKind {
    /// A boundary, a non-manifold edge or a crease.
    Feature,
    /// A crease that is worth drawing only while its faces are wide enough to see.
    Facet,
    Smooth,
    /// A diagonal of a polygon, or an edge between coplanar triangles.
    NeverDrawn,
}

/// The measurements of one edge. They are kept squared, because few of the square roots are ever needed.
pub(super) struct Dihedral {
    pub kind: EdgeKind,
    pub length_squared: f64,
    /// The width is the distance from the edge to the farther of the two opposite vertices.
    pub width_squared: f64,
    /// The sine is that of the angle between the normals.
    sine_squared: f64,
}

impl Dihedral {
    /// Returns the curvature of the surface that the faces approximate, if its radius is less than `max_radius`.
    #[inline]
    pub fn curvature_if_radius_below(&self, max_radius: f64) -> Option<f64> {
        let is_below = self.width_squared < max_radius * max_radius * self.sine_squared;
        is_below.then(|| (self.sine_squared / self.width_squared).sqrt())
    }

    /// Measures the edge whose lower vertex is `start`. Its `half_edges` must be sorted by their opposite vertices.
    #[inline(always)]
    pub fn measure(mesh: &Mesh, start: u32, half_edges: &[HalfEdge]) -> Self {
        if half_edges.len() > 1 && half_edges.iter().all(|half| half.is_diagonal()) {
            return Self::without_angle(EdgeKind::NeverDrawn, 0.0);
        }
        let position = |index: u32| mesh.vertices[index as usize].to_float();
        let end = half_edges[0].upper_vertex();
        let from = position(start);
        let along = position(end) - from;
        let length_squared = along.length_squared();

        // Faces are told apart by their opposite vertices, so the two copies in a double-sided sheet count as one.
        let first = half_edges[0].opposite_vertex();
        let last = half_edges[half_edges.len() - 1].opposite_vertex();
        let is_third_face = |half: &HalfEdge| half.opposite_vertex() != first && half.opposite_vertex() != last;
        if first == last || (half_edges.len() > 2 && half_edges.iter().any(is_third_face)) {
            return Self::without_angle(EdgeKind::Feature, length_squared);
        }

        // The length of each normal is the length of the edge times the width of that face.
        let first_normal = along.cross(position(first) - from);
        let last_normal = (position(last) - from).cross(along);
        let first_squared = first_normal.length_squared();
        let last_squared = last_normal.length_squared();
        let dot = first_normal.dot(last_normal);
        let inverse_length_squared = length_squared.recip();
        let cosine_squared = dot * dot / (first_squared * last_squared);
        let sine_squared = 1.0 - cosine_squared;
        let smaller_squared = if first_squared < last_squared { first_squared } else { last_squared };
        let min_width_squared = smaller_squared * inverse_length_squared;

        let bends_more_than = |cosine: f64| dot < 0.0 || cosine_squared < cosine * cosine;
        let rounding_squared = MAX_ROUNDING_DISTANCE * MAX_ROUNDING_DISTANCE;
        let is_crease = min_width_squared > rounding_squared && bends_more_than(CREASE_COSINE);
        let is_coplanar = sine_squared < COPLANAR_SINE * COPLANAR_SINE
            || (sine_squared < MAX_ROUNDING_SINE * MAX_ROUNDING_SINE
                && sine_squared * min_width_squared < rounding_squared);
        // Faces whose vertices move separately may be coplanar only in this pose. Their edge is kept, unless it is the
        // longest side of both triangles, which suggests the diagonal of a quad.
        let may_bend = || {
            let binding = |vertex: u32| mesh.bindings.get(vertex as usize);
            let has_shorter_sides = |opposite: u32| {
                [from, from + along].iter().all(|point| point.distance_squared(position(opposite)) < length_squared)
            };
            [end, first, last].iter().any(|&vertex| binding(vertex) != binding(start))
                && !(has_shorter_sides(first) && has_shorter_sides(last))
        };
        if is_coplanar && !is_crease && !half_edges.iter().any(|half| half.is_in_polygon()) && !may_bend() {
            return Self::without_angle(EdgeKind::NeverDrawn, 0.0);
        }

        let larger_squared = if first_squared < last_squared { last_squared } else { first_squared };
        let width_squared = larger_squared * inverse_length_squared;
        let kind = if !is_crease {
            EdgeKind::Smooth
        } else if !bends_more_than(FACET_COSINE)
            && MIN_SLIVER_ASPECT * MIN_SLIVER_ASPECT * width_squared < length_squared
        {
            EdgeKind::Facet
        } else {
            EdgeKind::Feature
        };
        Self { kind, length_squared, width_squared, sine_squared: sine_squared.max(MIN_SINE_SQUARED) }
    }

    #[inline(always)]
    fn without_angle(kind: EdgeKind, length_squared: f64) -> Self {
        Self { kind, length_squared, width_squared: f64::INFINITY, sine_squared: 0.0 }
    }
}
