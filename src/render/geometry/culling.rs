//! Frustum culling: finds the ranges of a mesh's element lists that may be in view.

use std::ops::Range;

use super::frustum::Frustum;
use crate::mesh::{Edge, PackedEdges, RUN_LENGTH, Sphere};

/// One of a mesh's lists, and the ranges of it that may be in view.
#[derive(Clone, Copy)]
pub(crate) struct Culled<'a, T> {
    pub all: &'a [T],
    pub ranges: &'a [Range<usize>],
}

impl<'a, T: Copy> Culled<'a, T> {
    pub fn slices(self) -> impl Iterator<Item = &'a [T]> {
        self.ranges.iter().map(|range| &self.all[range.clone()])
    }

    pub fn iter(self) -> impl Iterator<Item = T> {
        self.slices().flatten().copied()
    }
}

/// A mesh's packed smooth edges, and the ranges of them that may be in view.
#[derive(Clone, Copy)]
pub(crate) struct CulledPacked<'a> {
    pub all: &'a PackedEdges,
    pub ranges: &'a [Range<usize>],
}

impl CulledPacked<'_> {
    pub fn iter(self) -> impl Iterator<Item = Edge> {
        self.ranges.iter().flat_map(|range| self.all.range(range.clone()))
    }
}

/// Appends to `ranges` the parts of a list's first `count` elements that may be in view. `bounds` holds a bounding
/// sphere for each run of the list, and the frustum to test them against. Without it, all the elements are kept.
pub(crate) fn cull(count: usize, bounds: Option<(&[Sphere], &Frustum)>, ranges: &mut Vec<Range<usize>>) {
    let Some((spheres, frustum)) = bounds else {
        if count > 0 {
            ranges.push(0..count);
        }
        return;
    };
    ranges.reserve(spheres.len());
    let runs = (0..count).step_by(RUN_LENGTH).zip(spheres).filter(|(_, sphere)| frustum.touches(sphere));
    ranges.extend(runs.map(|(start, _)| start..count.min(start + RUN_LENGTH)));
}
