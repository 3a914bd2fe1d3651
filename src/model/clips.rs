//! Resolves a clip to the animations of a model that it plays, and to a time within them.

use std::collections::HashMap;

use super::{Animation, Clip, Model, Target};

/// A time that is past a clip's end by at most this fraction counts as the end. Key times are `f32`, so the time that
/// a user types for the last key may be slightly later than the stored one.
const END_TOLERANCE: f64 = 1e-6;

impl Clip {
    pub fn animations(self, model: &Model) -> &[Animation] {
        match self {
            Self::Rest => &[],
            Self::All => &model.animations,
            Self::One(index) => &model.animations[index..=index],
        }
    }

    /// Returns the duration of the clip's longest animation.
    pub fn seconds(self, model: &Model) -> f64 {
        self.animations(model).iter().map(|animation| animation.seconds).fold(0.0, f64::max)
    }

    /// Returns whether the clip gives a robot's joint its value, as a log does. A sweep only moves it from there.
    pub fn sets_joint(self, model: &Model, joint: usize) -> bool {
        let mut channels = self.animations(model).iter().flat_map(|animation| &animation.channels);
        channels.any(|channel| matches!(channel.target, Target::Joint(target) if target == joint))
    }

    /// Wraps a time into one loop of the clip. The exact end of the first loop stays the end, so it can be shown.
    pub fn looped(self, model: &Model, seconds: f64) -> f64 {
        match self.seconds(model) {
            0.0 => 0.0,
            end if (0.0..=end * (1.0 + END_TOLERANCE)).contains(&seconds) => seconds.min(end),
            end => seconds.rem_euclid(end),
        }
    }
}

impl Model {
    /// Returns the clip that plays unless the user selects another.
    pub(crate) fn default_clip(&self) -> Clip {
        if self.animations.is_empty() { Clip::Rest } else { self.defaults.clip }
    }

    /// Returns whether there are several animations and no two share a target, so that they can all play at once.
    pub(crate) fn has_separate_clips(&self) -> bool {
        if self.animations.len() < 2 {
            return false;
        }
        let mut animation_of_target = HashMap::new();
        for (index, animation) in self.animations.iter().enumerate() {
            for channel in &animation.channels {
                // Sweeping a joint and setting its value move the same thing.
                let target =
                    if let Target::Joint(joint) = channel.target { Target::Sweep(joint) } else { channel.target };
                if *animation_of_target.entry(target).or_insert(index) != index {
                    return false;
                }
            }
        }
        true
    }
}
