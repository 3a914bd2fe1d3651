//! The border of boxes.

use ratatui::symbols::border;

/// ASCII, so that every terminal can show it.
pub(super) const BORDER: border::Set = border::Set {
    top_left: "+",
    top_right: "+",
    bottom_left: "+",
    bottom_right: "+",
    vertical_left: "|",
    vertical_right: "|",
    horizontal_top: "-",
    horizontal_bottom: "-",
};
