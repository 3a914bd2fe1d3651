//! The public camera settings. The submodules measure a model and fit the camera to it.

pub(super) mod fit;
pub(super) mod frame_camera;
mod hull;
pub(super) mod motion_bounds;
pub(super) mod outliers;

use crate::model::{Model, ViewDefaults};

/// How the picture is framed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum View {
    /// Centred and as large as the area allows, with lines one dot thin.
    #[default]
    Fit,
    /// The original's camera and its whole screen, shrunk if the area has fewer dots.
    Amiga,
}

impl View {
    pub(crate) const ALL: [Self; 2] = [Self::Fit, Self::Amiga];

    /// The name in lower case, as the command line has it.
    pub fn name(self) -> &'static str {
        ["fit", "amiga"][self as usize]
    }
}

/// What of a model is kept in the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fit {
    /// All but stray points, far slivers and a ground plane, which would shrink the rest to a speck.
    #[default]
    Subject,
    /// Everything.
    All,
}

impl Fit {
    pub(crate) const ALL: [Self; 2] = [Self::Subject, Self::All];

    /// The name in lower case, as the command line has it.
    pub fn name(self) -> &'static str {
        ["subject", "all"][self as usize]
    }
}

/// How depth shows in the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Projection {
    /// What is further away is smaller.
    #[default]
    Perspective,
    /// Parallel lines stay parallel, and lengths can be compared. Zooming never takes the eye into the model.
    Orthographic,
}

impl Projection {
    pub(crate) const ALL: [Self; 2] = [Self::Perspective, Self::Orthographic];

    /// The name in lower case, as the command line has it.
    pub fn name(self) -> &'static str {
        ["perspective", "ortho"][self as usize]
    }
}

/// A side to look at, square on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say all")]
pub enum Side {
    Front,
    Back,
    Left,
    /// The one that is on the right from the front.
    Right,
    Top,
    Bottom,
}

impl Side {
    pub(crate) const ALL: [Self; 6] = [Self::Front, Self::Back, Self::Left, Self::Right, Self::Top, Self::Bottom];

    /// The name in lower case, as the command line has it.
    pub fn name(self) -> &'static str {
        ["front", "back", "left", "right", "top", "bottom"][self as usize]
    }

    pub(crate) fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    pub(crate) fn camera(self) -> Camera {
        let (yaw, pitch) =
            [(0.0, 0.0), (180.0, 0.0), (90.0, 0.0), (-90.0, 0.0), (0.0, 90.0), (0.0, -90.0)][self as usize];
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
    /// Degrees by which the model's near side is turned to the right.
    pub yaw: f64,
    /// Degrees by which its top is tipped toward the eye.
    pub pitch: f64,
    /// Degrees by which the picture is turned anticlockwise.
    pub roll: f64,
    /// Magnification, from 0.01 to 10,000. Up to 3 it is the lens's; past that the eye moves into the model.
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
    /// A little from the right and from above.
    pub(crate) const THREE_QUARTER: Self = Self::with_angles(&ViewDefaults::OBJECT);

    /// The first view of `model`.
    pub(crate) fn default_for(model: &Model) -> Self {
        Self::with_angles(&model.defaults)
    }

    const fn with_angles(defaults: &ViewDefaults) -> Self {
        Self { yaw: defaults.yaw, pitch: defaults.pitch, roll: 0.0, zoom: 1.0, pan: [0.0; 2] }
    }

    /// The nearest camera that is finite and within the limits.
    pub(crate) fn limited(self) -> Self {
        let finite = |value: f64| if value.is_finite() { value } else { 0.0 };
        Self {
            yaw: finite(self.yaw),
            pitch: finite(self.pitch),
            roll: finite(self.roll),
            zoom: if self.zoom.is_nan() { 1.0 } else { self.zoom.clamp(0.01, 10_000.0) },
            pan: self.pan.map(|pan| finite(pan).clamp(-4.0, 4.0)),
        }
    }
}
