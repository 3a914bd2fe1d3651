//! The passes that draw the body of a model. [`target`](super::target) explains the order in which they must run.

pub(super) mod contours;
pub(super) mod crowding;
pub(super) mod edges;
pub(super) mod floor;
pub(super) mod points;
pub(super) mod section;
pub(super) mod shading;
pub(super) mod strokes;
pub(super) mod valleys;
