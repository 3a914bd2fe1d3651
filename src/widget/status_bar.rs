//! The status bar.

mod fitting;
mod items;

use fitting::Fitting;
pub(crate) use items::PlayerStatus;
#[cfg(feature = "cli")]
pub(crate) use items::{FrameRate, Message, PlaceInList};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use super::line_writer::{LineWriter, width_of};
use super::style::{HEADING, QUIET};
use crate::viewer::Viewer;

/// One line about a [`Viewer`]: its model's name and its state on the left, and a hint on the right.
///
/// In a narrow area the least important items are left out, and a long name is shortened.
///
/// ```
/// use ratatui::{buffer::Buffer, layout::Rect, widgets::Widget};
/// use wirebird::{Model, StatusBar, Viewer};
///
/// let viewer = Viewer::new(Model::built_in("bird")?);
/// let mut buffer = Buffer::empty(Rect::new(0, 0, 16, 1));
/// StatusBar::new(&viewer).hints(&["arrows turn, q quits", "q quit"]).render(buffer.area, &mut buffer);
/// assert_eq!(String::from_iter(buffer.content.iter().map(|cell| cell.symbol())), " bird    q quit ");
/// # Ok::<(), wirebird::LoadError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct StatusBar<'a> {
    viewer: &'a Viewer,
    hints: &'a [&'a str],
    player: PlayerStatus<'a>,
}

impl<'a> StatusBar<'a> {
    /// With no hints.
    pub fn new(viewer: &'a Viewer) -> Self {
        Self { viewer, hints: &[], player: PlayerStatus::default() }
    }

    /// Shows the first of these that there is room for.
    pub fn hints(self, hints: &'a [&'a str]) -> Self {
        Self { hints, ..self }
    }
}

#[cfg(feature = "cli")]
impl<'a> StatusBar<'a> {
    pub(crate) fn player_status(self, player: PlayerStatus<'a>) -> Self {
        Self { player, ..self }
    }
}

#[cfg(feature = "cli")]
impl Message<'_> {
    /// Writes the message on a row of its own, with the same margins as the bar.
    pub(crate) fn render(self, area: Rect, glyphs: crate::viewer::Glyphs, buffer: &mut Buffer) {
        let mut line = LineWriter::new(area, buffer, glyphs);
        line.skip_to_last(line.rest.width.saturating_sub(1));
        line.style = items::Item::Message(self).style();
        line.put_shortened(self.text, line.rest.width.saturating_sub(1));
    }
}

impl Widget for StatusBar<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let mut line = LineWriter::new(area, buffer, self.viewer.glyphs());
        // A margin of one cell is kept at each end.
        let width = line.rest.width.saturating_sub(2);
        line.skip_to_last(width + 1);
        let name = self.viewer.model().name();
        let items = items::of(self.viewer, &self.player);
        // The last of the player's hints leads to the help, so that one always stays.
        let fitting = Fitting::new(width, name, &items, self.hints, self.player.keys.is_some());

        line.style = HEADING;
        line.put_name(name, fitting.name_width);
        for (item, width) in items.iter().zip(fitting.item_widths) {
            if let Some(item) = item.as_ref().filter(|_| width > 0) {
                line.style = Default::default();
                line.put(item.separator());
                line.style = item.style();
                line.put_shortened(item, width - width_of(item.separator()));
            }
        }
        if let Some(hint) = fitting.hint {
            line.skip_to_last(width_of(hint) + 1);
            line.style = QUIET;
            line.put(hint);
        }
    }
}
