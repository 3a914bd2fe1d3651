//! Reading and changing the settings of the picture.

use super::{Glyphs, Resolution, Viewer};
use crate::amiga::Copper;
use crate::model::{Bounds, UpAxis};
use crate::render::{Fit, LineStyle, Projection, View};

impl Viewer {
    /// How the picture is framed.
    pub fn view(&self) -> View {
        self.settings.draw.view
    }

    /// Sets how the picture is framed.
    pub fn set_view(&mut self, view: View) {
        self.settings.draw.view = view;
    }

    /// How depth shows.
    pub fn projection(&self) -> Projection {
        self.settings.draw.projection
    }

    /// Sets how depth shows.
    pub fn set_projection(&mut self, projection: Projection) {
        self.settings.draw.projection = projection;
    }

    /// How the model is drawn.
    pub fn line_style(&self) -> LineStyle {
        self.settings.draw.style
    }

    /// Sets how the model is drawn.
    pub fn set_line_style(&mut self, style: LineStyle) {
        self.settings.draw.style = style;
    }

    /// The characters that the widget draws with.
    pub fn glyphs(&self) -> Glyphs {
        self.settings.glyphs
    }

    /// Sets the characters that the widget draws with.
    pub fn set_glyphs(&mut self, glyphs: Glyphs) {
        self.settings.glyphs = glyphs;
    }

    /// Colours the widget's dots row by row, in place of its style's foreground.
    pub fn set_copper(&mut self, copper: Option<Copper>) {
        self.settings.copper = copper;
    }

    /// Sets the size of the bitmap.
    pub fn set_resolution(&mut self, resolution: Resolution) {
        self.settings.resolution = resolution;
    }

    /// What of the model is kept in the picture.
    pub fn fit(&self) -> Fit {
        self.settings.fit
    }

    /// Sets what of the model is kept in the picture.
    pub fn set_fit(&mut self, fit: Fit) {
        self.settings.fit = fit;
    }

    /// Frames this box of the model's space, whatever the model and its motion do. `None` frames the model again.
    pub fn set_framed_bounds(&mut self, bounds: Option<Bounds>) {
        self.selection.framed = bounds.and_then(Bounds::extent).map(|extent| extent.corners().into());
    }

    /// Sets whether the skeleton is drawn through the skin. A robot shows its link frames and joint axes instead.
    pub fn set_bones(&mut self, shown: bool) {
        self.settings.bones = shown;
    }

    /// Sets whether the picture carries the names of the model and the clip, and the frame's number.
    #[cfg(feature = "cli")]
    pub(crate) fn set_caption(&mut self, shown: bool) {
        self.settings.caption = shown;
    }

    /// Sets whether the camera travels with the root of the motion. By default it does for a skeleton with no mesh.
    pub fn set_follow(&mut self, follows: bool) {
        self.settings.follow = Some(follows);
        self.settings.has_followed |= follows;
    }

    /// Says which of the file's axes points up.
    pub fn set_up(&mut self, up: UpAxis) {
        self.settings.up = Some(up);
    }

    pub(crate) fn up(&self) -> UpAxis {
        self.settings.up.unwrap_or(self.model.defaults.up)
    }

    /// The up axis that the user has chosen in place of the model's own.
    #[cfg(feature = "cli")]
    pub(crate) fn chosen_up(&self) -> Option<UpAxis> {
        self.settings.up
    }

    pub(crate) fn is_up_guessed(&self) -> bool {
        self.settings.up.is_none() && self.model.defaults.is_up_guessed
    }

    pub(super) fn follows(&self) -> bool {
        self.settings.follow.unwrap_or(self.model.defaults.follow_target.is_some())
    }
}
