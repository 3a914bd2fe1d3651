//! A model being looked at: its state, the actions that change it, and the frame loop of the `wirebird` command.

mod action;
mod orbit;
mod playhead;
mod resolution;
#[cfg(feature = "cli")]
pub(crate) mod session;
mod viewer;
mod viewer_widget;

pub use action::Action;
pub use resolution::Resolution;
pub use viewer::Viewer;
pub use viewer_widget::ViewerWidget;
