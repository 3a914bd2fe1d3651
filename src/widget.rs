//! Everything on screen, as ratatui widgets.

mod bitmap;
mod help;
mod line_writer;
mod status_bar;
mod viewer;

pub use bitmap::BitMapWidget;
pub use help::Help;
pub use status_bar::StatusBar;
pub use viewer::ViewerWidget;
