//! The named groups of a file that is one mesh. They become parts, but stay welded together, so they add no seams.

use std::collections::HashMap;

use crate::model::limits::{MAX_PARTS, check_limit};
use crate::model::{LoadError, MeshBuilder, ModelBuilder, Part, PartKind};

/// A name that comes again under the same parent is the same part.
#[derive(Default)]
pub(super) struct Groups(HashMap<(Option<usize>, String), usize>);

impl Groups {
    /// What is added to `mesh` from now on belongs to the part of this name, whose index is returned.
    pub fn begin(
        &mut self,
        name: String,
        parent: Option<usize>,
        mesh: &mut MeshBuilder,
        model: &mut ModelBuilder,
    ) -> Result<usize, LoadError> {
        let add = |(_, name): &(_, String)| model.push_part(Part::new(name, parent, PartKind::Group)).0;
        let part = *self.0.entry((parent, name)).or_insert_with_key(add);
        mesh.elements.begin_group(part);
        check_limit(self.0.len() as u64, MAX_PARTS, "groups").map(|()| part)
    }
}
