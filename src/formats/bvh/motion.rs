//! Reads the MOTION section of a BVH file, which has one line of channel values for each frame.

use std::io::Read;
use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::hierarchy::{ChannelKind, Node, rotation_part, translation_part};
use crate::formats::scanner::Scanner;
use crate::model::limits::{MAX_KEY_NUMBERS, check_limit};
use crate::model::{Animation, Channel, Interpolation, Keys, LoadError, Target};

/// No real motion has frames this long. The limit keeps the time of every frame finite as an `f32`.
const MAX_FRAME_SECONDS: f64 = 1e6;
/// Translations are clamped to this magnitude, so that they stay finite when they are stored as `f32`.
const MAX_TRANSLATION: f64 = 1e30;

pub(super) struct Motion {
    /// The number of frames that the header announces.
    pub declared_frames: usize,
    /// The number of frames that were read, which is lower if the file is truncated.
    pub frame_count: usize,
    frame_seconds: f64,
    /// There is one track for each node.
    tracks: Vec<Track>,
}

/// The keyframes of one node. A list is empty if the node has no channels of that kind.
#[derive(Clone, Default)]
struct Track {
    /// Each frame has three numbers.
    translations: Vec<f32>,
    /// Each frame has the four numbers of a quaternion.
    rotations: Vec<f32>,
}

impl Motion {
    /// Reads everything after the keyword `MOTION`. A truncated file gives the frames that are complete.
    pub fn read(scanner: &mut Scanner<impl Read>, nodes: &[Node]) -> Result<Self, LoadError> {
        let frames = labelled_number(scanner, &["frames"])?;
        let frame_seconds = labelled_number(scanner, &["frame", "time"])?;
        let is_count_valid = frames.fract() == 0.0 && frames >= 0.0;
        // A single pose needs no frame time.
        let is_time_valid = (frame_seconds > 0.0 || frames < 2.0) && frame_seconds <= MAX_FRAME_SECONDS;
        if !is_count_valid || !is_time_valid {
            return Err(LoadError::invalid(format!("{frames} frames of {frame_seconds} s each make no motion")));
        }
        let tracks = vec![Track::default(); nodes.len()];
        let mut motion = Self { declared_frames: frames as usize, frame_count: 0, frame_seconds, tracks };
        motion.read_frames(scanner, nodes)?;
        Ok(motion)
    }

    fn read_frames(&mut self, scanner: &mut Scanner<impl Read>, nodes: &[Node]) -> Result<(), LoadError> {
        let animated: Vec<_> = nodes.iter().enumerate().filter(|(_, node)| !node.channels.is_empty()).collect();
        let width: usize = nodes.iter().map(|node| node.channels.len()).sum();
        let mut row = Vec::new();
        while self.frame_count < self.declared_frames && width > 0 && scanner.find_word()? {
            row.clear();
            let is_last = self.frame_count + 1 == self.declared_frames;
            match read_row(scanner, width, &mut row) {
                // The file stops early on this line, so its last number may have lost digits.
                Ok(()) if scanner.is_on_unterminated_line() && !is_last && self.frame_count > 0 => break,
                Ok(()) => {}
                // The file stops in the middle of this frame.
                Err(_) if row.len() < width && self.frame_count > 0 && !scanner.find_word()? => break,
                Err(error) => return Err(error),
            }
            let mut values = row.iter().copied();
            for &(index, node) in &animated {
                self.tracks[index].add_keyframe(node, &mut values);
            }
            self.frame_count += 1;
            check_limit(self.frame_count as u64 * width as u64, MAX_KEY_NUMBERS, "numbers in frames")?;
        }
        if self.frame_count == 0 && self.declared_frames > 0 && width > 0 {
            return Err(scanner.expected("the first frame"));
        }
        Ok(())
    }

    /// Converts the frames to an animation, or returns `None` if there are no frames.
    pub fn into_animation(self) -> Option<Animation> {
        let seconds = self.frame_count.checked_sub(1)? as f64 * self.frame_seconds;
        let times: Arc<[f32]> = (0..self.frame_count).map(|frame| (frame as f64 * self.frame_seconds) as f32).collect();
        let mut channels = Vec::new();
        let mut add_channel = |target, values: Vec<f32>, width| {
            if !values.is_empty() {
                let keys =
                    Keys { times: times.clone(), values: values.into(), width, interpolation: Interpolation::Linear };
                channels.push(Channel { target, keys });
            }
        };
        for (node, track) in self.tracks.into_iter().enumerate() {
            add_channel(Target::Translation(translation_part(node)), track.translations, 3);
            add_channel(Target::Rotation(rotation_part(node)), track.rotations, 4);
        }
        let frame_seconds = (self.frame_seconds > 0.0).then_some(self.frame_seconds);
        Some(Animation { name: "motion".into(), seconds, frame_seconds, channels })
    }
}

impl Track {
    /// Takes one value for each channel of `node`, and appends the pose that they describe.
    ///
    /// A position replaces the node's offset on its axis. Rotations are composed in the order of the channels.
    fn add_keyframe(&mut self, node: &Node, values: &mut impl Iterator<Item = f64>) {
        let mut translation = None;
        let mut rotation = None;
        for (&channel, value) in node.channels.iter().zip(values) {
            match channel {
                ChannelKind::Position(axis) => {
                    translation.get_or_insert(node.offset)[axis] = value.clamp(-MAX_TRANSLATION, MAX_TRANSLATION);
                }
                ChannelKind::Rotation(axis) => {
                    *rotation.get_or_insert(DQuat::IDENTITY) *=
                        DQuat::from_axis_angle(DVec3::AXES[axis], value.to_radians());
                }
                ChannelKind::Scale => {}
            }
        }
        if let Some(translation) = translation {
            self.translations.extend(translation.as_vec3().to_array());
        }
        if let Some(rotation) = rotation {
            self.rotations.extend(rotation.as_quat().to_array());
        }
    }
}

/// Reads a label and its number, such as `Frame Time: 0.01`, with or without spaces around the colon.
fn labelled_number(scanner: &mut Scanner<impl Read>, label: &[&str]) -> Result<f64, LoadError> {
    for word in label {
        if !scanner.accept_prefix(word)? {
            return Err(scanner.expected(format_args!("`{}:`", label.join(" "))));
        }
    }
    scanner.accept_prefix(":")?;
    scanner.find_word()?;
    scanner.coordinate()
}

/// Reads a line of exactly `width` numbers. After an error, `row` holds those that were read.
fn read_row(scanner: &mut Scanner<impl Read>, width: usize, row: &mut Vec<f64>) -> Result<(), LoadError> {
    while row.len() < width {
        let channel = row.len() + 1;
        let value =
            scanner.coordinate().map_err(|error| error.context(format_args!("channel {channel} of {width}")))?;
        row.push(value);
    }
    if scanner.at_line_end() {
        Ok(())
    } else {
        Err(scanner.expected(format_args!("the end of a frame of {width} channels")))
    }
}
