//! Chooses the coarsest level of detail that looks the same as the full mesh.

use super::elements::Purpose;
use crate::mesh::{HALF_SIZE, Level};
use crate::model::Shape;

// These limits are in dots. Raising one selects coarser levels, which draw faster but differ more from the full mesh.
// The tests in `level_of_detail_tests.rs` require silhouettes to stay within one dot.

/// How far a level may have moved a point or a line.
const MAX_ERROR: f64 = 0.55;
/// How far a level may have moved a surface. Deeper dents would be drawn as valleys.
const MAX_SURFACE_ERROR: f64 = 0.5;
/// How large a level's cells may be where every edge is drawn, or where a cloud is closed into a surface.
const MAX_CELL_SIZE: f64 = 1.2;
/// How large they may be in a fill, whose quadrants are two dots high.
const MAX_FILL_CELL_SIZE: f64 = 2.0;
/// A miniature replaces only an instance of at most this radius.
const MAX_MINIATURE_RADIUS: f64 = 8.0;
/// Such a small instance is one of a crowd, so its miniature is allowed a greater error.
const MAX_MINIATURE_ERROR: f64 = 1.2;

/// Returns the level to draw at a scale of at most `scale` dots per unit, or `None` for the file's own mesh.
fn level(shape: &Shape, purpose: Purpose, scale: f64) -> Option<usize> {
    let has_faces = !shape.mesh.elements.triangles.is_empty();
    let is_dense_scan = || shape.surface_spacing().is_some_and(|spacing| spacing * scale < 1.0);
    let (error_of, max_error): (fn(&Level) -> f64, _) = match purpose {
        Purpose::ExactFill if has_faces => return None,
        Purpose::Fill if !shape.mesh.is_cloud() => (|level| level.cell, MAX_FILL_CELL_SIZE),
        Purpose::Lines(style) if has_faces && style.has_contours() => {
            (|level| level.simplification_error, MAX_SURFACE_ERROR)
        }
        Purpose::Lines(_) if has_faces => (|level| level.cell, MAX_CELL_SIZE),
        Purpose::Lines(style) if style.has_contours() && is_dense_scan() => (Level::error, MAX_CELL_SIZE),
        _ => (Level::error, MAX_ERROR),
    };
    let is_fine_enough = |level: &Level| match level.is_miniature {
        true => HALF_SIZE * scale <= MAX_MINIATURE_RADIUS && level.error() * scale <= MAX_MINIATURE_ERROR,
        false => error_of(level) * scale <= max_error,
    };
    shape.levels().iter().rposition(is_fine_enough)
}

/// The level that an instance is drawn at.
pub(crate) struct BiasedLevel {
    /// An index into the shape's levels, or `None` for the file's own mesh.
    pub level: Option<usize>,
    /// Whether a greater bias would give a coarser level.
    pub has_coarser_level: bool,
}

/// Goes `bias` levels coarser than [`level`], or as far as the shape has levels.
pub(crate) fn biased_level(shape: &Shape, purpose: Purpose, scale: f64, bias: usize) -> BiasedLevel {
    let steps_from_full_mesh = level(shape, purpose, scale).map_or(0, |level| level + 1) + bias;
    let level_count = shape.levels().len();
    BiasedLevel {
        level: steps_from_full_mesh.min(level_count).checked_sub(1),
        has_coarser_level: steps_from_full_mesh < level_count,
    }
}
