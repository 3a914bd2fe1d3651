//! The `wirebird` command: its arguments, a file for each subcommand, the player and its terminal, and the encoders.

mod ansi;
mod arguments;
mod benchmark;
mod catalog;
mod convert;
mod credits;
mod event;
mod explain;
mod export;
mod failure;
mod feed;
mod frame_log;
mod info;
mod joints;
mod keys;
mod layers;
mod loading;
mod lookup;
mod manual;
mod memory;
mod output;
mod palette;
mod play;
mod player;
mod progress;
mod render;
mod terminal;
mod values;

use std::io;
use std::process::ExitCode;

use arguments::{Arguments, Command};
pub use benchmark::run_stages;
use failure::{Failure, say};
pub use memory::out_of_memory;

/// Runs the command with the process's arguments. It is the binary's, and not part of the library's interface.
pub fn main() -> ExitCode {
    if let Some(code) = convert::run_if_supervisor() {
        return code;
    }
    let outcome = run(Arguments::of_process());
    convert::end_all();
    match outcome {
        Ok(code) => code,
        Err(Failure::Io(_, error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            say(&failure);
            ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
        }
    }
}

fn run(arguments: Arguments) -> Result<ExitCode, Failure> {
    if let Some(input) = arguments.input() {
        convert::configure(&input.convert)?;
    }
    match arguments.command {
        None => play::run(arguments.play),
        Some(Command::Render(arguments)) => render::run(*arguments).map(|()| ExitCode::SUCCESS),
        Some(Command::Info(arguments)) => info::run(*arguments),
        Some(Command::Completions { shell }) => manual::completions(shell).map(|()| ExitCode::SUCCESS),
        Some(Command::Man) => manual::man().map(|()| ExitCode::SUCCESS),
    }
}
