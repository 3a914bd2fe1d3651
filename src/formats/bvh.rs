//! Reads BVH motion capture, which has a hierarchy of joints followed by a line of numbers for each frame.

mod hierarchy;
mod motion;

use glam::DVec3;
use hierarchy::{ChannelKind, Node, rotation_part, translation_part};
use motion::Motion;

use super::scanner::Scanner;
use super::source::Source;
use crate::model::{Joint, LoadError, ModelBuilder, Part, PartKind, Pose, SkeletonJoint};

pub(super) fn has_signature(source: &Source) -> bool {
    source.head_text().split_whitespace().take(2).eq(["hierarchy", "root"])
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let mut scanner = Scanner::new(source.decoded(), 1);
    let nodes = hierarchy::read(&mut scanner).map_err(|error| error.at(scanner.location()))?;
    let motion = Motion::read(&mut scanner, &nodes).map_err(|error| error.at(scanner.location()))?;
    let Motion { frame_count, declared_frames, .. } = motion;
    if let Some(animation) = motion.into_animation() {
        model.animations.push(animation);
    }
    let skeleton = add_parts(nodes, model);
    if frame_count < declared_frames {
        model.metadata.cut_short = true;
        model.warn(format_args!("the file is cut off: it has {frame_count} of its {declared_frames} frames"));
    }
    model.add_figure(&skeleton)
}

/// Adds a translation part and a rotation part for each node, and returns the skeleton that they form.
fn add_parts(nodes: Vec<Node>, model: &mut ModelBuilder) -> Vec<SkeletonJoint> {
    let joint_at = |translation| Joint::Posed(Pose { translation, ..Pose::IDENTITY });
    let mut skeleton = Vec::new();
    for (index, node) in nodes.into_iter().enumerate() {
        let translating = Part::new("", node.parent.map(rotation_part), PartKind::Unlisted);
        model.push_part(Part { joint: joint_at(node.offset), is_bone: true, ..translating });

        let kind = if node.is_end_site { PartKind::Unlisted } else { PartKind::Jointed };
        let rotating = Part::new(node.name, Some(translation_part(index)), kind);
        model.push_part(Part { joint: joint_at(DVec3::ZERO), ..rotating });

        let slides = node.channels.iter().any(|channel| matches!(channel, ChannelKind::Position(_)));
        skeleton.push(SkeletonJoint {
            parent: node.parent,
            socket: translation_part(index),
            turning: rotation_part(index),
            slides,
        });
    }
    skeleton
}
