//! Drawing the finder: a prompt, and the matches that are near the selected one.

use std::borrow::Cow;
use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};

use crate::viewer::Glyphs;
use crate::widget::line_writer::{LineWriter, width_of};
use crate::widget::style::{HEADING, QUIET, SELECTED, TitledBox};

/// It is wide enough for the names of a job's files, and leaves some of the picture in view at 80x24.
const MAX_WIDTH: u16 = 60;
/// The rows for the border and the prompt.
const OTHER_ROWS: u16 = 3;
const PLACEHOLDER: &str = "a name, or 2.5s, or frame 14";

pub(super) struct Prompt<'a> {
    pub query: &'a str,
    pub match_count: usize,
    pub selected: usize,
}

impl Prompt<'_> {
    /// `rows` gives the text and the kind of the matches in a range.
    pub fn render<'r, R: Iterator<Item = (Cow<'r, str>, &'static str)>>(
        &self,
        rows: impl FnOnce(Range<usize>) -> R,
        area: Rect,
        glyphs: Glyphs,
        buffer: &mut Buffer,
    ) {
        let list_height = self.match_count.clamp(1, usize::from(area.height.saturating_sub(OTHER_ROWS)).max(1));
        let area = Rect { height: area.height.min(list_height as u16 + OTHER_ROWS), ..area };
        let frame = TitledBox::draw(area.centered_horizontally(Constraint::Max(MAX_WIDTH)), glyphs, "Find", buffer);
        let mut areas = frame.inner().rows();
        if let Some(area) = areas.next() {
            self.write_query(&mut LineWriter::new(area, buffer, glyphs));
        }
        if self.match_count == 0 {
            if let Some(area) = areas.next() {
                LineWriter::new(area, buffer, glyphs).put_styled("Nothing matches.", QUIET);
            }
            return frame.hint("Esc closes", buffer);
        }
        let first = self.selected.saturating_sub(list_height / 2).min(self.match_count - list_height);
        for ((index, (text, kind)), area) in (first..).zip(rows(first..first + list_height)).zip(areas) {
            let mut line = LineWriter::new(area, buffer, glyphs);
            let is_selected = index == self.selected;
            if is_selected {
                line.style = SELECTED;
            }
            line.put(if is_selected { "> " } else { "  " });
            line.put_name(&text, line.rest.width.saturating_sub(width_of(kind) + 1));
            line.put(format_args!("{:1$}", "", line.rest.width.saturating_sub(width_of(kind)).into()));
            line.put_styled(kind, if is_selected { SELECTED } else { QUIET });
        }
        frame.hint(format_args!("{} of {}  Enter selects  Esc closes", self.selected + 1, self.match_count), buffer);
    }

    /// The end of a long query is what shows, since that is where the user types.
    fn write_query(&self, line: &mut LineWriter) {
        line.put_styled("/ ", HEADING);
        let mut tails = self.query.char_indices().map(|(index, _)| &self.query[index..]);
        line.put(tails.find(|tail| width_of(tail) < line.rest.width).unwrap_or(""));
        line.put_styled(" ", SELECTED);
        if self.query.is_empty() {
            line.put_styled(PLACEHOLDER, QUIET);
        }
    }
}
