//! Decides which lists of a mesh's elements a style draws. The choice depends on the scale and never on the angle of
//! view, so nothing flickers as the model turns.

use crate::mesh::{Edge, ElementList, Mesh, PackedEdges, Triangle};
use crate::render::style::LineStyle;

/// An outline leaves out creases that are fewer dots across than this, as they would only flicker. A small hole still
/// shows as dots.
pub(crate) const MIN_FEATURE_SIZE: f64 = 4.0;
/// A rod with a smaller radius than this, in dots, can fall between the samples, so its edges are drawn. The value is
/// a little over half the diagonal of a pixel.
const MIN_SAMPLED_RADIUS: f64 = 0.8;

/// What elements are selected for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Purpose {
    Lines(LineStyle),
    /// Colouring by values, which may change anywhere on a surface.
    #[default]
    Fill,
    /// Colouring by the direction of faces, which only the file's own faces have exactly.
    ExactFill,
}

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
    /// Selects the lists for a `scale` in dots per unit. A wireframe needs its triangles only if it `is_cut` by a
    /// section.
    pub fn of(mesh: &'a Mesh, purpose: Purpose, is_cut: bool, scale: f64) -> Self {
        // A fill needs the same edges as an outline, to show what is too thin to cover a pixel.
        let style = if let Purpose::Lines(style) = purpose { style } else { LineStyle::Outline };
        let (features, thin_edges, smooth) = match style {
            LineStyle::Outline | LineStyle::Solid => (
                mesh.features.at_least(MIN_FEATURE_SIZE / scale),
                mesh.thin_edges.at_least(scale / MIN_SAMPLED_RADIUS),
                None,
            ),
            LineStyle::Wire if !mesh.elements.armature.is_empty() => (&mesh.elements.armature[..], &[][..], None),
            _ => (mesh.features.all(), &[][..], Some(&mesh.smooth)),
        };
        let triangles = if style == LineStyle::Wire && !is_cut { &[][..] } else { &mesh.elements.triangles };
        Self { triangles, features, thin_edges, smooth, points: &mesh.elements.points }
    }

    pub fn count(&self, list: ElementList) -> usize {
        match list {
            ElementList::Triangles => self.triangles.len(),
            ElementList::Features => self.features.len(),
            ElementList::ThinEdges => self.thin_edges.len(),
            ElementList::Smooth => self.smooth.map_or(0, PackedEdges::len),
            ElementList::Points => self.points.len(),
        }
    }
}
