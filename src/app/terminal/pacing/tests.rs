//! The pacer against a simulated link, on a scripted clock.

use std::collections::VecDeque;

use super::*;

const FIELD: f64 = 0.020032;

#[derive(Clone, Copy)]
struct Link {
    kbit: f64,
    one_way: f64,
    jitter: f64,
    /// The share of cursor replies, and of fence replies, that never come.
    loss: (f64, f64),
    frame_bytes: usize,
}

const FAST: Link = Link { kbit: 10_000.0, one_way: 0.1, jitter: 0.0, loss: (0.0, 0.0), frame_bytes: 600 };
const MODEM: Link = Link { kbit: 56.0, ..FAST };

struct Simulation {
    pacer: Pacer,
    now: f64,
    link_free_at: f64,
    replies: VecDeque<(f64, Query)>,
    random: u64,
}

/// Frames a second, and the longest time from pressing a key to seeing a frame that was drawn after it arrived.
#[derive(Debug)]
struct Figures {
    fps: f64,
    lag: f64,
}

impl Simulation {
    fn start(link: Link) -> Self {
        let pacer = Pacer::new(Duration::ZERO);
        let mut simulation = Self { pacer, now: 0.0, link_free_at: 0.0, replies: VecDeque::new(), random: 1 };
        let queries = simulation.pacer.probe(Duration::ZERO);
        simulation.write(link, 0, queries);
        simulation
    }

    fn random(&mut self) -> f64 {
        self.random = self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.random >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Returns when the bytes reach the terminal.
    fn write(&mut self, link: Link, bytes: usize, queries: &[u8]) -> f64 {
        self.link_free_at = self.link_free_at.max(self.now) + (bytes + 50) as f64 * 8.0 / (link.kbit * 1000.0);
        let arrival = self.link_free_at + link.one_way;
        let back = arrival + link.one_way + link.jitter * self.random();
        let back = self.replies.back().map_or(back, |last| back.max(last.0));
        let asked = [
            (queries.starts_with(b"\x1b[c"), Query::Fence, link.loss.1),
            (!queries.is_empty(), Query::Cursor, link.loss.0),
        ];
        for (is_asked, query, loss) in asked {
            if is_asked && self.random() >= loss {
                self.replies.push_back((back, query));
            }
        }
        arrival
    }

    fn run(&mut self, link: Link, seconds: f64) -> Figures {
        let time = Duration::from_secs_f64;
        let (end, mut last_drawn, mut frames, mut lag) = (self.now + seconds, self.now, 0, 0.0f64);
        while self.now < end {
            let top = self.now + FIELD;
            let verdict = self.pacer.verdict(time(self.now), time(top));
            if verdict == Verdict::Probe {
                let queries = self.pacer.probe(time(self.now));
                self.write(link, 0, queries);
            }
            while let Some(&(at, query)) = self.replies.front().filter(|reply| reply.0 <= top) {
                self.replies.pop_front();
                self.pacer.reply(query, time(at));
            }
            self.now = top;
            if verdict == Verdict::Send {
                let bytes = (link.frame_bytes as f64 * (0.8 + 0.4 * self.random())) as usize;
                let queries = self.pacer.frame(bytes, time(top));
                lag = lag.max(self.write(link, bytes, queries) - last_drawn + link.one_way);
                (last_drawn, frames) = (top, frames + 1);
            }
        }
        Figures { fps: f64::from(frames) / seconds, lag }
    }

    /// The figures over `seconds`, after `settling` on the same link.
    fn settled(&mut self, link: Link, settling: f64, seconds: f64) -> Figures {
        self.run(link, settling);
        self.run(link, seconds)
    }
}

#[track_caller]
fn check(figures: Figures, least_fps: f64, most_lag: f64) {
    assert!(figures.fps >= least_fps && figures.lag <= most_lag, "{figures:?}");
}

#[test]
fn a_modem_is_filled_and_stays_fresh_for_an_hour() {
    check(Simulation::start(MODEM).settled(MODEM, 3.0, 3600.0), 9.5, 0.55);
}

#[test]
fn a_fast_link_gets_every_frame_however_far() {
    for one_way in [0.0001, 0.1, 0.4] {
        let link = Link { one_way, ..FAST };
        check(Simulation::start(link).settled(link, 3.0, 20.0), 49.5, 2.0 * one_way + 0.05);
    }
}

#[test]
fn every_rate_and_frame_size_fills_the_link_with_a_short_queue() {
    for kbit in [9.6, 56.0, 128.0, 256.0, 1000.0] {
        for frame_bytes in [150, 600, 2500, 6000] {
            let link = Link { kbit, frame_bytes, ..FAST };
            let per_frame = (frame_bytes + 50) as f64 * 8.0 / (kbit * 1000.0);
            let figures = Simulation::start(link).settled(link, 10.0 + 3.0 * per_frame, 200.0);
            check(figures, 0.85 * per_frame.recip().min(49.9), 0.4 + 2.6 * per_frame);
        }
    }
}

#[test]
fn a_fall_and_a_rise_in_rate_are_followed() {
    for moment in 0..20 {
        let mut simulation = Simulation::start(FAST);
        simulation.run(FAST, 5.0 + 0.13 * f64::from(moment));
        check(simulation.settled(MODEM, 4.0, 5.0), 9.0, 0.6);
        check(simulation.settled(FAST, 2.0, 5.0), 48.0, 0.35);
    }
}

#[test]
fn a_near_link_that_slows_is_followed_though_it_is_seldom_asked() {
    let [near, slow] = [FAST, MODEM].map(|link| Link { one_way: 0.001, ..link });
    let mut simulation = Simulation::start(near);
    check(simulation.settled(near, 1.0, 5.0), 49.5, 0.05);
    check(simulation.run(slow, 3.0), 9.0, 1.0);
    check(simulation.run(slow, 10.0), 9.0, 0.4);
}

#[test]
fn a_longer_route_is_not_taken_for_a_full_link() {
    let near = Link { one_way: 0.01, ..FAST };
    let mut simulation = Simulation::start(near);
    simulation.run(near, 5.0);
    check(simulation.settled(Link { one_way: 0.2, ..FAST }, 6.0, 10.0), 48.0, 0.55);
}

#[test]
fn jitter_costs_few_frames_and_little_lag() {
    let [fast, modem] = [FAST, MODEM].map(|link| Link { jitter: 0.1, ..link });
    check(Simulation::start(fast).settled(fast, 3.0, 60.0), 42.0, 0.5);
    check(Simulation::start(modem).settled(modem, 3.0, 600.0), 9.0, 0.8);
}

#[test]
fn lost_replies_do_not_add_up() {
    let [fast, modem] = [FAST, MODEM].map(|link| Link { loss: (0.1, 0.1), ..link });
    let without_fences = Link { loss: (0.05, 1.0), one_way: 0.001, ..FAST };
    for (link, least_fps, most_lag) in [(fast, 35.0, 1.5), (modem, 7.0, 1.8), (without_fences, 20.0, 2.5)] {
        check(Simulation::start(link).settled(link, 3.0, 120.0), least_fps, most_lag);
        for seed in 2..12 {
            let mut simulation = Simulation { random: 7919 * seed, ..Simulation::start(link) };
            check(simulation.settled(link, 3.0, 120.0), least_fps, most_lag);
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
            check(simulation.settled(modem, 7.0, 8.0), 2.0, 1.2);
        }
    }
}

#[test]
fn a_spell_without_replies_trickles_and_then_recovers() {
    let mut simulation = Simulation::start(FAST);
    simulation.run(FAST, 5.0);
    let mute = simulation.settled(Link { loss: (1.0, 1.0), ..FAST }, 1.0, 10.0);
    assert!((0.5..1.0).contains(&mute.fps), "{mute:?}");
    check(simulation.settled(FAST, 4.0, 5.0), 45.0, 0.4);
}

#[test]
fn a_terminal_that_never_answers_gets_every_frame() {
    let mute = Link { loss: (1.0, 1.0), ..FAST };
    let mut simulation = Simulation::start(mute);
    check(simulation.settled(mute, 1.5, 600.0), 49.9, 0.25);
    assert!(simulation.pacer.flight.sent.len() <= MAX_UNANSWERED && !simulation.pacer.awaits_replies());
}

#[test]
fn only_a_slow_link_takes_asides_and_only_two_a_frame() {
    for (link, expected) in [(FAST, 0), (MODEM, 2)] {
        let mut simulation = Simulation::start(link);
        simulation.run(link, 5.0);
        let (pacer, now) = (&mut simulation.pacer, Duration::from_secs_f64(simulation.now));
        for _ in 0..2 {
            let asides = (0..9).filter(|_| pacer.has_room_for_aside() && !pacer.aside(80, now).is_empty());
            assert_eq!(asides.count(), expected);
            pacer.frame(link.frame_bytes, now);
        }
    }
}
