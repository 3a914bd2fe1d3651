//! Everything on screen, as ratatui widgets.

mod bitmap;
mod border;
mod help;
mod key_names;
mod line_writer;
mod panel;
mod status_bar;
mod timeline;
mod viewer;

pub use bitmap::BitMapWidget;
pub use help::Help;
#[cfg(feature = "cli")]
pub(crate) use key_names::KeyNames;
pub use panel::Panel;
pub use status_bar::StatusBar;
#[cfg(feature = "cli")]
pub(crate) use status_bar::{FrameRate, PlayerStatus};
pub use timeline::Timeline;
pub use viewer::ViewerWidget;
