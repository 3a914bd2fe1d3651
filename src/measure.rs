//! Exact measurements of a posed model: what lies under a cursor, the loops of a cut, and distances between models.
//!
//! Everything here works on the file's own vertices at full detail, in double precision and in the model's units. It
//! is too slow for the frame thread, except for single queries of an index that has been built already.

mod bvh;
mod chains;
mod circle;
mod distance;
mod geometry;
mod picker;
mod primitive;
mod sampler;
mod section;

pub(crate) use distance::{Alignment, ComparisonProgress, Reference, mismatch};
pub(crate) use geometry::PosedGeometry;
pub(crate) use picker::{Pick, PickRay, Picker, Snap};
pub(crate) use sampler::{FieldSampler, sample_slice};
pub(crate) use section::{Cut, Loop, section_loops};
