//! glTF's animations, as channels on parts and morph weights.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::accessors::Shape;
use super::buffers::Buffers;
use super::schema::{self, Sampler, Whole};
use super::warnings::Warnings;
use crate::model::limits::{MAX_KEY_NUMBERS, check_limit};
use crate::model::{Animation, Channel, Interpolation, Joint, Keys, LoadError, Part, Pose, Target};
use crate::text::{printable, quoted};

/// `morphs` has each node's morph weights. An animation that cannot be read is left out, with a warning.
pub(super) fn read(
    buffers: &Buffers,
    parts: &mut [Part],
    morphs: &[Range<usize>],
    warnings: &mut Warnings,
) -> Result<Vec<Animation>, LoadError> {
    let mut reader = Reader { buffers, parts, morphs, decoded: HashMap::new(), numbers: 0 };
    let mut animations = Vec::new();
    for (index, given) in buffers.document.animations.iter().enumerate() {
        let animation = given.as_ref().ok_or_else(schema::malformed).and_then(|given| reader.animation(index, given));
        animations.extend(buffers.or_warn(animation, format_args!("animation {index}"), warnings)?);
    }
    Ok(animations)
}

pub(super) fn changes_visibility(document: &schema::Document) -> bool {
    let channels = document.animations.iter().flatten().flat_map(|animation| &animation.channels);
    let mut targets = channels.filter_map(|channel| node_and_path(&channel.target));
    targets.any(|(_, path)| path == "extensions/KHR_node_visibility/visible")
}

struct Reader<'a> {
    buffers: &'a Buffers<'a>,
    parts: &'a mut [Part],
    morphs: &'a [Range<usize>],
    /// By accessor and shape, as channels share them.
    decoded: HashMap<(Whole, usize), Arc<[f32]>>,
    numbers: u64,
}

impl Reader<'_> {
    fn animation(&mut self, index: usize, given: &schema::Animation) -> Result<Animation, LoadError> {
        let name = given.name.as_deref().filter(|name| !name.is_empty());
        let name = name.map_or_else(|| format!("animation {index}"), printable);
        let mut animation = Animation { name, seconds: 0.0, frame_seconds: None, channels: Vec::new() };
        for channel in &given.channels {
            let sampler = channel.sampler.of(&given.samplers, "sampler")?;
            let Some(&end) = self.floats(sampler.input, Shape::Scalar)?.last() else { continue };
            animation.seconds = animation.seconds.max(end.into());
            let Some((node, path)) = node_and_path(&channel.target) else { continue };
            let (part, morphs) = (node.0, node.of(self.morphs, "node")?);
            let (target, shape, width) = match path {
                "translation" => (Target::Translation(part), Shape::Vec3, 3),
                "rotation" => (Target::Rotation(part), Shape::Vec4, 4),
                "scale" => (Target::Scale(part), Shape::Vec3, 3),
                "weights" if !morphs.is_empty() => {
                    (Target::MorphWeights { first: morphs.start }, Shape::Scalar, morphs.len())
                }
                _ => {
                    let one_weight =
                        path.strip_prefix("weights/").and_then(|index| morphs.clone().nth(index.parse().ok()?));
                    let Some(first) = one_weight else { continue };
                    (Target::MorphWeights { first }, Shape::Scalar, 1)
                }
            };
            // The format forbids animating a node that has a matrix, but exporters do.
            if let (Joint::Fixed(matrix), false) = (&self.parts[part].joint, path.starts_with("weights")) {
                self.parts[part].joint = Joint::Posed(Pose::of(*matrix));
            }
            animation.channels.push(Channel { target, keys: self.keys(sampler, shape, width)? });
        }
        Ok(animation)
    }

    fn keys(&mut self, sampler: &Sampler, shape: Shape, width: usize) -> Result<Keys, LoadError> {
        let (interpolation, per_key) = match sampler.interpolation.as_deref().unwrap_or("LINEAR") {
            "STEP" => (Interpolation::Step, width),
            "LINEAR" => (Interpolation::Linear, width),
            "CUBICSPLINE" => (Interpolation::CubicSpline, 3 * width),
            other => return Err(LoadError::invalid(format!("{} is not an interpolation", quoted(other)))),
        };
        let (times, values) = (self.floats(sampler.input, Shape::Scalar)?, self.floats(sampler.output, shape)?);
        if values.len() / per_key < times.len() {
            let (keys, accessor) = (times.len(), sampler.output.0);
            return Err(LoadError::invalid(format!("accessor {accessor} has too few values for {keys} keys")));
        }
        Ok(Keys { times, values, width, interpolation })
    }

    fn floats(&mut self, accessor: Whole, shape: Shape) -> Result<Arc<[f32]>, LoadError> {
        if let Some(known) = self.decoded.get(&(accessor, shape as usize)) {
            return Ok(known.clone());
        }
        self.numbers += self.buffers.count(accessor)? as u64 * shape as u64;
        check_limit(self.numbers, MAX_KEY_NUMBERS, "numbers in keys")?;
        let numbers: Arc<[f32]> = self.buffers.floats(accessor, shape)?.into();
        self.decoded.insert((accessor, shape as usize), numbers.clone());
        Ok(numbers)
    }
}

/// None for a channel that animates a material, a light or a camera.
fn node_and_path(target: &schema::Target) -> Option<(Whole, &str)> {
    let Some(pointer) = &target.extensions.pointer else { return Some((target.node?, &target.path)) };
    let (node, path) = pointer.pointer.strip_prefix("/nodes/")?.split_once('/')?;
    Some((Whole(node.parse().ok()?), path))
}
