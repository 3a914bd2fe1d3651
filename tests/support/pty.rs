//! A command on a real pty, with an emulator playing the terminal.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::os::fd::OwnedFd;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use pty_process::blocking::{Command, Pts, Pty};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, Signal, kill_process};

/// Long enough for a loaded machine. No test measures time; this only ends one that would hang.
const PATIENCE: Duration = Duration::from_secs(30);
const FRAME_START: &[u8] = b"\x1b[?2026h";
const FRAME_END: &[u8] = b"\x1b[?2026l";

pub struct Terminal {
    pub child: Child,
    pub emulator: vt100::Parser,
    /// All that the command has written.
    pub bytes: Vec<u8>,
    /// When each synchronized update ended.
    pub frames: Vec<Instant>,
    /// How long queries take to be answered, if they are.
    pub answers_after: Option<Duration>,
    /// Queries, and what is said to each.
    pub answers: Vec<(&'static [u8], &'static [u8])>,
    replies: std::collections::VecDeque<(Instant, &'static [u8])>,
    pty: Option<(Pty, Pts)>,
    first_settings: String,
}

/// `program` in the environment of a plain UTF-8 terminal.
pub fn command(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let path = std::env::var_os("PATH").unwrap_or_default();
    Command::new(program).env_clear().env("PATH", path).env("TERM", "xterm-256color").env("LANG", "C.UTF-8")
}

fn side(cells: u16, usual: u16) -> NonZeroU16 {
    NonZeroU16::new(cells).or(NonZeroU16::new(usual)).unwrap()
}

impl Terminal {
    pub fn start(mut command: Command, columns: u16, rows: u16) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(pty_process::Size::new(rows, columns)).unwrap();
        Self {
            first_settings: format!("{:?}", rustix::termios::tcgetattr(&pts).unwrap()),
            child: command.spawn_borrowed(&pts).unwrap(),
            emulator: vt100::Parser::new(side(rows, 24), side(columns, 80), 0),
            bytes: Vec::new(),
            frames: Vec::new(),
            answers_after: Some(Duration::ZERO),
            answers: vec![(b"\x1b[6n", b"\x1b[1;1R"), (b"\x1b[c", b"\x1b[?62;22c")],
            replies: Default::default(),
            pty: Some((pty, pts)),
        }
    }

    fn pty(&self) -> &Pty {
        &self.pty.as_ref().expect("the terminal has not hung up").0
    }

    pub fn press(&self, keys: impl AsRef<[u8]>) {
        self.pty().write_all(keys.as_ref()).unwrap();
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.emulator.set_size(side(rows, 24), side(columns, 80));
        self.pty().resize(pty_process::Size::new(rows, columns)).unwrap();
    }

    /// Sets the size in pixels that the pty reports, and leaves its size in cells.
    pub fn set_pixel_size(&mut self, width: u16, height: u16) {
        let cells = rustix::termios::tcgetwinsize(self.pty()).unwrap();
        self.pty().resize(pty_process::Size::new_with_pixel(cells.ws_row, cells.ws_col, width, height)).unwrap();
    }

    pub fn hang_up(&mut self) {
        drop(self.pty.take().map(|(pty, _)| OwnedFd::from(pty)));
    }

    pub fn screen(&self) -> String {
        self.emulator.screen().rows(0, u16::MAX).map(|row| row + "\n").collect()
    }

    /// Takes in what has been written, waiting a moment for it. Returns whether there was any.
    pub fn pump(&mut self, moment: Duration) -> bool {
        if self.pty.is_none() {
            std::thread::sleep(moment);
            return false;
        }
        let ready = poll(&mut [PollFd::new(self.pty(), PollFlags::IN)], Some(&moment.try_into().unwrap())) == Ok(1);
        if ready {
            let mut chunk = [0; 1 << 14];
            let count = self.pty().read(&mut chunk).unwrap();
            self.take_in(&chunk[..count]);
        }
        while let Some(&(_, reply)) = self.replies.front().filter(|reply| reply.0 <= Instant::now()) {
            self.press(reply);
            self.replies.pop_front();
        }
        ready
    }

    fn take_in(&mut self, chunk: &[u8]) {
        self.emulator.process(chunk);
        for &byte in chunk {
            self.bytes.push(byte);
            if self.bytes.ends_with(FRAME_END) {
                self.frames.push(Instant::now());
            }
            for &(query, reply) in &self.answers {
                if let Some(delay) = self.answers_after.filter(|_| self.bytes.ends_with(query)) {
                    self.replies.push_back((Instant::now() + delay, reply));
                }
            }
        }
    }

    pub fn watch(&mut self, duration: Duration) {
        let end = Instant::now() + duration;
        while Instant::now() < end {
            self.pump(Duration::from_millis(2));
        }
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let end = Instant::now() + PATIENCE;
        while !holds(self) {
            assert!(Instant::now() < end, "gave up waiting for {what}; the screen shows:\n{}", self.screen());
            self.pump(Duration::from_millis(2));
        }
    }

    #[track_caller]
    pub fn until_shown(&mut self, text: &str) {
        self.until(text, |terminal| terminal.screen().contains(text));
    }

    #[track_caller]
    pub fn until_frames(&mut self, more: usize) {
        let count = self.frames.len() + more;
        self.until("frames", |terminal| terminal.frames.len() >= count);
    }

    #[track_caller]
    pub fn until_exit(&mut self) -> ExitStatus {
        self.until("the exit", |terminal| terminal.child.try_wait().unwrap().is_some());
        while self.pump(Duration::from_millis(10)) || self.pty.is_some() && !self.replies.is_empty() {}
        self.child.wait().unwrap()
    }

    /// Whether every synchronized update that has begun has also ended.
    pub fn is_between_frames(&mut self) -> bool {
        self.bytes.windows(FRAME_START.len()).filter(|&bytes| bytes == FRAME_START).count() <= self.frames.len()
    }

    pub fn has_its_first_settings(&self) -> bool {
        format!("{:?}", rustix::termios::tcgetattr(&self.pty.as_ref().unwrap().1).unwrap()) == self.first_settings
    }

    /// Checks that the terminal is as it was found. A late reply would have been echoed, as `^[`.
    #[track_caller]
    pub fn assert_restored(&self) {
        let screen = self.emulator.screen();
        assert!(self.has_its_first_settings(), "the line discipline has changed");
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.dim());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!((screen.fgcolor(), screen.bgcolor()), (vt100::Color::Default, vt100::Color::Default));
        assert!(!self.screen().contains("^["), "a reply was left over:\n{}", self.screen());
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
