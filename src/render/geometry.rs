//! The geometry stage: selects what a frame draws of each instance, and projects it to the screen.

pub(super) mod batches;
pub(super) mod clipping;
pub(super) mod culling;
pub(super) mod elements;
mod frustum;
mod level_of_detail;
pub(super) mod projection;
pub(super) mod screen;
