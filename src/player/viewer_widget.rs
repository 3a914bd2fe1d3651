use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::Widget;

use super::Viewer;

/// Draws a [`Viewer`]'s present frame. [`Viewer::widget`] makes one.
#[derive(Debug)]
#[must_use]
pub struct ViewerWidget<'a> {
    viewer: &'a mut Viewer,
    style: Style,
}

impl<'a> ViewerWidget<'a> {
    pub(super) fn new(viewer: &'a mut Viewer) -> Self {
        Self { viewer, style: Style::new() }
    }

    /// The foreground colours the lines; a background or modifier applies to the whole area.
    pub fn style(self, style: impl Into<Style>) -> Self {
        Self { style: style.into(), ..self }
    }
}

impl Widget for ViewerWidget<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let area = area.intersection(buffer.area);
        self.viewer.draw_for(area.as_size());
        self.viewer.wait_tof();
        self.viewer.front().style(self.style).render(area, buffer);
    }
}
