//! Defines the public camera settings. The submodules measure a model and fit the camera to it.

pub(super) mod fit;
pub(super) mod floor;
pub(super) mod frame_camera;
mod hull;
pub(super) mod motion_bounds;
pub(super) mod outliers;
mod sensor;

use crate::model::{Model, ViewDefaults};

/// The limits of [`Camera::zoom`]. They are part of its documented behaviour.
const MIN_ZOOM: f64 = 0.01;
const MAX_ZOOM: f64 = 10_000.0;
/// The limit of [`Camera::pan`] in each direction, which is also documented there.
const MAX_PAN: f64 = 4.0;

/// How the picture is framed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum View {
    /// The model is centred and as large as the area allows, and lines are one dot wide.
    #[default]
    Fit,
    /// The Amiga original's camera is used. Its whole screen is shown, shrunk if the area has fewer dots.
    Amiga,
}

impl View {
    pub(crate) const ALL: [Self; 2] = [Self::Fit, Self::Amiga];

    /// The name in lower case, as it is written on the command line.
    pub fn name(self) -> &'static str {
        ["fit", "amiga"][self as usize]
    }
}

/// How much of a model the camera keeps in the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fit {
    /// Outlying points, distant slivers and a ground plane may fall outside the picture, because including them would
    /// make the rest too small to see.
    #[default]
    Subject,
    /// The whole model is kept in the picture.
    All,
}

impl Fit {
    pub(crate) const ALL: [Self; 2] = [Self::Subject, Self::All];

    /// The name in lower case, as it is written on the command line.
    pub fn name(self) -> &'static str {
        ["subject", "all"][self as usize]
    }
}

/// How the model is projected onto the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Projection {
    /// Objects that are further away look smaller.
    #[default]
    Perspective,
    /// Parallel lines stay parallel, and lengths can be compared. Zooming never takes the eye into the model.
    Orthographic,
}

impl Projection {
    pub(crate) const ALL: [Self; 2] = [Self::Perspective, Self::Orthographic];

    /// The name in lower case, as it is written on the command line.
    pub fn name(self) -> &'static str {
        ["perspective", "ortho"][self as usize]
    }
}

/// A side of the model that the camera can face directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names explain themselves")]
pub enum Side {
    Front,
    Back,
    Left,
    /// The side that is on the right when the model is seen from the front.
    Right,
    Top,
    Bottom,
}

impl Side {
    pub(crate) const ALL: [Self; 6] = [Self::Front, Self::Back, Self::Left, Self::Right, Self::Top, Self::Bottom];

    /// The name in lower case, as it is written on the command line.
    pub fn name(self) -> &'static str {
        ["front", "back", "left", "right", "top", "bottom"][self as usize]
    }

    pub(crate) fn opposite(self) -> Self {
        // Opposite sides are listed in pairs.
        Self::ALL[self as usize ^ 1]
    }

    /// The camera that faces this side.
    pub(crate) fn camera(self) -> Camera {
        let (yaw, pitch) = match self {
            Self::Front => (0.0, 0.0),
            Self::Back => (180.0, 0.0),
            Self::Left => (90.0, 0.0),
            Self::Right => (-90.0, 0.0),
            Self::Top => (0.0, 90.0),
            Self::Bottom => (0.0, -90.0),
        };
        Camera { yaw, pitch, ..Camera::default() }
    }
}

/// Where the model is seen from. The camera orbits the model's centre.
///
/// The default is the original's viewpoint for a scene, and the front for any other model.
///
/// ```
/// let mut camera = wirebird::Camera::default();
/// camera.pitch = 90.0; // from above
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The angle in degrees by which the model's near side is turned to the right.
    pub yaw: f64,
    /// The angle in degrees by which its top is tipped toward the eye.
    pub pitch: f64,
    /// The angle in degrees by which the picture is turned anticlockwise.
    pub roll: f64,
    /// The magnification, from 0.01 to 10,000. Up to 3 it lengthens the lens; past that the eye moves into the model.
    pub zoom: f64,
    /// How far the model is moved right and up, in heights of the unzoomed picture, up to 4.
    pub pan: [f64; 2],
}

impl Default for Camera {
    fn default() -> Self {
        Self { yaw: 0.0, pitch: 0.0, roll: 0.0, zoom: 1.0, pan: [0.0; 2] }
    }
}

impl Camera {
    /// The three-quarter view, which looks from a little to the right and above.
    pub(crate) const THREE_QUARTER: Self = Self::with_angles(&ViewDefaults::OBJECT);

    /// The camera with which `model` is first shown.
    pub(crate) fn default_for(model: &Model) -> Self {
        Self::with_angles(&model.defaults)
    }

    const fn with_angles(defaults: &ViewDefaults) -> Self {
        Self { yaw: defaults.yaw, pitch: defaults.pitch, roll: defaults.roll, zoom: 1.0, pan: [0.0; 2] }
    }

    /// The nearest camera that is finite and within the limits.
    pub(crate) fn limited(self) -> Self {
        let finite = |value: f64| if value.is_finite() { value } else { 0.0 };
        Self {
            yaw: finite(self.yaw),
            pitch: finite(self.pitch),
            roll: finite(self.roll),
            zoom: if self.zoom.is_nan() { 1.0 } else { self.zoom.clamp(MIN_ZOOM, MAX_ZOOM) },
            pan: self.pan.map(|pan| finite(pan).clamp(-MAX_PAN, MAX_PAN)),
        }
    }
}
