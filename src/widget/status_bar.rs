use std::fmt;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::{Clear, Paragraph, Widget, Wrap};

use super::line_writer::{LineWriter, width_of};
use crate::model::PartName;
use crate::render::{LineStyle, Projection, Side};
use crate::text::{Dimensions, Figure};
use crate::viewer::{Glyphs, Viewer};

/// The player's help has the rest of a long message.
const MORE: &str = "... ? more";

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
    /// Shown in place of the name.
    pub(crate) message: Option<&'a str>,
    /// The model's number in a list, from 1, and the list's length.
    pub(crate) place_in_list: Option<(usize, usize)>,
    /// Frames a second, and whether the link is the limit.
    pub(crate) rate: Option<(f64, bool)>,
}

impl<'a> StatusBar<'a> {
    /// With no hints.
    pub fn new(viewer: &'a Viewer) -> Self {
        Self { viewer, hints: &[], message: None, place_in_list: None, rate: None }
    }

    /// Shows the first of these that there is room for.
    pub fn hints(self, hints: &'a [&'a str]) -> Self {
        Self { hints, ..self }
    }

    /// A message that is too long for the bar, wrapped at the bottom of `area`.
    pub(crate) fn render_whole_message(self, area: Rect, buffer: &mut Buffer) {
        let Some(message) = self.message.filter(|message| width_of(message) >= area.width && area.width > 0) else {
            return;
        };
        // Breaking at spaces can waste a part of each line.
        let height = (width_of(message).div_ceil(area.width) + 1)
            .saturating_add(width_of(message) / area.width / 4)
            .min(area.height);
        let area = Rect { y: area.bottom() - height, height, ..area };
        Clear.render(area, buffer);
        Paragraph::new(message).wrap(Wrap { trim: true }).render(area, buffer);
    }
}

/// All that follows the name.
struct State<'a>(&'a StatusBar<'a>);

impl fmt::Display for State<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let StatusBar { viewer, place_in_list, rate, .. } = *self.0;
        let (model, moment) = (viewer.model(), viewer.moment());
        if let Some((number, count)) = place_in_list {
            write!(f, " ({number}/{count})")?;
        }
        match (viewer.line_style(), viewer.screen.drawn_style) {
            (LineStyle::Auto, Some(drawn)) if model.has_faces() || drawn != LineStyle::Wire => {
                write!(f, "  auto: {}", drawn.name())?
            }
            (LineStyle::Auto, _) => {}
            (chosen, _) => write!(f, "  {}", chosen.name())?,
        }
        self.0.write_inspection(f)?;
        if viewer.playback.speed() != 1.0 {
            write!(f, "  {}x", viewer.playback.speed())?;
        }
        if viewer.is_paused() && viewer.timeline().is_some() {
            f.write_str("  paused")?;
        } else if viewer.is_paused() {
            write!(f, "  paused at {}", moment.frame)?;
        } else if let Some((rate, is_link_limited)) = rate.filter(|_| viewer.is_moving()) {
            let decimals = usize::from(rate < 2.0);
            write!(f, "  {rate:.decimals$} fps{}", if is_link_limited { " (slow link)" } else { "" })?;
        }
        if viewer.glyphs() != Glyphs::Braille {
            write!(f, "  {}", viewer.glyphs().name())?;
        }
        Ok(())
    }
}

impl StatusBar<'_> {
    /// What is being looked at, and how.
    fn write_inspection(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (viewer, model) = (self.viewer, self.viewer.model());
        let Some(subject) = &viewer.subject else { return Ok(()) };
        if let Some(section) = viewer.section() {
            // What rounding leaves of a zero is not shown.
            let (at, size) = (section.coordinate(subject), subject.extent.size().max_element());
            write!(f, "  cut {}={}", section.axis.name(), Figure(if at.abs() < 1e-7 * size { 0.0 } else { at }))?;
        }
        if viewer.overlays.defects {
            match model
                .health_unless_busy()
                .map(|health| health.open_edges + health.nonmanifold_edges + health.flipped_edges)
            {
                None => f.write_str("  checking...")?,
                Some(0) => f.write_str("  no defects")?,
                Some(count) => write!(f, "  bad edges: {count}")?,
            }
        }
        if let [PartName { name, .. }, others @ ..] = &viewer.staging.only[..] {
            write!(f, "  only {:.16}{}", name, if others.is_empty() { "" } else { "..." })?;
        }
        if subject.is_followed() && model.facts.hips.is_none() {
            f.write_str("  following")?;
        }
        if subject.core.is_some() {
            f.write_str("  more outside (w)")?;
        }
        if !model.is_scene() {
            write!(f, "  {}", Dimensions(subject.extent.size().into(), model.facts.unit))?;
            // Dimension lines measure the pose, and only what is framed.
            if subject.core.is_some() && viewer.staging.dimensions {
                f.write_str(" in all")?;
            }
            if !viewer.staging.clip.animations(model).is_empty() {
                f.write_str(" at rest")?;
            }
        }
        if viewer.projection() != Projection::Perspective {
            write!(f, "  {}", viewer.side().map_or(viewer.projection().name(), Side::name))?;
        }
        if viewer.staging.up != model.facts.up {
            write!(f, "  up {}", viewer.staging.up.name())?;
        }
        Ok(())
    }
}

impl Widget for StatusBar<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let mut line = LineWriter::new(area, buffer, self.viewer.glyphs() == Glyphs::Ascii);
        let width = line.rest.width;
        line.skip_to_last(width.saturating_sub(1).max(1));
        // A long name gives way to the state, down to a fifth of the line.
        let name_room = width.saturating_sub(width_of(State(&self)).saturating_add(9)).max(width / 5);
        match self.message {
            Some(message) if width_of(message) >= width => {
                line.put_within(message, width.saturating_sub(1 + MORE.len() as u16));
                return line.put(MORE);
            }
            Some(message) => line.put(message),
            None => line.put_within(self.viewer.model().name(), name_room),
        }
        // A size that was cut short would read as another.
        line.put_whole_items(State(&self));
        if let Some(hint) = self.hints.iter().find(|hint| width_of(hint).saturating_add(3) <= line.rest.width) {
            line.skip_to_last(width_of(hint) + 1);
            line.style = Style::new().dim();
            line.put(hint);
        }
    }
}
