//! Everything on screen, as ratatui widgets.

mod bitmap;
mod help;
mod line_writer;
mod panel;
mod status_bar;
mod timeline;
mod viewer;

pub use bitmap::BitMapWidget;
pub use help::Help;
pub use panel::Panel;
pub use status_bar::StatusBar;
pub use timeline::Timeline;
pub use viewer::ViewerWidget;
