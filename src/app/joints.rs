//! Drives a robot from the table that `--joints` names: a file becomes a clip, and a stream is followed live.

mod columns;
mod flag;
mod log;
mod stream;
mod warnings;

pub(super) use columns::check_is_robot;
pub(super) use flag::JointsFlag;
pub(super) use log::attach;
pub(super) use stream::JointStream;
pub(super) use warnings::about_override;
