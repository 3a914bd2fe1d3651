//! The prompt that finds a file, a part or a clip as its name is typed, or goes to a time, a frame or a layer.

mod index;
mod view;

pub(super) use index::Target;
use index::{Index, Match};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use termina::event::KeyCode;

use crate::viewer::{Glyphs, Viewer};

/// The rows that Page Up and Page Down move by.
const PAGE: usize = 10;
/// No name that is worth typing is longer.
const MAX_QUERY_BYTES: usize = 200;

pub(super) struct Finder {
    index: Index,
    query: String,
    matches: Vec<Match>,
    /// An index into `matches`.
    selected: usize,
}

impl Finder {
    /// With nothing typed it lists everything, starting at the file on show.
    pub fn new(files: &[String], file_noun: &'static str, current_file: usize, viewer: &Viewer) -> Self {
        let index = Index::new(files, file_noun, viewer);
        let selected = if index.has_files() { current_file } else { 0 };
        Self { matches: index.search(""), index, query: String::new(), selected }
    }

    /// Edits the query or moves the selection.
    pub fn press(&mut self, key: KeyCode) {
        let last = self.matches.len().saturating_sub(1);
        match key {
            KeyCode::Up | KeyCode::BackTab => self.selected = self.selected.saturating_sub(1),
            KeyCode::Down | KeyCode::Tab => self.selected = last.min(self.selected + 1),
            KeyCode::PageUp => self.selected = self.selected.saturating_sub(PAGE),
            KeyCode::PageDown => self.selected = last.min(self.selected + PAGE),
            KeyCode::Home => self.selected = 0,
            KeyCode::End => self.selected = last,
            KeyCode::Backspace => {
                self.query.pop();
                self.search();
            }
            KeyCode::Char(letter) if !letter.is_control() && self.query.len() < MAX_QUERY_BYTES => {
                self.query.push(letter);
                self.query.truncate(length_without_reply(&self.query));
                self.search();
            }
            _ => {}
        }
    }

    fn search(&mut self) {
        self.matches = self.index.search(&self.query);
        self.selected = 0;
    }

    /// What Enter would go to.
    pub fn target(&self) -> Option<&Target> {
        self.matches.get(self.selected).map(|found| self.index.target(found))
    }

    pub fn render(&self, area: Rect, glyphs: Glyphs, buffer: &mut Buffer) {
        let rows = |range: std::ops::Range<usize>| self.matches[range].iter().map(|found| self.index.describe(found));
        let prompt = view::Prompt { query: &self.query, match_count: self.matches.len(), selected: self.selected };
        prompt.render(rows, area, glyphs, buffer);
    }
}

/// The length of `query` without a terminal's reply at its end, such as `[12;40R`, whose escape byte was lost.
fn length_without_reply(query: &str) -> usize {
    let reply_start =
        query.strip_suffix(['R', 'c', 't']).and_then(|rest| rest.rsplit_once('[')).filter(|(_, inside)| {
            inside.contains([';', '?']) && inside.chars().all(|letter| letter.is_ascii_digit() || ";?".contains(letter))
        });
    reply_start.map_or(query.len(), |(before, _)| before.len())
}
