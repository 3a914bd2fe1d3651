//! How much of a mesh to draw. Choices depend on `scale`, the dots to one of the mesh's units, and never on the angle
//! of view, so nothing flickers as the model turns.

use super::detail::Chosen;
use crate::model::{Edge, Mesh, RUN};

/// The least spacing of edges, in dots, at which they can be read with those behind them, and without.
const WIRE_SPACING: f64 = 26.0;
const HIDDEN_SPACING: f64 = 6.0;
/// An outline leaves out creases and holes of fewer dots across, which would only sparkle.
const SMALLEST_FEATURE: f64 = 4.0;
/// A rod of a smaller radius, in dots, can slip between them.
const THINNEST_RADIUS: f64 = 0.8;

/// Which of a model's edges are drawn. Lines and points that belong to no face show in every style.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LineStyle {
    /// The most detailed of the others that can be read at the present size and zoom. Dense point clouds are thinned.
    #[default]
    Auto,
    /// Every edge of the file's polygons, but none between coplanar triangles.
    Wire,
    /// The same, without what is behind faces.
    Hidden,
    /// Visible silhouettes, creases and borders.
    Outline,
}

impl LineStyle {
    pub(crate) const ALL: [Self; 4] = [Self::Auto, Self::Wire, Self::Hidden, Self::Outline];

    /// The name in lower case, as the command line has it.
    pub fn name(self) -> &'static str {
        ["auto", "wire", "hidden", "outline"][self as usize]
    }

    pub(super) fn resolve(self, mesh: &Mesh, scale: f64, zoom: f64) -> Self {
        // Zooming takes the outline out of the window, and crowded lines are better than none.
        let leniency = zoom.clamp(1.0, 2.5).sqrt();
        match self {
            // The edges of a made-up body say nothing.
            Self::Auto if !mesh.armature.is_empty() => Self::Outline,
            Self::Auto if mesh.triangles.is_empty() || mesh.spacing * scale >= WIRE_SPACING => Self::Wire,
            Self::Auto if mesh.spacing * scale * leniency >= HIDDEN_SPACING => Self::Hidden,
            Self::Auto => Self::Outline,
            chosen => chosen,
        }
    }
}

pub(super) fn outline_features(mesh: &Mesh, scale: f64) -> &[Edge] {
    mesh.features.at_least(SMALLEST_FEATURE / scale)
}

/// The edges of what may be too thin to cover any pixel's centre.
pub(super) fn thin_edges(mesh: &Mesh, scale: f64) -> &[Edge] {
    mesh.tight.at_least(scale / THINNEST_RADIUS)
}

/// Whether dots are so few that they need marking with a cross to be noticed.
pub(super) fn marks_dots(mesh: &Mesh, style: LineStyle) -> bool {
    style == LineStyle::Auto && mesh.edge_count() == 0 && mesh.dots.len() <= 32
}

/// All the dots or, for `Auto`, as many as leave a model of `radius` dots mostly dark. More room only adds dots.
pub(super) fn dots(dots: Chosen<'_, u32>, style: LineStyle, radius: f64) -> impl Iterator<Item = u32> {
    let wanted = if style == LineStyle::Auto { (0.7 * radius * radius).max(1100.0) } else { f64::INFINITY };
    let from_each_run = (wanted / dots.all.len() as f64).min(1.0) * RUN as f64;
    dots.ranges.iter().flat_map(|range| range.clone().step_by(RUN)).flat_map(move |start| {
        // Odd steps come to each dot of a run once, and the golden ratio keeps runs out of step with each other.
        let phase = (start as f64 / RUN as f64 * 0.618_034).fract();
        let steps = 0..(from_each_run + phase) as usize;
        steps.filter_map(move |step| dots.all.get(start + (79 * step + (phase * 9973.0) as usize) % RUN).copied())
    })
}
