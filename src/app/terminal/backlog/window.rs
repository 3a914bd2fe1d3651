//! How much may be in the send queue: what the link carries in a round trip and a little more.
//!
//! The queue includes bytes in flight, so any fixed bound would either choke a long fast link or lag on a slow one.

use std::collections::VecDeque;
use std::time::Duration;

use super::send_queue::SendQueue;

/// How long a byte may wait, beyond the round trip. It covers jitter and delayed acknowledgements.
const WAIT: Duration = Duration::from_millis(200);
/// Allowed on top of what the link is known to carry, so that it can show that it carries more.
const BYTES_ON_TRUST: u64 = 1024;
/// The longest round trip allowed for, and enough readings to span it at one a field.
const MAX_ROUND_TRIP: Duration = Duration::from_secs(2);
const MAX_READINGS: usize = 256;

pub(super) struct Window {
    /// From the last that is a whole span old.
    readings: VecDeque<(Duration, SendQueue)>,
    round_trip: Duration,
    /// The bytes that the link is known to carry in a span.
    carries: u64,
}

impl Window {
    pub fn new() -> Self {
        Self { readings: VecDeque::with_capacity(MAX_READINGS), round_trip: MAX_ROUND_TRIP, carries: 0 }
    }

    pub fn forget(&mut self) {
        self.readings.clear();
        (self.round_trip, self.carries) = (MAX_ROUND_TRIP, 0);
    }

    pub fn has_room(&mut self, queue: SendQueue, now: Duration) -> bool {
        // The kernel forgets its least round trip after some minutes, and our own queue would creep into it.
        let most = if queue.queued == 0 { MAX_ROUND_TRIP } else { self.round_trip };
        self.round_trip = queue.least_round_trip.min(most);
        let span = self.round_trip + WAIT;
        while self.readings.len() == MAX_READINGS || self.readings.get(1).is_some_and(|next| next.0 + span <= now) {
            self.readings.pop_front();
        }
        self.readings.push_back((now, queue));

        let (then, before) = self.readings[0];
        let elapsed = now - then;
        let left = (queue.acked.saturating_sub(before.acked) as f64 * span.div_duration_f64(elapsed.max(span))) as u64;
        // While nothing is overdue, little leaving means only that little was sent.
        let is_overdue = elapsed >= span && queue.acked < before.acked + before.queued;
        self.carries = if is_overdue { left } else { self.carries.max(left) };
        queue.queued <= self.carries + BYTES_ON_TRUST
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIELD: u64 = 20;

    /// Bytes cross a bottleneck in turn, and are acknowledged a round trip later. Times are in milliseconds.
    struct Link {
        window: Window,
        round_trip: u64,
        now: u64,
        free_at: u64,
        acked: u64,
        /// When each packet will be acknowledged, and its size.
        packets: VecDeque<(u64, u64)>,
    }

    impl Link {
        fn new(round_trip: u64) -> Self {
            Self { window: Window::new(), round_trip, now: 0, free_at: 0, acked: 0, packets: VecDeque::new() }
        }

        /// The frames sent, and the longest from wanting one to its arrival, with a key's way in.
        fn run(&mut self, seconds: u64, kbits: u64, frame: u64) -> (u64, u64) {
            let (mut frames, mut worst, mut wanted) = (0, 0, self.now);
            for _ in 0..seconds * 1000 / FIELD {
                self.now += FIELD;
                while self.packets.front().is_some_and(|packet| packet.0 <= self.now) {
                    self.acked += self.packets.pop_front().unwrap().1;
                }
                let queued = self.packets.iter().map(|packet| packet.1).sum();
                let least_round_trip = Duration::from_millis(self.round_trip);
                let queue = SendQueue { queued, acked: self.acked, least_round_trip };
                if self.window.has_room(queue, Duration::from_millis(self.now)) {
                    for size in (0..frame).step_by(1448).map(|sent| (frame - sent).min(1448)) {
                        self.free_at = self.free_at.max(self.now) + (size * 8).div_ceil(kbits);
                        self.packets.push_back((self.free_at + self.round_trip, size));
                    }
                    worst = worst.max(self.free_at.max(self.now) + self.round_trip - wanted);
                    (frames, wanted) = (frames + 1, self.now);
                }
            }
            (frames, worst)
        }
    }

    #[test]
    fn a_slow_link_is_kept_busy_and_answers_a_key_within_one_and_a_half_seconds() {
        for (round_trip, frame) in [(1, 600), (100, 600), (300, 600), (100, 2500)] {
            let (frames, worst) = Link::new(round_trip).run(60, 56, frame);
            assert!(worst <= 1500 && frames * frame >= 60 * 7000 * 9 / 10, "{round_trip} {frame}: {frames} {worst}");
        }
    }

    #[test]
    fn a_fast_link_near_or_far_gets_every_frame_and_again_after_a_rest() {
        for (round_trip, frame) in [(1, 600), (100, 600), (300, 600), (600, 600), (300, 3500)] {
            let mut link = Link::new(round_trip);
            link.run(6, 10_000, frame);
            assert_eq!(link.run(10, 10_000, frame).0, 500, "{round_trip} {frame}");
            link.run(5, 10_000, 0);
            assert_eq!(link.run(1, 10_000, frame).0, 50, "{round_trip} {frame}");
        }
    }

    #[test]
    fn a_change_of_rate_is_followed_both_ways() {
        let mut link = Link::new(100);
        link.run(5, 10_000, 600);
        link.run(3, 56, 600);
        assert!(link.run(10, 56, 600).1 <= 1500);
        link.run(2, 10_000, 600);
        assert_eq!(link.run(2, 10_000, 600).0, 100);
    }
}
