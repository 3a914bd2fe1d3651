//! How the surface turns at one edge.
//!
//! It is judged by the far corners, or wings, of the triangles on it, so their winding does not matter.

use glam::DVec3;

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

pub(super) struct Fold {
    pub kind: Kind,
    pub length: f64,
    /// How far the wider of its faces reaches from it.
    pub width: f64,
    /// The radius of the curve that its faces stand for.
    pub radius: f64,
}

impl Fold {
    /// `sides` are in the order of their wings.
    #[inline]
    pub fn measure(mesh: &Mesh, start: u32, sides: &[Side]) -> Self {
        let at = |index: u32| mesh.vertices[index as usize].to_float();
        let plain = |kind, length| Self { kind, length, width: f64::INFINITY, radius: f64::INFINITY };
        if sides.len() > 1 && sides.iter().all(|side| side.added) {
            return plain(Kind::Unseen, 0.0);
        }
        let from = at(start);
        let along = at(sides[0].to) - from;
        // A face that is there twice, as in a double-sided sheet, counts once.
        let (first, last) = (sides[0].wing, sides[sides.len() - 1].wing);
        if first == last || sides.iter().any(|side| side.wing != first && side.wing != last) {
            return plain(Kind::Feature, along.length());
        }
        let normals = [along.cross(at(first) - from), (at(last) - from).cross(along)];
        let [one, other] = normals.map(DVec3::length_squared);
        let (dot, per_length_squared) = (normals[0].dot(normals[1]), along.length_squared().recip());
        let cosine_squared = dot * dot / (one * other);
        let (sine_squared, narrowest_squared) = (1.0 - cosine_squared, one.min(other) * per_length_squared);

        let (flat, nearly_flat, rounding) = COPLANAR;
        let turns_past = |cosine: f64| dot < 0.0 || cosine_squared < cosine * cosine;
        let is_crease = narrowest_squared > rounding * rounding && turns_past(CREASE_COSINE);
        let coplanar = sine_squared < flat * flat
            || sine_squared < nearly_flat * nearly_flat && sine_squared * narrowest_squared < rounding * rounding;
        // Faces that move apart are flat only for the moment. Their edge is kept, unless it is a quad's diagonal.
        let may_bend = || {
            let binding = |point: u32| mesh.bindings.get(point as usize);
            let is_shorter =
                |wing| [from, from + along].iter().all(|end| end.distance_squared(at(wing)) < along.length_squared());
            [sides[0].to, first, last].iter().any(|&point| binding(point) != binding(start))
                && !(is_shorter(first) && is_shorter(last))
        };
        if coplanar && !is_crease && !sides.iter().any(|side| side.of_polygon) && !may_bend() {
            return plain(Kind::Unseen, 0.0);
        }
        let (length, width) = (along.length(), (one.max(other) * per_length_squared).sqrt());
        let kind = match is_crease {
            true if !turns_past(FACET_COSINE) && 2.5 * width < length => Kind::Facet,
            true => Kind::Feature,
            false => Kind::Smooth,
        };
        Self { kind, length, width, radius: width / sine_squared.max(1e-12).sqrt() }
    }
}
