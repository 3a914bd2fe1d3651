//! A model being looked at: its state, the actions that change it, and the frame loop of the `wirebird` command.

mod action;
mod orbit;
mod playhead;
#[cfg(feature = "cli")]
pub(crate) mod session;
mod viewer;
mod viewer_widget;

pub use action::Action;
pub use viewer::{Resolution, Viewer};
pub use viewer_widget::ViewerWidget;
