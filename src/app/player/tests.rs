//! The frame loop on a scripted clock.

use ratatui::layout::{Rect, Size};
use ratatui::widgets::Widget;

use super::script::{Script, bird, text};
use super::*;
use crate::amiga::VideoStandard;
use crate::app::event::Command;
use crate::render::View;
use crate::viewer::{Action, Resolution};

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
fn the_first_picture_does_not_wait_for_a_field() {
    let (at, screen) = &Script::new(80, 24, []).play(frames(2)).shown[0];
    assert!(at.is_zero() && screen.starts_with(&frame(0)), "{at:?}\n{screen}");
}

#[test]
fn each_field_shows_the_frame_drawn_before_it_with_one_wait() {
    let script = Script::new(80, 24, []).play(frames(300));
    assert_eq!((script.shown[1..].len(), script.waits), (300, 300));
    for (number, (at, screen)) in (0..).zip(&script.shown[1..]) {
        assert_eq!(*at, VideoStandard::Pal.top_of_field(number + 1));
        assert!(screen.starts_with(&frame(number)), "frame {number}:\n{screen}");
    }
}

#[test]
fn a_late_loop_drops_frames_and_keeps_the_speed() {
    let script = Script { cost: Duration::from_millis(50), ..Script::new(80, 24, []) }.play(frames(100));
    assert_eq!(script.shown.len(), 35);
    for (number, (at, screen)) in (2..99).step_by(3).zip(&script.shown[1..]) {
        assert_eq!(*at, VideoStandard::Pal.top_of_field(number + 1));
        assert!(screen.starts_with(&frame(number)), "frame {number}:\n{screen}");
    }
}

#[test]
fn a_busy_link_gets_the_newest_frame_and_is_named() {
    let script = Script { admit_every: 5, ..Script::new(80, 24, []) }.play(frames(100));
    assert!(script.shown[4].1.starts_with(&frame(19)));
    assert!(script.last().contains("10 fps (slow link)"), "{}", script.last());
}

#[test]
fn a_paused_loop_sleeps_and_resumes_where_it_was() {
    let script = Script::new(80, 24, [(90, PAUSE), (60_000, PAUSE), (60_025, Command::Quit)]).play(Options::default());
    assert!(script.waits < 12, "{} waits", script.waits);
    assert!(script.shown[5].1.starts_with(&frame(4)) && script.shown[5].1.contains("paused at frame 4"));
    assert!(script.shown[6].1.starts_with(&frame(5)));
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
    assert!(script.shown[2].0 <= Duration::from_millis(121) && script.shown[2].1 != script.shown[1].1);
    assert!((10..40).contains(&script.shown.len()));
    assert_eq!(script.last(), script.shown[1].1);
}

#[test]
fn speed_keys_scale_the_motion() {
    let faster = Command::Act(Action::Faster);
    let script = Script::new(80, 24, [(1, faster), (2, faster)]).play(frames(41));
    assert!(script.shown[1..].len() == 11 && script.last().starts_with(&frame(40)));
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
