//! Showing a robot whose joints are set from a stream.

use std::f64::consts::TAU;
use std::sync::Arc;

use super::Viewer;
use crate::model::{JointKind, RobotJoint};

/// A joint may pass its framed range by this share of it, as a real one does at a limit, and still be in the picture.
const RANGE_TOLERANCE: f64 = 0.01;
/// A range is widened past the value by this share of itself, so that the picture is refitted only a few times.
const RANGE_GROWTH: f64 = 0.125;

impl Viewer {
    /// Frames the robot's whole reach, so that no pose needs measuring, and stops the turntable unless the user has
    /// chosen its speed. It hides any trails, which would show a clip and not the stream.
    pub(crate) fn prepare_for_live_joints(&mut self) {
        let range = |(joint, &value): (&RobotJoint, &f64)| {
            let [low, high] = joint.range_of_motion(value);
            [low.min(value), high.max(value)]
        };
        self.selection.live_ranges = self.model.joints().iter().zip(&self.selection.joint_values).map(range).collect();
        self.frame_reach();
        self.selection.trails = Arc::default();
        self.selection.is_moved_by_program = true;
        self.selection.default_spin = 0.0;
        if self.settings.spin.is_none() {
            self.set_spin(0.0);
            self.settings.spin = None;
        }
    }

    pub(crate) fn is_live(&self) -> bool {
        !self.selection.live_ranges.is_empty()
    }

    /// Takes the stream's newest pose, unless it is paused. `for_each_joint` passes the index and the value of each
    /// joint that the stream sets to its argument. A pose beyond the framed reach widens that.
    pub(crate) fn set_live_pose<T>(&mut self, for_each_joint: impl FnOnce(&mut dyn FnMut(usize, f64)) -> T) -> T {
        self.selection.streamed_joints.clear();
        let mut has_widened = false;
        let result = for_each_joint(&mut |joint, value| {
            self.selection.streamed_joints.push(joint);
            if !self.is_paused() {
                self.set_joint_at(joint, value);
                has_widened |= self.widen_range(joint, value);
            }
        });
        if has_widened {
            self.frame_reach();
        }
        result
    }

    /// Makes the framed range of `joint` hold `value`, and returns whether it had to change.
    fn widen_range(&mut self, joint: usize, value: f64) -> bool {
        let [low, high] = &mut self.selection.live_ranges[joint];
        let span = *high - *low;
        let holds_every_angle = span >= TAU && self.model.joints()[joint].kind != JointKind::Prismatic;
        if holds_every_angle || (*low - value).max(value - *high) <= RANGE_TOLERANCE * span {
            return false;
        }
        if value < *low {
            *low = value - RANGE_GROWTH * span;
        } else {
            *high = value + RANGE_GROWTH * span;
        }
        true
    }

    fn frame_reach(&mut self) {
        if self.sequence().is_none() {
            self.selection.framed = Some(self.model.reach(&self.selection.live_ranges).into());
        }
    }
}
