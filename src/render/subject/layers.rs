//! Narrows a subject to a range of its model's layers. The framing stays that of the whole model.

use super::instances::group_by_file;
use super::{Layer, Subject, body_instances};
use crate::model::{Instance, LayerRange};

impl Subject {
    /// Whether the body has a coarse surface in place of strokes. A single layer is shown by its own strokes.
    pub fn shows_stand_in(&self) -> bool {
        let mut shapes = self.layers[Layer::Body as usize].iter().map(|instance| &instance.shape);
        shapes.any(|shape| shape.is_stand_in && !shape.mesh.elements.triangles.is_empty())
    }

    /// Makes the body show the visible layers, and puts the current one in front of it unless that is the only one.
    pub(super) fn rebuild_visible_layers(&mut self) {
        let mut body = body_instances(&self.model, &self.options, &self.pose_state, self.has_split_groups);
        let mut current = None;
        if let Some((layers, range)) = self.model.metadata.layers.as_ref().zip(self.overlays.layers) {
            let instance = |range| Some(Instance { shape: layers.shape(range)?.into(), ..self.model.instances[0] });
            body = instance(range).map_or(body, |instance| vec![instance]);
            if range.first < range.last {
                current = instance(LayerRange { first: range.last, ..range });
            }
        }
        self.file_groups = group_by_file(&mut body);
        self.layers[Layer::Body as usize] = body;
        self.layers[Layer::Current as usize] = current.into_iter().collect();
        self.rebuild_fill();
    }
}
