//! Finds what a cursor points at, and snaps to the corner, circle or edge that is nearest.

use glam::DVec3;

use super::geometry::PosedGeometry;
use crate::model::Axis;

/// A section, which takes away everything on one side of a plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cut {
    pub axis: Axis,
    pub at: f64,
    /// Whether the side with the greater coordinates is the one that is taken away.
    pub removes_above: bool,
}

/// The line of sight through the cursor, and the cone around it within which the cursor snaps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PickRay {
    /// Nothing that can be seen is behind this point.
    pub origin: DVec3,
    /// It has unit length.
    pub direction: DVec3,
    /// At a distance t from the origin, the cone's radius is `radius + spread * t`.
    pub radius: f64,
    pub spread: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pick {
    pub position: DVec3,
    pub snap: Snap,
    /// The primitive that it is on or, for a centre or a cut, one that borders on it.
    pub primitive: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Snap {
    Corner,
    /// The centre of a round hole or boss.
    Center {
        diameter: f64,
    },
    Edge,
    /// A face or a cut, with the thickness of the material behind the face, or across the wall that is cut.
    Surface {
        thickness: Option<f64>,
    },
    /// A point of a cloud.
    Point,
}

pub(crate) struct Picker {
    geometry: PosedGeometry,
}

impl Picker {
    /// Builds the indices, which takes about as long as loading the model.
    pub fn new(geometry: PosedGeometry) -> Self {
        Self { geometry }
    }

    pub fn geometry(&self) -> &PosedGeometry {
        &self.geometry
    }

    pub fn pick(&self, _ray: PickRay, _cut: Option<Cut>) -> Option<Pick> {
        todo!()
    }

    /// The nearest thing along the ray that can be seen, with no snapping except to lines and points.
    pub fn first_hit(&self, _ray: PickRay, _cut: Option<Cut>) -> Option<Pick> {
        todo!()
    }
}
