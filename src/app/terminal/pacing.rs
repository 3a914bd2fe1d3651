//! Sends as many frames as the link carries, and no more.
//!
//! Over SSH a write returns long before its bytes arrive, so each frame is followed by a query that the terminal
//! answers once it has read that far. The replies give the link's round trip and its cost per byte; from those, the
//! pacer predicts when the link will be free, and admits a frame only if it would hardly have to queue.
//!
//! Times are in seconds.

mod estimate;
mod flight;
#[cfg(test)]
mod tests;

use std::time::Duration;

use estimate::{Estimate, SLACK};
pub(super) use flight::Query;
use flight::{Flight, Sent};

/// The queue that keeps a slow link busy from one field to the next.
const MIN_QUEUE: f64 = 0.02;
/// What is sent on trust before the first reply, and when to conclude that there will be none.
const BYTES_ON_TRUST: usize = 4096;
const NEVER_ANSWERS: f64 = 1.2;
/// On a full link, the round trip is measured again this often, since the route may have changed.
const PROBE_INTERVAL: f64 = 2.0;
/// How closely a probe on an empty link keeps to the round trip.
const PROBE_TOLERANCE: f64 = 0.01;
/// So many echoes show that the link is empty, and the missing replies lost. Each probe waits longer than the last, or
/// the even beat of a backlog's replies could pass for them.
const ECHOES_OF_A_LOSS: u8 = 3;
const ECHO_STAGGER: f64 = 0.08;
/// One echo is enough to risk a frame, if the picture has stood for this long.
const LONGEST_STILL_AFTER_ECHO: f64 = 0.6;
const FENCE_INTERVAL: f64 = 0.1;
/// A terminal that answers a frame within the first of these is asked only once in the second.
const NEAR: f64 = 0.01;
const NEAR_QUERY_INTERVAL: f64 = 0.09;
/// Should replies stop for good, the picture still moves: this often, and at fewer bytes than any link carries.
pub(super) const TRICKLE_INTERVAL: f64 = 1.5;
pub(super) const TRICKLE_RATE: f64 = 500.0;
/// Where a frame takes this long, a few bytes may go ahead of it: so few times that a held key leaves room for frames.
const SLOW_FRAME: f64 = 0.05;
const MAX_ASIDES: u8 = 2;
/// A terminal that never answers is asked this many times, and from then on once a second.
const MAX_UNANSWERED: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Send,
    Wait,
    /// Write [`Pacer::probe`] instead of a frame.
    Probe,
}

#[derive(Default)]
pub(super) struct Pacer {
    started: f64,
    flight: Flight,
    link: Estimate,
    /// The size of the last frame.
    frame_bytes: usize,
    asides_since_frame: u8,
    held_back_since_probe: bool,
    /// Whether a probe took too long for the round trip, which is then measured on an empty link.
    in_doubt: bool,
    /// How many replies in a row have echoed a probe.
    echoes: u8,
    last: Last,
}

/// When each thing last happened.
#[derive(Default)]
struct Last {
    reply: f64,
    frame: f64,
    probe: f64,
}

impl Pacer {
    pub fn new(now: Duration) -> Self {
        Self { started: now.as_secs_f64(), flight: Flight::new(), ..Self::default() }
    }

    /// Whether a frame may be written at the time `at`.
    pub fn verdict(&mut self, now: Duration, at: Duration) -> Verdict {
        let (now, at) = (now.as_secs_f64(), at.as_secs_f64());
        let Some(round_trip) = self.link.round_trip else {
            let trusted = self.flight.bytes() < BYTES_ON_TRUST;
            return if trusted || at > self.started + NEVER_ANSWERS { Verdict::Send } else { Verdict::Wait };
        };
        if let Some(verdict) = self.confirm_loss(now, round_trip) {
            return verdict;
        }
        let slack = self.link.slack();
        let due = |after: f64, sent: &Sent| after.max(sent.at + round_trip) + self.link.cost(sent.bytes);
        let first_due = self.flight.sent.front().map(|sent| due(self.last.reply, sent));
        if first_due.is_some_and(|due| now > due + slack + SLACK) {
            return self.stalled(now);
        }
        let last_due = first_due.map_or(0.0, |first| self.flight.sent.iter().skip(1).fold(first.max(now), due));
        let free_at = last_due - round_trip;

        if self.in_doubt {
            return if self.flight.is_empty() { Verdict::Probe } else { Verdict::Wait };
        }
        if self.held_back_since_probe && now > self.last.probe + PROBE_INTERVAL {
            return if now > free_at + 0.01 { Verdict::Probe } else { Verdict::Wait };
        }
        let full = free_at > at + self.queue_allowed();
        self.held_back_since_probe |= full;
        if full { Verdict::Wait } else { Verdict::Send }
    }

    /// After an echo, the link is kept empty for the next probe.
    fn confirm_loss(&self, now: f64, round_trip: f64) -> Option<Verdict> {
        let stagger = ECHO_STAGGER * f64::from(self.echoes.checked_sub(1)?);
        if self.last.probe >= self.last.reply {
            (now < self.last.probe + round_trip + PROBE_TOLERANCE).then_some(Verdict::Wait)
        } else if now > self.last.frame + LONGEST_STILL_AFTER_ECHO {
            Some(Verdict::Send)
        } else {
            Some(if now < self.last.reply + stagger { Verdict::Wait } else { Verdict::Probe })
        }
    }

    /// A reply is overdue: the link has slowed or stopped, or the reply is lost. Probes, ever rarer, tell which.
    fn stalled(&mut self, now: f64) -> Verdict {
        self.held_back_since_probe = true;
        // Every frame has arrived, so there is nothing to wait for.
        if self.flight.bytes() == 0 {
            if !self.flight.answers_fences {
                self.flight.sent.clear();
            }
            self.in_doubt = false;
            return Verdict::Send;
        }
        let silence = now - self.last.reply;
        let (still, trickle) = (now - self.last.frame, self.frame_bytes as f64 / TRICKLE_RATE);
        // A lost fence leaves replies coming that never catch up, so a small frame does not wait for silence.
        if silence.min(still) > TRICKLE_INTERVAL.max(trickle) || still > TRICKLE_INTERVAL && trickle < TRICKLE_INTERVAL
        {
            Verdict::Send
        } else if now - self.last.probe > (0.05 + silence / 2.0).min(1.0) {
            Verdict::Probe
        } else {
            Verdict::Wait
        }
    }

    /// The queries to write after a frame of `bytes`.
    pub fn frame(&mut self, bytes: usize, now: Duration) -> &'static [u8] {
        let now = now.as_secs_f64();
        (self.last.frame, self.frame_bytes, self.asides_since_frame) = (now, bytes, 0);
        if self.link.round_trip.is_none() && self.flight.sent.len() >= MAX_UNANSWERED {
            if self.flight.sent.back().is_some_and(|sent| now < sent.at + 1.0) {
                return b"";
            }
            self.flight.sent.pop_front();
        }
        // Each reply costs a wake-up, which is much of a frame's work. A terminal this near needs few.
        let is_near = self.link.round_trip.is_some_and(|round_trip| round_trip + self.link.cost(bytes) < NEAR);
        if is_near
            && self.flight.is_empty()
            && self.link.has_timed_a_frame()
            && now < self.flight.last_query + NEAR_QUERY_INTERVAL
        {
            return b"";
        }
        self.flight.ask(bytes, now, !self.flight.is_empty() && now > self.flight.last_fence + FENCE_INTERVAL)
    }

    /// Whether a few urgent bytes should be written now, rather than with the next frame.
    pub fn has_room_for_aside(&self) -> bool {
        self.asides_since_frame < MAX_ASIDES && self.link.cost(self.frame_bytes) > SLOW_FRAME
    }

    /// The queries to write after such bytes.
    pub fn aside(&mut self, bytes: usize, now: Duration) -> &'static [u8] {
        self.asides_since_frame += 1;
        self.flight.ask(bytes, now.as_secs_f64(), false)
    }

    /// Queries to write by themselves.
    pub fn probe(&mut self, now: Duration) -> &'static [u8] {
        self.last.probe = now.as_secs_f64();
        self.held_back_since_probe = false;
        self.flight.ask(0, self.last.probe, true)
    }

    pub fn reply(&mut self, query: Query, now: Duration) {
        let now = now.as_secs_f64();
        match query {
            Query::Fence => {
                if self.flight.pass_fence() {
                    // The loss explains any reply that seemed late.
                    (self.last.reply, self.in_doubt) = (now, false);
                }
            }
            Query::Cursor => {
                let sent = self.flight.sent.pop_front();
                let is_echo = self.echoes_last_probe(now);
                match sent.filter(|_| !is_echo) {
                    Some(probe @ Sent { bytes: 0, .. }) => self.in_doubt = self.link.time_probe(probe, now),
                    Some(frame) => self.link.time_frame(frame, self.last.reply, now),
                    None => {}
                }
                self.echoes = if is_echo { self.echoes + 1 } else { 0 };
                if self.echoes == ECHOES_OF_A_LOSS {
                    self.flight.sent.clear();
                    (self.echoes, self.in_doubt) = (0, false);
                }
                self.last.reply = now;
            }
        }
    }

    /// Whether a reply that was counted for an older query looks like the last probe's, as it is after a loss. To learn
    /// from it would take our own wait for the link's cost, and make the wait after the next loss longer still.
    fn echoes_last_probe(&self, now: f64) -> bool {
        let probe = self.flight.sent.back().filter(|sent| sent.bytes == 0 && sent.at >= self.last.reply);
        probe.zip(self.link.round_trip).is_some_and(|(probe, trip)| (now - probe.at - trip).abs() < PROBE_TOLERANCE)
    }

    /// A link on which a frame takes longer than the jitter is kept busy by the frame itself.
    fn queue_allowed(&self) -> f64 {
        (self.link.slack() - 0.5 * self.link.cost(self.frame_bytes)).max(MIN_QUEUE)
    }

    /// Whether a reply may still come.
    pub fn awaits_replies(&self) -> bool {
        !self.flight.is_empty() && (self.link.round_trip.is_some() || self.last.frame < self.started + NEVER_ANSWERS)
    }

    /// How long to wait for the last replies before giving the terminal back.
    pub fn drain_deadline(&self, now: Duration) -> Duration {
        match self.link.round_trip {
            Some(_) => now + Duration::from_secs(2),
            None => (now + Duration::from_millis(500)).min(Duration::from_secs_f64(self.started + NEVER_ANSWERS)),
        }
    }
}
