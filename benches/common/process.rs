//! Measures a whole process on a pty.

use std::time::{Duration, Instant};

use super::support::pty::{Terminal, command};
use super::{cpu_seconds, median, megabytes};

pub const ROUNDS: usize = 5;

/// Seconds to the first picture, CPU milliseconds a frame, frames a second, and peak megabytes.
pub type Figures = [f64; 4];

/// A frame is a synchronized update or, for a program that sends none, a burst of output.
pub fn measure(words: &[String], (columns, rows): (u16, u16), seconds: f64) -> (Figures, Terminal) {
    let mut terminal = Terminal::start(command(&words[0]).args(&words[1..]), columns, rows);
    // From the exec, as forking this large process can take longer than opening a small model.
    let started = Instant::now();
    let rows_in_use = |terminal: &Terminal| terminal.screen().lines().filter(|row| !row.trim().is_empty()).count();
    // An image leaves no text, and only it takes so many bytes.
    terminal.until("a picture", |terminal| rows_in_use(terminal) > 3 || terminal.bytes.len() > 10_000);
    let first_picture = started.elapsed().as_secs_f64();
    terminal.watch(Duration::from_millis(300));

    let (pid, updates_before, started) = (terminal.child.id(), terminal.frames.len(), Instant::now());
    let (cpu_before, mut bursts, mut was_quiet) = (cpu_seconds(pid), 0, true);
    while started.elapsed().as_secs_f64() < seconds {
        let wrote = terminal.pump(Duration::from_millis(4));
        bursts += usize::from(std::mem::replace(&mut was_quiet, !wrote) && wrote);
    }
    let frames = if terminal.frames.is_empty() { bursts } else { terminal.frames.len() - updates_before } as f64;
    let (cpu, peak) = (cpu_seconds(pid) - cpu_before, megabytes(pid, "status", "VmHWM:").unwrap());
    ([first_picture, 1e3 * cpu / frames, frames / started.elapsed().as_secs_f64(), peak], terminal)
}

/// The medians of runs that take turns, so that a busy moment on the machine falls on all alike.
pub fn in_turns<const N: usize>(commands: [&[String]; N], size: (u16, u16), seconds: f64) -> [Figures; N] {
    let rounds: Vec<_> = (0..ROUNDS).map(|_| commands.map(|words| measure(words, size, seconds).0)).collect();
    std::array::from_fn(|which| {
        std::array::from_fn(|figure| median(rounds.iter().map(|round| round[which][figure]).collect()))
    })
}
