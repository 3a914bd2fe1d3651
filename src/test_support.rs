//! Helpers that the unit tests share with those in `tests/`.

#[cfg(feature = "cli")]
#[allow(dead_code, reason = "the unit tests need only a little of it")]
#[path = "../tests/support/pty.rs"]
pub(crate) mod pty;
#[path = "../tests/support/seeded.rs"]
mod seeded;

pub(crate) use seeded::seeded;
