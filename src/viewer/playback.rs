//! A viewer's time.

use std::time::Duration;

use super::{Film, USUAL_SPIN, Viewer};
use crate::amiga::VideoStandard;
use crate::model::{Clip, Moment};

/// The slowest speed is one of these parts of a frame in each field.
const PARTS: i128 = 8;

/// How far the motion has got, and how fast it goes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Playback {
    pub standard: VideoStandard,
    /// In parts of a frame; negative after stepping back from the start.
    position: i128,
    parts_per_field: i128,
    pub paused: bool,
    /// A time in [`seconds`](Self::seconds), and the time that the clip had then.
    clip_anchor: (f64, f64),
    /// What the clip is, if it is not the model's own.
    pub film: Option<Film>,
    /// Of the turntable, in degrees a second.
    spin: f64,
    /// The speed that it had when it last turned.
    last_spin: f64,
    /// The angle that it would have had at time 0.
    turntable_start: f64,
    /// What [`Viewer::advance`] has been given.
    clock: Duration,
}

impl Playback {
    pub(super) fn new(spin: f64) -> Self {
        let (standard, clock) = Default::default();
        Self {
            standard,
            position: 0,
            parts_per_field: PARTS,
            paused: false,
            clip_anchor: (0.0, 0.0),
            film: None,
            spin,
            last_spin: USUAL_SPIN,
            turntable_start: 0.0,
            clock,
        }
    }

    pub fn frame(&self) -> i128 {
        self.position.div_euclid(PARTS)
    }

    /// With the fraction of a frame that slow motion gives.
    fn seconds(&self) -> f64 {
        self.position as f64 / PARTS as f64 / self.standard.fields_per_second()
    }

    /// Counted on past the clip's end.
    pub(super) fn clip_seconds(&self) -> f64 {
        self.seconds() - self.clip_anchor.0 + self.clip_anchor.1
    }

    pub(super) fn set_clip_seconds(&mut self, seconds: f64) {
        self.clip_anchor = (self.seconds(), seconds);
    }

    pub fn go_to(&mut self, frame: i128) {
        self.position = frame * PARTS;
    }

    pub fn speed(&self) -> f64 {
        self.parts_per_field as f64 / PARTS as f64
    }

    pub(super) fn faster(&mut self) {
        self.parts_per_field = (self.parts_per_field * 2).min(8 * PARTS);
    }

    pub(super) fn slower(&mut self) {
        self.parts_per_field = (self.parts_per_field / 2).max(1);
    }

    /// How far the turntable has turned, in degrees, if there is one.
    pub(super) fn turntable(&self) -> Option<f64> {
        (self.spin != 0.0 || self.turntable_start != 0.0).then_some(self.turntable_start + self.spin * self.seconds())
    }

    /// Sets the turntable at an angle, from which it turns on. Returns the angle that it had.
    pub(super) fn set_turntable(&mut self, degrees: f64) -> f64 {
        let before = self.turntable().unwrap_or(0.0);
        self.turntable_start = degrees - self.spin * self.seconds();
        before
    }

    /// Plays as `other` does, paused or at its speed, from where this is.
    pub(super) fn keep_pace_with(&mut self, other: &Self) {
        (self.parts_per_field, self.paused) = (other.parts_per_field, other.paused);
    }
}

impl Viewer {
    /// Lets `elapsed` pass. The motion keeps its speed however seldom this is called.
    pub fn advance(&mut self, elapsed: Duration) {
        let Playback { standard, clock, .. } = self.playback;
        self.playback.clock = clock.saturating_add(elapsed);
        self.advance_fields(standard.field_at(self.playback.clock) - standard.field_at(clock));
    }

    pub(crate) fn advance_fields(&mut self, fields: u64) {
        if !self.playback.paused {
            self.playback.position += i128::from(fields) * self.playback.parts_per_field;
        }
        self.orbit.glide(fields);
    }

    /// Whether time changes the picture. While it does not, there is no need to draw again.
    pub fn is_moving(&self) -> bool {
        self.orbit.is_gliding() || !self.playback.paused && (self.playback.spin != 0.0 || self.motion_frames() > 1.0)
    }

    /// The frames after which the model's own motion repeats.
    pub(crate) fn motion_frames(&self) -> f64 {
        let rate = self.playback.standard.fields_per_second();
        self.timeline().map_or_else(|| self.model().tree.loop_frames() as f64, |timeline| timeline.length * rate)
    }

    pub(crate) fn moment(&self) -> Moment {
        let playback = &self.playback;
        Moment { frame: playback.frame(), clip: self.staging.clip, seconds: playback.clip_seconds() }
    }

    /// The index of the animation on show, among the [model's](crate::Model::animations), if just one is.
    pub fn animation(&self) -> Option<usize> {
        if let Clip::One(index) = self.staging.clip { Some(index) } else { None }
    }

    /// Plays the model's animation with this index from its start, if it has one.
    pub fn set_animation(&mut self, index: usize) {
        if index < self.model().animations().len() {
            self.play(Clip::One(index));
        }
    }

    /// Plays all the model's animations at once from their start, for a file that has one for each object.
    pub fn set_all_animations(&mut self) {
        if !self.model().animations().is_empty() {
            self.play(Clip::All);
        }
    }

    fn play(&mut self, clip: Clip) {
        self.staging.clip = clip;
        self.playback.set_clip_seconds(0.0);
    }

    pub(super) fn next_clip(&mut self) {
        let (model, count) = (self.model(), self.model().animations().len());
        self.play(match self.staging.clip {
            _ if count == 0 => return,
            Clip::One(index) if index + 1 < count => Clip::One(index + 1),
            Clip::One(_) if model.has_separate_clips() => Clip::All,
            Clip::One(_) if model.usual_clip() == Clip::Rest => Clip::Rest,
            _ => Clip::One(0),
        });
    }

    /// Goes to a frame, at once however far it is.
    pub fn seek(&mut self, frame: u64) {
        self.playback.go_to(frame.into());
        (self.playback.clip_anchor, self.playback.turntable_start) = Default::default();
    }

    /// Whether the motion is paused.
    pub fn is_paused(&self) -> bool {
        self.playback.paused
    }

    /// The speed of the turntable, in degrees a second.
    pub fn spin(&self) -> f64 {
        self.playback.spin
    }

    /// Sets the speed of the turntable. It starts at 30 degrees a second, and at 0 for a scene.
    ///
    /// Once a frame has been drawn, it turns on from where it is.
    pub fn set_spin(&mut self, degrees_per_second: f64) {
        let angle = self.playback.turntable().unwrap_or(0.0);
        if self.spin() != 0.0 {
            self.playback.last_spin = self.spin();
        }
        self.playback.spin = if degrees_per_second.is_finite() { degrees_per_second.clamp(-1e6, 1e6) } else { 0.0 };
        if self.screen.drawn_style.is_some() {
            self.playback.set_turntable(angle);
        }
    }

    pub(super) fn toggle_turntable(&mut self) {
        let spin = if self.spin() == 0.0 { self.playback.last_spin } else { 0.0 };
        self.set_spin(spin);
    }

    /// Sets the frame rate: a frame lasts one field.
    pub fn set_standard(&mut self, standard: VideoStandard) {
        self.playback.standard = standard;
    }
}
