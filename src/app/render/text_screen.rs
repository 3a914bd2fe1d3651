//! A frame of an export as cells: the picture, and a page of explanation if one was asked for.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;
use ratatui::widgets::Widget;

use crate::app::arguments::PictureFlags;
use crate::app::explain::{self, Explainer};
use crate::app::failure::Failure;
use crate::app::frame_log::{Drawing, FrameLog};
use crate::viewer::{Output, Viewer};

pub(crate) struct TextScreen {
    buffer: Buffer,
    style: Style,
    explainer: Option<Explainer>,
    log: FrameLog,
}

impl TextScreen {
    pub fn new(flags: &PictureFlags, viewer: &Viewer, size: Size, style: Style) -> Result<Self, Failure> {
        if flags.explain.is_some() && !explain::is_available(viewer) {
            return Err(Failure::Usage(explain::FLAG_NEEDS_A_SCENE.into()));
        }
        let explainer = flags.explain.map(Explainer::new);
        Ok(Self { buffer: Buffer::empty(size.into()), style, explainer, log: FrameLog::default() })
    }

    pub fn size(&self) -> Size {
        self.buffer.area.as_size()
    }

    pub fn draw(&mut self, viewer: &mut Viewer) -> &Buffer {
        self.buffer.reset();
        let whole = self.buffer.area;
        let pane_width = if self.explainer.is_some() { Explainer::width(whole.width) } else { 0 };
        let picture = Rect { width: whole.width - pane_width, ..whole };
        let frame = viewer.animation_time().frame;
        // When playing, the back bitmap holds the frame before, and the explanation shows it.
        if self.explainer.is_some() && self.log.front.is_none() && frame > 0 {
            viewer.go_to_frame(frame - 1);
            self.draw_picture(viewer, picture);
            self.buffer.reset();
            viewer.go_to_frame(frame);
        }
        self.draw_picture(viewer, picture);
        if let Some(explainer) = &mut self.explainer {
            explainer.render(
                viewer,
                &self.log,
                Rect { x: picture.width, width: pane_width, ..whole },
                &mut self.buffer,
            );
        }
        &self.buffer
    }

    fn draw_picture(&mut self, viewer: &mut Viewer, area: Rect) {
        if area.is_empty() && self.explainer.is_some() {
            viewer.draw_and_show(Output::Cells(explain::HIDDEN_PICTURE_SIZE));
        } else {
            viewer.widget().style(self.style).render(area, &mut self.buffer);
        }
        self.log.record_drawing(Drawing { frame: viewer.drawn_frame(), timing: None });
        self.log.record_swap();
    }
}
