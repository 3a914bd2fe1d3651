//! BVH motion capture: a hierarchy of joints, and a line of numbers for each frame.

mod hierarchy;

use std::io::Read;
use std::sync::Arc;

use glam::{DQuat, DVec3};
use hierarchy::{Degree, Limb};

use super::scanner::Scanner;
use super::source::Source;
use crate::model::limits::{MAX_KEY_NUMBERS, check_limit};
use crate::model::{
    self, Animation, Channel, Interpolation, Joint, Keys, LoadError, ModelBuilder, Part, PartKind, Pose, Target,
};

pub(super) fn has_signature(source: &Source) -> bool {
    source.opening().split_whitespace().take(2).eq(["hierarchy", "root"])
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let mut scanner = Scanner::new(source.decoded(), 1);
    let parts = |scanner: &mut Scanner<_>| {
        let limbs = hierarchy::read(scanner)?;
        Ok((Frames::read(scanner, &limbs)?, limbs))
    };
    let (frames, limbs) = parts(&mut scanner).map_err(|error: LoadError| error.at(scanner.place()))?;
    let (read, promised) = (frames.count, frames.promised);
    model.animations.extend(frames.into_animation());
    let mut skeleton = Vec::new();
    for (index, Limb { name, parent, offset, degrees, is_end }) in limbs.into_iter().enumerate() {
        let (socket, turning) = (socket_part(index), turning_part(index));
        let posed = |translation, part| Part { joint: Joint::Posed(Pose { translation, ..Pose::IDENTITY }), ..part };
        model.push_part(posed(
            offset,
            Part { is_bone: true, ..Part::new("", parent.map(turning_part), PartKind::Inner) },
        ));
        let kind = if is_end { PartKind::Inner } else { PartKind::Jointed };
        model.push_part(posed(DVec3::ZERO, Part::new(name, Some(socket), kind)));
        let slides = degrees.iter().any(|degree| matches!(degree, Degree::Position(_)));
        skeleton.push(model::Limb { parent, socket, turning, slides });
    }
    if read < promised {
        model.metadata.cut_short = true;
        model.warn(format_args!("the file is cut off: it has {read} of its {promised} frames"));
    }
    model.add_figure(&skeleton)
}

/// Each joint is two parts: a socket that its position channels move, and on it the part that turns. The end of a bone
/// follows its child's socket, and so stretches without twisting.
fn socket_part(limb: usize) -> usize {
    2 * limb
}

fn turning_part(limb: usize) -> usize {
    2 * limb + 1
}

struct Frames {
    promised: usize,
    count: usize,
    seconds_each: f64,
    /// For each limb, its translations and its quaternions; none where it has no such channels.
    tracks: Vec<[Vec<f32>; 2]>,
}

impl Frames {
    fn read(scanner: &mut Scanner<impl Read>, limbs: &[Limb]) -> Result<Self, LoadError> {
        let promised = labelled_number(scanner, &["frames"])?;
        let seconds_each = labelled_number(scanner, &["frame", "time"])?;
        if promised.fract() != 0.0 || promised < 0.0 || !(seconds_each > 0.0 || promised < 2.0) || seconds_each > 1e6 {
            return Err(LoadError::invalid(format!("{promised} frames of {seconds_each} s each make no motion")));
        }
        let mut frames =
            Self { promised: promised as usize, count: 0, seconds_each, tracks: vec![Default::default(); limbs.len()] };
        let moving: Vec<_> = limbs.iter().enumerate().filter(|(_, limb)| !limb.degrees.is_empty()).collect();
        let (width, mut row) = (limbs.iter().map(|limb| limb.degrees.len()).sum::<usize>(), Vec::new());
        while frames.count < frames.promised && width > 0 && scanner.find_word()? {
            row.clear();
            let is_last = frames.count + 1 == frames.promised;
            match read_row(scanner, width, &mut row) {
                // Even its last number may be cut short.
                Ok(()) if scanner.is_on_unended_line() && !is_last && frames.count > 0 => break,
                Ok(()) => {}
                Err(_) if row.len() < width && frames.count > 0 && !scanner.find_word()? => break,
                Err(error) => return Err(error),
            }
            let mut values = row.iter().copied();
            moving.iter().for_each(|&(index, limb)| add_key(limb, &mut values, &mut frames.tracks[index]));
            frames.count += 1;
            check_limit(frames.count as u64 * width as u64, MAX_KEY_NUMBERS, "numbers in frames")?;
        }
        if frames.count == 0 && frames.promised > 0 && width > 0 {
            return Err(scanner.expected("the first frame"));
        }
        Ok(frames)
    }

    fn into_animation(self) -> Option<Animation> {
        let seconds = self.count.checked_sub(1)? as f64 * self.seconds_each;
        let times: Arc<[f32]> = (0..self.count).map(|frame| (frame as f64 * self.seconds_each) as f32).collect();
        let mut channels = Vec::new();
        for (limb, [translations, rotations]) in self.tracks.into_iter().enumerate() {
            let both = [
                (Target::Translation(socket_part(limb)), translations, 3),
                (Target::Rotation(turning_part(limb)), rotations, 4),
            ];
            for (target, values, width) in both.into_iter().filter(|(_, values, _)| !values.is_empty()) {
                let keys =
                    Keys { times: times.clone(), values: values.into(), width, interpolation: Interpolation::Linear };
                channels.push(Channel { target, keys });
            }
        }
        Some(Animation {
            name: "motion".into(),
            seconds,
            frame_seconds: Some(self.seconds_each).filter(|&each| each > 0.0),
            channels,
        })
    }
}

/// Such as `Frame Time: 0.01`, with or without spaces about the colon.
fn labelled_number(scanner: &mut Scanner<impl Read>, label: &[&str]) -> Result<f64, LoadError> {
    for word in label {
        if !scanner.takes_prefix(word)? {
            return Err(scanner.expected(format_args!("`{}:`", label.join(" "))));
        }
    }
    scanner.takes_prefix(":")?;
    scanner.find_word()?;
    scanner.coordinate()
}

fn read_row(scanner: &mut Scanner<impl Read>, width: usize, row: &mut Vec<f64>) -> Result<(), LoadError> {
    while row.len() < width {
        row.push(
            scanner.coordinate().map_err(|error| error.about(format_args!("channel {} of {width}", row.len() + 1)))?,
        );
    }
    if scanner.at_line_end() {
        Ok(())
    } else {
        Err(scanner.expected(format_args!("the end of a frame of {width} channels")))
    }
}

/// A position replaces the offset on its axis. Rotations compose in the order of the channels.
fn add_key(limb: &Limb, values: &mut impl Iterator<Item = f64>, [translations, rotations]: &mut [Vec<f32>; 2]) {
    let (mut translation, mut rotation) = (None, None);
    for (&degree, value) in limb.degrees.iter().zip(values) {
        match degree {
            Degree::Position(axis) => translation.get_or_insert(limb.offset)[axis] = value.clamp(-1e30, 1e30),
            Degree::Rotation(axis) => {
                *rotation.get_or_insert(DQuat::IDENTITY) *=
                    DQuat::from_axis_angle(DVec3::AXES[axis], value.to_radians());
            }
            Degree::Scale => {}
        }
    }
    translations.extend(translation.into_iter().flat_map(|vector| vector.as_vec3().to_array()));
    rotations.extend(rotation.into_iter().flat_map(|quaternion| quaternion.as_quat().to_array()));
}
