//! How the surface turns at one edge.
//!
//! It is judged by the far corners, or wings, of the triangles on it, so their winding does not matter.

use super::sides::Side;
use crate::mesh::Mesh;

/// Faces that turn by more than this at an edge, about 40 degrees, make a crease.
const CREASE_COSINE: f64 = 0.766;
/// Up to about 75 degrees, a crease between slivers may be no more than a facet of a coarse tube.
const FACET_COSINE: f64 = 0.26;
/// Triangles are coplanar if they turn by less than the first sine. Rounding in the file can turn a sliver by up to
/// the second, if that moves its wing by no more than the distance, a few millionths of the model.
const COPLANAR: (f64, f64, f64) = (1e-3, 2e-2, 150.0);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A border or a crease.
    Feature,
    /// A crease that is worth drawing only while its faces are wide enough to see.
    Facet,
    Smooth,
    Unseen,
}

/// Lengths are squared, as few are ever needed plain.
pub(super) struct Fold {
    pub kind: Kind,
    pub length_squared: f64,
    /// How far the wider of its faces reaches from it.
    pub width_squared: f64,
    /// Of the angle by which they turn.
    sine_squared: f64,
}

impl Fold {
    /// The curvature that its faces stand for, if that has a radius under `most`.
    #[inline]
    pub fn curvature_within(&self, most: f64) -> Option<f64> {
        (self.width_squared < most * most * self.sine_squared).then(|| (self.sine_squared / self.width_squared).sqrt())
    }

    /// `sides` are in the order of their wings.
    #[inline(always)]
    pub fn measure(mesh: &Mesh, start: u32, sides: &[Side]) -> Self {
        let at = |index: u32| mesh.vertices[index as usize].to_float();
        let plain =
            |kind, length_squared| Self { kind, length_squared, width_squared: f64::INFINITY, sine_squared: 0.0 };
        if sides.len() > 1 && sides.iter().all(|side| side.is_added()) {
            return plain(Kind::Unseen, 0.0);
        }
        let from = at(start);
        let along = at(sides[0].to()) - from;
        let length_squared = along.length_squared();
        // A face that is there twice, as in a double-sided sheet, counts once.
        let (first, last) = (sides[0].wing(), sides[sides.len() - 1].wing());
        if first == last || sides.len() > 2 && sides.iter().any(|side| side.wing() != first && side.wing() != last) {
            return plain(Kind::Feature, length_squared);
        }
        let normals = [along.cross(at(first) - from), (at(last) - from).cross(along)];
        let (one, other) = (normals[0].length_squared(), normals[1].length_squared());
        let (dot, per_length_squared) = (normals[0].dot(normals[1]), length_squared.recip());
        let cosine_squared = dot * dot / (one * other);
        let (sine_squared, narrowest_squared) =
            (1.0 - cosine_squared, if one < other { one } else { other } * per_length_squared);

        let (flat, nearly_flat, rounding) = COPLANAR;
        let turns_past = |cosine: f64| dot < 0.0 || cosine_squared < cosine * cosine;
        let is_crease = narrowest_squared > rounding * rounding && turns_past(CREASE_COSINE);
        let coplanar = sine_squared < flat * flat
            || sine_squared < nearly_flat * nearly_flat && sine_squared * narrowest_squared < rounding * rounding;
        // Faces that move apart are flat only for the moment. Their edge is kept, unless it is a quad's diagonal.
        let may_bend = || {
            let binding = |point: u32| mesh.bindings.get(point as usize);
            let is_shorter =
                |wing| [from, from + along].iter().all(|end| end.distance_squared(at(wing)) < length_squared);
            [sides[0].to(), first, last].iter().any(|&point| binding(point) != binding(start))
                && !(is_shorter(first) && is_shorter(last))
        };
        if coplanar && !is_crease && !sides.iter().any(|side| side.is_of_polygon()) && !may_bend() {
            return plain(Kind::Unseen, 0.0);
        }
        let width_squared = if one < other { other } else { one } * per_length_squared;
        let kind = match is_crease {
            true if !turns_past(FACET_COSINE) && 2.5 * 2.5 * width_squared < length_squared => Kind::Facet,
            true => Kind::Feature,
            false => Kind::Smooth,
        };
        Self { kind, length_squared, width_squared, sine_squared: sine_squared.max(1e-12) }
    }
}
