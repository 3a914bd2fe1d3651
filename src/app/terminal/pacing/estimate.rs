//! Estimates the link's round-trip time (RTT), bandwidth and jitter from the timing of replies. Times are in seconds.

use super::gauge::{Delivery, Gauge};
use super::in_flight::SentQuery;

/// The error that is allowed in a predicted delay on a link without jitter. It is two video fields. A larger margin
/// gives fewer false timeouts, but longer queues.
pub(super) const MIN_DELAY_MARGIN: f64 = 0.04;
/// The margin grows by this multiple of the jitter, as TCP's retransmission timeout grows with the RTT's variation.
const JITTER_FACTOR: f64 = 3.0;
/// The most that jitter adds to the margin. Beyond this, frames are given up rather than the response to keys.
const MAX_JITTER_MARGIN: f64 = 0.15;
/// Roughly the bytes that SSH and TCP add to a write.
const PACKET_OVERHEAD: f64 = 60.0;
/// The weight that each sample leaves to the past in the moving averages, which therefore span about five frames.
/// A higher weight is steadier, but follows a change of bandwidth more slowly.
const DECAY: f64 = 0.8;
/// A sample of the transmission time is capped at this multiple of the expected time, plus this many seconds. One
/// outage then counts for little, while a link that stays slow is still learnt in a few frames.
const MAX_SAMPLE_RATIO: f64 = 4.0;
const MAX_SAMPLE_EXCESS: f64 = 0.3;
/// A frame that arrives this many times faster than expected doubles the bandwidth estimate at once. The ratio is
/// large so that ordinary jitter does not do so.
const SPEEDUP_RATIO: f64 = 4.0;

/// What the replies so far have shown of the link.
#[derive(Default)]
pub(super) struct LinkEstimate {
    /// The round-trip time with nothing queued. It is unknown until the first reply.
    pub rtt: Option<f64>,
    /// The bandwidth estimate is `delivered_bytes / busy_time`. Both are exponentially decaying sums over frames.
    delivered_bytes: f64,
    busy_time: f64,
    /// A moving average of the absolute error in predicted transmission times.
    jitter: f64,
    pub gauge: Gauge,
}

impl LinkEstimate {
    /// Updates the RTT from a probe that was answered at `now`. Returns whether the RTT should be measured again.
    pub fn sample_probe(&mut self, probe: SentQuery, now: f64) -> bool {
        let sample = now - probe.sent_at;
        let previous = self.rtt.unwrap_or(sample);
        // Only a probe on an idle link may raise the RTT. Otherwise it would come to include our own queueing delay.
        self.rtt = Some(if probe.link_was_idle { sample } else { previous.min(sample) });
        !probe.link_was_idle && sample > previous + self.delay_margin()
    }

    /// Updates all the estimates from a frame that was acknowledged at `now`, or up to `unread_time` before.
    pub fn sample_frame(&mut self, frame: SentQuery, previous_reply_at: f64, unread_time: f64, now: f64) {
        let delay = now - frame.sent_at;
        let rtt = self.rtt.map_or(delay, |previous| previous.min(delay));
        self.rtt = Some(rtt);
        let expected = self.transmission_time(frame.bytes);
        let measured = now - previous_reply_at.max(frame.sent_at + rtt);
        let delivery = Delivery { bytes: frame.bytes, transmission_time: measured, delay: delay - rtt, unread_time };
        self.gauge.sample(delivery, self.jitter);
        let sample = measured.min(MAX_SAMPLE_RATIO * expected + MAX_SAMPLE_EXCESS);
        // Transmission cannot take longer than the whole delay, so the link has sped up or the estimate was wrong.
        if delay - rtt < expected / SPEEDUP_RATIO {
            self.busy_time /= 2.0;
        }
        self.jitter = DECAY * self.jitter + (1.0 - DECAY) * (sample - expected).abs();
        self.busy_time = DECAY * self.busy_time + sample;
        self.delivered_bytes = DECAY * self.delivered_bytes + frame.bytes as f64 + PACKET_OVERHEAD;
    }

    pub fn has_bandwidth_estimate(&self) -> bool {
        self.delivered_bytes > 0.0
    }

    /// The error to allow for in a predicted delay.
    pub fn delay_margin(&self) -> f64 {
        MIN_DELAY_MARGIN + (JITTER_FACTOR * self.jitter).min(MAX_JITTER_MARGIN)
    }

    /// The time that a write of `bytes` takes at the estimated bandwidth.
    pub fn transmission_time(&self, bytes: usize) -> f64 {
        (bytes as f64 + PACKET_OVERHEAD) * self.busy_time / self.delivered_bytes.max(1.0)
    }
}
