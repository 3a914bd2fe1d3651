//! The frame loop on a scripted clock.

use std::collections::VecDeque;

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::widgets::Widget;

use super::*;
use crate::amiga::{Beam, VideoStandard};
use crate::app::event::Command;
use crate::app::export;
use crate::model::Model;
use crate::render::View;
use crate::viewer::{Action, Resolution};

struct Script {
    now: Duration,
    size: Size,
    events: VecDeque<(Duration, Event)>,
    /// How long presenting a frame takes.
    cost: Duration,
    /// Only every so many frames are admitted.
    admit_every: usize,
    asked: usize,
    waits: usize,
    shown: Vec<(Duration, String)>,
    /// Where each picture went, and the rows that were offered ahead of frames.
    areas: Vec<Rect>,
    rows: Vec<(Duration, String)>,
    cell: Option<Size>,
}

impl Script {
    fn new(width: u16, height: u16, events: impl IntoIterator<Item = (u64, Command)>) -> Self {
        let events = events.into_iter().map(|(at, key)| (Duration::from_millis(at), Event::Key(key.into()))).collect();
        let (now, cost, asked, waits, shown, areas, rows, cell) = Default::default();
        Self {
            now,
            size: Size::new(width, height),
            events,
            cost,
            admit_every: 1,
            asked,
            waits,
            shown,
            areas,
            rows,
            cell,
        }
    }

    fn play(mut self, options: Options) -> Self {
        assert_eq!(Player::new(bird(), options).run(&mut self).unwrap(), Ending::Quit);
        self
    }

    fn last(&self) -> &str {
        &self.shown.last().unwrap().1
    }
}

impl Beam for Script {
    type Interrupt = Event;

    fn now(&self) -> Duration {
        self.now
    }

    fn wait(&mut self, until: Option<Duration>) -> io::Result<Option<Event>> {
        self.waits += 1;
        let due = self.events.front().is_some_and(|event| until.is_none_or(|until| event.0 <= until));
        let event = due.then(|| self.events.pop_front()).flatten();
        self.now = self.now.max(event.as_ref().map(|event| event.0).or(until).expect("the script has an end"));
        Ok(event.map(|event| event.1))
    }
}

impl Host for Script {
    fn size(&self) -> Size {
        self.size
    }

    fn admit(&mut self, _: Duration) -> io::Result<Admission> {
        self.asked += 1;
        Ok(if self.asked.is_multiple_of(self.admit_every) { Admission::Send } else { Admission::LinkBusy })
    }

    fn cell_in_pixels(&self) -> Option<Result<Size, &'static str>> {
        self.cell.map(Ok)
    }

    fn present_row(&mut self, row: u16, words: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        self.rows.push((self.now, text(self.size, words).lines().nth(row.into()).unwrap().into()));
        Ok(())
    }

    fn present(&mut self, picture: Picture, words: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        self.areas.push(picture.area);
        let paint = |buffer: &mut Buffer| {
            picture.paint(buffer);
            words(buffer);
        };
        self.shown.push((self.now, text(self.size, paint)));
        self.now += self.cost;
        Ok(())
    }
}

fn text(size: Size, paint: impl FnOnce(&mut Buffer)) -> String {
    let (mut buffer, mut bytes) = (Buffer::empty(size.into()), Vec::new());
    paint(&mut buffer);
    export::write_text(&buffer, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn bird() -> Viewer {
    Viewer::new(Model::built_in("bird").unwrap())
}

fn frame(number: u64) -> String {
    let mut viewer = bird();
    viewer.seek(number);
    text(Size::new(80, 23), |buffer| viewer.widget().render(buffer.area, buffer))
}

fn frames(count: u64) -> Options {
    Options { frames: Some(count), ..Options::default() }
}

const PAUSE: Command = Command::Act(Action::TogglePause);

#[test]
fn each_field_shows_the_frame_drawn_before_it_with_one_wait() {
    let script = Script::new(80, 24, []).play(frames(300));
    assert_eq!((script.shown.len(), script.waits), (300, 300));
    for (number, (at, screen)) in (0..).zip(&script.shown) {
        assert_eq!(*at, VideoStandard::Pal.top_of_field(number + 1));
        assert!(screen.starts_with(&frame(number)), "frame {number}:\n{screen}");
    }
}

#[test]
fn a_late_loop_drops_frames_and_keeps_the_speed() {
    let script = Script { cost: Duration::from_millis(50), ..Script::new(80, 24, []) }.play(frames(100));
    assert_eq!(script.shown.len(), 34);
    for (number, (at, screen)) in (0..).step_by(3).zip(&script.shown) {
        assert_eq!(*at, VideoStandard::Pal.top_of_field(number + 1));
        assert!(screen.starts_with(&frame(number)), "frame {number}:\n{screen}");
    }
}

#[test]
fn a_busy_link_gets_the_newest_frame_and_is_named() {
    let script = Script { admit_every: 5, ..Script::new(80, 24, []) }.play(frames(100));
    assert!(script.shown[3].1.starts_with(&frame(19)));
    assert!(script.last().contains("10 fps (slow link)"), "{}", script.last());
}

#[test]
fn a_paused_loop_sleeps_and_resumes_where_it_was() {
    let script = Script::new(80, 24, [(90, PAUSE), (60_000, PAUSE), (60_025, Command::Quit)]).play(Options::default());
    assert!(script.waits < 12, "{} waits", script.waits);
    assert!(script.shown[4].1.starts_with(&frame(4)) && script.shown[4].1.contains("paused at 4"));
    assert!(script.shown[5].1.starts_with(&frame(5)));
}

#[test]
fn stepping_back_from_the_start_shows_the_loops_last_frame() {
    let script =
        Script::new(80, 24, [(1, Command::Act(Action::Step(-1))), (500, Command::Quit)]).play(Options::default());
    assert!(script.last().starts_with(&frame(1799)));
}

#[test]
fn a_key_shows_in_the_next_field_and_the_camera_glides_and_comes_home() {
    let keys = [
        (1, PAUSE),
        (100, Command::Act(Action::Yaw(400.0))),
        (1000, Command::Act(Action::ResetCamera)),
        (2000, Command::Quit),
    ];
    let script = Script::new(80, 24, keys).play(Options::default());
    assert!(script.shown[1].0 <= Duration::from_millis(121) && script.shown[1].1 != script.shown[0].1);
    assert!((10..40).contains(&script.shown.len()));
    assert_eq!(script.last(), script.shown[0].1);
}

#[test]
fn speed_keys_scale_the_motion() {
    let faster = Command::Act(Action::Faster);
    let script = Script::new(80, 24, [(1, faster), (2, faster)]).play(frames(41));
    assert!(script.shown.len() == 11 && script.last().starts_with(&frame(40)));
}

#[test]
fn a_screensaver_ends_on_any_key_and_a_duration_ends_a_pause() {
    let saver =
        Script::new(80, 24, [(100, Command::Unbound)]).play(Options { screensaver: true, ..Options::default() });
    assert!(saver.now == Duration::from_millis(100) && !saver.last().contains("help"));
    let duration = Some(Duration::from_secs(3));
    assert_eq!(Some(Script::new(80, 24, [(1, PAUSE)]).play(Options { duration, ..Options::default() }).now), duration);
}

#[test]
fn status_bar_and_help() {
    insta::assert_snapshot!("status_80x24", Script::new(80, 24, []).play(frames(60)).last());
    for (width, height) in [(80, 24), (40, 12), (1, 1), (9, 3)] {
        let script = Script::new(width, height, [(1, PAUSE), (50, Command::Help), (200, Command::Quit)]);
        insta::assert_snapshot!(format!("help_{width}x{height}"), script.play(Options::default()).last());
    }
}

#[test]
fn the_help_turns_through_every_row_and_then_closes() {
    for (width, height, pages) in [(80, 24, 1), (80, 20, 2), (40, 12, 5), (44, 7, 9)] {
        let keys = (1..=pages + 1).map(|press| (100 * press, Command::Help));
        let script = Script::new(width, height, [(1, PAUSE)].into_iter().chain(keys).chain([(9000, Command::Quit)]));
        let script = script.play(Options::default());
        let screens = Vec::from_iter(script.shown.iter().map(|shown| shown.1.as_str()));
        assert_eq!(screens.iter().filter(|screen| screen.contains("Keys")).count() as u64, pages, "{width}x{height}");
        assert_eq!(screens.iter().filter(|screen| screen.contains("? more")).count() as u64, pages - 1);
        assert_eq!(script.last(), screens[0]);
        let words = Vec::from_iter(screens.iter().flat_map(|screen| screen.split_whitespace())).join(" ");
        for (keys, meaning) in crate::app::keys::help_rows(|_| true) {
            assert!(words.contains(&format!("{keys} {meaning}")), "{width}x{height}: {keys} {meaning}");
        }
    }
}

#[test]
fn the_status_bar_answers_a_key_while_the_link_is_busy() {
    let script = Script { admit_every: 20, ..Script::new(80, 24, [(500, PAUSE), (2000, Command::Quit)]) };
    let script = script.play(Options::default());
    let [(at, row)] = &script.rows[..] else { panic!("{:?}", script.rows) };
    assert!(at.as_millis() == 500 && row.contains("paused"), "{at:?} {row}");
}

#[test]
fn a_moving_picture_shrinks_on_a_slow_link_and_is_whole_at_rest() {
    let whole = Rect::new(0, 0, 80, 24);
    let (smallest, amiga_screen) = (Rect::new(26, 7, 28, 10), Rect::new(11, 3, 58, 18));
    let cell = Some(Size::new(10, 20));
    // An image of the Amiga's screen cannot be smaller than its 320x256.
    for (cell, view, least) in
        [(None, View::Fit, smallest), (cell, View::Fit, smallest), (cell, View::Amiga, amiga_screen)]
    {
        let mut script =
            Script { admit_every: 20, cell, ..Script::new(80, 25, [(6000, PAUSE), (9000, Command::Quit)]) };
        let mut viewer = bird();
        viewer.set_view(view);
        viewer.set_resolution(Resolution::Growing);
        Player::new(viewer, Options::default()).run(&mut script).unwrap();
        assert_eq!(script.areas[..3], [whole; 3]);
        assert!(script.areas.ends_with(&[least, whole]), "{:?}", script.areas);
    }
}
