//! Detects triangles and lines that a mesh lists many times. All copies are counted, but only one needs to be drawn.

use std::collections::HashSet;

use super::geometry::Mesh;
use super::primitives::Triangle;

/// Ordinary files list an element up to about this many times: for two sides, and in two bodies that touch.
pub(super) const MAX_ORDINARY_COPIES: usize = 4;
/// Fewer duplicates than this are quick to draw, and do not justify a second copy of a mesh that has few of them.
const MIN_COSTLY_DUPLICATES: usize = 1000;

/// Counts the elements of a sorted list that equal the [`MAX_ORDINARY_COPIES`] before them.
pub(super) fn count_in<T>(sorted: &[T], is_same: impl Fn(&T, &T) -> bool) -> usize {
    sorted
        .iter()
        .zip(sorted.iter().skip(MAX_ORDINARY_COPIES))
        .filter(|(earlier, later)| is_same(earlier, later))
        .count()
}

/// Whether a mesh has so many duplicates that it should be drawn from a copy without them.
pub(super) fn are_costly(mesh: &Mesh) -> bool {
    mesh.duplicates >= MIN_COSTLY_DUPLICATES || 2 * mesh.duplicates > mesh.element_count()
}

/// Keeps the first of the triangles that have the same corners and the same winding.
pub(super) fn remove(triangles: &mut Vec<Triangle>) {
    let mut seen = HashSet::new();
    triangles.retain(|&[a, b, c]| seen.insert([a, b, c].min([b, c, a]).min([c, a, b])));
    triangles.shrink_to_fit();
}

#[cfg(test)]
mod tests {
    use crate::cores::Cores;
    use crate::math::Point;
    use crate::mesh::{Elements, Mesh, levels};

    #[test]
    fn duplicates_stay_in_the_mesh_and_are_left_out_of_its_first_level() {
        let vertices = vec![Point::new(0, 0, 0), Point::new(1 << 25, 0, 0), Point::new(0, 1 << 25, 0)];
        let mut elements = Elements::default();
        for corners in [[0, 1, 2], [1, 2, 0], [2, 1, 0]].iter().cycle().take(3000) {
            elements.polygon(corners);
        }
        let mesh = Mesh::new(vertices, Vec::new(), elements, Cores::ONE);
        let levels = levels(&mesh, false, Cores::ONE, |_| 0);
        assert_eq!(mesh.elements.triangles.len(), 3000);
        assert_eq!(levels[0].mesh.elements.triangles, [[0, 1, 2], [2, 1, 0]]);
        assert_eq!(levels[0].mesh.features.all().len(), 3);
    }
}
