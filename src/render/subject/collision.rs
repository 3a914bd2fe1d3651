//! Separates a robot's collision geometry from the visual geometry that it is drawn over.

use crate::model::{Instance, Model};

/// Removes the collision overlay from `body` and returns it. With nothing to be drawn over, it stays as the body.
pub(super) fn take_overlay(body: &mut Vec<Instance>, model: &Model) -> Vec<Instance> {
    let is_overlay = |instance: &Instance| model.tree.parts()[instance.part].is_collision_overlay;
    if body.iter().all(is_overlay) {
        return Vec::new();
    }
    body.extract_if(.., |instance| is_overlay(instance)).collect()
}
