//! A viewer's clock: how far the motion and the turntable have got, and how fast they go.

use std::time::Duration;

use crate::amiga::VideoStandard;
use crate::model::ViewDefaults;

/// Time is counted in eighths of a frame, so that the slowest speed is a whole number of ticks in each field.
const TICKS_PER_FRAME: i128 = 8;
const MAX_SPEED: i128 = 8;
/// This share of a frame is added before rounding down, so that a frame's own start time falls within it.
pub(super) const FRAME_EPSILON: f64 = 1e-6;

/// Frames at a fixed rate: those of a clip, or models that the viewer's owner supplies one after another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FrameSequence {
    /// At least 1.
    pub count: usize,
    pub frames_per_second: f64,
    /// The time of the first frame, which is also on show before then.
    pub start: f64,
}

impl FrameSequence {
    pub fn seconds(self) -> f64 {
        self.start_of(self.count)
    }

    /// The index of the frame that is on show after `seconds` of playing in a loop.
    pub fn frame_at(self, seconds: f64) -> usize {
        // A rate that comes from the times of keys has only the precision of `f32`.
        let seconds = seconds.rem_euclid(self.seconds()) * (1.0 + f64::from(f32::EPSILON));
        let index = (seconds - self.start) * self.frames_per_second + FRAME_EPSILON;
        (index as usize).min(self.count - 1)
    }

    /// The time at which the frame with this index begins.
    pub fn start_of(self, index: usize) -> f64 {
        self.start + index as f64 / self.frames_per_second
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Playback {
    pub standard: VideoStandard,
    pub paused: bool,
    /// The sequence of models that plays in place of the model's own clip, if there is one.
    pub sequence: Option<FrameSequence>,
    /// It is negative after stepping back from the start.
    ticks: i128,
    ticks_per_field: i128,
    /// When the clip was last set to a time, and that time, both in seconds.
    clip_set_at: f64,
    clip_set_to: f64,
    /// The turntable's speed in degrees a second, and the speed that it had when it last turned.
    spin: f64,
    last_spin: f64,
    /// The angle that the turntable would have had at time 0.
    turntable_start: f64,
    /// The total time that has been passed to [`fields_in`](Self::fields_in).
    elapsed: Duration,
}

impl Playback {
    pub fn new(spin: f64) -> Self {
        Self {
            standard: VideoStandard::default(),
            paused: false,
            sequence: None,
            ticks: 0,
            ticks_per_field: TICKS_PER_FRAME,
            clip_set_at: 0.0,
            clip_set_to: 0.0,
            spin,
            last_spin: ViewDefaults::SPIN,
            turntable_start: 0.0,
            elapsed: Duration::ZERO,
        }
    }

    /// Goes back to the start, with the turntable at this speed.
    #[cfg(feature = "cli")]
    pub fn restart(&mut self, spin: f64) {
        self.seek(0);
        self.spin = spin;
    }

    /// Lets `time` pass, and returns how many fields began in it.
    pub fn fields_in(&mut self, time: Duration) -> u64 {
        let field_before = self.standard.field_at(self.elapsed);
        self.elapsed = self.elapsed.saturating_add(time);
        self.standard.field_at(self.elapsed) - field_before
    }

    pub fn advance(&mut self, fields: u64) {
        if !self.paused {
            self.ticks += i128::from(fields) * self.ticks_per_field;
        }
    }

    pub fn frame(&self) -> i128 {
        self.ticks.div_euclid(TICKS_PER_FRAME)
    }

    /// Moves the clip and the turntable along with the frame.
    pub fn go_to(&mut self, frame: i128) {
        self.ticks = frame * TICKS_PER_FRAME;
    }

    /// Puts the clip and the turntable where playing straight from the start would have them at `frame`.
    pub fn seek(&mut self, frame: i128) {
        self.go_to(frame);
        self.clip_set_at = 0.0;
        self.clip_set_to = 0.0;
        self.turntable_start = 0.0;
    }

    /// It includes the fraction of a frame that slow motion gives.
    fn seconds(&self) -> f64 {
        self.ticks as f64 / TICKS_PER_FRAME as f64 / self.standard.fields_per_second()
    }

    /// The time in the clip. It goes on counting past the clip's end.
    pub fn clip_seconds(&self) -> f64 {
        self.seconds() - self.clip_set_at + self.clip_set_to
    }

    pub fn set_clip_seconds(&mut self, seconds: f64) {
        self.clip_set_at = self.seconds();
        self.clip_set_to = seconds;
    }

    pub fn speed(&self) -> f64 {
        self.ticks_per_field as f64 / TICKS_PER_FRAME as f64
    }

    pub fn faster(&mut self) {
        self.ticks_per_field = (self.ticks_per_field * 2).min(MAX_SPEED * TICKS_PER_FRAME);
    }

    pub fn slower(&mut self) {
        self.ticks_per_field = (self.ticks_per_field / 2).max(1);
    }

    pub fn spin(&self) -> f64 {
        self.spin
    }

    pub fn last_spin(&self) -> f64 {
        self.last_spin
    }

    /// The turntable's angle jumps, unless it is [set](Self::set_turntable) afterwards.
    pub fn set_spin(&mut self, degrees_per_second: f64) {
        if self.spin != 0.0 {
            self.last_spin = self.spin;
        }
        self.spin = degrees_per_second;
    }

    /// How far the turntable has turned, in degrees, or `None` if it is not in use.
    pub fn turntable(&self) -> Option<f64> {
        (self.spin != 0.0 || self.turntable_start != 0.0).then_some(self.turntable_start + self.spin * self.seconds())
    }

    /// Sets the turntable at an angle, from which it turns on.
    pub fn set_turntable(&mut self, degrees: f64) {
        self.turntable_start = degrees - self.spin * self.seconds();
    }
}
