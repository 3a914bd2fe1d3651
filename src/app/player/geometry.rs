//! Decides what the key that changes a robot's geometry does.

use crate::model::{Model, RobotGeometry};

/// Returns the geometry to ask for after `chosen`, or says why the model has no other to show.
pub(super) fn next(chosen: RobotGeometry, model: &Model) -> Result<RobotGeometry, &'static str> {
    match model.metadata.geometry {
        None => Err("only a robot has collision geometry"),
        Some(loaded) if !loaded.has_collision => Err("the robot has no collision geometry"),
        Some(loaded) if !loaded.has_visual => Err("the robot has no visual geometry"),
        Some(loaded) if !loaded.can_be_read_again => Err("a pipe is read once: use --geometry"),
        Some(_) => Ok(chosen.next()),
    }
}
