//! Moving 3D models in the terminal.

pub mod amiga;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod export;
mod load;
mod math;
mod model;
mod player;
mod render;
#[cfg(feature = "cli")]
mod terminal;
#[cfg(test)]
mod test_support;
mod text;
mod widget;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command;
pub use load::{LoadError, LoadErrorKind};
pub use model::{Animation, Format, Model};
pub use player::{Action, Resolution, Viewer, ViewerWidget};
pub use render::{Camera, LineStyle, UpAxis, View};
pub use widget::{BitMapWidget, Glyphs};
