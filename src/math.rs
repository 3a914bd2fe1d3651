//! Fixed-point geometry: points, the original's table rotation, and composed transforms.

mod angle;
mod point;
mod transform;

pub(crate) use angle::{Angle, Angles};
pub(crate) use point::{Point, extent};
pub(crate) use transform::Transform;
