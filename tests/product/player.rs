//! The real binary on a real pty.

use std::time::Duration;

use rustix::process::Signal;

use crate::support::meshes::Shape;
use crate::support::picture::{braille_dots, extent};
use crate::support::player::{play, until_picture};
use crate::support::pty::{Terminal, command};
use crate::support::{Folder, WIREBIRD, run, sh, text};

fn shell() -> Terminal {
    let mut terminal = Terminal::start(command("sh").arg("-i").env("PS1", "ready> "), 80, 24);
    terminal.until_shown("ready>");
    terminal
}

#[test]
fn the_bird_flies_and_pauses_in_silence() {
    let mut terminal = play("");
    terminal.until_frames(10);
    assert!(terminal.emulator.screen().alternate_screen() && !terminal.has_its_first_settings());
    terminal.press(" ");
    terminal.until_shown("paused");
    // A speed key changes only the status bar. Once that shows, every earlier frame has arrived too.
    terminal.press(">");
    terminal.until_shown("2x");
    terminal.until("the end of that frame", Terminal::is_between_frames);
    let frames = terminal.frames.len();
    terminal.press("7");
    terminal.watch(Duration::from_millis(1200));
    assert_eq!(terminal.frames.len(), frames);
}

#[test]
fn keys_and_the_mouse_do_what_the_flags_do() {
    let mut terminal = play("--paused --start 7 --view amiga");
    until_picture(&mut terminal, "--view amiga --start 7");
    for (keys, flags) in [
        ("...,", "--start 9"),
        ("\x1b[C\x1bOCl", "--start 9 --yaw 22.5"),
        ("rjjz", "--start 9 --pitch 15 --roll 7.5"),
        ("r+=-,,,,,,,,,", "--zoom 1.2"),
        ("r\x1b[<0;10;10M\x1b[<32;20;12M\x1b[<0;20;12m", "--yaw 30 --pitch 12"),
        ("r++H\x1b[1;2C", "--zoom 1.44"),
    ] {
        terminal.press(keys);
        until_picture(&mut terminal, &format!("--view amiga {flags}"));
    }
    terminal.press("rv?");
    terminal.until_shown("Keys");
    terminal.press("\x1b");
    until_picture(&mut terminal, "");
}

#[test]
fn every_way_out_restores_the_terminal_and_leaves_no_reply() {
    let arrows = "\x1b[A".repeat(800) + "q";
    let keys = ["q", "\x03", &arrows].map(|keys| (Ok(keys), 0));
    let signals =
        [Signal::TERM, Signal::INT, Signal::QUIT, Signal::HUP].map(|signal| (Err(signal), 128 + signal.as_raw()));
    for (way, code) in keys.into_iter().chain(signals) {
        let mut terminal = play("--view amiga");
        terminal.answers_after = Some(Duration::from_millis(100));
        terminal.until_frames(15);
        way.map_or_else(|signal| terminal.signal(signal), |keys| terminal.press(keys));
        assert_eq!(terminal.until_exit().code(), Some(code));
        terminal.assert_restored();
        assert_eq!(terminal.screen().trim(), "");
    }
}

#[test]
fn frames_duration_and_the_screensaver_end_by_themselves() {
    for (line, keys) in [("--frames 5", ""), ("--paused --duration 0.2", ""), ("--screensaver", "x")] {
        let mut terminal = play(line);
        terminal.until_frames(1);
        terminal.press(keys);
        assert!(terminal.until_exit().success());
        terminal.assert_restored();
    }
}

#[test]
fn a_broken_file_leaves_the_terminal_untouched() {
    let folder = Folder::with("bad.toml", "format = 9");
    let mut terminal = Terminal::start(command(WIREBIRD).arg(folder.path("bad.toml")), 80, 24);
    assert_eq!(terminal.until_exit().code(), Some(1));
    assert!(!terminal.bytes.contains(&0x1b));
}

#[test]
fn ctrl_z_gives_the_shell_a_clean_terminal_and_fg_repaints() {
    let mut terminal = shell();
    terminal.press(format!("'{WIREBIRD}' --paused\n"));
    until_picture(&mut terminal, "");
    terminal.press("\x1a");
    terminal.until_shown("Stopped");
    assert!(!terminal.emulator.screen().alternate_screen() && !terminal.emulator.screen().hide_cursor());
    terminal.press("fg\n");
    until_picture(&mut terminal, "");
    terminal.press("q");
    terminal.until("the main screen", |terminal| !terminal.emulator.screen().alternate_screen());
    terminal.until("cooked mode", |terminal| terminal.has_its_first_settings());
    terminal.press("exit\n");
    assert!(terminal.until_exit().success());
    terminal.assert_restored();
}

#[test]
fn ctrl_z_does_not_strand_a_viewer_who_has_no_shell() {
    let mut terminal = play("");
    terminal.until_frames(2);
    terminal.press("\x1a");
    terminal.until_frames(20);
}

#[test]
fn a_hang_up_ends_it_even_with_sighup_ignored() {
    for flags in ["", "--paused"] {
        let script = format!("trap '' HUP; '{WIREBIRD}' {flags}; exit 7");
        let mut terminal = Terminal::start(command("sh").args(["-c", &script]), 80, 24);
        terminal.until_frames(1);
        terminal.hang_up();
        assert_eq!(terminal.until_exit().code(), Some(7));
    }
}

#[test]
fn any_size_works_and_resizes_are_followed() {
    for (columns, rows) in [(0, 0), (1, 1), (500, 200)] {
        let mut terminal = Terminal::start(command(WIREBIRD).arg("--paused"), columns, rows);
        terminal.until("a picture", |terminal| !braille_dots(&terminal.screen()).is_empty());
        terminal.resize(80, 24);
        until_picture(&mut terminal, "");
    }
}

#[test]
fn a_resize_does_not_end_the_screensaver_and_no_answer_does_not_stop_it() {
    let mut terminal = play("--screensaver");
    terminal.answers_after = None;
    terminal.until_frames(2);
    terminal.resize(100, 30);
    terminal.until_frames(100);
}

#[test]
fn the_environment_chooses_glyphs_and_colours() {
    use vt100::Color::{Default, Idx, Rgb};
    for ((name, value), line, ascii, colors) in [
        (("TERM", "xterm"), "", false, (Idx(2), Default)),
        (("TERM", "linux"), "", true, (Idx(2), Default)),
        (("TERM", "vt100"), "", true, (Default, Default)),
        (("LC_ALL", "C"), "--color red", true, (Idx(1), Default)),
        (("NO_COLOR", "1"), "--view amiga", false, (Default, Default)),
        (("TERM", "xterm-256color"), "--view amiga", false, (Idx(46), Idx(16))),
        (("COLORTERM", "truecolor"), "--color #123456", false, (Rgb(0x12, 0x34, 0x56), Default)),
    ] {
        let mut terminal = Terminal::start(command(WIREBIRD).args(line.split_whitespace()).env(name, value), 80, 24);
        terminal.until_frames(1);
        let cells = (0..23 * 80).map(|at| terminal.emulator.screen().cell(at / 80, at % 80).unwrap());
        let lit = cells.into_iter().find(|cell| !cell.contents().trim().is_empty()).unwrap();
        assert_eq!((terminal.bytes.is_ascii(), (lit.fgcolor(), lit.bgcolor())), (ascii, colors), "{name}={value}");
    }
}

#[test]
fn no_mouse_leaves_the_mouse_alone() {
    for (line, mode) in [("", vt100::MouseProtocolMode::ButtonMotion), ("--no-mouse", vt100::MouseProtocolMode::None)] {
        let mut terminal = play(line);
        terminal.until_frames(1);
        assert_eq!(terminal.emulator.screen().mouse_protocol_mode(), mode);
    }
}

#[test]
fn without_a_terminal_it_prints_one_frame_and_a_hint() {
    let output = run("");
    assert_eq!((output.status.code(), output.stdout), (Some(0), text("render").into_bytes()));
    assert!(String::from_utf8(output.stderr).unwrap().contains("ssh -t"));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let script = format!("('{WIREBIRD}' render --frames 99999999; echo status $? >&2) | head -n 1");
    assert_eq!(sh().args(["-c", &script]).output().unwrap().stderr, b"status 0\n");
}

#[test]
fn panning_moves_the_picture_by_its_share_of_the_height() {
    let mut terminal = play("--paused --zoom 0.5 --projection ortho");
    until_picture(&mut terminal, "--zoom 0.5 --projection ortho");
    let [left, top, ..] = extent(&braille_dots(&terminal.screen()));
    // A key is 6% of the 92 dots, and a column of a drag 2%.
    for (keys, right, up) in
        [("LL", 11, 0), ("K\x1b[1;2A", 11, 11), ("\x1b[<2;20;9M\x1b[<34;8;9M", -11, 11), ("r", 0, 0)]
    {
        terminal.press(keys);
        terminal.until(keys, |terminal| {
            let [x, y, ..] = extent(&braille_dots(&terminal.screen()));
            x.abs_diff(left + right) <= 1 && y.abs_diff(top - up) <= 1
        });
    }
}

#[test]
fn g_goes_through_the_glyphs() {
    let mut terminal = play("--paused");
    until_picture(&mut terminal, "");
    for glyphs in ["octant", "sextant", "quadrant", "half", "ascii", "braille"] {
        terminal.press("g");
        let expected = text(&format!("render --size 80x23 --glyphs {glyphs}"));
        let rows = |picture: &str| Vec::from_iter(picture.lines().take(23).map(|row| row.trim_end().to_owned()));
        terminal.until(glyphs, |terminal| rows(&terminal.screen()) == rows(&expected));
    }
}

/// It counts only upper bounds, which hold however slow the machine is.
#[test]
fn fps_and_max_rate_limit_what_is_sent() {
    for limit in ["--fps 5", "--max-rate 2000"] {
        play(limit).until_frames(3);
    }
    let mut terminal = play("--fps 5 --duration 2");
    assert!(terminal.until_exit().success() && terminal.frames.len() <= 12, "{}", terminal.frames.len());
    let mut terminal = play("--max-rate 2000 --duration 2");
    assert!(terminal.until_exit().success());
    assert!(terminal.bytes.len() <= 2 * 2000 + 1500, "{}", terminal.bytes.len());
}

#[test]
fn a_paste_is_not_keys_and_no_flood_holds_up_quit() {
    let mut terminal = play("--paused");
    until_picture(&mut terminal, "");
    assert!(terminal.emulator.screen().bracketed_paste());
    terminal.press("\x1b[200~quick: a lazy dog, + 7 hens.\x1b[201~.");
    until_picture(&mut terminal, "--start 1");
    for _ in 0..100 {
        terminal.press("as animals pass along, a lazy hound snaps again. ".repeat(20));
        terminal.pump(Duration::ZERO);
    }
    terminal.press("q");
    assert!(terminal.until_exit().success() && !terminal.emulator.screen().bracketed_paste());
}

#[test]
fn r_takes_the_turntable_back_too() {
    let folder = Folder::with("a.obj", Shape::cube().obj());
    let path = folder.path("a.obj").display().to_string();
    let mut terminal = play(&format!("{path} --paused --start 40"));
    until_picture(&mut terminal, &format!("{path} --start 40"));
    terminal.press("r");
    until_picture(&mut terminal, &path);
}

#[test]
fn a_visitor_who_stops_reading_does_not_outlast_the_duration() {
    let mut terminal = Terminal::start(command(WIREBIRD).args(["--duration", "3", "--zoom", "3"]), 2048, 1024);
    let ended = (0..300).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        terminal.child.try_wait().unwrap().is_some()
    });
    assert!(ended);
}

#[test]
fn a_model_that_does_not_fit_in_memory_says_so_and_leaves_the_terminal_as_it_was() {
    let script = format!("ulimit -v 400000; yes 'v 1 2 3' | '{WIREBIRD}' - --input-format obj");
    let mut terminal = Terminal::start(command("sh").args(["-c", &script]), 80, 24);
    assert_eq!(terminal.until_exit().code(), Some(1));
    assert!(terminal.screen().contains("does not fit in memory"), "{}", terminal.screen());
    terminal.assert_restored();
}

#[test]
fn a_key_that_cannot_act_says_why_until_the_next_key() {
    let mut terminal = play("--paused tests/data/hidden-cavity.stl");
    terminal.until_shown("paused");
    for (key, reason) in [
        ("b", "no bones"),
        ("f", "nothing to follow"),
        ("}", "no section"),
        ("\r", "no part is selected"),
        ("a", "no clips"),
        ("n", "no other model"),
        ("\x1b[F", "no motion"),
    ] {
        terminal.press(key);
        terminal.until_shown(reason);
        until_picture(&mut terminal, "tests/data/hidden-cavity.stl");
    }
    terminal.press(")");
    terminal.until_shown("no joints");
    terminal.press("X}");
    terminal.until_shown("cut x=20.5");
    assert!(!terminal.screen().contains("no joints") && !terminal.screen().contains("no section"));
}
