//! Looking closely at a part: dimensions, defects, a section, and the tree of parts.

use std::sync::Arc;

use super::Viewer;
use crate::model::{Axis, PartId, PartName};
use crate::render::Section;
use crate::text::{printable, round_step};

/// About this many steps take a section through the model. Zooming in makes them finer.
const SECTION_STEPS: f64 = 50.0;
// A flat model, or one that is a single point, still needs a step that is above zero.
const MIN_RELATIVE_THICKNESS: f64 = 1e-6;
const MIN_THICKNESS: f64 = 1e-90;

impl Viewer {
    /// Sets whether dimension lines with their figures, and the axes, are drawn.
    pub fn set_dimensions(&mut self, shown: bool) {
        self.settings.dimensions = shown;
    }

    pub(crate) fn shows_dimensions(&self) -> bool {
        self.settings.dimensions
    }

    /// Sets whether open, non-manifold and flipped edges are marked, even where they are hidden. The next frame then
    /// checks the model's [health](crate::Model::health).
    pub fn set_defects(&mut self, shown: bool) {
        self.settings.defects = shown;
    }

    pub(crate) fn shows_defects(&self) -> bool {
        self.settings.defects
    }

    /// The plane that cuts the model, if one does.
    pub fn section(&self) -> Option<Section> {
        self.settings.draw.section
    }

    /// Cuts the model, or with `None` makes it whole.
    pub fn set_section(&mut self, section: Option<Section>) {
        self.settings.draw.section = section;
    }

    pub(super) fn next_section(&mut self) {
        let next = self.section().map_or(0, |section| section.axis as usize + 1);
        self.set_section(Axis::ALL.get(next).copied().map(Section::new));
    }

    pub(super) fn move_section(&mut self, steps: i32) {
        let measurements = self.measurements();
        let Some((section, from)) = self.section().zip(measurements.section_at) else { return };
        let extent = measurements.framed_extent;
        let axis = section.axis as usize;
        let min_thickness = (MIN_RELATIVE_THICKNESS * extent.size().max_element()).max(MIN_THICKNESS);
        let step = round_step(extent.size()[axis].max(min_thickness) / SECTION_STEPS / self.camera().zoom.max(1.0));
        let to = ((from / step).round() + f64::from(steps)) * step;
        self.set_section(Some(Section { at: Some(to.max(extent.low[axis]).min(extent.high[axis])), ..section }));
    }

    /// Draws only the parts with these names and those below them. If they show nothing, everything is drawn.
    pub fn set_only(&mut self, names: &[&str]) {
        self.selection.only = names.iter().map(|&name| PartName { name: printable(name), nth: None }).collect();
    }

    /// The parts that are drawn alone. It is empty if everything is drawn.
    pub(crate) fn only(&self) -> &[PartName] {
        &self.selection.only
    }

    /// The part that is highlighted in the picture and the [panel](crate::Panel), if one is.
    pub fn chosen_part(&self) -> Option<PartId> {
        self.selection.part.map(PartId)
    }

    /// Highlights a part, or none.
    pub fn choose_part(&mut self, part: Option<PartId>) {
        self.selection.part = part.map(|part| part.0).filter(|&part| part < self.model.tree.parts().len());
    }

    /// The place of the selected part among the rows of the tree.
    pub(crate) fn selected_row(&self) -> Option<usize> {
        let selected = self.selection.part?;
        self.model.tree.rows().iter().position(|row| row.part == selected)
    }

    /// Between the last part and the first there is one step at which nothing is selected.
    pub(super) fn select_next_part(&mut self, steps: i32) {
        let rows = self.model.tree.rows();
        let present = self.selected_row().unwrap_or(rows.len());
        let next = (present as i64 + i64::from(steps)).rem_euclid(rows.len() as i64 + 1);
        self.selection.part = rows.get(next as usize).map(|row| row.part);
    }

    pub(super) fn toggle_alone(&mut self) {
        let selected: Arc<[_]> = self.selection.part.map(|part| self.model.name_of(part)).into_iter().collect();
        self.selection.only = if self.selection.only == selected { Arc::default() } else { selected };
    }
}
