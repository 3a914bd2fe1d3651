//! The widget that shows a viewer's picture.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Style};
use ratatui::widgets::Widget;

use super::BitMapWidget;
use super::role_colors::role_color;
use crate::render::{LineStyle, View};
use crate::viewer::{Output, Viewer};

/// Draws a [`Viewer`]'s present frame. [`Viewer::widget`] makes one.
#[derive(Debug)]
#[must_use]
pub struct ViewerWidget<'a> {
    viewer: &'a mut Viewer,
    style: Style,
}

impl Viewer {
    /// The widget that draws the present frame into whatever area it is given.
    pub fn widget(&mut self) -> ViewerWidget<'_> {
        ViewerWidget { viewer: self, style: Style::new() }
    }

    /// The cell in which a point of the model's space is seen, when the widget is rendered into `area` now.
    ///
    /// It is `None` outside the picture or behind the eye. Faces in front of the point do not count.
    pub fn locate(&mut self, point: [f64; 3], area: Rect) -> Option<Position> {
        let (pixel, window) = self.project(point, Output::Cells(area.as_size()))?;
        let pixel = pixel.round();
        self.front().with_unclipped_window(window).cell_of((pixel.x as i32, pixel.y as i32).into(), area)
    }

    /// Puts the front bitmap and its labels into `area`. Without `shows_fill`, a model that is coloured by data is
    /// shown as its line drawing.
    pub(crate) fn paint(&self, style: Style, shows_fill: bool, area: Rect, buffer: &mut Buffer) {
        // The window may have shrunk since the picture was drawn.
        let area = area.intersection(buffer.area);
        self.front().style(style).render_in_color(self.colors(), shows_fill, area, buffer);
        for label in self.labels().for_cells() {
            if let Some(at) = self.front().cell_of(label.pixel, area) {
                let x = at.x.min(area.right().saturating_sub(label.length() as u16)).max(area.x);
                let color = role_color(label.role, false).filter(|_| self.colors().is_in_use());
                // A label hides any fill under it.
                let style = Style {
                    fg: color.or(style.fg),
                    bg: style.bg.or(self.colors().is_in_use().then_some(Color::Reset)),
                    ..style
                };
                buffer.set_stringn(x, at.y, &label.text, (area.right() - x).into(), style);
            }
        }
    }

    /// The cells of `area` that [`paint`](Self::paint) spreads the bitmap over.
    #[cfg(feature = "cli")]
    pub(crate) fn covered_cells(&self, area: Rect) -> Rect {
        let window = self.drawn_window();
        let first = self.front().cell_of((window.left.into(), window.top.into()).into(), area);
        let last = self.front().cell_of((window.right() - 1, window.bottom() - 1).into(), area);
        let Some((first, last)) = first.zip(last) else { return Rect::ZERO };
        Rect::new(first.x, first.y, last.x - first.x + 1, last.y - first.y + 1)
    }

    /// The front bitmap, as cells.
    fn front(&self) -> BitMapWidget<'_> {
        let widget = BitMapWidget::new(self.display().front())
            .window(self.drawn_window())
            .glyphs(self.glyphs())
            .copper(self.display().copper());
        let widget = widget.dithered(self.line_style() == LineStyle::Solid);
        if self.view() == View::Fit { widget.dot_shaped_pixels() } else { widget }
    }
}

impl ViewerWidget<'_> {
    /// The foreground colours the lines; a background or modifier applies to the whole area.
    pub fn style(self, style: impl Into<Style>) -> Self {
        Self { style: style.into(), ..self }
    }
}

impl Widget for ViewerWidget<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let area = area.intersection(buffer.area);
        self.viewer.draw_and_show(Output::Cells(area.as_size()));
        self.viewer.paint(self.style, true, area, buffer);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Model;
    use crate::viewer::Action;

    #[test]
    fn a_picture_with_labels_can_be_painted_after_the_window_has_shrunk() {
        let (mut viewer, before) = (Viewer::new(Model::built_in("ball").unwrap()), Rect::new(0, 0, 100, 40));
        viewer.apply(Action::ToggleDimensions);
        viewer.draw_and_show(Output::Cells(before.as_size()));
        let mut buffer = Buffer::empty(Rect::new(0, 0, 40, 10));
        viewer.paint(Style::new(), true, before, &mut buffer);
        assert!(buffer.content.iter().any(|cell| cell.symbol().parse::<u8>().is_ok()));
    }
}
