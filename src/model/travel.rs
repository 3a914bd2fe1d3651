//! The path for a camera that follows a figure.

use glam::DVec3;

use super::{AnimationTime, Clip, Interpolation, Keys, Model, PoseState, Target, UpAxis};
use crate::math::largest_scale;

/// The camera heads for where the figure is on average over this long, so that a sway moves the figure, not the ground.
const SMOOTHING_SECONDS: f64 = 0.8;
const KEYS_A_SECOND: f64 = 20.0;
/// Parts that may be placed to find the path.
const BUDGET: usize = 2_000_000;

/// How far a part has gone over the ground since its clip began, smoothed.
pub(crate) struct Travel {
    path: Keys,
    clip: Clip,
}

impl Travel {
    /// The part to follow: a figure's hips, or else the one nearest the root of those that `clip` takes furthest.
    pub fn leader(model: &Model, pose_state: &PoseState, clip: Clip) -> Option<usize> {
        if model.defaults.follow_target.is_some() {
            return model.defaults.follow_target;
        }
        let mut ways = vec![0.0f64; model.tree.parts().len()];
        for channel in clip.animations(model).iter().flat_map(|animation| &animation.channels) {
            if let Target::Translation(part) = channel.target {
                let scale =
                    model.tree.parts()[part].parent.map_or(1.0, |parent| largest_scale(&pose_state.worlds[parent]));
                ways[part] = ways[part].max(scale * channel.keys.extent().size().length());
            }
        }
        let longest = ways.iter().copied().fold(0.0, f64::max);
        model.tree.depth_first().map(|(index, _)| index).find(|&part| ways[part] > longest / 2.0)
    }

    pub fn of(part: usize, model: &Model, pose_state: &mut PoseState, clip: Clip, up: UpAxis) -> Self {
        let (seconds, up) = (clip.seconds(model), up.right_and_up().1);
        let steps = ((seconds * KEYS_A_SECOND).ceil() as usize).min(BUDGET / model.tree.parts().len()).max(1);
        let time = |step: usize| seconds * step as f64 / steps as f64;
        let path: Vec<DVec3> = Vec::from_iter((0..=steps).map(|step| {
            pose_state.pose(model, AnimationTime { frame: 0, clip, seconds: time(step) });
            pose_state.worlds[part].translation.reject_from_normalized(up)
        }));

        let reach = (SMOOTHING_SECONDS / 2.0 / time(1)) as usize;
        let smoothed = (0..=steps).flat_map(|step| {
            // Narrower toward the ends, where a one-sided average would lag.
            let reach = reach.min(step).min(steps - step);
            let mean = path[step - reach..=step + reach].iter().sum::<DVec3>() / (2 * reach + 1) as f64;
            (mean - path[0]).as_vec3().to_array()
        });
        let times = (0..=steps).map(|step| time(step) as f32).collect();
        Self { path: Keys { times, values: smoothed.collect(), width: 3, interpolation: Interpolation::Linear }, clip }
    }

    pub fn at(&self, model: &Model, seconds: f64) -> DVec3 {
        self.path.vector(self.clip.looped(model, seconds))
    }
}
