//! Turns logged values of a robot's joints into a clip.

use std::sync::Arc;

use super::{Animation, Channel, Clip, Interpolation, Keys, Model, Target};

/// The values of some of a robot's joints at a series of times.
pub(crate) struct Trajectory {
    /// The seconds since the first row. They never fall.
    pub times: Vec<f32>,
    /// The last of the times, before it was rounded.
    pub seconds: f64,
    /// The time between rows, if they have no times of their own.
    pub frame_seconds: Option<f64>,
    pub tracks: Vec<JointTrack>,
}

pub(crate) struct JointTrack {
    /// The index of the joint, which is not a mimic.
    pub joint: usize,
    /// A value for each time. It is NaN where the log has a gap.
    pub values: Vec<f32>,
}

impl JointTrack {
    /// Leaves out the gaps, so that they are interpolated across. Returns `None` if there is nothing else.
    fn into_channel(mut self, all_times: &Arc<[f32]>) -> Option<Channel> {
        let mut times = all_times.clone();
        if self.values.iter().any(|value| value.is_nan()) {
            times =
                times.iter().zip(&self.values).filter(|(_, value)| !value.is_nan()).map(|(&time, _)| time).collect();
            self.values.retain(|value| !value.is_nan());
        }
        let keys = Keys { times, values: self.values.into(), width: 1, interpolation: Interpolation::Linear };
        (!keys.times.is_empty()).then_some(Channel { target: Target::Joint(self.joint), keys })
    }
}

impl Model {
    /// Makes `trajectory` the model's first animation, and the one that plays by default.
    pub(crate) fn add_trajectory(&mut self, Trajectory { times, seconds, frame_seconds, tracks }: Trajectory) {
        let times = times.into();
        let channels = tracks.into_iter().filter_map(|track| track.into_channel(&times)).collect();
        let mut animation = Animation { name: "joints".into(), seconds, frame_seconds, channels };
        animation.frame_seconds = frame_seconds.or_else(|| animation.find_frame_seconds());
        self.animations.insert(0, animation);
        self.defaults.clip = Clip::One(0);
    }
}
