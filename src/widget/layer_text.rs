//! Says where a viewer is among a model's layers.

use std::fmt;

use crate::text::Length;
use crate::viewer::LayerPosition;

/// The number and the height of the current layer, or the number of layers if the whole model is shown.
#[derive(Clone, Copy)]
pub(super) struct LayerText {
    pub position: LayerPosition,
    pub unit: Option<&'static str>,
}

impl fmt::Display for LayerText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let LayerPosition { range, count, height } = self.position;
        match range {
            Some(range) => write!(f, "layer {}/{count} z={}", range.last + 1, Length(height, self.unit)),
            None if count == 1 => f.write_str("1 layer"),
            None => write!(f, "{count} layers"),
        }
    }
}
