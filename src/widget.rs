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
use ratatui::symbols::border;
pub use status_bar::StatusBar;
pub use timeline::Timeline;
pub use viewer::ViewerWidget;

/// ASCII, so that every terminal can show it.
const BORDER: border::Set = border::Set {
    top_left: "+",
    top_right: "+",
    bottom_left: "+",
    bottom_right: "+",
    vertical_left: "|",
    vertical_right: "|",
    horizontal_top: "-",
    horizontal_bottom: "-",
};
