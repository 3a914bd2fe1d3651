//! Finds the frames in which an animation was made, from the times of its keys.

use super::{Animation, Interpolation, Keys};

/// Any two keys are evenly spaced, so fewer than this say nothing about a frame rate.
const MIN_SPACED_KEYS: usize = 3;
/// Keys that are further apart than this are poses that were set by hand, and the motion between them matters.
/// Animation "on fours" at 24 frames a second is still within it.
const MAX_FRAME_SECONDS: f64 = 0.201;
/// How far a key may be from its frame, as a share of a frame. It allows for times that were rounded to milliseconds at
/// 60 frames a second, and for the precision of `f32` in an hour at 120.
const KEY_TOLERANCE: f64 = 0.05;

/// The evenly spaced frames of a file. Times are in seconds.
#[derive(Clone, Copy)]
pub(crate) struct OwnFrames {
    /// The time of the first frame.
    pub start: f64,
    pub spacing: f64,
    pub count: usize,
}

impl Animation {
    /// Returns the file's own frames, if it counts in frames.
    pub(crate) fn own_frames(&self) -> Option<OwnFrames> {
        let spacing = self.frame_seconds?;
        let start = self.motion_start();
        Some(OwnFrames { start, spacing, count: ((self.seconds - start) / spacing).round() as usize + 1 })
    }

    /// Returns the time at which to show the frame that begins at `seconds`. A stepped key that was rounded to a
    /// slightly later time would otherwise show one frame late.
    pub(crate) fn after_steps_at(&self, seconds: f64) -> f64 {
        let latest = seconds + KEY_TOLERANCE * self.frame_seconds.unwrap_or(0.0);
        let stepped = self.all_keys().filter(|keys| keys.interpolation == Interpolation::Step);
        let last_key =
            |keys: &Keys| keys.times[..keys.times.partition_point(|&time| f64::from(time) <= latest)].last().copied();
        stepped.filter_map(last_key).map(f64::from).fold(seconds, f64::max)
    }

    /// Returns the time between frames, if the channel with the most keys has one for each frame, and the other
    /// channels and both ends of the motion agree with it.
    pub(crate) fn find_frame_seconds(&self) -> Option<f64> {
        let spaced = || self.all_keys().map(|keys| &keys.times).filter(|times| times.len() >= MIN_SPACED_KEYS);
        let densest = spaced().max_by_key(|times| times.len())?;
        let [first, last] = [densest[0], densest[densest.len() - 1]].map(f64::from);
        let spacing = (last - first) / (densest.len() - 1) as f64;
        if !(spacing > 0.0 && spacing <= MAX_FRAME_SECONDS) {
            return None;
        }
        let frame_of = |time: f64| (time - first) / spacing;
        let is_at = |time: f64, frame: f64| (frame_of(time) - frame).abs() <= KEY_TOLERANCE;
        let is_on_a_frame = |time: f64| is_at(time, frame_of(time).round());
        // Channels share their lists of times, and each list is checked once.
        let mut checked = std::collections::HashSet::new();
        let distinct = spaced().filter(|times| checked.insert(times.as_ptr()));
        let other_keys = distinct.flat_map(|times| times.iter().copied().map(f64::from));

        let start = self.motion_start();
        let intervals = ((self.seconds - start) / spacing).round();
        let is_even = densest.iter().enumerate().all(|(frame, &time)| is_at(time.into(), frame as f64))
            && other_keys.chain([start, self.seconds]).all(is_on_a_frame)
            && (1.0..f64::from(u32::MAX)).contains(&intervals);
        // This spacing puts the last frame exactly at the end.
        is_even.then(|| (self.seconds - start) / intervals)
    }

    /// Returns the time of the first key, leaving out the one or two keys with which a channel holds a value.
    fn motion_start(&self) -> f64 {
        let moves = |keys: &&Keys| match keys.times.len() {
            MIN_SPACED_KEYS.. => true,
            2 => {
                let (first, second) = keys.values.split_at(keys.values.len() / 2);
                first != second
            }
            _ => false,
        };
        let first_keys = self.all_keys().filter(moves).map(|keys| f64::from(keys.times[0]));
        first_keys.reduce(f64::min).unwrap_or(0.0).max(0.0)
    }

    fn all_keys(&self) -> impl Iterator<Item = &Keys> {
        self.channels.iter().map(|channel| &channel.keys)
    }
}
