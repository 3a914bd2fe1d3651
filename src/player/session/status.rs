use std::fmt::{self, Write};

use ratatui::buffer::{Buffer, CellWidth};
use ratatui::style::Style;

use super::Position;
use super::meter::Reading;
use crate::{Glyphs, LineStyle, Viewer};

/// From the fullest to the barest.
const HINTS: [&str; 4] =
    ["arrows rotate  +/- zoom  space pause  ? help  q quit", "space pause  ? help  q quit", "? help  q quit", "? help"];

/// The bottom line: the model's name and state on the left, and as many keys as fit on the right.
pub(super) struct StatusBar {
    position: Position,
    /// Shown in place of the name.
    pub message: Option<String>,
    /// Kept between frames, so that a frame allocates nothing.
    name: String,
    state: String,
}

impl StatusBar {
    pub fn new(position: Position, message: Option<String>) -> Self {
        Self { position, message, name: String::with_capacity(1024), state: String::with_capacity(512) }
    }

    pub fn paint(&mut self, viewer: &Viewer, reading: Option<Reading>, row: u16, buffer: &mut Buffer) {
        let shown = |c: char| if c.is_ascii() || viewer.glyphs() != Glyphs::Ascii { c } else { '?' };
        self.name.clear();
        self.name.extend(self.message.as_deref().unwrap_or(viewer.model().name()).chars().take(250).map(shown));
        self.state.clear();
        self.describe(viewer, reading, shown).expect("writing to a string succeeds");

        // A long name gives way to the state, down to a third of the line.
        let width = buffer.area.width;
        let name_room = if self.message.is_some() {
            width
        } else {
            width.saturating_sub(self.state.cell_width() + 9).max(width / 3)
        };
        let (end, _) = buffer.set_stringn(1.min(width - 1), row, &self.name, name_room.into(), Style::new());
        let (end, _) = buffer.set_stringn(end, row, &self.state, usize::MAX, Style::new());
        if let Some(hint) = HINTS.iter().find(|hint| hint.len() + 3 <= usize::from(width - end)) {
            buffer.set_string(width - 1 - hint.len() as u16, row, hint, Style::new().dim());
        }
    }

    fn describe(&mut self, viewer: &Viewer, reading: Option<Reading>, shown: impl Fn(char) -> char) -> fmt::Result {
        let state = &mut self.state;
        if self.position.count > 1 {
            write!(state, " ({}/{})", self.position.index + 1, self.position.count)?;
        }
        if let Some(animation) = viewer.animation().map(|index| &viewer.model().animations()[index]) {
            let now = animation.looped(viewer.animation_seconds());
            state.extend("  ".chars().chain(animation.name().chars().take(20)).map(shown));
            write!(state, " {now:.2}/{:.2} s", animation.seconds)?;
        }
        match (viewer.line_style, viewer.drawn_style.name()) {
            (LineStyle::Auto, _) if viewer.model().mesh.triangles.is_empty() => {}
            (LineStyle::Auto, drawn) => write!(state, "  auto: {drawn}")?,
            (_, drawn) => write!(state, "  {drawn}")?,
        }
        if viewer.playhead.speed() != 1.0 {
            write!(state, "  {}x", viewer.playhead.speed())?;
        }
        if viewer.is_paused() && viewer.animation().is_some() {
            state.push_str("  paused");
        } else if viewer.is_paused() {
            write!(state, "  paused at {}", viewer.playhead.frame())?;
        } else if let Some(Reading { frames_per_second, link_limited }) = reading.filter(|_| viewer.is_moving()) {
            let decimals = usize::from(frames_per_second < 2.0);
            write!(state, "  {frames_per_second:.decimals$} fps{}", if link_limited { " (slow link)" } else { "" })?;
        }
        if viewer.glyphs() != Glyphs::Braille {
            write!(state, "  {}", viewer.glyphs().name())?;
        }
        Ok(())
    }
}
