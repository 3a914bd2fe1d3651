//! Decides which lists of a mesh's elements a style draws. The choice depends on the scale and never on the angle of
//! view, so nothing flickers as the model turns.

use crate::mesh::{Edge, List, Mesh, PackedEdges, Triangle};
use crate::render::style::LineStyle;

/// An outline leaves out creases of fewer dots across, which would only sparkle. Holes still leave their dots.
pub(crate) const MIN_FEATURE_SIZE: f64 = 4.0;
/// A rod of a smaller radius, in dots, can slip between them.
const THINNEST_RADIUS: f64 = 0.8;

/// The elements of a mesh that a style draws.
pub(crate) struct ElementLists<'a> {
    pub triangles: &'a [Triangle],
    pub features: &'a [Edge],
    /// The edges of what may be too thin to cover any pixel's centre.
    pub thin_edges: &'a [Edge],
    pub smooth: Option<&'a PackedEdges>,
    pub points: &'a [u32],
}

impl<'a> ElementLists<'a> {
    /// A wireframe needs its triangles only if it `is_cut` by a section.
    pub fn of(mesh: &'a Mesh, style: LineStyle, is_cut: bool, scale: f64) -> Self {
        let (features, thin_edges, smooth) = match style {
            LineStyle::Outline | LineStyle::Solid => (
                mesh.features.at_least(MIN_FEATURE_SIZE / scale),
                mesh.thin_edges.at_least(scale / THINNEST_RADIUS),
                None,
            ),
            LineStyle::Wire if !mesh.elements.armature.is_empty() => (&mesh.elements.armature[..], &[][..], None),
            _ => (mesh.features.all(), &[][..], Some(&mesh.smooth)),
        };
        let triangles = if style == LineStyle::Wire && !is_cut { &[][..] } else { &mesh.elements.triangles };
        Self { triangles, features, thin_edges, smooth, points: &mesh.elements.points }
    }

    pub fn count(&self, list: List) -> usize {
        match list {
            List::Triangles => self.triangles.len(),
            List::Features => self.features.len(),
            List::Tight => self.thin_edges.len(),
            List::Smooth => self.smooth.map_or(0, PackedEdges::len),
            List::Points => self.points.len(),
        }
    }
}
