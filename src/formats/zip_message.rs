//! Holds the error message that format detection and the 3MF reader share.

/// The message for a ZIP archive that is not a 3MF package.
pub(super) const ZIP_IS_NOT_A_MODEL: &str = "this is a ZIP archive, not a model: unpack it first";
