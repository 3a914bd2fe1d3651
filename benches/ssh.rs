//! The bird through real OpenSSH on slow links, its bytes, and 50 viewers at once: `cargo bench --bench ssh`.
//!
//! It needs Linux and openssh-server. All traffic stays on 127.0.0.1.

mod common;

use std::time::{Duration, Instant};

use common::link::Link;
use common::support::pty::{Terminal, command};
use common::support::ssh::Sshd;
use common::support::{Folder, WIREBIRD};
use common::{cpu_seconds, large_files, median, megabytes};

const SECOND: Duration = Duration::from_secs(1);

fn main() {
    bytes_per_cell();
    let sshd = Sshd::start("");
    println!("| Window | kbit/s | Key to status bar, median | Worst | Frames a second |\n|---|---|---|---|---|");
    for size in [(80, 24), (200, 60)] {
        for (first, then) in [(56, 56), (256, 256), (10_000, 10_000), (10_000, 56)] {
            slow_link(&sshd, size, first, then);
        }
    }
    colored_scan(&sshd);
    crowd(&sshd, 50);
}

fn slow_link(sshd: &Sshd, size: (u16, u16), first: u32, then: u32) {
    let link = Link::to(sshd.port, first, Duration::from_millis(100));
    let mut terminal = sshd.session(link.port, WIREBIRD, size);
    terminal.until_frames(1);
    terminal.watch(3 * SECOND);
    link.set_rate(then);
    terminal.watch(5 * SECOND);

    let mut lags = Vec::new();
    for press in 0..12 {
        // Speed keys, as the status bar proves that they were heard.
        let (pressed, slowed) = (Instant::now(), press % 2 == 0);
        terminal.press(if slowed { "<" } else { ">" });
        let status = |terminal: &Terminal| terminal.emulator.screen().contents_between(size.1 - 1, 0, size.1 - 1, 30);
        terminal.until("the key", |terminal| status(terminal).contains("0.5x") == slowed);
        lags.push(pressed.elapsed().as_secs_f64());
        terminal.watch(Duration::from_millis(if slowed { 0 } else { 700 + 37 * press }));
    }
    let (settled, frames_settled) = (Instant::now(), terminal.frames.len());
    terminal.watch(6 * SECOND);
    let fps = (terminal.frames.len() - frames_settled) as f64 / settled.elapsed().as_secs_f64();
    let rate = if first == then { first.to_string() } else { format!("{first} falling to {then}") };
    let worst = lags.iter().copied().fold(0.0, f64::max);
    println!("| {}x{} | {rate} | {:.2} s | {worst:.2} s | {fps:.1} |", size.0, size.1, median(lags));
}

/// Each key makes the colour start again, and the next one comes while it is still arriving.
fn colored_scan(sshd: &Sshd) {
    let folder = Folder::new();
    let line = format!("COLORTERM=truecolor '{WIREBIRD}' '{}'", large_files::cloud(&folder, 500_000, true).display());
    let link = Link::to(sshd.port, 56, Duration::from_millis(100));
    let mut terminal = sshd.session(link.port, &line, (120, 40));
    terminal.until_shown("colour: rgb");
    let lags = Vec::from_iter((0..12).map(|press| {
        terminal.watch(Duration::from_millis(900 + 150 * press));
        let pressed = Instant::now();
        terminal.press("o");
        terminal.until("the key", |terminal| terminal.screen().contains("ortho") == (press % 2 == 0));
        pressed.elapsed().as_secs_f64()
    }));
    let worst = lags.iter().copied().fold(0.0, f64::max);
    println!("| 120x40, a coloured scan | 56 | {:.2} s | {worst:.2} s | at rest |", median(lags));
}

/// Everything written over the bird's loop, queries included, against the cells that an emulator sees change.
fn bytes_per_cell() {
    let mut terminal = Terminal::start(command(WIREBIRD).args(["--frames", "1800"]), 80, 24);
    while terminal.child.try_wait().unwrap().is_none() {
        terminal.watch(SECOND);
    }
    let mut emulator = vt100::Parser::default();
    let (mut before, mut changed) = (vec![String::new(); 80 * 24], 0);
    for frame in String::from_utf8_lossy(&terminal.bytes).split_inclusive("\x1b[?2026l").take(terminal.frames.len()) {
        emulator.process(frame.as_bytes());
        for (at, cell) in (0..).zip(&mut before) {
            let now = emulator.screen().cell(at / 80, at % 80).unwrap().contents().trim();
            changed += usize::from(std::mem::replace(cell, now.into()) != now);
        }
    }
    let (bytes, frames) = (terminal.bytes.len(), terminal.frames.len());
    println!("{:.2} bytes a changed cell, {} bytes a frame\n", bytes as f64 / changed as f64, bytes / frames);
}

fn crowd(sshd: &Sshd, count: usize) {
    let folder = Folder::new();
    let line = format!("echo $$ >> '{}'; exec '{WIREBIRD}'", folder.path("pids").display());
    let mut viewers: Vec<_> = (0..count).map(|_| sshd.session(sshd.port, &line, (80, 24))).collect();
    let watch = |viewers: &mut [Terminal], duration: Duration| {
        let end = Instant::now() + duration;
        while Instant::now() < end {
            viewers.iter_mut().for_each(|viewer| while viewer.pump(Duration::ZERO) {});
            std::thread::sleep(Duration::from_millis(4));
        }
    };
    watch(&mut viewers, 12 * SECOND);
    let pids: Vec<u32> =
        std::fs::read_to_string(folder.path("pids")).unwrap().lines().map(|pid| pid.parse().unwrap()).collect();
    assert_eq!(pids.len(), count);
    let mean = |figure: &dyn Fn(u32) -> f64| pids.iter().map(|&pid| figure(pid)).sum::<f64>() / count as f64;

    viewers.iter_mut().for_each(|viewer| viewer.frames.clear());
    let before = mean(&cpu_seconds);
    watch(&mut viewers, 10 * SECOND);
    println!(
        "\n{count} viewers: the slowest has {:.1} frames a second; each takes {:.2}% of a core and {:.1} MB ({:.1} MB resident)",
        viewers.iter().map(|viewer| viewer.frames.len()).min().unwrap() as f64 / 10.0,
        (mean(&cpu_seconds) - before) * 10.0,
        mean(&|pid| megabytes(pid, "smaps_rollup", "Pss:").unwrap()),
        mean(&|pid| megabytes(pid, "status", "VmRSS:").unwrap()),
    );
}
