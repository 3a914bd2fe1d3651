//! Drawing a viewer's frame into its display.

use std::sync::PoisonError;

use glam::DVec2;

use super::{Output, Screen, Viewer};
use crate::amiga::{BitMap, Display, Window};
use crate::render::{ColorLayer, FrameParams, Labels, LineStyle};

impl Viewer {
    /// Draws the present frame to fill the whole bitmap, with square pixels.
    pub fn bitmap(&mut self) -> &BitMap {
        self.draw_and_show(Output::Image);
        self.screen.display.front()
    }

    /// For a caller that owns time, and so has no field to wait for.
    pub(crate) fn draw_and_show(&mut self, output: Output) {
        self.draw(output, &mut |_| {});
        self.screen.display.load_view();
        self.screen.display.wait_tof();
    }

    /// Draws the present frame into the back bitmap. `stage_ended` is told the name of each stage, for benchmarks.
    pub(crate) fn draw(&mut self, output: Output, stage_ended: &mut dyn FnMut(&'static str)) {
        let bitmap = output.bitmap(&self.settings, &self.model);
        if self.screen.display.front().window() != bitmap {
            self.screen.display = Display::new(bitmap.width, bitmap.height);
        }
        self.screen.display.set_copper(self.settings.copper.clone());
        let params = self.frame_params(output);
        self.measure();
        let Screen { display, renderer, .. } = &mut self.screen;
        let Some(subject) = self.subject.get_mut().unwrap_or_else(PoisonError::into_inner) else { return };
        let style = renderer.draw(subject, &params, &mut display.rast_port(), stage_ended);
        self.screen.drawn_style = Some(style);
        self.screen.params = params;
    }

    /// All that decides the present picture.
    pub(super) fn frame_params(&self, output: Output) -> FrameParams {
        FrameParams {
            time: self.animation_time(),
            options: self.settings.draw,
            camera: self.orbit.current,
            home: self.orbit.home,
            pivot: self.orbit.pivot,
            marks: self.selection.marks,
            caption: self.settings.caption.then(|| self.frame_number()),
            turntable: self.playback.turntable(),
            viewport: output.viewport(output.bitmap(&self.settings, &self.model), &self.settings),
        }
    }

    /// The pixel at which a point of the model's space is seen now, and the window that the picture would fill.
    pub(crate) fn project(&self, point: [f64; 3], output: Output) -> Option<(DVec2, Window)> {
        let params = self.frame_params(output);
        let pixel = self.with_subject(|subject| subject.locate(&params, point.into()))?;
        pixel.is_finite().then_some((pixel, params.viewport.window))
    }

    pub(crate) fn display(&self) -> &Display {
        &self.screen.display
    }

    /// The part of the bitmap that the last picture was drawn for.
    pub(crate) fn drawn_window(&self) -> Window {
        self.screen.params.viewport.window
    }

    /// The style of the last picture, which is never `Auto`. It is `None` until this model has been drawn.
    pub(crate) fn drawn_style(&self) -> Option<LineStyle> {
        self.screen.drawn_style
    }

    /// The colour of the last picture.
    pub(crate) fn colors(&self) -> &ColorLayer {
        &self.screen.renderer.colors
    }

    /// The text that belongs to the last picture.
    pub(crate) fn labels(&self) -> &Labels {
        &self.screen.renderer.labels
    }
}

/// What the player's frame loop needs.
#[cfg(feature = "cli")]
impl Viewer {
    pub(crate) fn display_mut(&mut self) -> &mut Display {
        &mut self.screen.display
    }

    /// The part of the bitmap that a picture for `output` would fill.
    pub(crate) fn window_for(&self, output: Output) -> Window {
        self.frame_params(output).viewport.window
    }

    /// Whether there is room for the whole bitmap. Only cells can show it shrunk.
    pub(crate) fn fits(&self, output: Output) -> bool {
        let bitmap = output.bitmap(&self.settings, &self.model);
        !matches!(output, Output::Pixels { room, .. } if room.width < bitmap.width || room.height < bitmap.height)
    }
}
