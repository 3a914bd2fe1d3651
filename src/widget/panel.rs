use std::fmt::{self, Display};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::{Block, Borders, Clear, Widget};

use super::border::BORDER;
use super::key_names::KeyNames;
use super::line_writer::LineWriter;
use crate::model::JointKind;
use crate::render::line_pattern;
use crate::text::{Dimensions, Rounded};
use crate::viewer::{Glyphs, Viewer};

/// Deeper parts are indented no further.
const DEEPEST: usize = 8;
/// So many rows are kept for the tree, however short the panel is.
const MIN_TREE: u16 = 4;

/// The facts of a [`Viewer`]'s model, its health, and its tree of parts, scrolled to the
/// [chosen one](Viewer::choose_part).
///
/// Rendering it for the first time checks the model. It suits an area about 30 cells wide.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Panel<'a> {
    viewer: &'a Viewer,
    keys: Option<&'a KeyNames>,
}

impl<'a> Panel<'a> {
    /// For this viewer.
    pub fn new(viewer: &'a Viewer) -> Self {
        Self { viewer, keys: None }
    }

    /// Makes the panel mention these keys.
    #[cfg(feature = "cli")]
    pub(crate) fn keys(self, keys: &'a KeyNames) -> Self {
        Self { keys: Some(keys), ..self }
    }

    fn facts(self, rows: &mut Rows) {
        let (model, counts) = (self.viewer.model(), self.viewer.model().counts());
        if !model.animations().is_empty() || model.tree.loop_frames() > 1 {
            rows.heading("Sizes are at rest");
        }
        rows.put(Dimensions(model.extent().size().into(), model.metadata.unit));
        let (count, things) = [(counts.triangles, "triangles"), (counts.points, "points"), (counts.edges, "edges")]
            .into_iter()
            .find(|kind| kind.0 > 0)
            .unwrap_or((counts.vertices, "vertices"));
        rows.put(format_args!("{}, {count} {things}", model.format().name()));
        if counts.triangles == 0 {
            return;
        }
        rows.heading("Health");
        let Some(health) = model.health_unless_busy() else { return rows.put("checking...") };
        rows.put(format_args!(
            "{}, {} shell{}",
            health.verdict(),
            health.shells,
            if health.shells == 1 { "" } else { "s" }
        ));
        health
            .faults()
            .into_iter()
            .filter(|fault| fault.0 > 0)
            .for_each(|(count, kind)| rows.put(format_args!("{kind}: {count}")));
        if health.cavities > 0 {
            rows.put(format_args!("cavities: {}", health.cavities));
        }
        rows.put(format_args!("area {}", Rounded(health.area)));
        if let Some(volume) = health.volume {
            rows.put(format_args!("volume {}", Rounded(volume)));
        }
    }

    fn tree(self, rows: &mut Rows) {
        let (viewer, tree, chosen) = (self.viewer, &self.viewer.model().tree, self.viewer.selected_row());
        let count = tree.rows().len();
        match (chosen, self.keys) {
            (Some(row), Some(keys)) => {
                rows.heading(format_args!("Part {}/{count}; {}: alone", row + 1, keys.show_alone))
            }
            (Some(row), None) => rows.heading(format_args!("Part {}/{count}", row + 1)),
            (None, Some(keys)) => rows.heading(format_args!("Parts: {count}; {} chooses", keys.select_part)),
            (None, None) => rows.heading(format_args!("Parts: {count}")),
        }
        let extent = viewer.measurements().selected_extent.filter(|_| chosen.is_some());
        let joint = viewer.selected_joint();
        let details = usize::from(extent.is_some()) + 2 * usize::from(joint.is_some());
        let height = usize::from(rows.rest.height).saturating_sub(details).max(1);
        let first = chosen.unwrap_or(0).saturating_sub(height / 2).min(tree.rows().len().saturating_sub(height));
        for (index, row) in tree.rows().iter().enumerate().skip(first).take(height) {
            let (mark, indent) = (if Some(index) == chosen { '>' } else { ' ' }, row.depth.min(DEEPEST));
            let file = (row.depth == 0 && viewer.model().has_several_files())
                .then(|| tree.rows()[..index].iter().filter(|row| row.depth == 0).count());
            rows.put(format_args!("{mark}{:indent$}{}{}", "", PatternSample(file), tree.parts()[row.part].name));
            if let Some(extent) = extent.filter(|_| Some(index) == chosen) {
                rows.put(format_args!("  {}", Dimensions(extent.size().into(), viewer.model().metadata.unit)));
            }
            if let Some((joint, value)) = joint.filter(|_| Some(index) == chosen) {
                let slides = joint.kind() == JointKind::Prismatic;
                let (value, unit) = if slides { (value, "m") } else { (value.to_degrees(), "deg") };
                rows.put(format_args!("  {}", joint.name()));
                let verb = if slides { "slide" } else { "turn" };
                match self.keys {
                    Some(keys) => rows.put(format_args!("  {} {unit}; {} {verb}", Rounded(value), keys.move_joint)),
                    None => rows.put(format_args!("  {} {unit}", Rounded(value))),
                }
            }
        }
    }
}

impl Widget for Panel<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let (area, block) = (area.intersection(buffer.area), Block::new().borders(Borders::LEFT).border_set(BORDER));
        let inner = block.inner(area);
        Clear.render(area, buffer);
        block.border_style(Style::new().dim()).render(area, buffer);
        let rest = Rect { height: inner.height.saturating_sub(MIN_TREE), ..inner };
        let mut rows = Rows { rest, buffer, ascii: self.viewer.glyphs() == Glyphs::Ascii };
        self.facts(&mut rows);
        rows.rest.height = inner.bottom() - rows.rest.y;
        self.tree(&mut rows);
    }
}

/// A few characters in the line pattern of one of several files.
struct PatternSample(Option<usize>);

impl Display for PatternSample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(pattern) = self.0.map(line_pattern) else { return Ok(()) };
        (0..8).rev().try_for_each(|pair| f.write_str([" ", ".", ".", "-"][usize::from(pattern >> (2 * pair) & 3)]))?;
        f.write_str(" ")
    }
}

/// Writes one line after another, while there is room.
struct Rows<'a> {
    rest: Rect,
    buffer: &'a mut Buffer,
    ascii: bool,
}

impl Rows<'_> {
    fn put(&mut self, text: impl Display) {
        self.put_styled(text, Style::new());
    }

    fn heading(&mut self, text: impl Display) {
        self.put_styled(text, Style::new().dim());
    }

    fn put_styled(&mut self, text: impl Display, style: Style) {
        if self.rest.height > 0 {
            let mut line = LineWriter::new(self.rest, self.buffer, self.ascii);
            line.style = style;
            line.put(text);
            (self.rest.y, self.rest.height) = (self.rest.y + 1, self.rest.height - 1);
        }
    }
}
