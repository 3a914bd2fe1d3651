//! The status bar.

mod items;

#[cfg(feature = "cli")]
pub(crate) use items::FrameRate;
use items::Item;
pub(crate) use items::PlayerStatus;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::Widget;

use super::line_writer::{LineWriter, width_of};
use crate::viewer::{Glyphs, Viewer};

/// A long name gives way to the other items, but keeps at least one part in this many of the line.
const MIN_NAME_SHARE: u16 = 5;
/// The cells that the name leaves for the shortest hint and the margins.
const HINT_ROOM: u16 = 9;

/// One line about a [`Viewer`]: its model's name and its state on the left, and a hint on the right.
///
/// ```
/// use ratatui::{buffer::Buffer, layout::Rect, widgets::{Clear, Paragraph, Widget, Wrap}};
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

    /// Wraps a message that is too long for the bar at the bottom of `area`.
    pub(crate) fn render_whole_message(self, area: Rect, buffer: &mut Buffer) {
        use ratatui::widgets::{Clear, Paragraph, Wrap};

        let Some(message) = self.player.message.filter(|message| width_of(message) >= area.width && area.width > 0)
        else {
            return;
        };
        let full_lines = width_of(message).div_ceil(area.width);
        // Breaking at spaces can waste a part of each line.
        let height = full_lines.saturating_add(full_lines / 4 + 1).min(area.height);
        let area = Rect { y: area.bottom() - height, height, ..area };
        Clear.render(area, buffer);
        Paragraph::new(message).wrap(Wrap { trim: true }).render(area, buffer);
    }
}

impl Widget for StatusBar<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let mut line = LineWriter::new(area, buffer, self.viewer.glyphs() == Glyphs::Ascii);
        let width = line.rest.width;
        line.skip_to_last(width.saturating_sub(1).max(1));
        let items = items::of(self.viewer, &self.player);
        let items = || items.iter().flatten();
        let cells = |item: &Item| width_of(item).saturating_add(width_of(item.separator()));

        match (self.player.message, self.player.keys) {
            (Some(message), Some(keys)) if width_of(message) >= width => {
                let more = width_of(format_args!("... {} more", keys.help));
                line.put_within(message, width.saturating_sub(1 + more));
                line.put(format_args!("... {} more", keys.help));
                return;
            }
            (Some(message), _) => line.put(message),
            (None, _) => {
                let taken = items().map(cells).fold(HINT_ROOM, u16::saturating_add);
                line.put_within(self.viewer.model().name(), width.saturating_sub(taken).max(width / MIN_NAME_SHARE));
            }
        }
        // An item is shown whole or not at all, since a size that was cut short would read as another.
        for item in items() {
            if cells(item) > line.rest.width {
                break;
            }
            line.put(format_args!("{}{item}", item.separator()));
        }
        if let Some(hint) = self.hints.iter().find(|hint| width_of(hint).saturating_add(3) <= line.rest.width) {
            line.skip_to_last(width_of(hint) + 1);
            line.style = Style::new().dim();
            line.put(hint);
        }
    }
}
