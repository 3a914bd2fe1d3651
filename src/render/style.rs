//! Defines the styles in which a model can be drawn.

/// How a model is drawn. Lines and points that belong to no face show in every style.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LineStyle {
    /// Selects the most detailed of `Wire`, `Hidden` and `Outline` that is legible at the current size and zoom. A
    /// point cloud is outlined if it samples a surface densely enough, and is thinned otherwise.
    #[default]
    Auto,
    /// Draws every edge of the file's polygons, except those between coplanar triangles.
    Wire,
    /// Draws the same edges as `Wire`, except where faces hide them.
    Hidden,
    /// Draws the visible silhouettes, creases, borders and valleys.
    Outline,
    /// Shades the faces with a dither, and draws their silhouettes and creases. `Auto` never selects this style.
    Solid,
}

impl LineStyle {
    pub(crate) const ALL: [Self; 5] = [Self::Auto, Self::Wire, Self::Hidden, Self::Outline, Self::Solid];

    /// Returns the name in lower case, as it is written on the command line.
    pub fn name(self) -> &'static str {
        ["auto", "wire", "hidden", "outline", "solid"][self as usize]
    }

    /// Whether the style draws silhouettes in place of the smooth edges.
    pub(super) fn has_contours(self) -> bool {
        matches!(self, Self::Outline | Self::Solid)
    }
}
