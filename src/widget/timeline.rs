//! The line that shows where a clip has got to.

use std::fmt;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use super::line_writer::{LineWriter, width_of};
use super::style::QUIET;
use crate::viewer::{self, LayerPosition, Viewer};

/// One line about the clip that a [`Viewer`] plays: its name, time and frame, and a bar. With no clip it is blank,
/// unless the model has layers, which it then shows.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Timeline<'a> {
    viewer: &'a Viewer,
}

impl<'a> Timeline<'a> {
    /// For this viewer.
    pub fn new(viewer: &'a Viewer) -> Self {
        Self { viewer }
    }

    /// The share of the clip that a `column` stands for in `area`, for [`Action::SeekTo`](crate::Action::SeekTo).
    pub fn share_at(self, column: u16, area: Rect) -> Option<f64> {
        let (first, width) = bar(Label::of(self.viewer)?, area);
        (width > 1).then(|| (f64::from(column.saturating_sub(first)) / f64::from(width - 1)).min(1.0))
    }
}

/// The first column and the width of the bar, which stay the same as the clip plays.
fn bar(label: Label, area: Rect) -> (u16, u16) {
    let label = width_of(label).saturating_add(2);
    (area.x.saturating_add(label), area.width.saturating_sub(label.saturating_add(1)))
}

#[derive(Clone, Copy)]
enum Label<'a> {
    Clip(viewer::Timeline<'a>),
    Layers(LayerPosition),
}

impl<'a> Label<'a> {
    fn of(viewer: &'a Viewer) -> Option<Self> {
        viewer.timeline().map(Self::Clip).or_else(|| viewer.layer_position().map(Self::Layers))
    }

    /// How much of the bar is done, from 0 to 1.
    fn share(self) -> f64 {
        match self {
            Self::Clip(timeline) => (timeline.time / timeline.last()).min(1.0),
            Self::Layers(position) => position.share(),
        }
    }
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let timeline = match *self {
            Self::Clip(timeline) => timeline,
            Self::Layers(LayerPosition { range, count, .. }) => {
                let [first, last] = range.map_or([1, count], |range| [range.first + 1, range.last + 1]);
                return write!(f, " layers {first:0$} to {last:0$}", width_of(count).into());
            }
        };
        let viewer::Timeline { name, time, length, step_times, .. } = timeline;
        match timeline.frame().and_then(|index| step_times.get(index)).zip(step_times.last()) {
            Some((step_time, last)) => write!(f, " time {step_time}/{}", last.trim_start())?,
            None => write!(f, " {name:.20} {time:0$.2}/{length:.2} s", width_of(format_args!("{length:.2}")).into())?,
        }
        if let Some((frames, index)) = timeline.frames.zip(timeline.frame()) {
            let digits = width_of(frames.count).into();
            write!(f, "  frame {:digits$}/{}", index + 1, frames.count)?;
        }
        Ok(())
    }
}

impl Widget for Timeline<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Some(label) = Label::of(self.viewer) else { return };
        let (_, width) = bar(label, area);
        let mut line = LineWriter::new(area, buffer, self.viewer.glyphs());
        line.put(format_args!("{label}  "));
        let done = (label.share() * f64::from(width.saturating_sub(1))).round() as usize;
        if width > 1 {
            line.put(format_args!("{:━<done$}●", ""));
            line.style = QUIET;
            line.put(format_args!("{:─<1$}", "", usize::from(width - 1) - done));
        }
    }
}
