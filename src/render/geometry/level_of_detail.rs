//! Chooses the coarsest level of detail that looks the same as the full mesh.

use crate::mesh::{HALF_SIZE, Level};
use crate::model::Shape;
use crate::render::style::LineStyle;

/// In dots: how far a level may have moved a point or a line, and a surface, whose dents would pass for valleys; and
/// how large its cells may be where every edge is drawn, or where a cloud is closed into a surface.
const MAX_ERROR: f64 = 0.55;
const MAX_DENT: f64 = 0.5;
const LARGEST_CELL: f64 = 1.2;
/// A miniature stands in only for an instance of at most this radius, which is one of a crowd and may be further off.
const MINIATURE_RADIUS: f64 = 8.0;
const MINIATURE_ERROR: f64 = 1.2;

/// The level to draw when nothing is larger than `scale` dots to a unit, or `None` for the file's own mesh.
fn level(shape: &Shape, style: LineStyle, scale: f64) -> Option<usize> {
    let has_faces = !shape.mesh.elements.triangles.is_empty();
    let is_dense_scan = || shape.sampling().is_some_and(|spacing| spacing * scale < 1.0);
    let (size_of, most): (fn(&Level) -> f64, _) = match (has_faces, style.has_contours()) {
        (true, false) => (|level| level.cell, LARGEST_CELL),
        (true, true) => (|level| level.simplification_error, MAX_DENT),
        (false, true) if is_dense_scan() => (Level::error, LARGEST_CELL),
        (false, _) => (Level::error, MAX_ERROR),
    };
    let is_fine_enough = |level: &Level| match level.is_miniature {
        true => HALF_SIZE * scale <= MINIATURE_RADIUS && level.error() * scale <= MINIATURE_ERROR,
        false => size_of(level) * scale <= most,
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
pub(crate) fn biased_level(shape: &Shape, style: LineStyle, scale: f64, bias: usize) -> BiasedLevel {
    let steps_from_full_mesh = level(shape, style, scale).map_or(0, |level| level + 1) + bias;
    let level_count = shape.levels().len();
    BiasedLevel {
        level: steps_from_full_mesh.min(level_count).checked_sub(1),
        has_coarser_level: steps_from_full_mesh < level_count,
    }
}
