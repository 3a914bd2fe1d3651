//! Choosing the parts whose paths through a clip are drawn.

use super::Viewer;
use crate::model::PartName;
use crate::text::printable;

impl Viewer {
    /// Draws the paths of the parts with these names, and of no others.
    pub(crate) fn set_trails(&mut self, names: &[String]) {
        self.selection.trails = names.iter().map(|name| PartName { name: printable(name), nth: None }).collect();
    }

    pub(crate) fn has_trails(&self) -> bool {
        !self.selection.trails.is_empty()
    }

    /// Shows or hides the trail of the selected part. If no part is selected, it hides all trails.
    pub(crate) fn toggle_trail(&mut self) {
        let mut trails = Vec::new();
        if let Some(part) = self.selection.part {
            trails.extend(self.selection.trails.iter().cloned());
            trails.retain(|name| !self.model.parts_named(name).contains(&part));
            if trails.len() == self.selection.trails.len() {
                trails.push(self.model.name_of(part));
            }
        }
        self.selection.trails = trails.into();
    }
}
