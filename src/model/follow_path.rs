//! Computes the path of a camera that follows a moving figure.

use glam::DVec3;

use super::{AnimationTime, Clip, Interpolation, Keys, Model, PoseState, Target, UpAxis};
use crate::math::largest_scale;

/// The width of the moving average over the path. It is about one stride, so that a sway moves the figure and not the
/// floor. A wider one would cut corners.
const SMOOTHING_SECONDS: f64 = 0.8;
/// How often the path is sampled. More samples follow it more closely, but each one poses the whole model.
const KEYS_PER_SECOND: f64 = 20.0;
/// The limit on samples times parts, which bounds the time taken for a long clip of a large skeleton.
const MAX_PART_POSES: usize = 2_000_000;

/// The smoothed horizontal displacement of a part since the start of its clip.
pub(crate) struct FollowPath {
    path: Keys,
    clip: Clip,
}

impl FollowPath {
    /// Returns the part to follow. It is the model's follow target if there is one. Otherwise it is the first part in
    /// depth-first order that `clip` moves more than half as far as any other.
    pub fn leader(model: &Model, pose_state: &PoseState, clip: Clip) -> Option<usize> {
        if model.defaults.follow_target.is_some() {
            return model.defaults.follow_target;
        }
        let mut distances = vec![0.0f64; model.tree.parts().len()];
        for channel in clip.animations(model).iter().flat_map(|animation| &animation.channels) {
            if let Target::Translation(part) = channel.target {
                let scale =
                    model.tree.parts()[part].parent.map_or(1.0, |parent| largest_scale(&pose_state.worlds[parent]));
                distances[part] = distances[part].max(scale * channel.keys.extent().size().length());
            }
        }
        let longest = distances.iter().copied().fold(0.0, f64::max);
        model.tree.depth_first().map(|(index, _)| index).find(|&part| distances[part] > longest / 2.0)
    }

    /// Samples and smooths the path of `part` through `clip`. This changes the pose in `pose_state`.
    pub fn of(part: usize, model: &Model, pose_state: &mut PoseState, clip: Clip, up: UpAxis) -> Self {
        let seconds = clip.seconds(model);
        let (_, up) = up.right_and_up();
        let steps = ((seconds * KEYS_PER_SECOND).ceil() as usize).min(MAX_PART_POSES / model.tree.parts().len()).max(1);
        let time = |step: usize| seconds * step as f64 / steps as f64;
        let mut path = Vec::with_capacity(steps + 1);
        for step in 0..=steps {
            pose_state.pose(model, AnimationTime { frame: 0, clip, seconds: time(step) });
            path.push(pose_state.worlds[part].translation.reject_from_normalized(up));
        }

        let half_window = (SMOOTHING_SECONDS / 2.0 / time(1)) as usize;
        let smoothed = (0..=steps).flat_map(|step| {
            // The window narrows toward the ends, where a one-sided average would lag.
            let half_window = half_window.min(step).min(steps - step);
            let mean =
                path[step - half_window..=step + half_window].iter().sum::<DVec3>() / (2 * half_window + 1) as f64;
            (mean - path[0]).as_vec3().to_array()
        });
        let times = (0..=steps).map(|step| time(step) as f32).collect();
        Self { path: Keys { times, values: smoothed.collect(), width: 3, interpolation: Interpolation::Linear }, clip }
    }

    /// Returns the displacement at a time since the clip began.
    pub fn at(&self, model: &Model, seconds: f64) -> DVec3 {
        self.path.vector(self.clip.looped(model, seconds))
    }
}
