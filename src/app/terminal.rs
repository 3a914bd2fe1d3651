//! The only tty, the only clock and the only platform-specific code: a [`Host`](super::player::Host) for the frame loop.

#[cfg(not(unix))]
compile_error!("the `wirebird` command needs a Unix terminal; the library builds with default features off");

mod backlog;
mod console;
mod environment;
mod graphics;
mod guard;
mod image;
mod input;
mod mouse;
mod notifier;
mod pacing;
mod screen;
mod sequences;
mod signals;
mod throttle;
mod tty;

pub(crate) use console::Console;
pub(crate) use environment::Environment;
pub(crate) use graphics::Protocol;
pub(crate) use guard::restore_in_emergency;
pub(crate) use notifier::{Inbox, Notifier};
pub(crate) use signals::{die_of_interrupt, end_after};
pub(crate) use throttle::Throttle;
