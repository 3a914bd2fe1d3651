//! Letting time pass, and choosing what plays.

use std::time::Duration;

use super::Viewer;
use crate::amiga::VideoStandard;
use crate::model::{AnimationTime, Clip};

impl Viewer {
    /// Lets `elapsed` pass. The motion keeps its speed however seldom this is called.
    pub fn advance(&mut self, elapsed: Duration) {
        let fields = self.playback.fields_in(elapsed);
        self.advance_fields(fields);
    }

    pub(crate) fn advance_fields(&mut self, fields: u64) {
        self.playback.advance(fields);
        self.orbit.glide(fields);
    }

    /// Whether time changes the picture. While it does not, there is no need to draw again.
    pub fn is_moving(&self) -> bool {
        self.orbit.is_gliding() || !self.is_paused() && (self.spin() != 0.0 || self.motion_frames() > 1.0)
    }

    /// The number of frames after which the model's own motion repeats.
    pub(crate) fn motion_frames(&self) -> f64 {
        match self.timeline() {
            Some(timeline) => timeline.length * self.playback.standard.fields_per_second(),
            None => self.model.tree.loop_frames() as f64,
        }
    }

    pub(crate) fn animation_time(&self) -> AnimationTime {
        AnimationTime { frame: self.playback.frame(), clip: self.selection.clip, seconds: self.playback.clip_seconds() }
    }

    /// The index of the animation on show, among the [model's](crate::Model::animations), if just one is.
    pub fn animation(&self) -> Option<usize> {
        if let Clip::One(index) = self.selection.clip { Some(index) } else { None }
    }

    /// Plays the model's animation with this index from its start, if it has one.
    pub fn set_animation(&mut self, index: usize) {
        if index < self.model.animations().len() {
            self.play(Clip::One(index));
        }
    }

    /// Plays all the model's animations at once from their start, for a file that has one for each object.
    pub fn set_all_animations(&mut self) {
        if !self.model.animations().is_empty() {
            self.play(Clip::All);
        }
    }

    pub(crate) fn play(&mut self, clip: Clip) {
        self.selection.clip = clip;
        self.playback.set_clip_seconds(0.0);
    }

    pub(super) fn next_animation(&mut self) {
        let count = self.model.animations().len().max(1);
        self.set_animation(self.animation().map_or(0, |index| (index + 1) % count));
    }

    pub(super) fn next_clip(&mut self) {
        let count = self.model.animations().len();
        self.play(match self.selection.clip {
            _ if count == 0 => return,
            Clip::One(index) if index + 1 < count => Clip::One(index + 1),
            Clip::One(_) if self.model.has_separate_clips() => Clip::All,
            Clip::One(_) if self.model.default_clip() == Clip::Rest => Clip::Rest,
            _ => Clip::One(0),
        });
    }

    /// Goes to a frame, at once however far it is.
    pub fn seek(&mut self, frame: u64) {
        self.playback.seek(frame.into());
    }

    /// Pauses, and goes this many frames forward or back.
    pub(super) fn step(&mut self, frames: i32) {
        self.playback.paused = true;
        self.playback.go_to(self.playback.frame() + i128::from(frames));
    }

    /// Whether the motion is paused.
    pub fn is_paused(&self) -> bool {
        self.playback.paused
    }

    /// How fast it plays, where 1 is the normal speed.
    pub(crate) fn speed(&self) -> f64 {
        self.playback.speed()
    }

    /// Sets the frame rate: a frame lasts one field.
    pub fn set_standard(&mut self, standard: VideoStandard) {
        self.playback.standard = standard;
    }
}

/// What the player's frame loop needs.
#[cfg(feature = "cli")]
impl Viewer {
    pub(crate) fn standard(&self) -> VideoStandard {
        self.playback.standard
    }

    pub(crate) fn set_paused(&mut self, paused: bool) {
        self.playback.paused = paused;
    }

    /// Goes to a frame, and takes the clip and the turntable along.
    pub(crate) fn go_to_frame(&mut self, frame: i128) {
        self.playback.go_to(frame);
    }

    /// Moves the camera on by one field's worth of its glide, and nothing else.
    pub(crate) fn nudge_camera(&mut self) {
        self.orbit.glide(1);
    }
}
