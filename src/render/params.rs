//! The inputs that decide one picture of a subject.

use glam::DVec2;

use super::camera::{Camera, Projection, View};
use super::section::Section;
use super::style::LineStyle;
use crate::amiga::Window;
use crate::model::AnimationTime;

/// How a subject is drawn: the settings that take effect frame by frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DrawOptions {
    pub view: View,
    pub projection: Projection,
    pub style: LineStyle,
    pub section: Option<Section>,
}

/// The pixels that a picture is drawn for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Viewport {
    pub window: Window,
    /// A pixel's height over its width, as it will be shown.
    pub pixel_aspect: f64,
    /// How many dots the window's height will be shown on, if it is going to be shrunk.
    pub shown_height: Option<f64>,
    pub lettering: Lettering,
}

/// All that decides one picture of a subject.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameParams {
    pub time: AnimationTime,
    pub options: DrawOptions,
    pub camera: Camera,
    /// The camera that the fit is made for. Other angles shrink the picture if they must, but never enlarge it.
    pub home: Camera,
    /// How far the turntable has turned, in degrees, if there is one.
    pub turntable: Option<f64>,
    pub viewport: Viewport,
}

/// The size in pixels of the cell that a character takes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Lettering {
    /// The widget puts characters there.
    Cells(DVec2),
    /// They are drawn in the bitmap, so many times as large as 4 by 7.
    Drawn(i32),
}

impl Default for Lettering {
    fn default() -> Self {
        Self::Drawn(1)
    }
}

impl Lettering {
    pub(super) fn cell(self) -> DVec2 {
        match self {
            Self::Cells(size) => size,
            Self::Drawn(scale) => DVec2::new(4.0, 7.0) * f64::from(scale),
        }
    }
}
