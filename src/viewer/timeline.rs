//! Where a viewer is in its clip, and going to another place in it.

use std::time::Duration;

use super::Viewer;
use super::playback::{FRAME_EPSILON, FrameSequence};
use crate::render::FrameNumber;

/// The clip that is playing. Times are in seconds.
#[derive(Clone, Copy)]
pub(crate) struct Timeline<'a> {
    pub name: &'a str,
    pub time: f64,
    pub length: f64,
    /// The file's own frames, if it counts in frames.
    pub frames: Option<FrameSequence>,
    /// The simulated time of each frame, as text of one width. It is empty unless the frames have such times.
    pub step_times: &'a [String],
}

impl Timeline<'_> {
    /// The index of the file's own frame that is on show.
    pub fn frame(self) -> Option<usize> {
        self.frames.map(|frames| frames.frame_at(self.time))
    }

    /// The time of the last picture.
    pub fn last(self) -> f64 {
        self.frames.map_or(self.length, |frames| frames.start_of(frames.count - 1))
    }
}

impl Viewer {
    /// `None` if there is no clip.
    pub(crate) fn timeline(&self) -> Option<Timeline<'_>> {
        let seconds = self.playback.clip_seconds();
        if let Some(frames) = self.playback.sequence {
            let length = frames.seconds();
            let (time, step_times) = (seconds.rem_euclid(length), &self.selection.step_times[..]);
            return Some(Timeline { name: "sequence", time, length, frames: Some(frames), step_times });
        }
        let clip = self.selection.clip;
        let (name, own_frames) = match clip.animations(&self.model) {
            [] => return None,
            [only] => (only.name(), only.own_frames()),
            _ => ("all", None),
        };
        let length = clip.seconds(&self.model);
        let frames = own_frames.map(|frames| FrameSequence {
            count: frames.count,
            frames_per_second: frames.spacing.recip(),
            start: frames.start,
        });
        Some(Timeline { name, time: clip.looped(&self.model, seconds), length, frames, step_times: &[] })
    }

    /// How far the animation has got since it last began. For a scene, it is the time in its loop.
    pub fn time(&self) -> Duration {
        if let Some(timeline) = self.timeline() {
            return Duration::try_from_secs_f64(timeline.time).unwrap_or_default();
        }
        let frame_in_loop = self.playback.frame().rem_euclid(self.model.tree.loop_frames().into());
        self.playback.standard.top_of_field(frame_in_loop as u64)
    }

    /// Goes to a time in the animation, and leaves the turntable where it is. A scene goes to the frame of that time.
    pub fn set_time(&mut self, time: Duration) {
        match self.timeline() {
            Some(_) => self.playback.set_clip_seconds(time.as_secs_f64()),
            None => self.seek(self.playback.standard.field_at(time)),
        }
    }

    /// How far through the clip it is, from 0 to 1.
    pub(super) fn progress(&self) -> f64 {
        if let Some(position) = self.layer_position() {
            return position.share();
        }
        let last = match self.timeline() {
            Some(timeline) => timeline.last(),
            None => self.playback.standard.top_of_field(self.model.tree.loop_frames() - 1).as_secs_f64(),
        };
        if last > 0.0 { self.time().as_secs_f64() / last } else { 0.0 }
    }

    /// It pauses at the end, which would otherwise pass at once.
    pub(super) fn seek_share(&mut self, share: f64) {
        let share = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
        if let Some(position) = self.layer_position() {
            return self.seek_layer(position, share);
        }
        match self.timeline() {
            Some(Timeline { frames: Some(frames), .. }) => {
                let index = ((frames.count - 1) as f64 * share).round() as usize;
                self.go_to_own_frame(frames, index);
            }
            Some(timeline) => self.playback.set_clip_seconds(timeline.length * share),
            None if self.motion_frames() > 1.0 => {
                self.playback.go_to(((self.motion_frames() - 1.0) * share).round() as i128);
            }
            None => return,
        }
        self.playback.paused |= share == 1.0;
    }

    pub(super) fn step_own_frames(&mut self, steps: i32) {
        if let Some(position) = self.layer_position() {
            return self.step_layers(position, steps);
        }
        let Some(Timeline { frames: Some(frames), time, .. }) = self.timeline() else { return self.step(steps) };
        let index = (frames.frame_at(time) as i64 + i64::from(steps)).rem_euclid(frames.count as i64);
        self.playback.paused = true;
        self.go_to_own_frame(frames, index as usize);
    }

    fn go_to_own_frame(&mut self, frames: FrameSequence, index: usize) {
        let seconds = frames.start_of(index);
        self.playback.set_clip_seconds(match self.selection.clip.animations(&self.model) {
            [only] if self.playback.sequence.is_none() => only.after_steps_at(seconds),
            _ => seconds,
        });
    }

    /// The number of the frame on show: from 1 for a file's own frames, and otherwise in fields from 0.
    pub(super) fn frame_number(&self) -> FrameNumber {
        let field = match self.timeline() {
            Some(Timeline { frames: Some(frames), time, .. }) => {
                return FrameNumber { number: frames.frame_at(time) as i128 + 1, count: Some(frames.count) };
            }
            Some(timeline) => (timeline.time * self.playback.standard.fields_per_second() + FRAME_EPSILON) as i128,
            None if self.playback.frame() < 0 => self.playback.frame().rem_euclid(self.model.tree.loop_frames().into()),
            None => self.playback.frame(),
        };
        FrameNumber { number: field, count: None }
    }
}

/// What the player needs for seeking, and for a sequence of models that it supplies.
#[cfg(feature = "cli")]
impl Viewer {
    /// Makes `frames` the clip, keeping the time, and fits the camera to `framed`.
    pub(crate) fn set_sequence(&mut self, frames: FrameSequence, framed: std::sync::Arc<[glam::DVec3]>) {
        self.selection.framed = Some(framed);
        if let Some(before) = self.playback.sequence.replace(frames) {
            let time = self.playback.clip_seconds().rem_euclid(before.seconds());
            let has_gone = before.frame_at(time) >= frames.count;
            self.playback.set_clip_seconds(if has_gone { frames.start_of(frames.count - 1) } else { time });
        }
    }

    /// Gives the frames of the sequence the times of a simulation, which the timeline shows in place of seconds.
    pub(crate) fn set_step_times(&mut self, times: &[f64]) {
        /// Times outside this range are shorter with an exponent.
        const PLAIN_TIMES: std::ops::Range<f32> = 1e-4..1e9;
        // Single precision drops the rounding errors that a solver gathers by adding up its steps.
        let text = |time: f32| match time == 0.0 || PLAIN_TIMES.contains(&time.abs()) {
            true => format!("{time}"),
            false => format!("{time:e}"),
        };
        let texts: Vec<_> = times.iter().map(|&time| text(time as f32)).collect();
        let width = texts.iter().map(String::len).max().unwrap_or(0);
        self.selection.step_times = texts.iter().map(|text| format!("{text:>width$}")).collect();
    }

    /// Pauses where the timeline shows this time. For a simulation, that is the step whose own time is nearest.
    pub(crate) fn pause_at_shown_time(&mut self, seconds: f64) {
        let gaps = self
            .selection
            .step_times
            .iter()
            .flat_map(|text| text.trim().parse())
            .map(|time: f64| (time - seconds).abs());
        match (1..).zip(gaps).min_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| self.playback.sequence.is_some()) {
            Some((number, _)) => self.pause_at_frame(number),
            None => self.pause_at_time(Duration::try_from_secs_f64(seconds).unwrap_or_default()),
        }
    }

    /// Pauses at this time in the clip, or at its end if the clip is shorter.
    fn pause_at_time(&mut self, time: Duration) {
        self.playback.paused = true;
        match self.timeline() {
            Some(timeline) => self.playback.set_clip_seconds(time.as_secs_f64().min(timeline.last())),
            None => self.playback.go_to(self.playback.standard.field_at(time).into()),
        }
    }

    /// Pauses at the frame that the screen gives this number: from 1 for a file's own frames, and otherwise from 0.
    pub(crate) fn pause_at_frame(&mut self, number: u64) {
        self.playback.paused = true;
        match self.timeline() {
            Some(Timeline { frames: Some(frames), .. }) => {
                self.go_to_own_frame(frames, number.clamp(1, frames.count as u64) as usize - 1);
            }
            Some(_) => self.pause_at_time(self.playback.standard.top_of_field(number)),
            None => self.playback.go_to(number.into()),
        }
    }

    pub(crate) fn sequence(&self) -> Option<FrameSequence> {
        self.playback.sequence
    }

    /// The index of the model that should be on show.
    pub(crate) fn sequence_frame(&self) -> Option<usize> {
        self.sequence().map(|frames| frames.frame_at(self.playback.clip_seconds()))
    }
}
