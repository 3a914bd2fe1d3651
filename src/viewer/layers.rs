//! Going through the layers of a model that has them. They take the place of a clip, but time does not move them.

use super::Viewer;
use crate::model::{LayerRange, Layers};

/// Which layers are shown. Indices may exceed those of the model, which can change when it is reloaded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LayerChoice {
    /// The index of the current layer, or `None` for the whole model.
    pub current: Option<usize>,
    /// The index of the lowest layer that is shown with the current one.
    pub lowest: usize,
    /// Whether the current layer is shown alone.
    pub is_alone: bool,
}

/// Where a viewer is among the layers.
#[derive(Clone, Copy)]
pub(crate) struct LayerPosition {
    /// The layers that are shown, or `None` for the whole model.
    pub range: Option<LayerRange>,
    pub count: usize,
    /// The height of the current layer, or of the last.
    pub height: f64,
}

impl LayerPosition {
    /// The place on the timeline, where the whole model comes after the last layer.
    pub fn index(self) -> usize {
        self.range.map_or(self.count, |range| range.last)
    }

    /// How far along the timeline it is, from 0 to 1.
    pub fn share(self) -> f64 {
        self.index() as f64 / self.count as f64
    }
}

impl Viewer {
    /// `None` if the model has no layers, or if a clip or a sequence has the timeline.
    pub(crate) fn layer_position(&self) -> Option<LayerPosition> {
        let layers = self.model.metadata.layers.as_deref().filter(|_| self.timeline().is_none())?;
        let range = self.visible_layers();
        let height = layers.height(range.map_or(layers.count() - 1, |range| range.last));
        Some(LayerPosition { range, count: layers.count(), height })
    }

    /// Whether the picture has a coarse surface in place of strokes, so that what is read from it is approximate.
    pub(crate) fn shows_stand_in(&self) -> bool {
        self.with_subject(|subject| subject.shows_stand_in())
    }

    pub(super) fn visible_layers(&self) -> Option<LayerRange> {
        let LayerChoice { current, lowest, is_alone } = self.selection.layers;
        let last = current?.min(self.model.metadata.layers.as_deref().map(Layers::count)? - 1);
        Some(LayerRange { first: if is_alone { last } else { lowest.min(last) }, last })
    }

    #[cfg(feature = "cli")]
    pub(crate) fn choose_layers(&mut self, choice: LayerChoice) {
        self.selection.layers = choice;
    }

    /// Pauses at the layer with this number, counted from 1, or at the nearest that there is.
    #[cfg(feature = "cli")]
    pub(crate) fn pause_at_layer(&mut self, number: usize) {
        let Some(position) = self.layer_position() else { return };
        self.playback.paused = true;
        self.go_to_layer(position, number.clamp(1, position.count) - 1);
    }

    /// Pauses, and goes this many layers up or down. The whole model lies between the last layer and the first.
    pub(super) fn step_layers(&mut self, position: LayerPosition, steps: i32) {
        self.playback.paused = true;
        let index = (position.index() as i64 + i64::from(steps)).rem_euclid(position.count as i64 + 1);
        self.go_to_layer(position, index as usize);
    }

    pub(super) fn seek_layer(&mut self, position: LayerPosition, share: f64) {
        self.go_to_layer(position, (share * position.count as f64).round() as usize);
    }

    fn go_to_layer(&mut self, position: LayerPosition, index: usize) {
        self.selection.layers.current = (index < position.count).then_some(index);
    }
}
