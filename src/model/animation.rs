//! Keyframes, as glTF defines them. BVH's frames are turned into the same.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use glam::{DQuat, DVec3, DVec4};

use super::{Model, Pose};
use crate::math::Extent;

/// Which of a model's animations plays.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Clip {
    #[default]
    Rest,
    One(usize),
    /// All at once, each holding its end until the longest is over.
    All,
}

impl Clip {
    pub fn animations(self, model: &Model) -> &[Animation] {
        match self {
            Self::Rest => &[],
            Self::All => &model.animations,
            Self::One(index) => &model.animations[index..=index],
        }
    }

    pub fn seconds(self, model: &Model) -> f64 {
        self.animations(model).iter().map(|animation| animation.seconds).fold(0.0, f64::max)
    }

    /// The time within one pass. Its very end counts as the end, and not as the next start.
    pub fn looped(self, model: &Model, seconds: f64) -> f64 {
        match self.seconds(model) {
            0.0 => 0.0,
            end if (0.0..=end * (1.0 + 1e-6)).contains(&seconds) => seconds.min(end),
            end => seconds.rem_euclid(end),
        }
    }
}

/// One of a model's named motions. [`Model::animations`](crate::Model::animations) lists them.
#[derive(Clone)]
pub struct Animation {
    pub(crate) name: String,
    pub(crate) seconds: f64,
    /// The seconds from one of the file's own frames to the next, if it counts in frames.
    pub(crate) frame_seconds: Option<f64>,
    pub(crate) channels: Vec<Channel>,
}

impl Animation {
    /// Its name in the file, free of control codes, or one made up for it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How long it takes before it repeats.
    pub fn duration(&self) -> Duration {
        Duration::try_from_secs_f64(self.seconds).unwrap_or(Duration::MAX)
    }

    pub(crate) fn apply(&self, seconds: f64, poses: &mut [Pose], morph_weights: &mut [f64], sweeps: &mut [f64]) {
        for Channel { target, keys } in &self.channels {
            match *target {
                Target::Translation(part) => poses[part].translation = keys.vector(seconds),
                Target::Scale(part) => poses[part].scale = keys.vector(seconds),
                Target::Rotation(part) => poses[part].rotation = keys.rotation(keys.span(seconds)),
                Target::Sweep(joint) => sweeps[joint] = keys.blend(keys.span(seconds), 0),
                Target::MorphWeights { first } => {
                    let span = keys.span(seconds);
                    (0..keys.width).for_each(|target| morph_weights[first + target] = keys.blend(span, target));
                }
            }
        }
    }
}

impl Model {
    /// What plays unless another is chosen.
    pub(crate) fn default_clip(&self) -> Clip {
        if self.animations.is_empty() { Clip::Rest } else { self.defaults.clip }
    }

    /// Whether there are several animations, of which no two move the same thing.
    pub(crate) fn has_separate_clips(&self) -> bool {
        let mut movers = HashMap::new();
        let mut targets = self
            .animations
            .iter()
            .enumerate()
            .flat_map(|(index, each)| each.channels.iter().map(move |channel| (index, channel.target)));
        self.animations.len() > 1 && targets.all(|(index, target)| *movers.entry(target).or_insert(index) == index)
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

#[derive(Clone)]
pub(crate) struct Channel {
    pub target: Target,
    pub keys: Keys,
}

/// What a channel sets: something of the part with this index, or a run of morph weights.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    MorphWeights {
        first: usize,
    },
    /// How far the robot's joint with this index is toward an end of its travel, from -1 to 1.
    Sweep(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each key has three values: the tangent coming in, the value, and the tangent going out.
    CubicSpline,
}

/// At least one key, with `width` numbers in each value.
#[derive(Clone)]
pub(crate) struct Keys {
    pub times: Arc<[f32]>,
    pub values: Arc<[f32]>,
    pub width: usize,
    pub interpolation: Interpolation,
}

/// The keys about a time, how far it is from one to the other, and the seconds between them.
#[derive(Clone, Copy)]
struct Span {
    keys: [usize; 2],
    part: f64,
    seconds: f64,
}

impl Keys {
    /// The first three numbers at `seconds`.
    pub fn vector(&self, seconds: f64) -> DVec3 {
        let span = self.span(seconds);
        [0, 1, 2].map(|axis| self.blend(span, axis)).into()
    }

    /// The box around the first three numbers of its keys.
    pub fn extent(&self) -> Extent {
        Extent::of((0..self.times.len()).map(|key| DVec3::from([0, 1, 2].map(|axis| self.value(key, 1, axis)))))
    }

    fn span(&self, seconds: f64) -> Span {
        // In the keys' own precision, so that a step is taken at the time that the file spells.
        let next = self.times.partition_point(|&time| time <= seconds as f32);
        let keys = [next.saturating_sub(1), next.min(self.times.len() - 1)];
        let [start, end] = keys.map(|key| f64::from(self.times[key]));
        let moves = end > start && self.interpolation != Interpolation::Step;
        Span { keys, part: if moves { (seconds - start) / (end - start) } else { 0.0 }, seconds: end - start }
    }

    /// `slot` counts only for a spline.
    fn value(&self, key: usize, slot: usize, component: usize) -> f64 {
        let index = if self.interpolation == Interpolation::CubicSpline { 3 * key + slot } else { key };
        self.values[index * self.width + component].into()
    }

    fn blend(&self, Span { keys, part, seconds }: Span, component: usize) -> f64 {
        let [from, to] = keys.map(|key| self.value(key, 1, component));
        if self.interpolation != Interpolation::CubicSpline {
            return from + (to - from) * part;
        }
        let (leaving, arriving, rest) =
            (self.value(keys[0], 2, component), self.value(keys[1], 0, component), 1.0 - part);
        from + (to - from) * part * part * (3.0 - 2.0 * part)
            + seconds * part * rest * (leaving * rest - arriving * part)
    }

    fn rotation(&self, span: Span) -> DQuat {
        let unit = |components: [f64; 4]| DQuat::from_vec4(DVec4::from(components).normalize_or(DVec4::W));
        if self.interpolation == Interpolation::CubicSpline {
            return unit([0, 1, 2, 3].map(|component| self.blend(span, component)));
        }
        let [from, to] = span.keys.map(|key| unit([0, 1, 2, 3].map(|component| self.value(key, 1, component))));
        from.slerp(to, span.part)
    }
}
