//! Holds the read-only inputs that all drawing passes share.

use super::camera::frame_camera::FrameCamera;
use super::depth::surface::Surface;
use super::geometry::batches::Batches;
use super::params::FrameParams;
use super::style::LineStyle;
use super::subject::Subject;
use crate::mesh::{Edge, Mesh};

/// What a pass may read while it draws one group of files.
pub(super) struct FrameContext<'a> {
    pub subject: &'a Subject,
    pub params: &'a FrameParams,
    pub camera: &'a FrameCamera,
    /// The resolved style, which is never `Auto`.
    pub style: LineStyle,
    pub batches: &'a Batches,
    /// The depth buffer of the nearest faces and section caps. In a wireframe it holds only the caps.
    pub surface: Option<Surface<'a>>,
}

impl FrameContext<'_> {
    /// Whether the style was chosen automatically, so that a pass may leave out what would spoil the picture.
    pub fn is_auto(&self) -> bool {
        self.params.options.style == LineStyle::Auto
    }

    /// Whether a feature edge of `mesh` is drawn. An automatic outline leaves out the noise of a scan.
    #[inline]
    pub fn shows_feature(&self, mesh: &Mesh, edge: Edge) -> bool {
        !(mesh.is_noise(edge) && self.is_auto() && self.style == LineStyle::Outline)
    }

    /// Whether the surface hides what is behind it.
    pub fn hides_lines(&self) -> bool {
        self.style != LineStyle::Wire
    }
}
