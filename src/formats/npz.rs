//! Reads a point cloud or a mesh from an NPZ file, which is a ZIP archive of named NumPy arrays.

#[cfg(feature = "npz")]
mod archive;
#[cfg(feature = "npz")]
mod build;
#[cfg(feature = "npz")]
mod roles;

#[cfg(feature = "npz")]
pub(super) use build::read;

use super::source::Source;
use super::zip_entry::first_zip_entry_ends_with;

pub(super) fn has_signature(source: &Source) -> bool {
    first_zip_entry_ends_with(source, &[".npy"])
}

#[cfg(not(feature = "npz"))]
pub(super) fn read(_: Source, _: &mut crate::model::ModelBuilder) -> Result<(), crate::model::LoadError> {
    Err(super::left_out::needs("NPZ", "npz"))
}
