//! What each section of the panel says.

use std::fmt::{self, Display};

use ratatui::style::Style;

use super::rows::Rows;
use super::{comparison, joints, link_pose};
use crate::model::{Clip, LinkPose};
use crate::render::{ColorSource, Role, line_pattern};
use crate::text::Rounded;
use crate::viewer::{Measurements, Viewer};
use crate::widget::key_names::KeyNames;
use crate::widget::line_writer::{LineWriter, width_of};
use crate::widget::role_colors::role_color;
use crate::widget::size::SizeText;
use crate::widget::style::{QUIET, SELECTED};

/// A part is indented by at most the panel's width divided by this, so that a deep one keeps room for its name.
const MAX_INDENT_SHARE: u16 = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Section {
    Summary,
    Health,
    Joints,
    Clips,
    Parts,
    Fields,
}

impl Section {
    pub const COUNT: usize = Self::Fields as usize + 1;
}

pub(super) struct Content<'a> {
    viewer: &'a Viewer,
    keys: Option<&'a KeyNames>,
    measurements: Measurements,
    link_pose: Option<LinkPose>,
}

impl<'a> Content<'a> {
    /// The heading of the parts, the selected one, and its size.
    pub const ROWS_FOR_SELECTION: usize = 4;

    pub fn new(viewer: &'a Viewer, keys: Option<&'a KeyNames>) -> Self {
        Self { viewer, keys, measurements: viewer.measurements(), link_pose: viewer.selected_link_pose() }
    }

    /// The rows for the position and orientation of the selected part, if it is a link.
    pub fn link_pose_rows(&self) -> usize {
        self.link_pose.map_or(0, |_| link_pose::ROWS)
    }

    /// The rows that a section would take with nothing left out. It is zero if the model has no such section.
    pub fn wanted_rows(&self, section: Section, width: u16) -> usize {
        let model = self.viewer.model();
        let with_heading = |items: usize| if items == 0 { 0 } else { items + 1 };
        match section {
            Section::Joints => with_heading(model.joints().len() * joints::rows_per_joint(width)),
            // A robot's only clip is the sweep of its joints, which is not worth a section.
            Section::Clips if !model.joints().is_empty() && model.animations().len() == 1 => 0,
            Section::Clips => with_heading(model.animations().len()),
            Section::Fields => with_heading(model.metadata.fields.list.len()),
            Section::Parts => {
                with_heading(model.tree.rows().len()) + self.selected_size_rows(width) + self.link_pose_rows()
            }
            Section::Summary | Section::Health => {
                let mut rows = Rows::counting(width);
                self.write(section, &mut rows);
                rows.count()
            }
        }
    }

    pub fn write(&self, section: Section, rows: &mut Rows) {
        match section {
            Section::Summary => self.summary(rows),
            Section::Health => self.health(rows),
            Section::Joints => self.joints(rows),
            Section::Clips => self.clips(rows),
            Section::Parts => self.parts(rows),
            Section::Fields => self.fields(rows),
        }
    }

    fn summary(&self, rows: &mut Rows) {
        let model = self.viewer.model();
        let size = SizeText::new(self.measurements.extent, self.measurements.pose, self.viewer);
        let (space, pose) = size.pose().map_or(("", ""), |pose| (" ", pose));
        if model.metadata.is_preview {
            rows.fact("size", "not yet known");
        } else if Rows::needed_for(size, rows.width()) == 1 {
            rows.fact(format_args!("size{space}{pose}"), size.dimensions());
        } else {
            rows.row(|line| line.put_styled(format_args!("size{space}{pose}"), QUIET));
            rows.size(size, Style::new());
        }
        let counts = model.counts();
        let kinds = [(counts.triangles, "triangles"), (counts.points, "points"), (counts.edges, "edges")];
        let (count, noun) = kinds.into_iter().find(|&(count, _)| count > 0).unwrap_or((counts.vertices, "vertices"));
        rows.fact(noun, count);
        if let Some(share) = model.point_share() {
            rows.fact("points in file", share.total);
        }
        rows.fact("format", model.format().name());
        comparison::write(model, rows);
        if model.metadata.is_approximate || self.viewer.shows_stand_in() {
            rows.fact("surface", "approximate");
        }
    }

    fn health(&self, rows: &mut Rows) {
        let model = self.viewer.model();
        if !model.has_faces() || model.has_strokes() {
            return;
        }
        rows.heading("Health", None::<&str>);
        let Some(health) = model.health_unless_busy() else { return rows.text("checking...") };
        let area = Measure { value: health.area, unit: model.metadata.unit, power: '²' };
        if health.is_approximate {
            rows.text(health.verdict());
            return rows.fact("area", area);
        }
        let (verdict, shells) = (health.verdict(), health.shells);
        let plural = if shells == 1 { "" } else { "s" };
        if width_of(format_args!("{verdict}, {shells} shell{plural}")) <= rows.width() {
            rows.text(format_args!("{verdict}, {shells} shell{plural}"));
        } else {
            rows.text(verdict);
            rows.fact("shells", shells);
        }
        for (count, kind) in health.defect_counts().into_iter().chain([(health.cavities, "cavities")]) {
            if count > 0 {
                rows.fact(kind, count);
            }
        }
        rows.fact("area", area);
        if let Some(value) = health.volume {
            rows.fact("volume", Measure { value, unit: model.metadata.unit, power: '³' });
        }
    }

    fn joints(&self, rows: &mut Rows) {
        let keys = self.keys.filter(|_| !self.viewer.is_selected_joint_driven());
        let hint = keys.map(|keys| match self.viewer.selected_joint() {
            Some(_) => KeyHint(keys.move_joint, "move it"),
            None => KeyHint(keys.select_part, "selects"),
        });
        joints::write(self.viewer, hint, rows);
    }

    fn clips(&self, rows: &mut Rows) {
        let clips = self.viewer.model().animations();
        let plays_all = self.viewer.animation_time().clip == Clip::All;
        let playing = self.viewer.animation();
        let hint = self.keys.filter(|_| clips.len() > 1).map(|keys| KeyHint(keys.next_clip, "plays the next"));
        rows.heading(format_args!("Clips: {}", clips.len()), hint);
        for index in rows.visible_range(clips.len(), playing, 0) {
            let clip = &clips[index];
            let is_playing = plays_all || Some(index) == playing;
            rows.row(|line| list_item(line, clip.name(), format_args!("{:.2} s", clip.seconds), is_playing));
        }
    }

    fn fields(&self, rows: &mut Rows) {
        let fields = &self.viewer.model().metadata.fields;
        let shown = fields.kept.filter(|_| self.viewer.color_source() == Some(ColorSource::Field));
        let hint = self.keys.map(|keys| KeyHint(keys.next_field, "colours"));
        rows.heading(format_args!("Fields: {}", fields.list.len()), hint);
        for index in rows.visible_range(fields.list.len(), shown, 0) {
            rows.row(|line| list_item(line, &fields.list[index].name, "", Some(index) == shown));
        }
    }

    fn parts(&self, rows: &mut Rows) {
        let model = self.viewer.model();
        let tree = model.tree.rows();
        let selected = self.viewer.selected_row();
        match selected {
            Some(index) => {
                let hint = self.keys.map(|keys| KeyHint(keys.show_alone, "isolates"));
                rows.heading(format_args!("Part {}/{}", index + 1, tree.len()), hint);
            }
            None => {
                let hint = self.keys.map(|keys| KeyHint(keys.select_part, "selects"));
                rows.heading(format_args!("Parts: {}", tree.len()), hint);
            }
        }
        let size = self.selected_size();
        let visible =
            rows.visible_range(tree.len(), selected, self.selected_size_rows(rows.width()) + self.link_pose_rows());
        let max_indent = usize::from(rows.width() / MAX_INDENT_SHARE);
        let mut files_before = tree[..visible.start].iter().filter(|row| row.depth == 0).count();
        for index in visible {
            let row = tree[index];
            let is_selected = Some(index) == selected;
            let file = (row.depth == 0 && model.has_several_files()).then_some(files_before);
            files_before += usize::from(row.depth == 0);
            rows.row(|line| {
                start_item(line, is_selected);
                line.put(format_args!("{:1$}", "", row.depth.min(max_indent)));
                if let Some(file) = file {
                    let color = role_color(Role::of_file(file), false).filter(|_| self.viewer.colors().is_in_use());
                    line.put_styled(PatternSample(line_pattern(file)), Style { fg: color, ..line.style });
                }
                line.put_name(&model.tree.parts()[row.part].name, u16::MAX);
                line.fill();
            });
            if let Some(size) = size.filter(|_| is_selected) {
                rows.size(size, QUIET);
            }
            if let Some(pose) = self.link_pose.filter(|_| is_selected) {
                link_pose::write(pose, rows);
            }
        }
    }

    fn selected_size_rows(&self, width: u16) -> usize {
        self.selected_size().map_or(0, |size| Rows::needed_for(size, width))
    }

    fn selected_size(&self) -> Option<SizeText> {
        let extent = self.measurements.selected_extent?;
        Some(SizeText::new(extent, self.measurements.pose, self.viewer))
    }
}

/// A current item has a mark as well as its style, so that it shows in plain text too.
fn start_item(line: &mut LineWriter, is_current: bool) {
    if is_current {
        line.style = SELECTED;
    }
    line.put(if is_current { ">" } else { " " });
}

/// A name at the left, and a value at the right.
fn list_item(line: &mut LineWriter, name: &str, value: impl Display, is_current: bool) {
    start_item(line, is_current);
    let value_width = width_of(&value);
    line.put_name(name, line.rest.width.saturating_sub(value_width + 1));
    line.put(format_args!("{:1$}", "", line.rest.width.saturating_sub(value_width).into()));
    line.put_shortened(value, u16::MAX);
}

/// A key, and what it does.
struct KeyHint(&'static str, &'static str);

impl Display for KeyHint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0, self.1)
    }
}

/// An area or a volume.
struct Measure {
    value: f64,
    unit: Option<&'static str>,
    power: char,
}

impl Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Rounded(self.value))?;
        self.unit.map_or(Ok(()), |unit| write!(f, " {unit}{}", self.power))
    }
}

/// A few characters in the line pattern of one of several files.
struct PatternSample(u16);

impl Display for PatternSample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Each character stands for two bits of the pattern.
        for pair in (0..8).rev() {
            f.write_str([" ", ".", ".", "-"][usize::from(self.0 >> (2 * pair) & 3)])?;
        }
        f.write_str(" ")
    }
}
