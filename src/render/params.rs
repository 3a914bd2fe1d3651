//! The inputs that decide one picture of a subject.

use glam::{DVec2, DVec3, IVec2};

use super::camera::{Camera, Projection, View};
use super::section::Section;
use super::style::LineStyle;
use crate::amiga::Window;
use crate::model::AnimationTime;

/// The drawing settings that can change in any frame without the subject being measured again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DrawOptions {
    pub view: View,
    pub projection: Projection,
    pub style: LineStyle,
    pub section: Option<Section>,
    /// Whether overlays and files are told apart by colour.
    pub colors_roles: bool,
}

/// The area of the bitmap that a picture is drawn in, and how it will be shown.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Viewport {
    pub window: Window,
    /// A pixel's height divided by its width, as it will be shown.
    pub pixel_aspect: f64,
    /// How many dots the window's height will be shown on, if it is going to be shrunk.
    pub shown_height: Option<f64>,
    pub text_mode: TextMode,
}

/// Everything that decides one picture of a subject.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameParams {
    pub time: AnimationTime,
    pub options: DrawOptions,
    pub camera: Camera,
    /// The camera that the fit is made for. Other angles shrink the picture if they must, but never enlarge it.
    pub home: Camera,
    /// The point that the camera orbits and zooms toward, as an offset from the model's centre.
    pub pivot: DVec3,
    /// How far the turntable has turned, in degrees, if there is one.
    pub turntable: Option<f64>,
    pub viewport: Viewport,
    pub marks: Marks,
    /// The number that the caption gives, if there is a caption.
    pub caption: Option<FrameNumber>,
}

/// A frame's number as the user sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameNumber {
    pub number: i128,
    /// How many frames there are, if the file counts in frames.
    pub count: Option<usize>,
}

/// The cursor and the points of a measurement.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Marks {
    /// The cursor's pixel.
    pub cursor: Option<DVec2>,
    /// The point of the model that the cursor has snapped to.
    pub snapped: Option<DVec3>,
    /// The two ends of the dimension line.
    pub from: Option<DVec3>,
    pub to: Option<DVec3>,
}

/// The size in pixels of a character of the bitmap font, including the space around its glyph.
pub(super) const FONT_CELL: IVec2 = IVec2::new(4, 7);

/// How the text of labels is shown.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TextMode {
    /// The widget shows the text in terminal cells, each of which covers this many pixels.
    Cells(DVec2),
    /// The text is drawn into the bitmap, with the bitmap font enlarged by this factor.
    Drawn(i32),
}

impl Default for TextMode {
    fn default() -> Self {
        Self::Drawn(1)
    }
}

impl TextMode {
    /// The size of one character in pixels.
    pub(super) fn cell(self) -> DVec2 {
        match self {
            Self::Cells(size) => size,
            Self::Drawn(scale) => FONT_CELL.as_dvec2() * f64::from(scale),
        }
    }
}
