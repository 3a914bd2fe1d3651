//! Traces the paths that the origins of parts take through a clip.

use glam::DVec3;

use super::{AnimationTime, Clip, Model, PartName, PoseState};

/// The limit on the points of all trails together, which are projected in every frame. One trail of two minutes at 120
/// frames a second is within it.
const MAX_POINTS: usize = 16_384;
/// The limit on frames times parts, which bounds the time taken to trace a long clip of a large skeleton.
const MAX_PART_POSES: usize = 2_000_000;
/// A clip that has no frames of its own gets a point for each video field.
const FIELD_SECONDS: f64 = 1.0 / 50.0;

/// Where a part's origin is in each frame, in the model's space.
pub(crate) struct Trail {
    pub points: Vec<DVec3>,
}

impl Trail {
    /// Traces each part that has one of `names` through `clip`, or through a scene's loop. This changes the pose in
    /// `pose_state`.
    pub fn of_parts(names: &[PartName], model: &Model, pose_state: &mut PoseState, clip: Clip) -> Vec<Self> {
        let mut parts: Vec<usize> = names.iter().flat_map(|name| model.parts_named(name)).collect();
        parts.sort_unstable();
        parts.dedup();
        parts.truncate(MAX_POINTS / 2);
        if parts.is_empty() {
            return Vec::new();
        }
        let max_frames = (MAX_POINTS / parts.len()).min(MAX_PART_POSES / model.tree.parts().len()).max(2);
        let mut trails: Vec<Self> = parts.iter().map(|_| Self { points: Vec::new() }).collect();
        for time in frame_times(model, clip, max_frames) {
            pose_state.pose(model, time);
            for (trail, &part) in trails.iter_mut().zip(&parts) {
                trail.points.extend(Some(pose_state.worlds[part].translation).filter(|point| point.is_finite()));
            }
        }
        trails
    }
}

/// Returns the time of each frame. Of a clip that has more than `max_frames`, it takes every nth and the last.
fn frame_times(model: &Model, clip: Clip, max_frames: usize) -> Vec<AnimationTime> {
    let seconds = clip.seconds(model);
    if seconds <= 0.0 {
        // A long loop is made of short motions with different periods, so skipping frames would give a scribble.
        let last = if model.tree.has_hinges() { model.tree.loop_frames().min(max_frames as u64 - 1) } else { 0 };
        return (0..=last).map(|frame| AnimationTime { frame: frame.into(), clip, seconds: 0.0 }).collect();
    }
    let animation = if let [only] = clip.animations(model) { Some(only) } else { None };
    let (start, spacing, last) = match animation.and_then(|animation| animation.own_frames()) {
        Some(frames) => (frames.start, frames.spacing, frames.count - 1),
        None => {
            let spacing = FIELD_SECONDS * (seconds / FIELD_SECONDS / (max_frames - 1) as f64).ceil();
            (0.0, spacing, (seconds / spacing).ceil() as usize)
        }
    };
    let time = |frame: usize| {
        let seconds = (start + frame as f64 * spacing).min(seconds);
        let seconds = animation.map_or(seconds, |animation| animation.after_steps_at(seconds));
        AnimationTime { frame: 0, clip, seconds }
    };
    let stride = last.div_ceil(max_frames - 1).max(1);
    (0..last).step_by(stride).chain([last]).map(time).collect()
}
