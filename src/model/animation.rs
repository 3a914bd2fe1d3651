//! Stores and interpolates keyframe animations, as glTF defines them. BVH frames are converted to the same form.

use std::sync::Arc;
use std::time::Duration;

use glam::{DQuat, DVec3, DVec4};

use super::Pose;
use crate::math::Extent;

/// Which of a model's animations plays.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Clip {
    /// No animation plays, and the model stays in its rest pose.
    #[default]
    Rest,
    One(usize),
    /// All animations play at once. Each holds its last pose until the longest has ended.
    All,
}

/// One of a model's named motions. [`Model::animations`](crate::Model::animations) lists them.
#[derive(Clone)]
pub struct Animation {
    pub(crate) name: String,
    pub(crate) seconds: f64,
    /// The time between the file's own frames, if the format counts in frames.
    pub(crate) frame_seconds: Option<f64>,
    pub(crate) channels: Vec<Channel>,
}

impl Animation {
    /// Returns the animation's name in the file with control codes removed, or a generated name if it has none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns how long the animation plays before it repeats.
    pub fn duration(&self) -> Duration {
        Duration::try_from_secs_f64(self.seconds).unwrap_or(Duration::MAX)
    }

    /// Returns the times at which each robot joint that it sets has its least and its greatest value.
    pub(crate) fn times_of_joint_extremes(&self) -> impl Iterator<Item = f64> {
        let tracks = self.channels.iter().filter(|channel| matches!(channel.target, Target::Joint(_)));
        tracks.flat_map(|Channel { keys, .. }| {
            let by_value = |a: &usize, b: &usize| keys.values[*a].total_cmp(&keys.values[*b]);
            let all = || 0..keys.times.len();
            [all().min_by(by_value), all().max_by(by_value)].into_iter().flatten().map(|key| keys.times[key].into())
        })
    }

    /// Writes each channel's value at a time into its target.
    pub(crate) fn apply(
        &self,
        seconds: f64,
        poses: &mut [Pose],
        morph_weights: &mut [f64],
        sweeps: &mut [f64],
        joint_values: &mut [f64],
    ) {
        for Channel { target, keys } in &self.channels {
            match *target {
                Target::Translation(part) => poses[part].translation = keys.vector(seconds),
                Target::Scale(part) => poses[part].scale = keys.vector(seconds),
                Target::Rotation(part) => poses[part].rotation = keys.rotation(keys.span(seconds)),
                Target::Sweep(joint) => sweeps[joint] = keys.blend(keys.span(seconds), 0),
                Target::Joint(joint) => joint_values[joint] = keys.blend(keys.span(seconds), 0),
                Target::MorphWeights { first } => {
                    let span = keys.span(seconds);
                    for target in 0..keys.width {
                        morph_weights[first + target] = keys.blend(span, target);
                    }
                }
            }
        }
    }
}

impl std::fmt::Debug for Animation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Animation")
            .field("name", &self.name)
            .field("duration", &self.duration())
            .finish_non_exhaustive()
    }
}

/// The keyframes of one animated property.
#[derive(Clone)]
pub(crate) struct Channel {
    pub target: Target,
    pub keys: Keys,
}

/// The property that a channel sets: part of the pose of the part with this index, consecutive morph weights, or a
/// robot joint.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    MorphWeights {
        first: usize,
    },
    /// How far the robot joint with this index has moved toward an end of its range, from -1 to 1.
    Sweep(usize),
    /// The value of the robot joint with this index.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command reads tables of joint values"))]
    Joint(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each key has three entries: the in-tangent, the value and the out-tangent.
    CubicSpline,
}

/// A list of keyframes. There is at least one, and each value has `width` components.
#[derive(Clone)]
pub(crate) struct Keys {
    pub times: Arc<[f32]>,
    pub values: Arc<[f32]>,
    pub width: usize,
    pub interpolation: Interpolation,
}

/// The interval between two keys that contains a given time.
#[derive(Clone, Copy)]
struct Span {
    keys: [usize; 2],
    /// How far the time is from the first key to the second, from 0 to 1.
    fraction: f64,
    /// The length of the interval.
    seconds: f64,
}

/// The three values of a cubic spline key, in the order in which they are stored.
#[derive(Clone, Copy)]
enum Slot {
    InTangent,
    Value,
    OutTangent,
}

impl Keys {
    /// Interpolates the first three components at a time.
    pub fn vector(&self, seconds: f64) -> DVec3 {
        let span = self.span(seconds);
        [0, 1, 2].map(|axis| self.blend(span, axis)).into()
    }

    /// Returns the bounding box of the first three components of all keys.
    pub fn extent(&self) -> Extent {
        let position = |key| DVec3::from([0, 1, 2].map(|axis| self.value(key, Slot::Value, axis)));
        Extent::of((0..self.times.len()).map(position))
    }

    fn span(&self, seconds: f64) -> Span {
        // Times are compared as `f32`, so that a step happens exactly at the time that is written in the file.
        let next = self.times.partition_point(|&time| time <= seconds as f32);
        let keys = [next.saturating_sub(1), next.min(self.times.len() - 1)];
        let [start, end] = keys.map(|key| f64::from(self.times[key]));
        let is_interpolated = end > start && self.interpolation != Interpolation::Step;
        let fraction = if is_interpolated { (seconds - start) / (end - start) } else { 0.0 };
        Span { keys, fraction, seconds: end - start }
    }

    /// Reads one component of a key. `slot` is ignored unless the keys form a cubic spline.
    fn value(&self, key: usize, slot: Slot, component: usize) -> f64 {
        let index = if self.interpolation == Interpolation::CubicSpline { 3 * key + slot as usize } else { key };
        self.values[index * self.width + component].into()
    }

    /// Interpolates one component, either linearly or along a cubic Hermite spline.
    fn blend(&self, Span { keys, fraction, seconds }: Span, component: usize) -> f64 {
        let [from, to] = keys.map(|key| self.value(key, Slot::Value, component));
        if self.interpolation != Interpolation::CubicSpline {
            return from + (to - from) * fraction;
        }
        let out_tangent = self.value(keys[0], Slot::OutTangent, component);
        let in_tangent = self.value(keys[1], Slot::InTangent, component);
        let remaining = 1.0 - fraction;
        from + (to - from) * fraction * fraction * (3.0 - 2.0 * fraction)
            + seconds * fraction * remaining * (out_tangent * remaining - in_tangent * fraction)
    }

    /// Interpolates a quaternion. glTF asks for slerp, except on a spline, whose result is normalised instead.
    fn rotation(&self, span: Span) -> DQuat {
        let normalized = |components: [f64; 4]| DQuat::from_vec4(DVec4::from(components).normalize_or(DVec4::W));
        if self.interpolation == Interpolation::CubicSpline {
            return normalized([0, 1, 2, 3].map(|component| self.blend(span, component)));
        }
        let quaternion = |key| normalized([0, 1, 2, 3].map(|component| self.value(key, Slot::Value, component)));
        let [from, to] = span.keys.map(quaternion);
        from.slerp(to, span.fraction)
    }
}
