//! Describes how a model is best shown. Its reader declares this, so no other code needs to know the kind of file.

use glam::DVec3;

use super::{Clip, UpAxis};

#[derive(Clone, Copy, Debug)]
pub(crate) struct ViewDefaults {
    pub up: UpAxis,
    /// Whether `up` was worked out from the points, and differs from what the format suggests.
    pub is_up_guessed: bool,
    pub handedness: Handedness,
    /// The direction that the model faces, if its format has a convention. It counts unless it is along the up axis.
    pub front: Option<DVec3>,
    /// The camera's initial yaw, pitch and roll, in degrees.
    pub yaw: f64,
    pub pitch: f64,
    pub roll: f64,
    /// The depth camera that took the model. The eye is there while the camera looks the same way.
    pub sensor: Option<Sensor>,
    /// The position of the eye in the model's space, looking along z, if the model was made for one viewpoint.
    pub eye: Option<DVec3>,
    /// Whether it is a terrain, a room or a street, which is best coloured by height if it has no colours.
    pub is_terrain_or_room: bool,
    /// The speed of the turntable, in degrees a second.
    pub spin: f64,
    /// The clip that plays unless the user selects another, if the model has animations.
    pub clip: Clip,
    /// The part that the camera follows, unless the user turns following off.
    pub follow_target: Option<usize>,
    /// Whether the model may have outliers, which the camera's fit should leave out.
    pub may_have_outliers: bool,
    /// Whether its coordinates are whole numbers that must reach the screen unrounded, in a bitmap of the Amiga's size.
    pub is_exact: bool,
    /// Whether its size means something to the user, as the size of a machine part does.
    pub shows_size: bool,
}

/// Where a depth camera stood, and the unit vector along which it looked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sensor {
    pub position: DVec3,
    pub forward: DVec3,
}

/// With x to the right and y up, whether z points toward the eye (right-handed) or away from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Handedness {
    Right,
    Left,
}

impl ViewDefaults {
    /// The default speed of the turntable, in degrees a second. It makes one turn in 12 seconds.
    pub const SPIN: f64 = 30.0;

    /// The defaults for a mesh or a point cloud, which spins on a turntable and is seen a little from the right and
    /// from above.
    pub const OBJECT: Self = Self {
        up: UpAxis::Y,
        is_up_guessed: false,
        handedness: Handedness::Right,
        front: None,
        yaw: -30.0,
        pitch: 20.0,
        roll: 0.0,
        sensor: None,
        eye: None,
        is_terrain_or_room: false,
        spin: Self::SPIN,
        clip: Clip::One(0),
        follow_target: None,
        may_have_outliers: true,
        is_exact: false,
        shows_size: true,
    };

    /// The defaults for a scene in the world of the Amiga program, whose eye is 600 units in front of the origin.
    pub const ORIGINAL: Self = Self {
        handedness: Handedness::Left,
        yaw: 0.0,
        pitch: 0.0,
        eye: Some(DVec3::new(0.0, 0.0, -600.0)),
        spin: 0.0,
        may_have_outliers: false,
        is_exact: true,
        shows_size: false,
        ..Self::OBJECT
    };

    pub(super) fn with_guessed_up(self, up: UpAxis) -> Self {
        Self { up, is_up_guessed: up != self.up, ..self }
    }
}

impl Handedness {
    /// Returns the factor on z that makes the axes right-handed.
    pub fn z_sign(self) -> f64 {
        if self == Self::Left { -1.0 } else { 1.0 }
    }
}
