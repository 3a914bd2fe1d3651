//! What the finder can find, and how a query is matched.

use std::borrow::Cow;
use std::time::Duration;

use crate::app::values;
use crate::model::PartId;
use crate::render::Section;
use crate::text::Rounded;
use crate::viewer::{ColorBy, Viewer};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    /// The list may change while the prompt is open, so a file is known by its name too.
    File {
        index: usize,
        name: String,
    },
    Part(PartId),
    Clip(usize),
    /// One of the file's own fields.
    Color(ColorBy),
    Section(Section),
    /// It is in seconds. A simulation's steps may be too short for a `Duration`.
    Time(f64),
    /// It is numbered as the screen shows it.
    Frame(u64),
    /// It counts from 1.
    Layer(usize),
}

pub(super) struct Index {
    entries: Vec<Entry>,
    /// What the models of the list are called: `file` or `scene`.
    file_noun: &'static str,
    /// Whether there is a time or a frame to go to.
    has_motion: bool,
    has_layers: bool,
}

struct Entry {
    name: String,
    lower_case: String,
    target: Target,
}

pub(super) enum Match {
    /// An index into the entries.
    Entry(usize),
    /// A time, a frame, a layer or a section that the query itself gives.
    Typed(Target),
}

/// How well a name matches. The best comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Whole,
    Start,
    Anywhere,
}

impl Index {
    pub fn new(files: &[String], file_noun: &'static str, viewer: &Viewer) -> Self {
        let mut entries = Vec::new();
        let mut add =
            |name: &str, target| entries.push(Entry { name: name.into(), lower_case: name.to_lowercase(), target });
        // A single file is on show already.
        if files.len() > 1 {
            for (index, name) in files.iter().enumerate() {
                add(name, Target::File { index, name: name.clone() });
            }
        }
        let model = viewer.model();
        for (index, clip) in model.animations().iter().enumerate() {
            add(clip.name(), Target::Clip(index));
        }
        for field in &model.metadata.fields.list {
            add(&field.name, Target::Color(ColorBy::Field(field.name.clone())));
        }
        for row in model.tree.rows() {
            let name = &model.tree.parts()[row.part].name;
            // A file's unnamed part has the file's name, and would only repeat it.
            if model.tree.rows().len() > 1 || name != model.name() {
                add(name, Target::Part(PartId(row.part)));
            }
        }
        Self {
            entries,
            file_noun,
            has_motion: viewer.motion_frames() > 1.0,
            has_layers: viewer.layer_position().is_some(),
        }
    }

    pub fn has_files(&self) -> bool {
        matches!(self.entries.first(), Some(Entry { target: Target::File { .. }, .. }))
    }

    /// The entries whose names hold every word of `query`, in any letter case.
    pub fn search(&self, query: &str) -> Vec<Match> {
        let query = query.trim().to_lowercase();
        let words: Vec<_> = query.split_whitespace().collect();
        let rank = |name: &str| match name {
            _ if name == query => Some(Rank::Whole),
            _ if name.starts_with(&query) => Some(Rank::Start),
            _ => words.iter().all(|word| name.contains(word)).then_some(Rank::Anywhere),
        };
        let mut ranked: Vec<_> = self
            .entries
            .iter()
            .enumerate()
            .filter_map(|(index, entry)| Some((rank(&entry.lower_case)?, index)))
            .collect();
        ranked.sort();

        let mut matches = Vec::with_capacity(ranked.len() + 1);
        let section = values::section(&query.replace(',', ".")).ok().filter(|section| section.at.is_some());
        matches.extend(section.map(Target::Section).map(Match::Typed));
        matches.extend(typed_target(&query).filter(|_| self.has_motion).map(Match::Typed));
        let layer = query.strip_prefix("layer").and_then(|number| number.trim().parse().ok());
        matches.extend(layer.filter(|_| self.has_layers).map(Target::Layer).map(Match::Typed));
        matches.extend(ranked.into_iter().map(|(_, index)| Match::Entry(index)));
        // A bare number is more likely part of a name than a frame.
        matches.extend(query.parse().ok().filter(|_| self.has_motion).map(Target::Frame).map(Match::Typed));
        matches
    }

    pub fn target<'a>(&'a self, found: &'a Match) -> &'a Target {
        match found {
            Match::Entry(index) => &self.entries[*index].target,
            Match::Typed(target) => target,
        }
    }

    /// The text of a match, and what kind of thing it is.
    pub fn describe<'a>(&'a self, found: &'a Match) -> (Cow<'a, str>, &'static str) {
        let name = if let Match::Entry(index) = found { self.entries[*index].name.as_str() } else { "" };
        match self.target(found) {
            Target::File { .. } => (name.into(), self.file_noun),
            Target::Part(_) => (name.into(), "part"),
            Target::Color(_) => (name.into(), "field"),
            Target::Section(Section { axis, at }) => {
                (format!("Cut at {} = {}", axis.name(), at.unwrap_or_default()).into(), "section")
            }
            Target::Clip(_) => (name.into(), "clip"),
            Target::Time(seconds) => (format!("Go to {} s", Rounded(*seconds)).into(), "time"),
            Target::Frame(frame) => (format!("Go to frame {frame}").into(), "frame"),
            Target::Layer(number) => (format!("Go to layer {number}").into(), "layer"),
        }
    }
}

/// Reads `frame 14` or `2.5s`.
fn typed_target(query: &str) -> Option<Target> {
    if let Some(number) = query.strip_prefix("frame") {
        return number.trim().parse().ok().map(Target::Frame);
    }
    let seconds = query.strip_suffix('s')?.trim().replace(',', ".").parse().ok()?;
    Duration::try_from_secs_f64(seconds).is_ok().then_some(Target::Time(seconds))
}
