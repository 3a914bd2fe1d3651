//! Fixed-point geometry: points, the original's table rotation, and composed transforms.

mod angle;
mod extent;
mod point;
mod transform;

pub(crate) use angle::{Angle, Angles};
pub(crate) use extent::Extent;
pub(crate) use point::Point;
pub(crate) use transform::{FixedTransform, invertible, largest_scale};
