//! Tests the pacer and the fill policy together, on the simulated link.

use super::gauge::{Delivery, Gauge};
use super::tests::{FAST, Link, MODEM, Simulation};
use super::*;
use crate::app::terminal::fill_policy::{FillPolicy, FillSummary, Plan};

const FILL_BYTES: usize = 26_000;

/// A player with a picture whose line drawing costs the link's `frame_bytes`.
struct Session {
    simulation: Simulation,
    policy: FillPolicy,
    user_limit: Capacity,
    picture: u64,
    has_sent_lines: bool,
    fill_bytes_left: usize,
}

#[derive(Debug, Default)]
struct Seen {
    line_frames: u32,
    pieces: u32,
    finished_fills: u32,
    /// The longest time from pressing a key to seeing a frame that was drawn after the key arrived.
    lag: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Motion {
    Turning,
    Still,
}

impl Session {
    fn start(link: Link) -> Self {
        Self {
            simulation: Simulation::start(link),
            policy: FillPolicy::default(),
            user_limit: Capacity::UNLIMITED,
            picture: 0,
            has_sent_lines: false,
            fill_bytes_left: FILL_BYTES,
        }
    }

    fn run(&mut self, link: Link, motion: Motion, seconds: f64) -> Seen {
        let mut seen = Seen::default();
        let mut last_drawn = self.simulation.now;
        let end = last_drawn + seconds;
        while self.simulation.now < end {
            let decision = self.simulation.pass_field(link);
            let now = Duration::from_secs_f64(self.simulation.now);
            if decision != Decision::Send || self.simulation.pacer.awaits_first_estimate(now) {
                continue;
            }
            let bytes = self.encode(link, motion, now, &mut seen);
            if bytes > 0 {
                let queries = self.simulation.pacer.record_frame(bytes, now);
                seen.lag = seen.lag.max(self.simulation.write(link, bytes, queries) - last_drawn + link.one_way_delay);
            }
            last_drawn = self.simulation.now;
        }
        seen
    }

    fn encode(&mut self, link: Link, motion: Motion, now: Duration, seen: &mut Seen) -> usize {
        let is_moving = motion == Motion::Turning;
        if is_moving {
            self.picture += 1;
            self.has_sent_lines = false;
            self.fill_bytes_left = FILL_BYTES;
        }
        let fill = FillSummary { hash: self.picture, bytes: FILL_BYTES, is_moving };
        let plan = self.policy.plan(Some(fill), self.simulation.pacer.capacity(now).min(self.user_limit), now);
        if plan == Plan::Lines {
            self.fill_bytes_left = FILL_BYTES;
            let is_new = !std::mem::replace(&mut self.has_sent_lines, true);
            seen.line_frames += u32::from(is_new);
            return if is_new { link.frame_bytes } else { 0 };
        }
        let bytes = self.fill_bytes_left.min(plan.budget().unwrap_or(usize::MAX));
        self.fill_bytes_left -= bytes;
        seen.pieces += u32::from(self.fill_bytes_left > 0);
        seen.finished_fills += u32::from(bytes > 0 && self.fill_bytes_left == 0);
        bytes
    }
}

const LAN: Link = Link { kbit: 100_000.0, ..FAST };

#[test]
fn a_fast_link_turns_in_colour_at_the_full_rate_however_far() {
    for (one_way_delay, jitter, min_frames) in [(0.0001, 0.0, 495), (0.1, 0.0, 495), (0.02, 0.03, 400)] {
        let link = Link { one_way_delay, jitter, ..LAN };
        let mut session = Session::start(link);
        session.run(link, Motion::Turning, 3.0);
        let seen = session.run(link, Motion::Turning, 10.0);
        assert!(seen.finished_fills >= min_frames && seen.line_frames + seen.pieces == 0, "{jitter}: {seen:?}");
    }
}

#[test]
fn a_modem_turns_in_lines_and_rests_in_colour_and_always_answers_a_key() {
    let mut session = Session::start(MODEM);
    let first = session.run(MODEM, Motion::Still, 6.0);
    assert!(first.line_frames == 1 && first.finished_fills == 1 && first.lag <= 0.7, "{first:?}");
    for rest in [0.5, 1.3, 2.1, 6.0] {
        let turning = session.run(MODEM, Motion::Turning, 5.0);
        assert!(turning.line_frames >= 45 && turning.pieces == 0 && turning.lag <= 0.6, "{turning:?}");
        let still = session.run(MODEM, Motion::Still, rest);
        assert!(still.lag <= 0.6 && (rest < 6.0 || still.finished_fills == 1), "{still:?}");
    }
}

#[test]
fn no_rate_switches_between_lines_and_colour() {
    for kbit in [28.0, 128.0, 256.0, 512.0, 1000.0, 1700.0, 2000.0, 3500.0, 10_000.0] {
        for jitter in [0.0, 0.02] {
            let link = Link { kbit, jitter, ..FAST };
            let mut session = Session::start(link);
            session.run(link, Motion::Turning, 10.0);
            let seen = session.run(link, Motion::Turning, 60.0);
            assert!(seen.pieces == 0 && seen.line_frames.min(seen.finished_fills) == 0, "{kbit} {jitter}: {seen:?}");
        }
    }
}

#[test]
fn colour_follows_a_rise_and_a_fall_in_rate() {
    let [modem, lan] = [MODEM, LAN].map(|link| Link { one_way_delay: 0.005, ..link });
    let mut session = Session::start(modem);
    session.run(modem, Motion::Turning, 5.0);
    session.run(lan, Motion::Turning, 3.0);
    assert_eq!(session.run(lan, Motion::Turning, 5.0).line_frames, 0);
    session.run(modem, Motion::Turning, 40.0);
    let seen = session.run(modem, Motion::Turning, 5.0);
    assert!(seen.line_frames >= 40 && seen.lag <= 0.6, "{seen:?}");
}

#[test]
fn a_terminal_that_never_answers_gets_colour_unless_the_user_limits_the_rate() {
    let silent = Link { cursor_loss: 1.0, fence_loss: 1.0, ..LAN };
    let mut session = Session::start(silent);
    assert_eq!(session.run(silent, Motion::Still, 1.5).finished_fills, 1);
    assert_eq!(session.run(silent, Motion::Turning, 1.0).finished_fills, 50);
    session.user_limit = Capacity::exactly(5000.0);
    assert_eq!(session.run(silent, Motion::Turning, 1.0).line_frames, 50);
    let still = session.run(silent, Motion::Still, 2.0);
    assert!(still.pieces >= 40 && still.finished_fills == 1, "{still:?}");
}

#[test]
fn slow_drawing_is_not_taken_for_a_slow_link() {
    let mut gauge = Gauge::default();
    for _ in 0..5 {
        let bytes = (0.12 * gauge.capacity().proven_rate) as usize;
        gauge.sample(Delivery { bytes, transmission_time: 0.3, delay: 0.3, unread_time: 0.3 }, 0.0);
    }
    assert!(gauge.capacity().proven_rate > 1e6 && gauge.capacity().max_rate.is_infinite());
}
