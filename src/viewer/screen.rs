//! Drawing a viewer's frame into its display.

use glam::DVec2;
use ratatui::layout::Size;

use super::{Resolution, Viewer};
use crate::amiga::{BitMap, Display, Window};
use crate::render::{Lettering, LineStyle, Renderer, Shot, Subject, View, Viewport};

/// What a picture will be shown on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Output {
    /// So many cells of the viewer's glyphs.
    Cells(Size),
    /// An image of the whole bitmap.
    Image,
    /// An image in a window that has `room` for so many pixels, beside text of this height.
    Pixels { room: Size, line_height: u16 },
}

#[derive(Default)]
pub(crate) struct Screen {
    pub display: Display,
    pub renderer: Renderer,
    /// The part of the bitmap that the last picture was drawn for.
    pub window: Window,
    /// What the line style came to in the last picture, if there has been one.
    pub drawn_style: Option<LineStyle>,
}

impl Viewer {
    /// Draws the present frame to fill the whole bitmap, with square pixels.
    pub fn bitmap(&mut self) -> &BitMap {
        self.draw_and_show(Output::Image);
        self.screen.display.front()
    }

    /// For a caller that owns time, and has no field to wait for.
    pub(crate) fn draw_and_show(&mut self, output: Output) {
        self.draw(output, &mut |_| {});
        self.screen.display.load_view();
        self.screen.display.wait_tof();
    }

    /// Draws the present frame into the back bitmap. `lap` is told as each stage ends.
    pub(crate) fn draw(&mut self, output: Output, lap: &mut dyn FnMut(&'static str)) {
        let (whole, shot) = self.shot(output);
        if self.screen.display.front().window() != whole {
            self.screen.display = Display::new(whole.width, whole.height);
        }
        self.screen.display.set_copper(self.settings.copper.clone());
        self.subject();
        let (Screen { display, renderer, .. }, Some(subject)) = (&mut self.screen, &mut self.subject) else { return };
        self.screen.drawn_style = Some(renderer.draw(subject, &shot, &mut display.rast_port(), lap));
        self.screen.window = shot.viewport.window;
    }

    /// The model as the settings have it. It is measured when first needed, so a run of changes costs one measuring.
    pub(crate) fn subject(&mut self) -> &mut Subject {
        let subject = self
            .subject
            .get_or_insert_with(|| Subject::new(self.model.clone(), self.staging.clone(), &self.joint_values));
        subject.update(&self.staging, self.overlays);
        subject
    }

    /// Whether there is room for the whole bitmap. Only cells can show it shrunk.
    pub(crate) fn fits(&self, output: Output) -> bool {
        let whole = self.shot(output).0;
        !matches!(output, Output::Pixels { room, .. } if room.width < whole.width || room.height < whole.height)
    }

    /// The whole bitmap, and all that decides the picture in it.
    pub(crate) fn shot(&self, output: Output) -> (Window, Shot) {
        let (glyphs, look) = (self.settings.glyphs, self.settings.look);
        let dots = match output {
            Output::Cells(cells) => {
                Some((cells.width.saturating_mul(glyphs.dots().0), cells.height.saturating_mul(glyphs.dots().1)))
            }
            Output::Image | Output::Pixels { .. } => None,
        };
        let (resolution, is_amiga) = (self.settings.resolution, look.view == View::Amiga);
        let (width, height) = match output {
            Output::Pixels { room, .. }
                if resolution == Resolution::Native || resolution == Resolution::Growing && !is_amiga =>
            {
                Resolution::Native.pixels(Some((room.width, room.height)))
            }
            _ if resolution == Resolution::Growing && (is_amiga || self.model().is_scene()) => resolution.pixels(None),
            _ => resolution.pixels(dots),
        };
        let letter_scale = match output {
            Output::Pixels { room, line_height } => {
                i32::from(line_height) * i32::from(height) / i32::from(room.height.max(1)) / 6
            }
            _ => i32::from(width.min(height)) / 128,
        };
        let whole = Window::new(0, 0, width, height);
        let square = Viewport {
            window: whole,
            pixel_aspect: 1.0,
            shown_height: None,
            lettering: Lettering::Drawn(letter_scale.max(1)),
        };
        let cell = DVec2::new(glyphs.dots().0.into(), glyphs.dots().1.into());
        let viewport = match (dots, look.view) {
            (None, _) => square,
            (Some((across, down)), View::Fit) => Viewport {
                window: whole.middle(across, down),
                pixel_aspect: glyphs.dot_aspect(),
                lettering: Lettering::Cells(cell),
                ..square
            },
            (Some((across, down)), View::Amiga) => {
                let height_to_fit_width = f64::from(across) * f64::from(height) / f64::from(width);
                let shown_height = height_to_fit_width.min(down.into());
                let (width, aspect) = (f64::from(width), glyphs.dot_aspect());
                let shrink = (width / f64::from(across)).max(f64::from(height) / aspect / f64::from(down)).max(1.0);
                let lettering = Lettering::Cells(cell * DVec2::new(1.0, aspect) * shrink);
                Viewport { shown_height: Some(shown_height), lettering, ..square }
            }
        };
        let (camera, home, turntable) = (self.orbit.current, self.orbit.home, self.playback.turntable());
        (whole, Shot { moment: self.moment(), look, camera, home, turntable, viewport })
    }
}
