//! Everything on screen, as ratatui widgets.

mod bitmap;
pub(crate) mod frame_number;
mod help;
mod key_names;
mod layer_text;
pub(crate) mod line_writer;
mod panel;
mod role_colors;
mod size;
mod status_bar;
pub(crate) mod style;
mod timeline;
mod viewer;

pub use bitmap::BitMapWidget;
pub use help::Help;
#[cfg(feature = "cli")]
pub(crate) use key_names::KeyNames;
pub use panel::Panel;
#[cfg(feature = "cli")]
pub(crate) use role_colors::role_color;
pub use status_bar::StatusBar;
#[cfg(feature = "cli")]
pub(crate) use status_bar::{FrameRate, Message, PlaceInList, PlayerStatus};
pub use timeline::Timeline;
pub use viewer::ViewerWidget;
