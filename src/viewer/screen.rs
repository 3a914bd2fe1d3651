//! The display that a viewer draws in, and how a picture is laid out in it.

use glam::DVec2;
use ratatui::layout::Size;

use super::{Glyphs, Resolution, Settings};
use crate::amiga::{Display, Window};
use crate::model::Model;
use crate::render::{FrameParams, LineStyle, Renderer, TextMode, View, Viewport};

/// The height of a letter of the built-in font with its spacing, in pixels.
const FONT_LINE_HEIGHT: i32 = 6;
/// In an image with no text beside it, letters grow by one step for every so many pixels of its shorter side.
const PIXELS_PER_FONT_STEP: i32 = 128;

/// What a picture will be shown on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Output {
    /// This many cells of the viewer's glyphs.
    Cells(Size),
    /// An image of the whole bitmap.
    #[default]
    Image,
    /// An image in a window that has `room` for so many pixels, beside text of this height.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the player sends images to a terminal"))]
    Pixels { room: Size, line_height: u16 },
}

#[derive(Default)]
pub(super) struct Screen {
    pub display: Display,
    pub renderer: Renderer,
    /// What the last picture was drawn with.
    pub params: FrameParams,
    /// The style that the last picture was drawn in, which is never `Auto`. It is `None` before a model's first.
    pub drawn_style: Option<LineStyle>,
}

impl Output {
    /// The whole bitmap that `model` is drawn in.
    pub(super) fn bitmap(self, settings: &Settings, model: &Model) -> Window {
        let resolution = settings.resolution;
        let is_amiga = settings.draw.view == View::Amiga;
        let (width, height) = match (self, resolution) {
            (Self::Pixels { room, .. }, Resolution::Native) => resolution.pixels(Some((room.width, room.height))),
            (Self::Pixels { room, .. }, Resolution::Growing) if !is_amiga => {
                Resolution::Native.pixels(Some((room.width, room.height)))
            }
            (_, Resolution::Growing) if is_amiga || model.defaults.is_exact => resolution.pixels(None),
            _ => resolution.pixels(self.dots(settings.glyphs)),
        };
        Window::new(0, 0, width, height)
    }

    /// The part of `bitmap` that is drawn, and the shape that its pixels will be shown in.
    pub(super) fn viewport(self, bitmap: Window, settings: &Settings) -> Viewport {
        let glyphs = settings.glyphs;
        let image = Viewport {
            window: bitmap,
            pixel_aspect: 1.0,
            shown_height: None,
            text_mode: TextMode::Drawn(self.font_scale(bitmap)),
        };
        let Some((across, down)) = self.dots(glyphs) else { return image };
        let cell = DVec2::new(glyphs.dots_per_cell().0.into(), glyphs.dots_per_cell().1.into());
        let aspect = glyphs.dot_aspect();
        match settings.draw.view {
            View::Fit => Viewport {
                window: bitmap.middle(across, down),
                pixel_aspect: aspect,
                text_mode: TextMode::Cells(cell),
                ..image
            },
            View::Amiga => {
                let pixels = DVec2::new(bitmap.width.into(), bitmap.height.into());
                let dots = DVec2::new(across.into(), down.into());
                let pixels_per_dot = (pixels.x / dots.x).max(pixels.y / aspect / dots.y).max(1.0);
                Viewport {
                    shown_height: Some((dots.x * pixels.y / pixels.x).min(dots.y)),
                    text_mode: TextMode::Cells(cell * DVec2::new(1.0, aspect) * pixels_per_dot),
                    ..image
                }
            }
        }
    }

    /// The dots across and down, if the picture is shown in cells.
    fn dots(self, glyphs: Glyphs) -> Option<(u16, u16)> {
        let Self::Cells(cells) = self else { return None };
        let (across, down) = glyphs.dots_per_cell();
        Some((cells.width.saturating_mul(across), cells.height.saturating_mul(down)))
    }

    /// How much the built-in font is enlarged. Beside text, it comes close to the size of that.
    fn font_scale(self, bitmap: Window) -> i32 {
        let scale = match self {
            Self::Pixels { room, line_height } => {
                i32::from(line_height) * i32::from(bitmap.height) / i32::from(room.height.max(1)) / FONT_LINE_HEIGHT
            }
            _ => i32::from(bitmap.width.min(bitmap.height)) / PIXELS_PER_FONT_STEP,
        };
        scale.max(1)
    }
}
