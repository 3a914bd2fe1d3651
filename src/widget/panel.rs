//! The panel of facts about a model. It decides which sections come first, and how many rows each gets.

mod comparison;
mod joints;
mod link_pose;
mod rows;
mod sections;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use rows::Rows;
use sections::{Content, Section};

use super::key_names::KeyNames;
use super::style::TitledBox;
use crate::viewer::Viewer;

/// Before any section grows, each gets this many rows if there is room: its heading and two more.
const MIN_SECTION_ROWS: usize = 3;
/// With fewer rows than this, there is no room for blank lines between the sections.
const MIN_ROWS_FOR_GAPS: usize = 16;

/// The facts of a [`Viewer`]'s model: its size, health, joints, clips, and its tree of parts, scrolled to the
/// [chosen one](Viewer::choose_part). What matters most for this kind of model comes first.
///
/// Rendering it for the first time checks the model's health. It suits an area from 30 to 60 cells wide.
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

    fn order(self) -> [Section; Section::COUNT] {
        use Section::{Clips, Fields, Health, Joints, Parts, Summary};
        let model = self.viewer.model();
        if model.joints().is_empty() && model.animations().is_empty() && !model.tree.has_hinges() {
            [Summary, Fields, Health, Parts, Joints, Clips]
        } else {
            // A robot or a character is made of open shells as a rule, so its health matters least.
            [Summary, Joints, Clips, Parts, Fields, Health]
        }
    }

    /// The number of rows for each section of `order`.
    fn share_rows(self, order: [Section; Section::COUNT], content: &Content, area: Rect) -> [usize; Section::COUNT] {
        let wanted = order.map(|section| content.wanted_rows(section, area.width));
        let gap = gap(area);
        let mut given = [0; Section::COUNT];
        let mut free = usize::from(area.height) + gap;
        let mut grow = |index: usize, up_to: usize| {
            let cost_of_gap = if given[index] == 0 { gap } else { 0 };
            let growth = wanted[index].min(up_to).saturating_sub(given[index]).min(free.saturating_sub(cost_of_gap));
            // A heading with nothing under it is of no use.
            if growth > 0 && given[index] + growth >= wanted[index].min(2) {
                given[index] += growth;
                free -= growth + cost_of_gap;
            }
        };
        // The selected part must be in view, however short the panel is.
        if let Some(parts) = order.iter().position(|&section| section == Section::Parts)
            && self.viewer.chosen_part().is_some()
        {
            // A short panel needs the rows more for the selected link's joint than for its pose.
            let pose_rows = if usize::from(area.height) >= MIN_ROWS_FOR_GAPS { content.link_pose_rows() } else { 0 };
            grow(parts, Content::ROWS_FOR_SELECTION + pose_rows);
        }
        // A robot's joints get their share before the sections that follow them get any.
        if let Some(joints) =
            order.iter().position(|&section| section == Section::Joints).filter(|&joints| wanted[joints] > 0)
        {
            for index in 0..joints {
                grow(index, MIN_SECTION_ROWS);
            }
            grow(joints, usize::from(area.height) / 2);
        }
        for up_to in [MIN_SECTION_ROWS, usize::from(area.height) / 2, usize::MAX] {
            for index in 0..order.len() {
                grow(index, up_to);
            }
        }
        given
    }
}

fn gap(area: Rect) -> usize {
    usize::from(usize::from(area.height) >= MIN_ROWS_FOR_GAPS)
}

impl Widget for Panel<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let glyphs = self.viewer.glyphs();
        let inner = TitledBox::draw(area, glyphs, self.viewer.model().name(), buffer).inner();
        let content = Content::new(self.viewer, self.keys);
        let order = self.order();
        let mut y = inner.y;
        for (section, height) in order.into_iter().zip(self.share_rows(order, &content, inner)) {
            if height > 0 {
                let area = Rect { y, height: height as u16, ..inner };
                content.write(section, &mut Rows::drawing(area, buffer, glyphs));
                y = area.bottom().saturating_add(gap(inner) as u16);
            }
        }
    }
}
