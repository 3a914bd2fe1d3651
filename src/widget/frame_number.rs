//! The number that the screen gives to a frame of a scene.

use crate::model::Model;

/// Stepping back from the start leads to the end of the scene's loop, so no number is negative.
pub(crate) fn frame_number(model: &Model, frame: i128) -> i128 {
    if frame < 0 { frame.rem_euclid(i128::from(model.tree.loop_frames()).max(1)) } else { frame }
}
