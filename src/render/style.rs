//! How much of a mesh to draw. Choices depend on `scale`, the dots to one of the mesh's units, and never on the angle
//! of view, so nothing flickers as the model turns.

use super::{FrameParams, Optics, Subject, cloud, motion_bounds};
use crate::mesh::{Edge, EdgeDensityCounter, HALF_SIZE, List, Mesh, PackedEdges, Triangle};
use crate::model::{AnimationTime, Clip, Instance, Model, PoseState};

/// The least spacing of edges, in dots, at which they can be read with those behind them, and without.
const WIRE_SPACING: f64 = 26.0;
const HIDDEN_SPACING: f64 = 6.0;
/// An outline leaves out creases of fewer dots across, which would only sparkle. Holes still leave their dots.
pub(super) const SMALLEST_FEATURE: f64 = 4.0;
/// A rod of a smaller radius, in dots, can slip between them.
const THINNEST_RADIUS: f64 = 0.8;

/// How a model is drawn. Lines and points that belong to no face show in every style.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LineStyle {
    /// The most detailed of the others that can be read at the present size and zoom. A point cloud is outlined
    /// if it samples a surface closely enough, and else thinned.
    #[default]
    Auto,
    /// Every edge of the file's polygons, but none between coplanar triangles.
    Wire,
    /// The same, without what is behind faces.
    Hidden,
    /// Visible silhouettes, creases, borders and valleys.
    Outline,
    /// Faces shaded by a dither, with their silhouettes and creases. `Auto` never chooses it.
    Solid,
}

impl LineStyle {
    pub(crate) const ALL: [Self; 5] = [Self::Auto, Self::Wire, Self::Hidden, Self::Outline, Self::Solid];

    /// The name in lower case, as the command line has it.
    pub fn name(self) -> &'static str {
        ["auto", "wire", "hidden", "outline", "solid"][self as usize]
    }

    /// Whether silhouettes stand for the smooth edges.
    pub(super) fn has_contours(self) -> bool {
        matches!(self, Self::Outline | Self::Solid)
    }
}

/// The style to draw in, which is never `Auto`.
pub(super) fn resolve(subject: &Subject, params: &FrameParams, optics: &Optics) -> LineStyle {
    // Zooming takes the outline out of the window, and crowded lines are better than none.
    let (spacing, leniency) = (subject.spacing * optics.scale, params.camera.zoom.clamp(1.0, 2.5).sqrt());
    match params.options.style {
        LineStyle::Auto if subject.finest_sampling.is_some_and(|spacing| cloud::closes(spacing * optics.scale)) => {
            LineStyle::Outline
        }
        LineStyle::Auto
            if !subject.model.has_faces() || spacing >= WIRE_SPACING && params.options.section.is_none() =>
        {
            LineStyle::Wire
        }
        LineStyle::Auto if spacing * leniency >= HIDDEN_SPACING => LineStyle::Hidden,
        LineStyle::Auto => LineStyle::Outline,
        chosen => chosen,
    }
}

/// The usual distance between the edges of `instances`, in the model's units.
pub(super) fn spacing(model: &Model, instances: &[Instance], pose_state: &mut PoseState, clip: Clip) -> f64 {
    // A part that grows counts at its largest.
    let mut scales = vec![0.0f64; instances.len()];
    for step in 0..=if clip == Clip::Rest { 0 } else { 8 } {
        pose_state.pose(model, AnimationTime { frame: 0, clip, seconds: clip.seconds(model) * f64::from(step) / 8.0 });
        scales
            .iter_mut()
            .zip(instances)
            .for_each(|(scale, instance)| *scale = scale.max(pose_state.scale_of(instance)));
    }
    // In the units that they would have as one mesh.
    let unit = motion_bounds::boxes(model, instances, pose_state).size().max_element() / (2.0 * HALF_SIZE);
    let unit = if model.defaults.is_exact { 1.0 } else { scales.iter().copied().fold(unit, f64::max).max(1e-100) };
    let mut density = EdgeDensityCounter::default();
    // The edges of a made-up body say nothing.
    for (instance, scale) in instances.iter().zip(scales).filter(|(instance, _)| !instance.shape.is_generated_body()) {
        density.add(&instance.shape.mesh.density, scale / unit);
    }
    density.spacing() * unit
}

/// The elements of a mesh that a style draws.
pub(super) struct Lists<'a> {
    pub triangles: &'a [Triangle],
    pub features: &'a [Edge],
    /// The edges of what may be too thin to cover any pixel's centre.
    pub thin_edges: &'a [Edge],
    pub smooth: Option<&'a PackedEdges>,
    pub points: &'a [u32],
}

impl<'a> Lists<'a> {
    /// A wireframe needs its triangles only if it `is_cut` by a section.
    pub fn of(mesh: &'a Mesh, style: LineStyle, is_cut: bool, scale: f64) -> Self {
        let (features, thin_edges, smooth) = match style {
            LineStyle::Outline | LineStyle::Solid => (
                mesh.features.at_least(SMALLEST_FEATURE / scale),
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
