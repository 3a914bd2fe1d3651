//! The styles in which a model can be drawn.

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
