//! Tells a link that is slow from one that has not been given much to carry. Times are in seconds.
//!
//! The pacer's bandwidth estimate cannot do that. On a fast link the time of a small frame is all noise, so the
//! estimate is far too low, which does no harm to pacing but would rule out colour.

use crate::app::terminal::capacity::{Capacity, INITIAL_RATE};

/// Shorter times cannot be told from the noise of scheduling and of the terminal's own work.
const RESOLUTION: f64 = 0.01;
/// A time is evidence of a slow link only if it exceeds the resolution by this multiple of the jitter, up to a limit
/// that leaves a piece of a coloured picture long enough to count.
const JITTER_FACTOR: f64 = 2.0;
const MAX_JITTER_ALLOWANCE: f64 = 0.06;
/// Smaller writes, such as those of the status bar, say little about the rate.
const MIN_SAMPLE_BYTES: usize = 256;
/// A verdict takes this many samples in a row, so that one stall or one burst changes nothing.
const SAMPLES_FOR_VERDICT: u32 = 3;
/// A shaper lets small frames pass at once, so a slow link may seem fast again and again. Each time that it does, the
/// next time takes this many times the samples, up to a limit of about 20 s of frames.
const BACKOFF_FACTOR: u32 = 4;
const MAX_SAMPLES_TO_FORGET: u32 = 1000;
/// A reply that lay unread while a frame was drawn is assumed to have taken no longer than this. It lets the proven
/// rate triple with each piece, however slow the drawing is.
const MAX_UNOBSERVED_TIME: f64 = 0.04;

/// The timing of one acknowledged write.
#[derive(Clone, Copy)]
pub(super) struct Delivery {
    pub bytes: usize,
    /// The time from when the link was free for the write until the reply was read, without the round trip.
    pub transmission_time: f64,
    /// The same with the time in the queue. The transmission cannot have taken longer.
    pub delay: f64,
    /// How much of both times the reply may have lain unread.
    pub unread_time: f64,
}

pub(super) struct Gauge {
    rate: f64,
    /// Whether `rate` is the link's limit, and not just the most that it has been seen to carry.
    is_limit: bool,
    slow_streak: Streak,
    fast_samples: u32,
    samples_to_forget: u32,
}

#[derive(Default)]
struct Streak {
    samples: u32,
    bytes: f64,
    time: f64,
}

impl Default for Gauge {
    fn default() -> Self {
        Self {
            rate: INITIAL_RATE,
            is_limit: false,
            slow_streak: Streak::default(),
            fast_samples: 0,
            samples_to_forget: SAMPLES_FOR_VERDICT,
        }
    }
}

impl Gauge {
    pub fn capacity(&self) -> Capacity {
        if self.is_limit { Capacity::exactly(self.rate) } else { Capacity::at_least(self.rate) }
    }

    /// Whether the timing of a write of `bytes` could double the proven rate.
    pub fn would_learn_from(&self, bytes: usize) -> bool {
        bytes >= MIN_SAMPLE_BYTES && bytes as f64 / RESOLUTION > 2.0 * self.rate
    }

    pub fn sample(&mut self, delivery: Delivery, jitter: f64) {
        if delivery.bytes < MIN_SAMPLE_BYTES {
            return;
        }
        let Delivery { transmission_time, delay, unread_time, .. } = delivery;
        let bytes = delivery.bytes as f64;
        self.check_for_speedup(bytes / self.rate, delay);
        let longest_time =
            if self.is_limit { delay } else { (delay - unread_time).max(delay.min(MAX_UNOBSERVED_TIME)) };
        self.rate = self.rate.max(bytes / longest_time.max(RESOLUTION));

        let noise = RESOLUTION + (JITTER_FACTOR * jitter).min(MAX_JITTER_ALLOWANCE);
        let streak = std::mem::take(&mut self.slow_streak);
        if transmission_time - unread_time <= noise {
            return;
        }
        let streak =
            Streak { samples: streak.samples + 1, bytes: streak.bytes + bytes, time: streak.time + transmission_time };
        if streak.samples < SAMPLES_FOR_VERDICT {
            self.slow_streak = streak;
        } else {
            self.rate = streak.bytes / streak.time;
            self.is_limit = true;
        }
    }

    /// Forgets the limit if writes keep arriving in under half the time that it allows.
    fn check_for_speedup(&mut self, expected_time: f64, delay: f64) {
        let is_fast = self.is_limit && delay.max(RESOLUTION / 2.0) < expected_time / 2.0;
        let is_prompt_again = self.fast_samples > 0 && delay < expected_time.max(RESOLUTION) / 2.0;
        self.fast_samples = if is_fast || is_prompt_again { self.fast_samples + 1 } else { 0 };
        if self.fast_samples >= self.samples_to_forget {
            self.is_limit = false;
            self.fast_samples = 0;
            self.samples_to_forget = (self.samples_to_forget * BACKOFF_FACTOR).min(MAX_SAMPLES_TO_FORGET);
        }
    }
}
