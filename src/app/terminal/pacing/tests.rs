//! Tests the pacer against a simulated link and clock.

use std::collections::VecDeque;

use super::*;

/// The duration of a PAL video field, in seconds.
const FIELD: f64 = 0.020032;

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub kbit: f64,
    pub one_way_delay: f64,
    pub jitter: f64,
    /// The fraction of replies to cursor queries that are lost.
    pub cursor_loss: f64,
    /// The fraction of replies to fences that are lost.
    pub fence_loss: f64,
    pub frame_bytes: usize,
}

pub(super) const FAST: Link =
    Link { kbit: 10_000.0, one_way_delay: 0.1, jitter: 0.0, cursor_loss: 0.0, fence_loss: 0.0, frame_bytes: 600 };
pub(super) const MODEM: Link = Link { kbit: 56.0, ..FAST };

pub(super) struct Simulation {
    pub pacer: Pacer,
    pub now: f64,
    link_free_at: f64,
    replies: VecDeque<(f64, Query)>,
    random: u64,
}

#[derive(Debug)]
struct Results {
    fps: f64,
    /// The longest time from pressing a key to seeing a frame that was drawn after the key arrived.
    lag: f64,
}

impl Simulation {
    pub fn start(link: Link) -> Self {
        let pacer = Pacer::new(Duration::ZERO);
        let mut simulation = Self { pacer, now: 0.0, link_free_at: 0.0, replies: VecDeque::new(), random: 1 };
        let queries = simulation.pacer.probe(Duration::ZERO);
        simulation.write(link, 0, queries);
        simulation
    }

    /// Returns a number from 0 to 1, from a linear congruential generator.
    fn random(&mut self) -> f64 {
        self.random = self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.random >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Returns when the bytes reach the terminal.
    pub fn write(&mut self, link: Link, bytes: usize, queries: &[u8]) -> f64 {
        self.link_free_at = self.link_free_at.max(self.now) + (bytes + 50) as f64 * 8.0 / (link.kbit * 1000.0);
        let arrival = self.link_free_at + link.one_way_delay;
        let reply_at = arrival + link.one_way_delay + link.jitter * self.random();
        let reply_at = self.replies.back().map_or(reply_at, |last| reply_at.max(last.0));
        let candidates = [
            (queries.starts_with(b"\x1b[c"), Query::Fence, link.fence_loss),
            (!queries.is_empty(), Query::Cursor, link.cursor_loss),
        ];
        for (was_sent, query, loss) in candidates {
            if was_sent && self.random() >= loss {
                self.replies.push_back((reply_at, query));
            }
        }
        arrival
    }

    /// Goes on to the top of the next field, and returns whether a frame may be sent there.
    pub fn pass_field(&mut self, link: Link) -> Decision {
        let time = Duration::from_secs_f64;
        let next_field = self.now + FIELD;
        let decision = self.pacer.decide(time(self.now), time(next_field));
        if decision == Decision::Probe {
            let queries = self.pacer.probe(time(self.now));
            self.write(link, 0, queries);
        }
        while let Some(&(at, query)) = self.replies.front().filter(|reply| reply.0 <= next_field) {
            self.replies.pop_front();
            self.pacer.record_reply(query, Duration::ZERO, time(at));
        }
        self.now = next_field;
        decision
    }

    fn run(&mut self, link: Link, seconds: f64) -> Results {
        let time = Duration::from_secs_f64;
        let end = self.now + seconds;
        let mut last_drawn = self.now;
        let mut frames = 0;
        let mut lag = 0.0f64;
        while self.now < end {
            let decision = self.pass_field(link);
            let next_field = self.now;
            if decision == Decision::Send {
                let bytes = (link.frame_bytes as f64 * (0.8 + 0.4 * self.random())) as usize;
                let queries = self.pacer.record_frame(bytes, time(next_field));
                lag = lag.max(self.write(link, bytes, queries) - last_drawn + link.one_way_delay);
                last_drawn = next_field;
                frames += 1;
            }
        }
        Results { fps: f64::from(frames) / seconds, lag }
    }

    /// Runs for `warm_up` seconds, and then returns the results of the next `seconds`.
    fn run_after_warm_up(&mut self, link: Link, warm_up: f64, seconds: f64) -> Results {
        self.run(link, warm_up);
        self.run(link, seconds)
    }
}

#[track_caller]
fn check(results: Results, min_fps: f64, max_lag: f64) {
    assert!(results.fps >= min_fps && results.lag <= max_lag, "{results:?}");
}

#[test]
fn a_modem_is_saturated_with_little_lag_for_an_hour() {
    check(Simulation::start(MODEM).run_after_warm_up(MODEM, 3.0, 3600.0), 9.5, 0.55);
}

#[test]
fn a_fast_link_gets_every_frame_however_far() {
    for one_way_delay in [0.0001, 0.1, 0.4] {
        let link = Link { one_way_delay, ..FAST };
        check(Simulation::start(link).run_after_warm_up(link, 3.0, 20.0), 49.5, 2.0 * one_way_delay + 0.05);
    }
}

#[test]
fn every_rate_and_frame_size_fills_the_link_with_a_short_queue() {
    for kbit in [9.6, 56.0, 128.0, 256.0, 1000.0] {
        for frame_bytes in [150, 600, 2500, 6000] {
            let link = Link { kbit, frame_bytes, ..FAST };
            let per_frame = (frame_bytes + 50) as f64 * 8.0 / (kbit * 1000.0);
            let results = Simulation::start(link).run_after_warm_up(link, 10.0 + 3.0 * per_frame, 200.0);
            check(results, 0.85 * per_frame.recip().min(49.9), 0.4 + 2.6 * per_frame);
        }
    }
}

#[test]
fn a_fall_and_a_rise_in_rate_are_followed() {
    for moment in 0..20 {
        let mut simulation = Simulation::start(FAST);
        simulation.run(FAST, 5.0 + 0.13 * f64::from(moment));
        check(simulation.run_after_warm_up(MODEM, 4.0, 5.0), 9.0, 0.6);
        check(simulation.run_after_warm_up(FAST, 2.0, 5.0), 48.0, 0.35);
    }
}

#[test]
fn a_low_latency_link_that_slows_is_followed_despite_few_queries() {
    let [near, slow] = [FAST, MODEM].map(|link| Link { one_way_delay: 0.001, ..link });
    let mut simulation = Simulation::start(near);
    check(simulation.run_after_warm_up(near, 1.0, 5.0), 49.5, 0.05);
    check(simulation.run(slow, 3.0), 9.0, 1.0);
    check(simulation.run(slow, 10.0), 9.0, 0.4);
}

#[test]
fn a_longer_route_is_not_taken_for_a_full_link() {
    let near = Link { one_way_delay: 0.01, ..FAST };
    let mut simulation = Simulation::start(near);
    simulation.run(near, 5.0);
    check(simulation.run_after_warm_up(Link { one_way_delay: 0.2, ..FAST }, 6.0, 10.0), 48.0, 0.55);
}

#[test]
fn jitter_costs_few_frames_and_little_lag() {
    let [fast, modem] = [FAST, MODEM].map(|link| Link { jitter: 0.1, ..link });
    check(Simulation::start(fast).run_after_warm_up(fast, 3.0, 60.0), 42.0, 0.5);
    check(Simulation::start(modem).run_after_warm_up(modem, 3.0, 600.0), 9.0, 0.8);
}

#[test]
fn lost_replies_do_not_add_up() {
    let [fast, modem] = [FAST, MODEM].map(|link| Link { cursor_loss: 0.1, fence_loss: 0.1, ..link });
    let without_fences = Link { cursor_loss: 0.05, fence_loss: 1.0, one_way_delay: 0.001, ..FAST };
    for (link, min_fps, max_lag) in [(fast, 35.0, 1.5), (modem, 7.0, 1.8), (without_fences, 20.0, 2.5)] {
        check(Simulation::start(link).run_after_warm_up(link, 3.0, 120.0), min_fps, max_lag);
        for seed in 2..12 {
            let mut simulation = Simulation { random: 7919 * seed, ..Simulation::start(link) };
            check(simulation.run_after_warm_up(link, 3.0, 120.0), min_fps, max_lag);
        }
    }
}

#[test]
fn a_backlog_is_not_taken_for_lost_replies() {
    for frame_bytes in [1900, 2500] {
        let [fast, modem] = [FAST, MODEM].map(|link| Link { frame_bytes, ..link });
        for moment in 0..100 {
            let mut simulation = Simulation::start(fast);
            simulation.run(fast, 3.0 + 0.037 * f64::from(moment));
            check(simulation.run_after_warm_up(modem, 7.0, 8.0), 2.0, 1.2);
        }
    }
}

#[test]
fn keepalive_frames_are_sent_until_replies_resume() {
    let mut simulation = Simulation::start(FAST);
    simulation.run(FAST, 5.0);
    let silent = simulation.run_after_warm_up(Link { cursor_loss: 1.0, fence_loss: 1.0, ..FAST }, 1.0, 10.0);
    assert!((0.5..1.0).contains(&silent.fps), "{silent:?}");
    check(simulation.run_after_warm_up(FAST, 4.0, 5.0), 45.0, 0.4);
}

#[test]
fn a_terminal_that_never_answers_gets_every_frame() {
    let silent = Link { cursor_loss: 1.0, fence_loss: 1.0, ..FAST };
    let mut simulation = Simulation::start(silent);
    check(simulation.run_after_warm_up(silent, 1.5, 600.0), 49.9, 0.25);
    assert!(simulation.pacer.in_flight.queries.len() <= MAX_UNANSWERED_QUERIES && !simulation.pacer.awaits_replies());
}

#[test]
fn only_a_slow_link_takes_priority_updates_and_only_two_a_frame() {
    for (link, expected) in [(FAST, 0), (MODEM, 2)] {
        let mut simulation = Simulation::start(link);
        simulation.run(link, 5.0);
        let now = Duration::from_secs_f64(simulation.now);
        let pacer = &mut simulation.pacer;
        for _ in 0..2 {
            let mut updates = 0;
            for _ in 0..9 {
                if pacer.allows_priority_update() && !pacer.record_priority_update(80, now).is_empty() {
                    updates += 1;
                }
            }
            assert_eq!(updates, expected);
            pacer.record_frame(link.frame_bytes, now);
        }
    }
}
