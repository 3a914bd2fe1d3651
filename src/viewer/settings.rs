//! The choices that hold for any model, and so outlast a change of model.

use super::{Glyphs, Resolution, Viewer};
use crate::amiga::Copper;
use crate::render::{LineStyle, Look, Projection, View};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub look: Look,
    pub glyphs: Glyphs,
    pub resolution: Resolution,
    pub copper: Option<Copper>,
}

impl Viewer {
    /// How the picture is framed.
    pub fn view(&self) -> View {
        self.settings.look.view
    }

    /// Sets how the picture is framed.
    pub fn set_view(&mut self, view: View) {
        self.settings.look.view = view;
    }

    /// How depth shows.
    pub fn projection(&self) -> Projection {
        self.settings.look.projection
    }

    /// Sets how depth shows.
    pub fn set_projection(&mut self, projection: Projection) {
        self.settings.look.projection = projection;
    }

    /// How the model is drawn.
    pub fn line_style(&self) -> LineStyle {
        self.settings.look.style
    }

    /// Sets how the model is drawn.
    pub fn set_line_style(&mut self, style: LineStyle) {
        self.settings.look.style = style;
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
}
