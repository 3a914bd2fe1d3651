//! Places and directions in a model's own space, as programs give and get them.

use glam::{DAffine3, DMat4, DVec3};

use crate::math::Extent;

/// One of the axes of a model's own space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say all")]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    pub(crate) const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    /// The name in lower case, as the command line has it.
    pub fn name(self) -> &'static str {
        ["x", "y", "z"][self as usize]
    }
}

/// The direction in a model's file that points up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UpAxis {
    /// Usual for most formats.
    Y,
    /// Usual for those of makers, surveyors and robots.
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

    /// The name in lower case, as the command line has it.
    pub fn name(self) -> &'static str {
        ["y", "z", "x", "-x", "-y", "-z"][self as usize]
    }

    /// The directions that are right and up for someone in front of the model.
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
    /// The highest.
    pub max: [f64; 3],
}

impl From<Extent> for Bounds {
    fn from(extent: Extent) -> Self {
        Self { min: extent.low.into(), max: extent.high.into() }
    }
}

impl Bounds {
    /// `None` unless it is finite.
    pub(crate) fn extent(self) -> Option<Extent> {
        let corners = [self.min, self.max].map(DVec3::from);
        corners.iter().all(|corner| corner.abs().cmple(DVec3::splat(1e100)).all()).then(|| Extent::of(corners))
    }
}

/// An affine map, such as a part's place on its parent.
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
    /// Changes nothing.
    pub const IDENTITY: Self = Self(DAffine3::IDENTITY);

    /// Moves by x, y and z.
    pub fn translation(offset: [f64; 3]) -> Self {
        Self(DAffine3::from_translation(offset.into()))
    }

    /// Turns about an axis through the origin: anticlockwise, seen from where the axis points.
    pub fn rotation(axis: [f64; 3], degrees: f64) -> Self {
        let turn = |axis| Self(DAffine3::from_axis_angle(axis, degrees.to_radians()));
        DVec3::from(axis).try_normalize().map_or(Self::IDENTITY, turn)
    }

    /// Stretches along x, y and z.
    pub fn scale(factors: [f64; 3]) -> Self {
        Self(DAffine3::from_scale(factors.into()))
    }

    /// From the four columns of a matrix, as glTF and the maths crates give them. The bottom row is ignored.
    pub fn from_columns(columns: [[f64; 4]; 4]) -> Self {
        Self(DAffine3::from_mat4(DMat4::from_cols_array_2d(&columns)))
    }

    /// This, and after it `next`.
    pub fn then(self, next: Self) -> Self {
        Self(next.0 * self.0)
    }

    /// Where a point goes.
    pub fn apply(self, point: [f64; 3]) -> [f64; 3] {
        self.0.transform_point3(point.into()).into()
    }
}
