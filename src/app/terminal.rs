//! Implements the frame loop's [`Host`](super::player::Host) on a Unix terminal.
//!
//! This module owns the tty, the frame loop's clock and the handling of signals, so that the player needs no
//! platform-specific code.

#[cfg(not(unix))]
compile_error!("the `wirebird` command needs a Unix terminal; the library builds with default features off");

mod backlog;
mod capacity;
mod console;
mod environment;
mod fill_policy;
mod graphics;
mod guard;
mod image;
mod input;
mod keepalive;
mod mouse;
mod notifier;
mod pacing;
mod screen;
mod signals;
mod throttle;
mod tokenizer;
mod tty;

pub(crate) use console::Console;
pub(crate) use environment::Environment;
pub(crate) use graphics::Protocol;
pub(crate) use guard::restore_in_emergency;
pub(crate) use notifier::{Inbox, Notifier};
pub(crate) use signals::{end_after, exit_by_interrupt};
pub(crate) use throttle::Throttle;
