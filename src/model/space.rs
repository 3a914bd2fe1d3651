//! Defines the public types for axes, bounds and transforms in a model's own space.

use glam::{DAffine3, DMat4, DVec3};

use super::limits::MAX_COORDINATE;
use crate::math::Extent;

/// One of the axes of a model's own space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// The x axis.
    X,
    /// The y axis.
    Y,
    /// The z axis.
    Z,
}

impl Axis {
    pub(crate) const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    /// Returns the name in lower case, as it is written on the command line.
    pub fn name(self) -> &'static str {
        ["x", "y", "z"][self as usize]
    }
}

/// The direction in a model's file that points up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UpAxis {
    /// Positive y, which is the default for most formats.
    Y,
    /// Positive z, which is the default for the formats of 3D printing, surveying and robotics.
    Z,
    /// Positive x.
    X,
    /// Negative x.
    MinusX,
    /// Negative y, as in a camera's frame.
    MinusY,
    /// Negative z.
    MinusZ,
}

impl UpAxis {
    pub(crate) const ALL: [Self; 6] = [Self::X, Self::Y, Self::Z, Self::MinusX, Self::MinusY, Self::MinusZ];

    /// Returns the name in lower case, as it is written on the command line.
    pub fn name(self) -> &'static str {
        ["y", "z", "x", "-x", "-y", "-z"][self as usize]
    }

    /// Returns the directions that are right and up for someone in front of the model.
    pub(crate) fn right_and_up(self) -> (DVec3, DVec3) {
        match self {
            Self::X => (DVec3::NEG_Y, DVec3::X),
            Self::Y => (DVec3::X, DVec3::Y),
            Self::Z => (DVec3::X, DVec3::Z),
            Self::MinusX => (DVec3::Y, DVec3::NEG_X),
            Self::MinusY => (DVec3::X, DVec3::NEG_Y),
            Self::MinusZ => (DVec3::X, DVec3::NEG_Z),
        }
    }
}

/// An axis-aligned box in a model's own units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest x, y and z.
    pub min: [f64; 3],
    /// The highest x, y and z.
    pub max: [f64; 3],
}

impl From<Extent> for Bounds {
    fn from(extent: Extent) -> Self {
        Self { min: extent.low.into(), max: extent.high.into() }
    }
}

impl Bounds {
    /// Converts the bounds, or returns `None` if a coordinate is not finite or exceeds the limit.
    pub(crate) fn extent(self) -> Option<Extent> {
        let corners = [self.min, self.max].map(DVec3::from);
        let is_valid = corners.iter().all(|corner| corner.abs().cmple(DVec3::splat(MAX_COORDINATE)).all());
        is_valid.then(|| Extent::of(corners))
    }
}

/// An affine transform, such as the position and orientation of a part relative to its parent.
///
/// ```
/// use wirebird::Transform;
///
/// let elbow = Transform::rotation([0.0, 0.0, 1.0], 90.0).then(Transform::translation([0.0, 5.0, 0.0]));
/// assert_eq!(elbow.apply([2.0, 0.0, 0.0]).map(f64::round), [0.0, 7.0, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Transform(pub(crate) DAffine3);

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self(DAffine3::IDENTITY);

    /// Creates a translation along x, y and z.
    pub fn translation(offset: [f64; 3]) -> Self {
        Self(DAffine3::from_translation(offset.into()))
    }

    /// Creates a rotation about an axis through the origin. It is anticlockwise when the axis points toward the viewer.
    ///
    /// An axis of zero length gives the identity.
    pub fn rotation(axis: [f64; 3], degrees: f64) -> Self {
        let rotate = |axis| Self(DAffine3::from_axis_angle(axis, degrees.to_radians()));
        DVec3::from(axis).try_normalize().map_or(Self::IDENTITY, rotate)
    }

    /// Creates a scaling along x, y and z.
    pub fn scale(factors: [f64; 3]) -> Self {
        Self(DAffine3::from_scale(factors.into()))
    }

    /// Creates a transform from the four columns of a matrix, as glTF and most maths crates store them. The bottom row
    /// is ignored.
    pub fn from_columns(columns: [[f64; 4]; 4]) -> Self {
        Self(DAffine3::from_mat4(DMat4::from_cols_array_2d(&columns)))
    }

    /// Returns the transform that applies `self` first and `next` second.
    pub fn then(self, next: Self) -> Self {
        Self(next.0 * self.0)
    }

    /// Transforms a point.
    pub fn apply(self, point: [f64; 3]) -> [f64; 3] {
        self.0.transform_point3(point.into()).into()
    }
}
