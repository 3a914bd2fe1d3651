use std::time::Duration;

/// Time that may be made up later, so that limits hold on average although frames come only with fields.
const CREDIT: Duration = Duration::from_millis(21);

/// The user's own limits: `--fps` and `--max-rate`.
#[derive(Debug, Default)]
pub(crate) struct Throttle {
    frames_per_second: Option<f64>,
    bytes_per_second: Option<f64>,
    free_at: Duration,
}

impl Throttle {
    pub fn new(frames_per_second: Option<f64>, bytes_per_second: Option<f64>) -> Self {
        Self { frames_per_second, bytes_per_second, free_at: Duration::ZERO }
    }

    pub(super) fn allows(&self, at: Duration) -> bool {
        at >= self.free_at
    }

    pub(super) fn spend(&mut self, bytes: usize, now: Duration) {
        self.charge(self.frames_per_second.map_or(0.0, f64::recip), bytes, now);
    }

    /// For bytes that are no frame.
    pub(super) fn spend_aside(&mut self, bytes: usize, now: Duration) {
        self.charge(0.0, bytes, now);
    }

    fn charge(&mut self, for_frame: f64, bytes: usize, now: Duration) {
        let for_bytes = self.bytes_per_second.map_or(0.0, |rate| bytes as f64 / rate);
        let cost = Duration::try_from_secs_f64(for_frame.max(for_bytes)).unwrap_or(Duration::MAX);
        self.free_at = self.free_at.max(now.saturating_sub(CREDIT)).saturating_add(cost);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::amiga::VideoStandard;

    fn frames_in_ten_seconds(mut throttle: Throttle) -> usize {
        let tops = (1..=499).map(|field| VideoStandard::Pal.top_of_field(field));
        tops.filter(|&top| throttle.allows(top).then(|| throttle.spend(500, top)).is_some()).count()
    }

    #[test]
    fn the_tighter_limit_holds_on_average() {
        assert_eq!(frames_in_ten_seconds(Throttle::new(Some(50.0), None)), 499);
        assert_eq!(frames_in_ten_seconds(Throttle::new(Some(30.0), Some(1e6))), 300);
        assert_eq!(frames_in_ten_seconds(Throttle::new(Some(30.0), Some(3500.0))), 70);
    }
}
