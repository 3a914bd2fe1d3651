//! Looking closely at a part: sides, dimensions, a section, defects, and the tree of parts.

use super::Viewer;
use crate::model::{Axis, PartId, PartName};
use crate::render::{Projection, Section, Side};
use crate::text::printable;

/// About so many steps take a section through the model.
const SECTION_STEPS: f64 = 50.0;

impl Viewer {
    /// Looks at a side at once: square on, orthographic and still.
    pub fn look_from(&mut self, side: Side) {
        self.face(side);
        self.orbit.current = self.orbit.target;
    }

    /// The side that is seen square on, if one is.
    pub(crate) fn side(&self) -> Option<Side> {
        let (camera, is_still) = (self.orbit.target, self.playback.turntable().is_none());
        Side::ALL.into_iter().find(|side| {
            is_still && (side.camera().yaw, side.camera().pitch, 0.0) == (camera.yaw, camera.pitch, camera.roll)
        })
    }

    pub(super) fn face(&mut self, side: Side) {
        self.before_side.get_or_insert((self.projection(), self.spin()));
        self.set_projection(Projection::Orthographic);
        self.set_spin(0.0);
        self.orbit.current.yaw += self.playback.set_turntable(0.0);
        self.orbit.head_for(side.camera());
    }

    pub(super) fn reset_camera(&mut self) {
        if let Some((projection, spin)) = self.before_side.take() {
            self.set_projection(projection);
            self.set_spin(spin);
        }
        self.orbit.current.yaw += self.playback.set_turntable(0.0);
        self.orbit.head_for(self.orbit.start);
    }

    /// Whether to draw dimension lines with their figures, and the axes.
    pub fn set_dimensions(&mut self, shown: bool) {
        self.staging.dimensions = shown;
    }

    /// Whether to mark open, non-manifold and flipped edges, hidden or not. The first frame then checks the model.
    pub fn set_defects(&mut self, shown: bool) {
        self.overlays.defects = shown;
    }

    /// The plane that cuts the model, if one does.
    pub fn section(&self) -> Option<Section> {
        self.settings.look.section
    }

    /// Cuts the model, or with `None` makes it whole.
    pub fn set_section(&mut self, section: Option<Section>) {
        self.settings.look.section = section;
    }

    pub(super) fn next_section(&mut self) {
        let next = self.section().map_or(0, |section| section.axis as usize + 1);
        self.set_section(Axis::ALL.get(next).copied().map(Section::new));
    }

    /// By steps of 1, 2 or 5 times a power of ten, so that its coordinate is a round number.
    pub(super) fn move_section(&mut self, steps: i32) {
        let Some(section) = self.section() else { return };
        let (subject, axis) = (self.subject(), section.axis as usize);
        let extent = subject.framed_extent();
        let rough = extent.size()[axis].max(1e-6 * extent.size().max_element()).max(1e-90) / SECTION_STEPS;
        let power = 10f64.powf(rough.log10().floor());
        let step = [5.0, 2.0].map(|digit| digit * power).into_iter().find(|&step| step <= 1.5 * rough).unwrap_or(power);
        let at = ((section.coordinate(subject) / step).round() + f64::from(steps)) * step;
        self.set_section(Some(Section { at: Some(at.max(extent.low[axis]).min(extent.high[axis])), ..section }));
    }

    /// Draws only the parts with these names and those below them. If they show nothing, all is drawn.
    pub fn set_only(&mut self, names: &[&str]) {
        self.staging.only = names.iter().map(|&name| PartName { name: printable(name), nth: None }).collect();
    }

    /// The part that is picked out in the picture and the [panel](crate::Panel), if one is.
    pub fn chosen_part(&self) -> Option<PartId> {
        self.overlays.chosen.map(PartId)
    }

    /// Picks out a part, or none.
    pub fn choose_part(&mut self, part: Option<PartId>) {
        self.overlays.chosen = part.map(|part| part.0).filter(|&part| part < self.model.tree.parts().len());
    }

    /// Its place among the rows of the tree.
    pub(crate) fn chosen_row(&self) -> Option<usize> {
        self.overlays.chosen.and_then(|chosen| self.model.tree.rows().iter().position(|row| row.part == chosen))
    }

    /// The turn goes through no part at all, between the last and the first.
    pub(super) fn choose_next_part(&mut self, steps: i32) {
        let rows = self.model.tree.rows();
        let next =
            (self.chosen_row().unwrap_or(rows.len()) as i64 + i64::from(steps)).rem_euclid(rows.len() as i64 + 1);
        self.overlays.chosen = rows.get(next as usize).map(|row| row.part);
    }

    pub(super) fn toggle_alone(&mut self) {
        let chosen = Vec::from_iter(self.overlays.chosen.map(|part| self.model.name_of(part)));
        self.staging.only = if self.staging.only == chosen { Vec::new() } else { chosen };
    }
}
