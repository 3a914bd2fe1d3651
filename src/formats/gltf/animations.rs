//! Converts glTF's animations to channels that drive parts and morph weights.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::accessors::Shape;
use super::buffers::Buffers;
use super::schema::{self, Sampler, Unsigned};
use super::warnings::Warnings;
use crate::model::limits::{MAX_KEY_NUMBERS, check_limit};
use crate::model::{Animation, Channel, Interpolation, Joint, Keys, LoadError, Part, Pose, Target};
use crate::text::{printable, quoted};

/// Reads every animation. One that cannot be read is left out, with a warning.
///
/// `morph_ranges` gives the range of each node's morph weights among those of the model.
pub(super) fn read(
    buffers: &Buffers,
    parts: &mut [Part],
    morph_ranges: &[Range<usize>],
    warnings: &mut Warnings,
) -> Result<Vec<Animation>, LoadError> {
    let mut reader = AnimationReader { buffers, parts, morph_ranges, decoded: HashMap::new(), numbers_decoded: 0 };
    let mut animations = Vec::new();
    for (index, source) in buffers.document.animations.iter().enumerate() {
        let animation =
            source.as_ref().ok_or_else(schema::malformed).and_then(|source| reader.animation(index, source));
        if let Some(animation) = buffers.or_warn(animation, format_args!("animation {index}"), warnings)? {
            animations.push(animation);
        }
    }
    Ok(animations)
}

/// Returns whether any animation shows or hides a node.
pub(super) fn changes_visibility(document: &schema::Document) -> bool {
    let channels = document.animations.iter().flatten().flat_map(|animation| &animation.channels);
    let mut targets = channels.filter_map(|channel| node_and_path(&channel.target));
    targets.any(|(_, path)| path == "extensions/KHR_node_visibility/visible")
}

struct AnimationReader<'a> {
    buffers: &'a Buffers<'a>,
    parts: &'a mut [Part],
    morph_ranges: &'a [Range<usize>],
    /// The decoded accessors, by index and number of components. They are cached because channels share them.
    decoded: HashMap<(Unsigned, usize), Arc<[f32]>>,
    numbers_decoded: u64,
}

impl AnimationReader<'_> {
    fn animation(&mut self, index: usize, source: &schema::Animation) -> Result<Animation, LoadError> {
        let name = source.name.as_deref().filter(|name| !name.is_empty());
        let name = name.map_or_else(|| format!("animation {index}"), printable);
        let mut animation = Animation { name, seconds: 0.0, frame_seconds: None, channels: Vec::new() };
        for channel in &source.channels {
            let sampler = channel.sampler.look_up(&source.samplers, "sampler")?;
            let Some(&end) = self.floats(sampler.input, Shape::Scalar)?.last() else { continue };
            animation.seconds = animation.seconds.max(end.into());
            let Some((node, path)) = node_and_path(&channel.target) else { continue };
            let morph_range = node.look_up(self.morph_ranges, "node")?;
            let part = node.0;
            let Some(property) = animated_property(part, path, morph_range) else { continue };
            // The format forbids animating a node that has a matrix, but exporters do it anyway.
            if let Joint::Fixed(matrix) = &self.parts[part].joint
                && !path.starts_with("weights")
            {
                self.parts[part].joint = Joint::Posed(Pose::of(*matrix));
            }
            let keys = self.keys(sampler, property.shape, property.width)?;
            animation.channels.push(Channel { target: property.target, keys });
        }
        animation.frame_seconds = animation.find_frame_seconds();
        Ok(animation)
    }

    fn keys(&mut self, sampler: &Sampler, shape: Shape, width: usize) -> Result<Keys, LoadError> {
        let (interpolation, values_per_key) = match sampler.interpolation.as_deref().unwrap_or("LINEAR") {
            "STEP" => (Interpolation::Step, width),
            "LINEAR" => (Interpolation::Linear, width),
            // A cubic key holds an in-tangent, a value and an out-tangent.
            "CUBICSPLINE" => (Interpolation::CubicSpline, 3 * width),
            other => return Err(LoadError::invalid(format!("{} is not an interpolation", quoted(other)))),
        };
        let times = self.floats(sampler.input, Shape::Scalar)?;
        let values = self.floats(sampler.output, shape)?;
        if values.len() / values_per_key < times.len() {
            let cause = format!("accessor {} has too few values for {} keys", sampler.output.0, times.len());
            return Err(LoadError::invalid(cause));
        }
        Ok(Keys { times, values, width, interpolation })
    }

    fn floats(&mut self, accessor: Unsigned, shape: Shape) -> Result<Arc<[f32]>, LoadError> {
        if let Some(cached) = self.decoded.get(&(accessor, shape as usize)) {
            return Ok(cached.clone());
        }
        self.numbers_decoded += self.buffers.element_count(accessor)? as u64 * shape as u64;
        check_limit(self.numbers_decoded, MAX_KEY_NUMBERS, "numbers in keys")?;
        let numbers: Arc<[f32]> = self.buffers.floats(accessor, shape)?.into();
        self.decoded.insert((accessor, shape as usize), numbers.clone());
        Ok(numbers)
    }
}

/// What a channel animates, and the form of its values.
struct AnimatedProperty {
    target: Target,
    /// The type that the sampler's output accessor must have.
    shape: Shape,
    /// The number of floats in one value.
    width: usize,
}

/// Interprets a channel's path, such as `rotation` or `weights/2`. Returns `None` if it is not one that is played.
fn animated_property(part: usize, path: &str, morph_range: &Range<usize>) -> Option<AnimatedProperty> {
    let vector = |target, shape| AnimatedProperty { target, shape, width: shape as usize };
    let weights =
        |first, width| AnimatedProperty { target: Target::MorphWeights { first }, shape: Shape::Scalar, width };
    match path {
        "translation" => Some(vector(Target::Translation(part), Shape::Vec3)),
        "rotation" => Some(vector(Target::Rotation(part), Shape::Vec4)),
        "scale" => Some(vector(Target::Scale(part), Shape::Vec3)),
        "weights" if !morph_range.is_empty() => Some(weights(morph_range.start, morph_range.len())),
        _ => {
            let index = path.strip_prefix("weights/")?.parse().ok()?;
            let weight = morph_range.clone().nth(index)?;
            Some(weights(weight, 1))
        }
    }
}

/// Returns the node that a channel animates and the path of the property, which may come from `KHR_animation_pointer`.
/// Returns `None` for a channel that animates a material, a light or a camera.
fn node_and_path(target: &schema::Target) -> Option<(Unsigned, &str)> {
    let Some(pointer) = &target.extensions.pointer else { return Some((target.node?, &target.path)) };
    let (node, path) = pointer.pointer.strip_prefix("/nodes/")?.split_once('/')?;
    Some((Unsigned(node.parse().ok()?), path))
}
