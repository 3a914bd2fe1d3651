//! Congestion control for frames: sends as many as the link can carry, and no more.
//!
//! Over SSH a write returns long before its bytes arrive. Each frame is therefore followed by a cursor query, which
//! the terminal answers once it has read that far, so the reply acknowledges the frame. The replies give the
//! round-trip time (RTT) and a bandwidth estimate. From those and the bytes in flight, the pacer predicts when the link
//! will be idle, and admits a frame only if its queueing delay would be short.
//!
//! A probe is a query that is sent without a frame. It measures the RTT, and tells lost replies from late ones.
//!
//! Replies carry no sequence number, so after a loss each one is matched with too old a query. There are two ways to
//! recover. A fence (see [`Query::Fence`]) shows exactly which replies are missing. If the fence is lost too, probes
//! that are answered in just one RTT show that the link is idle. Such a reply is called an echo here.
//!
//! Times are in seconds.

#[cfg(test)]
mod color_tests;
mod estimate;
mod gauge;
mod in_flight;
#[cfg(test)]
mod tests;

use std::time::Duration;

use estimate::{LinkEstimate, MIN_DELAY_MARGIN};
pub(super) use in_flight::Query;
use in_flight::{Fence, InFlight, SentQuery};

use super::capacity::Capacity;
use super::keepalive::{KEEPALIVE_BANDWIDTH, KEEPALIVE_INTERVAL};

/// The queueing delay that is always allowed. It is one video field, which keeps a slow link busy until the next
/// chance to send.
const MIN_QUEUE_DELAY: f64 = 0.02;
/// The bytes that may be in flight before the first reply. More would start a fast link sooner, and delay a slow one.
const INITIAL_WINDOW: usize = 4096;
/// A terminal that has not replied after this long is assumed never to reply, and gets every frame. This must be longer
/// than a slow link's RTT, but it is also how long the picture may pause on such a terminal.
const FIRST_REPLY_TIMEOUT: f64 = 1.2;

/// How often the RTT of a congested link is measured again, since the route may have changed. Each measurement leaves
/// the link idle for a moment, so this trades throughput for quick adaptation.
const RTT_PROBE_INTERVAL: f64 = 2.0;
/// How long after the link should have become idle that probe is sent, so that a small error does not make it queue.
const RTT_PROBE_DELAY: f64 = 0.01;
/// While a reply is overdue, probes back off: the interval is the minimum plus half the time since the last reply, up
/// to the maximum. Frequent probes find a loss sooner, but add to a real backlog.
const MIN_TIMEOUT_PROBE_INTERVAL: f64 = 0.05;
const MAX_TIMEOUT_PROBE_INTERVAL: f64 = 1.0;

/// A reply is an echo if it comes one RTT after the last probe, within this tolerance. A wider one would cope with
/// more jitter, but take more late replies for echoes.
const ECHO_TOLERANCE: f64 = 0.01;
/// This many echoes in a row show that the missing replies are lost. Two were too few: after a fall in bandwidth, the
/// evenly spaced replies to a backlog could pass for two echoes.
const ECHOES_TO_CONFIRM_LOSS: u8 = 3;
/// Each of those probes waits this much longer than the last, so that evenly spaced replies cannot match them all.
const ECHO_PROBE_STAGGER: f64 = 0.08;
/// After an echo, a frame is sent without further proof if none has been for this long. This trades a short pause in
/// the picture against the risk of adding to a backlog.
const MAX_FRAME_GAP_AFTER_ECHO: f64 = 0.6;
/// The shortest time between fences that follow frames. More fences find a loss sooner, but cost more replies.
const FENCE_INTERVAL: f64 = 0.1;

/// A link that acknowledges a frame within this time, which is half a video field, needs few queries.
const LOW_LATENCY: f64 = 0.01;
/// The time between queries on such a link. A longer one saves wake-ups, but notices a fall in bandwidth later.
const LOW_LATENCY_QUERY_INTERVAL: f64 = 0.09;

/// A priority update is a small write, such as the status row, that goes ahead of the next frame. It is only worth its
/// bytes if a frame takes longer than this to transmit, which is a delay that a user starts to notice.
const SLOW_FRAME_TIME: f64 = 0.05;
/// The most priority updates between two frames. It is small so that a held key leaves bandwidth for frames.
const MAX_PRIORITY_UPDATES: u8 = 2;

/// A terminal that has never replied gets this many queries, and then one per interval. That bounds the list of
/// queries in flight, while a terminal that starts to reply late is still noticed.
const MAX_UNANSWERED_QUERIES: usize = 64;
const UNANSWERED_QUERY_INTERVAL: f64 = 1.0;

/// How long to wait for the last replies before restoring the terminal. This trades a prompt exit against the risk
/// that a late reply appears at the shell's prompt.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(2);
/// The wait is shorter if the terminal has not replied yet, because it may never do so.
const DRAIN_TIMEOUT_BEFORE_FIRST_REPLY: Duration = Duration::from_millis(500);

/// What to do at a chance to send a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Decision {
    Send,
    Wait,
    /// Write [`Pacer::probe`] instead of a frame.
    Probe,
}

/// Decides when frames are sent. It does no I/O: the caller passes in the time, and writes the queries it returns.
#[derive(Default)]
pub(super) struct Pacer {
    started_at: f64,
    in_flight: InFlight,
    link: LinkEstimate,
    last_frame_bytes: usize,
    priority_updates_since_frame: u8,
    /// Whether a frame has had to wait for the link since the last probe.
    congested_since_probe: bool,
    /// Whether a probe took much longer than the RTT, which must then be measured again on an idle link.
    rtt_is_suspect: bool,
    consecutive_echoes: u8,
    last_reply_at: f64,
    last_frame_at: f64,
    last_probe_at: f64,
}

impl Pacer {
    pub fn new(now: Duration) -> Self {
        Self { started_at: now.as_secs_f64(), in_flight: InFlight::new(), ..Self::default() }
    }

    /// Decides whether a frame may be written at the time `send_at`.
    pub fn decide(&mut self, now: Duration, send_at: Duration) -> Decision {
        let now = now.as_secs_f64();
        let send_at = send_at.as_secs_f64();
        let Some(rtt) = self.link.rtt else {
            let has_room = self.in_flight.bytes() < INITIAL_WINDOW;
            let has_timed_out = send_at > self.started_at + FIRST_REPLY_TIMEOUT;
            return if has_room || has_timed_out { Decision::Send } else { Decision::Wait };
        };
        if let Some(decision) = self.decide_after_echo(now, rtt) {
            return decision;
        }
        let first_reply_due = self.in_flight.queries.front().map(|sent| self.reply_due(sent, self.last_reply_at, rtt));
        if first_reply_due.is_some_and(|due| now > due + self.link.delay_margin() + MIN_DELAY_MARGIN) {
            return self.decide_after_timeout(now);
        }
        let last_reply_due = first_reply_due.map_or(0.0, |first| {
            let later_queries = self.in_flight.queries.iter().skip(1);
            later_queries.fold(first.max(now), |previous, sent| self.reply_due(sent, previous, rtt))
        });
        let link_idle_at = last_reply_due - rtt;

        if self.rtt_is_suspect {
            return if self.in_flight.is_empty() { Decision::Probe } else { Decision::Wait };
        }
        if self.congested_since_probe && now > self.last_probe_at + RTT_PROBE_INTERVAL {
            return if now > link_idle_at + RTT_PROBE_DELAY { Decision::Probe } else { Decision::Wait };
        }
        let is_congested = link_idle_at > send_at + self.max_queue_delay();
        self.congested_since_probe |= is_congested;
        if is_congested { Decision::Wait } else { Decision::Send }
    }

    /// Predicts when `sent` will be answered, given when the query before it is.
    fn reply_due(&self, sent: &SentQuery, previous_reply_at: f64, rtt: f64) -> f64 {
        previous_reply_at.max(sent.sent_at + rtt) + self.link.transmission_time(sent.bytes)
    }

    /// After an echo, keeps the link idle so that further probes can confirm the loss. Returns `None` if the last reply
    /// was not an echo, or if the time for the next echo has passed.
    fn decide_after_echo(&self, now: f64, rtt: f64) -> Option<Decision> {
        let stagger = ECHO_PROBE_STAGGER * f64::from(self.consecutive_echoes.checked_sub(1)?);
        if self.last_probe_at >= self.last_reply_at {
            (now < self.last_probe_at + rtt + ECHO_TOLERANCE).then_some(Decision::Wait)
        } else if now > self.last_frame_at + MAX_FRAME_GAP_AFTER_ECHO {
            Some(Decision::Send)
        } else if now < self.last_reply_at + stagger {
            Some(Decision::Wait)
        } else {
            Some(Decision::Probe)
        }
    }

    /// Handles an overdue reply. Either the link has slowed or stopped, or the reply is lost, and probes tell which.
    fn decide_after_timeout(&mut self, now: f64) -> Decision {
        self.congested_since_probe = true;
        // Only probes are unanswered. Every frame has arrived, so there is nothing to wait for.
        if self.in_flight.bytes() == 0 {
            if !self.in_flight.terminal_answers_fences {
                self.in_flight.queries.clear();
            }
            self.rtt_is_suspect = false;
            return Decision::Send;
        }
        let since_reply = now - self.last_reply_at;
        let probe_interval = (MIN_TIMEOUT_PROBE_INTERVAL + since_reply / 2.0).min(MAX_TIMEOUT_PROBE_INTERVAL);
        if self.is_keepalive_due(now) {
            Decision::Send
        } else if now - self.last_probe_at > probe_interval {
            Decision::Probe
        } else {
            Decision::Wait
        }
    }

    /// Whether a frame should be sent although a reply is overdue, so that the picture keeps moving.
    fn is_keepalive_due(&self, now: f64) -> bool {
        let since_reply = now - self.last_reply_at;
        let since_frame = now - self.last_frame_at;
        let frame_time = self.last_frame_bytes as f64 / KEEPALIVE_BANDWIDTH;
        let is_link_silent = since_reply.min(since_frame) > KEEPALIVE_INTERVAL.max(frame_time);
        // After a lost fence, replies keep coming but never catch up, so a small frame does not wait for silence.
        let is_small_frame_due = since_frame > KEEPALIVE_INTERVAL && frame_time < KEEPALIVE_INTERVAL;
        is_link_silent || is_small_frame_due
    }

    /// The longest that a frame may queue. A frame that takes longer to transmit than the jitter keeps the link busy by
    /// itself, so larger frames are allowed less.
    fn max_queue_delay(&self) -> f64 {
        (self.link.delay_margin() - 0.5 * self.link.transmission_time(self.last_frame_bytes)).max(MIN_QUEUE_DELAY)
    }

    /// Records a frame of `bytes`, and returns the queries to write after it.
    pub fn record_frame(&mut self, bytes: usize, now: Duration) -> &'static [u8] {
        let now = now.as_secs_f64();
        self.last_frame_at = now;
        self.last_frame_bytes = bytes;
        self.priority_updates_since_frame = 0;
        if self.link.rtt.is_none() && self.in_flight.queries.len() >= MAX_UNANSWERED_QUERIES {
            if self.in_flight.queries.back().is_some_and(|sent| now < sent.sent_at + UNANSWERED_QUERY_INTERVAL) {
                return b"";
            }
            self.in_flight.queries.pop_front();
        }
        // Each reply wakes the process, which is a large part of a frame's cost, so a fast link is queried less often.
        let has_low_latency = self.link.rtt.is_some_and(|rtt| rtt + self.link.transmission_time(bytes) < LOW_LATENCY);
        if has_low_latency
            && self.in_flight.is_empty()
            && self.link.has_bandwidth_estimate()
            && !self.link.gauge.would_learn_from(bytes)
            && now < self.in_flight.last_query_at + LOW_LATENCY_QUERY_INTERVAL
        {
            return b"";
        }
        let is_fence_due = !self.in_flight.is_empty() && now > self.in_flight.last_fence_at + FENCE_INTERVAL;
        self.in_flight.push(bytes, now, if is_fence_due { Fence::Include } else { Fence::Omit })
    }

    /// What the replies have shown of the link. A terminal that never replies is taken to have no limit.
    pub fn capacity(&self, now: Duration) -> Capacity {
        let is_silent = self.link.rtt.is_none() && now.as_secs_f64() > self.started_at + FIRST_REPLY_TIMEOUT;
        if is_silent { Capacity::UNLIMITED } else { self.link.gauge.capacity() }
    }

    /// Whether the first frame is still on its way, so that the time for another cannot be predicted yet.
    pub fn awaits_first_estimate(&self, now: Duration) -> bool {
        let may_come = now.as_secs_f64() < self.started_at + FIRST_REPLY_TIMEOUT;
        may_come && !self.link.has_bandwidth_estimate() && self.in_flight.bytes() > 0
    }

    /// Whether a few urgent bytes should be written now, rather than with the next frame.
    pub fn allows_priority_update(&self) -> bool {
        self.priority_updates_since_frame < MAX_PRIORITY_UPDATES
            && self.link.transmission_time(self.last_frame_bytes) > SLOW_FRAME_TIME
    }

    /// Records a priority update of `bytes`, and returns the queries to write after it.
    pub fn record_priority_update(&mut self, bytes: usize, now: Duration) -> &'static [u8] {
        self.priority_updates_since_frame += 1;
        self.in_flight.push(bytes, now.as_secs_f64(), Fence::Omit)
    }

    /// Records a probe, and returns its queries.
    pub fn probe(&mut self, now: Duration) -> &'static [u8] {
        self.last_probe_at = now.as_secs_f64();
        self.congested_since_probe = false;
        self.in_flight.push(0, self.last_probe_at, Fence::Include)
    }

    /// Records that the terminal has answered a query of this kind. The reply may have waited for `unread_time`.
    pub fn record_reply(&mut self, query: Query, unread_time: Duration, now: Duration) {
        match query {
            Query::Fence => self.record_fence_reply(now.as_secs_f64()),
            Query::Cursor => self.record_cursor_reply(unread_time.as_secs_f64(), now.as_secs_f64()),
        }
    }

    fn record_fence_reply(&mut self, now: f64) {
        let lost_replies = self.in_flight.acknowledge_fence();
        if lost_replies > 0 {
            // The loss explains any reply that seemed late.
            self.last_reply_at = now;
            self.rtt_is_suspect = false;
        }
    }

    fn record_cursor_reply(&mut self, unread_time: f64, now: f64) {
        let oldest = self.in_flight.queries.pop_front();
        if self.is_echo(now) {
            // An echo is not sampled. Our own wait would count as transmission time, and lengthen the next wait.
            self.consecutive_echoes += 1;
        } else {
            self.consecutive_echoes = 0;
            match oldest {
                Some(probe) if probe.is_probe() => self.rtt_is_suspect = self.link.sample_probe(probe, now),
                Some(frame) => self.link.sample_frame(frame, self.last_reply_at, unread_time, now),
                None => {}
            }
        }
        if self.consecutive_echoes == ECHOES_TO_CONFIRM_LOSS {
            self.in_flight.queries.clear();
            self.consecutive_echoes = 0;
            self.rtt_is_suspect = false;
        }
        self.last_reply_at = now;
    }

    /// Whether a reply that was matched with an older query has the timing of a reply to the last probe.
    fn is_echo(&self, now: f64) -> bool {
        let (Some(newest), Some(rtt)) = (self.in_flight.queries.back(), self.link.rtt) else { return false };
        newest.is_probe() && newest.sent_at >= self.last_reply_at && (now - newest.sent_at - rtt).abs() < ECHO_TOLERANCE
    }

    /// Whether a reply may still come.
    pub fn awaits_replies(&self) -> bool {
        let terminal_may_reply = self.link.rtt.is_some() || self.last_frame_at < self.started_at + FIRST_REPLY_TIMEOUT;
        !self.in_flight.is_empty() && terminal_may_reply
    }

    /// The time until which to wait for the last replies before restoring the terminal.
    pub fn drain_deadline(&self, now: Duration) -> Duration {
        if self.link.rtt.is_some() {
            return now + DRAIN_TIMEOUT;
        }
        (now + DRAIN_TIMEOUT_BEFORE_FIRST_REPLY).min(Duration::from_secs_f64(self.started_at + FIRST_REPLY_TIMEOUT))
    }
}
