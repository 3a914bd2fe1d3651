//! Defines what a reader is asked for, apart from the geometry.

use super::FieldRequest;

#[derive(Clone, Debug, Default)]
pub(crate) struct ReadRequest {
    /// Which field to keep.
    pub field: FieldRequest,
    /// Whether to find the range of every field, which means decoding them all.
    pub summarises_fields: bool,
    /// Whether a cloud is wanted only for its count, bounds and fields, so that thinning may keep very few points.
    pub only_counts_points: bool,
    /// Whether to work out from a scan's points how it is best seen, in place of the format's defaults.
    pub finds_view: bool,
}
