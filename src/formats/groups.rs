//! Turns the named groups of a single-mesh file, such as OBJ or STL, into parts. The groups stay welded together, so
//! they add no seams to the mesh.

use std::collections::HashMap;

use crate::model::limits::{MAX_PARTS, check_limit};
use crate::model::{LoadError, MeshBuilder, ModelBuilder, Part, PartKind};

/// Maps a group's parent and name to the index of its part, so that a repeated name continues the same part.
#[derive(Default)]
pub(super) struct Groups(HashMap<(Option<usize>, String), usize>);

impl Groups {
    /// Assigns the elements that are added to `mesh` from now on to the part called `name`, and returns its index.
    pub fn begin(
        &mut self,
        name: String,
        parent: Option<usize>,
        mesh: &mut MeshBuilder,
        model: &mut ModelBuilder,
    ) -> Result<usize, LoadError> {
        let add_part = |(_, name): &(_, String)| model.push_part(Part::new(name, parent, PartKind::Group)).0;
        let part = *self.0.entry((parent, name)).or_insert_with_key(add_part);
        mesh.elements.begin_group(part);
        check_limit(self.0.len() as u64, MAX_PARTS, "groups")?;
        Ok(part)
    }
}
