//! What can be open beside the picture, or in front of it.

use super::finder::Finder;
use super::help::HelpPopup;
use crate::app::explain::Explainer;

// The panel takes a third of a wide screen, within these bounds. On a narrow one it leaves a few columns of picture.
const MIN_PANEL_WIDTH: u16 = 30;
const MAX_PANEL_WIDTH: u16 = 56;
const PANEL_SHARE: u16 = 3;
const MAX_PANEL_QUARTERS: u16 = 3;

/// It stands beside the picture, and the keys keep their meanings.
pub(super) enum Pane {
    Panel,
    Explanation(Explainer),
}

/// It lies over the picture, and takes some or all of the keys.
pub(super) enum Popup {
    Help(HelpPopup),
    Finder(Finder),
}

impl Pane {
    pub fn width(&self, screen_width: u16) -> u16 {
        match self {
            Self::Panel => {
                let wanted = (screen_width / PANEL_SHARE).clamp(MIN_PANEL_WIDTH, MAX_PANEL_WIDTH);
                wanted.min(screen_width / 4 * MAX_PANEL_QUARTERS)
            }
            Self::Explanation(_) => Explainer::width(screen_width),
        }
    }
}
