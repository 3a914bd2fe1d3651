//! The frame of a robot's link, as `wirebird info` reports it.

use std::fmt;

use serde::Serialize;

use crate::model::{AnimationTime, LinkPose, Model, PoseState};

/// Values are rounded to a nanometre or a nanoradian, which drops only the rounding error of a chain of joints.
const STEPS_PER_UNIT: f64 = 1e9;

/// A link's frame in the root's, in metres and radians.
#[derive(Serialize)]
pub(super) struct LinkFrame {
    position: [f64; 3],
    rpy: [f64; 3],
}

impl LinkFrame {
    /// Returns the frame at `time` for each row of the model's tree, or `None` for a row that is no link. Each entry
    /// of `joints` is the index of a joint and a value for it.
    pub fn of_rows(model: &Model, time: AnimationTime, joints: &[(usize, f64)]) -> Vec<Option<Self>> {
        if !model.tree.parts().iter().any(|part| part.is_link) {
            return Vec::new();
        }
        let pose_state = PoseState::at(model, time, joints);
        let frame = |part: usize| {
            let LinkPose { position, rpy } = LinkPose::of(pose_state.worlds[part]);
            model.tree.parts()[part].is_link.then(|| Self { position: position.map(rounded), rpy: rpy.map(rounded) })
        };
        model.tree.rows().iter().map(|row| frame(row.part)).collect()
    }
}

fn rounded(value: f64) -> f64 {
    // Adding zero turns -0.0 into 0.0.
    (value * STEPS_PER_UNIT).round() / STEPS_PER_UNIT + 0.0
}

impl fmt::Display for LinkFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { position: [x, y, z], rpy: [roll, pitch, yaw] } = self;
        write!(f, "xyz {x} {y} {z}, rpy {roll} {pitch} {yaw}")
    }
}
