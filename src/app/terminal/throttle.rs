//! Enforces the limits that the user sets with `--fps` and `--max-rate`.

use std::time::Duration;

use super::capacity::Capacity;

/// How much unused time may be made up later. Frames can only be sent at the start of a video field, so just over one
/// field is needed for the limits to be reached on average.
const MAX_CREDIT: Duration = Duration::from_millis(21);

/// A rate limiter. Each write postpones the next frame by the time that it costs under the tighter limit.
#[derive(Debug, Default)]
pub(crate) struct Throttle {
    frames_per_second: Option<f64>,
    bytes_per_second: Option<f64>,
    next_frame_at: Duration,
}

impl Throttle {
    pub fn new(frames_per_second: Option<f64>, bytes_per_second: Option<f64>) -> Self {
        Self { frames_per_second, bytes_per_second, next_frame_at: Duration::ZERO }
    }

    pub(super) fn allows(&self, send_at: Duration) -> bool {
        send_at >= self.next_frame_at
    }

    pub(super) fn capacity(&self) -> Capacity {
        self.bytes_per_second.map_or(Capacity::UNLIMITED, Capacity::exactly)
    }

    pub(super) fn record_frame(&mut self, bytes: usize, now: Duration) {
        self.charge(self.frames_per_second.map_or(0.0, f64::recip), bytes, now);
    }

    /// Records a write that counts toward the byte rate, but not the frame rate.
    pub(super) fn record_priority_update(&mut self, bytes: usize, now: Duration) {
        self.charge(0.0, bytes, now);
    }

    fn charge(&mut self, min_seconds: f64, bytes: usize, now: Duration) {
        let seconds_for_bytes = self.bytes_per_second.map_or(0.0, |rate| bytes as f64 / rate);
        let cost = Duration::try_from_secs_f64(min_seconds.max(seconds_for_bytes)).unwrap_or(Duration::MAX);
        self.next_frame_at = self.next_frame_at.max(now.saturating_sub(MAX_CREDIT)).saturating_add(cost);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::amiga::VideoStandard;

    fn frames_in_ten_seconds(mut throttle: Throttle) -> usize {
        let mut frames = 0;
        for field in 1..=499 {
            let now = VideoStandard::Pal.top_of_field(field);
            if throttle.allows(now) {
                throttle.record_frame(500, now);
                frames += 1;
            }
        }
        frames
    }

    #[test]
    fn the_tighter_limit_holds_on_average() {
        assert_eq!(frames_in_ten_seconds(Throttle::new(Some(50.0), None)), 499);
        assert_eq!(frames_in_ten_seconds(Throttle::new(Some(30.0), Some(1e6))), 300);
        assert_eq!(frames_in_ten_seconds(Throttle::new(Some(30.0), Some(3500.0))), 70);
    }
}
