//! How much of a model a frame works on: the coarsest level that looks the same, and only what may be in view.

use std::ops::Range;

use super::lens::Frustum;
use super::{LineStyle, style};
use crate::math::Point;
use crate::model::{Edge, Level, Mesh, Model, RUN, Sphere, Triangle};

/// In dots: how far a level may have moved an outline, and how large its cells may be where every edge is drawn.
const MOST_ERROR: f64 = 0.55;
const LARGEST_CELL: f64 = 1.2;
const SPECKLE_SPACING: f64 = 7.0;
const SPECKLE_ZOOM: f64 = 2.4;
/// A frame of more elements takes a coarser level than it should, so that keys still answer.
const BUDGET: usize = 2_000_000;
/// An edge that is tested against the depth buffer counts as this many elements.
const HIDDEN_EDGE_COST: usize = 3;

/// The level to draw when nothing is larger than `scale` dots to a unit, or `None` for the file's own mesh.
pub(super) fn level(model: &Model, style: LineStyle, scale: f64) -> Option<usize> {
    let is_fine_enough = |level: &Level| match style {
        _ if model.mesh.triangles.is_empty() => level.error() * scale <= MOST_ERROR,
        LineStyle::Outline => level.error() * scale <= MOST_ERROR,
        _ => level.cell * scale <= LARGEST_CELL,
    };
    model.levels.iter().rposition(is_fine_enough)
}

/// Close up, a smooth surface has no outline in the window. These are points on it, some dots apart, to show its shape.
pub(super) fn speckles(model: &Model, scale: f64, zoom: f64) -> &[Point] {
    let level = model.levels.iter().find(|level| level.cell * scale >= SPECKLE_SPACING);
    level.filter(|level| zoom >= SPECKLE_ZOOM && level.mesh.bonds.is_empty()).map_or(&[], |level| &level.mesh.points)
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

    fn count(self) -> usize {
        self.ranges.iter().map(Range::len).sum()
    }

    pub fn iter(self) -> impl Iterator<Item = T> {
        self.slices().flatten().copied()
    }
}

/// What a frame draws.
pub(super) struct Work<'a> {
    pub triangles: Chosen<'a, Triangle>,
    pub features: Chosen<'a, Edge>,
    /// The thin edges of an outline, or else the smooth ones.
    pub others: Chosen<'a, Edge>,
    pub dots: Chosen<'a, u32>,
    /// Whether anything was left out for being out of view.
    pub is_partial: bool,
}

impl Work<'_> {
    pub fn is_within_budget(&self) -> bool {
        let edge_cost = if self.triangles.all.is_empty() { 1 } else { HIDDEN_EDGE_COST };
        self.triangles.count() + self.dots.count() + edge_cost * (self.features.count() + self.others.count()) <= BUDGET
    }

    /// The corners of all its triangles and edges, in pieces.
    pub fn corners(&self) -> impl Iterator<Item = &[u32]> {
        let edges = self.features.slices().chain(self.others.slices()).map(<[Edge]>::as_flattened);
        self.triangles.slices().map(<[Triangle]>::as_flattened).chain(edges)
    }
}

/// Keeps the ranges from frame to frame, for their memory.
#[derive(Default)]
pub(super) struct Culler([Vec<Range<usize>>; 4]);

impl Culler {
    /// With no `frustum`, all is in view.
    pub fn choose<'a>(
        &'a mut self,
        mesh: &'a Mesh,
        style: LineStyle,
        scale: f64,
        frustum: Option<&Frustum>,
    ) -> Work<'a> {
        let spheres = &mesh.spheres;
        let (features, others, other_spheres) = match style {
            LineStyle::Outline => {
                (style::outline_features(mesh, scale), style::thin_edges(mesh, scale), &spheres.tight)
            }
            LineStyle::Wire if !mesh.armature.is_empty() => (&mesh.armature[..], &[][..], &spheres.smooth),
            _ => (mesh.features.all(), &mesh.smooth[..], &spheres.smooth),
        };
        let triangles = if style == LineStyle::Wire { &[][..] } else { &mesh.triangles };
        let [for_triangles, for_features, for_others, for_dots] = &mut self.0;
        Work {
            triangles: cull(triangles, &spheres.triangles, frustum, for_triangles),
            features: cull(features, &spheres.features, frustum, for_features),
            others: cull(others, other_spheres, frustum, for_others),
            dots: cull(&mesh.dots, &spheres.dots, frustum, for_dots),
            is_partial: frustum.is_some() && mesh.bonds.is_empty(),
        }
    }
}

fn cull<'a, T>(
    all: &'a [T],
    spheres: &[Sphere],
    frustum: Option<&Frustum>,
    ranges: &'a mut Vec<Range<usize>>,
) -> Chosen<'a, T> {
    ranges.clear();
    match frustum.filter(|_| !spheres.is_empty()) {
        None => ranges.push(0..all.len()),
        Some(frustum) => {
            ranges.reserve(spheres.len());
            let runs = (0..all.len()).step_by(RUN).zip(spheres).filter(|(_, sphere)| frustum.touches(sphere));
            ranges.extend(runs.map(|(start, _)| start..all.len().min(start + RUN)));
        }
    }
    Chosen { all, ranges }
}
