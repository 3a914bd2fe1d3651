//! A converter's life: it cannot reach the terminal, and nothing of it outlives its use.

use std::fs;
use std::process::Command;

use rustix::process::Signal;

use super::{bar, play, temporary_files};
use crate::support::pty::{Terminal, command};
use crate::support::{Folder, WIREBIRD};

const CONVERTER: &str = "x=sh script {in} {out}.obj";
/// On a file that says `hang`, this makes temporary files, starts children, records the process IDs and waits.
const SCRIPT: &str = r#"
trap '' INT TERM HUP
cp "$1" "$2"
grep -q hang "$1" || exit 0
mktemp
sleep 600 &
child=$!
timeout 600 sleep 600 &
echo $$ $child $! > new && mv new pids
wait
"#;

fn hanging_folder() -> Folder {
    let folder = Folder::with("a.x", "hang");
    folder.write("script", SCRIPT);
    fs::create_dir(folder.path("tmp")).unwrap();
    folder
}

fn until_started(terminal: &mut Terminal, folder: &Folder) {
    terminal.until("the converter to start", |_| folder.path("pids").exists());
    assert!(temporary_files(folder) > 0 && is_any_running(folder));
}

fn is_any_running(folder: &Folder) -> bool {
    fs::read_to_string(folder.path("pids")).unwrap().split_whitespace().any(|pid| {
        let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        state.trim_ascii().first().is_some_and(|&letter| letter != b'Z')
    })
}

fn until_nothing_is_left(terminal: &mut Terminal, folder: &Folder) {
    terminal.until("the clean-up", |_| temporary_files(folder) == 0 && !is_any_running(folder));
}

#[test]
fn quitting_ends_the_converter_and_removes_its_files_before_the_exit() {
    for key in ["q", "\x03"] {
        let folder = hanging_folder();
        let mut terminal = play(&folder, "a.x", CONVERTER);
        until_started(&mut terminal, &folder);
        terminal.until_shown("q quit");
        terminal.press(key);
        terminal.until("the exit", |terminal| terminal.child.try_wait().unwrap().is_some());
        assert_eq!(temporary_files(&folder), 0);
        until_nothing_is_left(&mut terminal, &folder);
    }
}

#[test]
fn any_signal_to_any_command_ends_the_converter() {
    for subcommand in ["--paused", "info", "render"] {
        for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::KILL] {
            let folder = hanging_folder();
            let wirebird = command(WIREBIRD).current_dir(&folder.0).env("TMPDIR", folder.path("tmp"));
            let mut terminal = Terminal::start(wirebird.args([subcommand, "a.x", "--convert", CONVERTER]), 80, 24);
            until_started(&mut terminal, &folder);
            terminal.signal(signal);
            terminal.until_exit();
            until_nothing_is_left(&mut terminal, &folder);
        }
    }
}

#[test]
fn a_newer_save_ends_the_converter_and_runs_it_again() {
    let folder = hanging_folder();
    let mut terminal = play(&folder, "a.x", CONVERTER);
    for width in [2, 3] {
        until_started(&mut terminal, &folder);
        fs::rename(folder.write(".new", bar(width)), folder.path("a.x")).unwrap();
        terminal.until_shown(&format!("{width} × 1 × 1"));
        until_nothing_is_left(&mut terminal, &folder);
        fs::remove_file(folder.path("pids")).unwrap();
        folder.write("a.x", "hang");
    }
}

#[test]
fn a_converter_cannot_use_the_terminal() {
    let folder = Folder::with("a.x", bar(2));
    folder.write("script", r#"echo LEAK; echo LEAK >&2; (echo LEAK > /dev/tty); (cat /dev/tty); cat; cp "$1" "$2""#);
    let mut terminal = play(&folder, "a.x", CONVERTER);
    terminal.until_shown("2 × 1 × 1");
    assert!(!String::from_utf8_lossy(&terminal.bytes).contains("LEAK"));
}
