//! What replies have shown of the link: its round trip, the cost of a byte, and how well those predict.

use super::flight::Sent;

/// How far off a prediction may be, and the most that is added to that on a link that is hard to predict.
pub(super) const SLACK: f64 = 0.04;
const MAX_JITTER_SLACK: f64 = 0.15;
/// Roughly what SSH and TCP add to a write, in bytes.
const PACKET_OVERHEAD: f64 = 60.0;
/// How much of an estimate each reply leaves standing.
const MEMORY: f64 = 0.8;

#[derive(Default)]
pub(super) struct Estimate {
    /// With nothing queued. Unknown until the first reply.
    pub round_trip: Option<f64>,
    /// Decaying sums of the time that the link spent on frames, and of their bytes.
    busy: f64,
    carried: f64,
    /// The usual error of predictions.
    jitter: f64,
}

impl Estimate {
    /// Learns from a probe that was answered at `now`. Returns whether it casts doubt on the round trip.
    pub fn time_probe(&mut self, probe: Sent, now: f64) -> bool {
        let took = now - probe.at;
        let known = self.round_trip.unwrap_or(took);
        // Only a probe that had the link to itself may raise the round trip, or our own queue would creep into it.
        self.round_trip = Some(if probe.alone { took } else { known.min(took) });
        !probe.alone && took > known + self.slack()
    }

    /// Learns from a frame that was answered at `now`.
    pub fn time_frame(&mut self, sent: Sent, last_reply: f64, now: f64) {
        let took = now - sent.at;
        let round_trip = self.round_trip.map_or(took, |known| known.min(took));
        self.round_trip = Some(round_trip);
        let expected = self.cost(sent.bytes);
        // Capped, so that one outage counts for little while a link that stays slow is still learnt in a few frames.
        let spent = (now - last_reply.max(sent.at + round_trip)).min(4.0 * expected + 0.3);
        // A frame cannot have cost more than its whole delay: the link has sped up, or the estimate was misled.
        if took - round_trip < expected / 4.0 {
            self.busy /= 2.0;
        }
        self.jitter = MEMORY * self.jitter + (1.0 - MEMORY) * (spent - expected).abs();
        self.busy = MEMORY * self.busy + spent;
        self.carried = MEMORY * self.carried + sent.bytes as f64 + PACKET_OVERHEAD;
    }

    pub fn has_timed_a_frame(&self) -> bool {
        self.carried > 0.0
    }

    pub fn slack(&self) -> f64 {
        SLACK + (3.0 * self.jitter).min(MAX_JITTER_SLACK)
    }

    /// The time that the link is expected to spend on a write.
    pub fn cost(&self, bytes: usize) -> f64 {
        (bytes as f64 + PACKET_OVERHEAD) * self.busy / self.carried.max(1.0)
    }
}
