//! How much of a mesh a frame works on: the coarsest level that looks the same, and only what may be in view.

use std::ops::Range;

use super::LineStyle;
use super::lens::Frustum;
use crate::mesh::{Edge, HALF_SIZE, Level, PackedEdges, RUN, Sphere};
use crate::model::Shape;

/// In dots: how far a level may have moved a point or a line, and a surface, whose dents would pass for valleys; and
/// how large its cells may be where every edge is drawn, or where a cloud is closed into a surface.
const MAX_ERROR: f64 = 0.55;
const MAX_DENT: f64 = 0.5;
const LARGEST_CELL: f64 = 1.2;
/// A miniature stands in only for an instance of at most this radius, which is one of a crowd and may be further off.
const MINIATURE_RADIUS: f64 = 8.0;
const MINIATURE_ERROR: f64 = 1.2;

/// The level to draw when nothing is larger than `scale` dots to a unit, or `None` for the file's own mesh.
pub(super) fn level(shape: &Shape, style: LineStyle, scale: f64) -> Option<usize> {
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

/// One of a mesh's lists, and the ranges of it that may be in view.
#[derive(Clone, Copy)]
pub(super) struct Chosen<'a, T> {
    pub all: &'a [T],
    pub ranges: &'a [Range<usize>],
}

impl<'a, T: Copy> Chosen<'a, T> {
    pub fn slices(self) -> impl Iterator<Item = &'a [T]> {
        self.ranges.iter().map(|range| &self.all[range.clone()])
    }

    pub fn iter(self) -> impl Iterator<Item = T> {
        self.slices().flatten().copied()
    }
}

/// The same for its smooth edges.
#[derive(Clone, Copy)]
pub(super) struct ChosenPacked<'a> {
    pub all: &'a PackedEdges,
    pub ranges: &'a [Range<usize>],
}

impl ChosenPacked<'_> {
    pub fn iter(self) -> impl Iterator<Item = Edge> {
        self.ranges.iter().flat_map(|range| self.all.range(range.clone()))
    }
}

/// Adds those of a list's first `count` elements that may be in view to `ranges`. `bounds` are its runs' spheres.
pub(super) fn cull(count: usize, bounds: Option<(&[Sphere], &Frustum)>, ranges: &mut Vec<Range<usize>>) {
    let Some((spheres, frustum)) = bounds else { return ranges.extend((count > 0).then_some(0..count)) };
    ranges.reserve(spheres.len());
    let runs = (0..count).step_by(RUN).zip(spheres).filter(|(_, sphere)| frustum.touches(sphere));
    ranges.extend(runs.map(|(start, _)| start..count.min(start + RUN)));
}
