//! What the user has chosen, whether by a key, a flag or a call. It all outlives the model.

use super::{ColorBy, Glyphs, Resolution};
use crate::amiga::Copper;
use crate::model::{UpAxis, ValueRange};
use crate::render::{DrawOptions, Fit, Projection, Side};

#[derive(Clone, Debug, Default)]
pub(super) struct Settings {
    pub draw: DrawOptions,
    pub glyphs: Glyphs,
    pub resolution: Resolution,
    pub copper: Option<Copper>,
    pub color_by: ColorBy,
    pub color_range: Option<ValueRange>,
    pub fit: Fit,
    pub dimensions: bool,
    pub defects: bool,
    pub bones: bool,
    pub caption: bool,
    /// Whether the camera has been told to follow. The floor that this brings stays when it stops.
    pub has_followed: bool,
    pub side_view: Option<SideView>,
    // Where the following are `None`, the user has not chosen, and each model's own default applies.
    pub up: Option<UpAxis>,
    pub follow: Option<bool>,
    /// The turntable's speed, in degrees a second.
    pub spin: Option<f64>,
}

/// The side that the user last turned to, and the settings that a reset of the camera brings back.
#[derive(Clone, Copy, Debug)]
pub(super) struct SideView {
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the player moves on to unrelated models"))]
    pub side: Side,
    pub projection_before: Projection,
    pub spin_before: Option<f64>,
}
