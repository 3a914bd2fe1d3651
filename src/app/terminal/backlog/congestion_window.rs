//! Limits the bytes in flight to a little more than the link's bandwidth-delay product.
//!
//! The send queue includes the bytes that are crossing the network, so any fixed limit would either starve a fast link
//! with a long round-trip time (RTT) or add lag on a slow one. The window is therefore the number of bytes that were
//! acknowledged in one measuring period, which is the RTT plus the allowed queueing delay.

use std::collections::VecDeque;
use std::time::Duration;

use super::send_queue::SendQueue;
use crate::app::terminal::capacity::{Capacity, INITIAL_RATE};

/// How long a byte may wait, beyond the RTT. It covers jitter and delayed acknowledgements.
const MAX_QUEUE_DELAY: Duration = Duration::from_millis(200);
/// The bytes allowed beyond the window, which probe for more bandwidth. More would grow the window faster, but add lag
/// on a slow link: these take 0.15 s at 56 kbit/s.
const PROBE_BYTES: u64 = 1024;
/// The longest RTT that is allowed for. It is also the value assumed before the first sample.
const MAX_RTT: Duration = Duration::from_secs(2);
/// This is enough samples to cover the longest period at one sample per video field.
const MAX_SAMPLES: usize = 256;
/// A link is no longer taken to be full once its window has grown by this factor, which is more than jitter explains.
const SPEEDUP_FACTOR: u64 = 2;

#[derive(Clone, Copy)]
struct Sample {
    time: Duration,
    queue: SendQueue,
}

pub(super) struct CongestionWindow {
    /// The recent samples in order, starting with the newest one that is at least a period old.
    samples: VecDeque<Sample>,
    rtt: Duration,
    /// The bandwidth estimate, as the bytes that the link is known to deliver in one period.
    window_bytes: u64,
    /// The window when bytes were last overdue, unless the link has been much faster since.
    full_window_bytes: Option<u64>,
}

impl CongestionWindow {
    pub fn new() -> Self {
        Self { samples: VecDeque::with_capacity(MAX_SAMPLES), rtt: MAX_RTT, window_bytes: 0, full_window_bytes: None }
    }

    /// Discards all measurements, for a new connection.
    pub fn reset(&mut self) {
        self.samples.clear();
        self.rtt = MAX_RTT;
        self.window_bytes = 0;
        self.full_window_bytes = None;
    }

    pub fn capacity(&self) -> Capacity {
        let rate = self.window_bytes as f64 / (self.rtt + MAX_QUEUE_DELAY).as_secs_f64();
        if self.full_window_bytes.is_some() {
            Capacity::exactly(rate)
        } else {
            Capacity::at_least(rate.max(INITIAL_RATE))
        }
    }

    /// Updates the window from a new sample, and returns whether the bytes in flight fit in it.
    pub fn has_room(&mut self, queue: SendQueue, now: Duration) -> bool {
        // The kernel forgets its minimum RTT after some minutes, and the new one would include our own queueing delay.
        // The RTT may therefore rise only while the link is idle.
        let rtt_limit = if queue.bytes_unacked == 0 { MAX_RTT } else { self.rtt };
        self.rtt = queue.min_rtt.min(rtt_limit);
        let period = self.rtt + MAX_QUEUE_DELAY;
        while self.samples.len() == MAX_SAMPLES || self.samples.get(1).is_some_and(|next| next.time + period <= now) {
            self.samples.pop_front();
        }
        self.samples.push_back(Sample { time: now, queue });

        let oldest = self.samples[0];
        let elapsed = now - oldest.time;
        let acked = queue.bytes_acked.saturating_sub(oldest.queue.bytes_acked);
        let acked_per_period = (acked as f64 * period.div_duration_f64(elapsed.max(period))) as u64;
        // The window shrinks only if bytes are overdue. Otherwise the sender, and not the link, limited the rate.
        let is_overdue = elapsed >= period && queue.bytes_acked < oldest.queue.bytes_acked + oldest.queue.bytes_unacked;
        self.window_bytes = if is_overdue { acked_per_period } else { self.window_bytes.max(acked_per_period) };
        let still_full = self.full_window_bytes.filter(|&full| self.window_bytes <= SPEEDUP_FACTOR * full);
        self.full_window_bytes = if is_overdue { Some(self.window_bytes) } else { still_full };
        queue.bytes_unacked <= self.window_bytes + PROBE_BYTES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIELD: u64 = 20;
    /// The payload of a full TCP segment on Ethernet.
    const SEGMENT_SIZE: u64 = 1448;

    /// A simulated link. Bytes cross a bottleneck in order, and are acknowledged a round trip later.
    /// Times are in milliseconds.
    struct Link {
        window: CongestionWindow,
        rtt: u64,
        now: u64,
        free_at: u64,
        acked: u64,
        /// When each packet will be acknowledged, and its size.
        packets: VecDeque<(u64, u64)>,
    }

    impl Link {
        fn new(rtt: u64) -> Self {
            Self { window: CongestionWindow::new(), rtt, now: 0, free_at: 0, acked: 0, packets: VecDeque::new() }
        }

        /// Returns the number of frames sent, and the longest time from pressing a key to seeing its frame.
        fn run(&mut self, seconds: u64, kbits: u64, frame: u64) -> (u64, u64) {
            let mut frames = 0;
            let mut max_lag = 0;
            let mut last_frame_at = self.now;
            for _ in 0..seconds * 1000 / FIELD {
                self.now += FIELD;
                while self.packets.front().is_some_and(|packet| packet.0 <= self.now) {
                    self.acked += self.packets.pop_front().unwrap().1;
                }
                let bytes_unacked = self.packets.iter().map(|packet| packet.1).sum();
                let min_rtt = Duration::from_millis(self.rtt);
                let queue = SendQueue { bytes_unacked, bytes_acked: self.acked, min_rtt };
                if self.window.has_room(queue, Duration::from_millis(self.now)) {
                    for size in (0..frame).step_by(SEGMENT_SIZE as usize).map(|sent| (frame - sent).min(SEGMENT_SIZE)) {
                        self.free_at = self.free_at.max(self.now) + (size * 8).div_ceil(kbits);
                        self.packets.push_back((self.free_at + self.rtt, size));
                    }
                    max_lag = max_lag.max(self.free_at.max(self.now) + self.rtt - last_frame_at);
                    frames += 1;
                    last_frame_at = self.now;
                }
            }
            (frames, max_lag)
        }
    }

    #[test]
    fn a_slow_link_is_kept_busy_and_answers_a_key_within_one_and_a_half_seconds() {
        for (rtt, frame) in [(1, 600), (100, 600), (300, 600), (100, 2500)] {
            let (frames, max_lag) = Link::new(rtt).run(60, 56, frame);
            assert!(max_lag <= 1500 && frames * frame >= 60 * 7000 * 9 / 10, "{rtt} {frame}: {frames} {max_lag}");
        }
    }

    #[test]
    fn a_fast_link_near_or_far_gets_every_frame_and_again_after_a_rest() {
        for (rtt, frame) in [(1, 600), (100, 600), (300, 600), (600, 600), (300, 3500)] {
            let mut link = Link::new(rtt);
            link.run(6, 10_000, frame);
            assert_eq!(link.run(10, 10_000, frame).0, 500, "{rtt} {frame}");
            link.run(5, 10_000, 0);
            assert_eq!(link.run(1, 10_000, frame).0, 50, "{rtt} {frame}");
        }
    }

    #[test]
    fn a_change_of_rate_is_followed_both_ways() {
        let mut link = Link::new(100);
        link.run(5, 10_000, 600);
        link.run(3, 56, 600);
        assert!(link.run(10, 56, 600).1 <= 1500);
        assert!((4000.0..10_000.0).contains(&link.window.capacity().max_rate), "{:?}", link.window.capacity());
        link.run(2, 10_000, 600);
        assert_eq!(link.run(2, 10_000, 600).0, 100);
        assert_eq!(link.window.capacity().max_rate, f64::INFINITY);
    }
}
