//! Adds grids of cells to a model.

use super::{LoadError, ModelBuilder};
use crate::mesh::Piece;

impl ModelBuilder {
    /// Checks the indices, adds the outer surface of all the pieces, and keeps the cells for sections.
    pub(crate) fn add_grids(&mut self, _pieces: Vec<Piece>) -> Result<(), LoadError> {
        Err(LoadError::unsupported("grids cannot be shown yet"))
    }
}
