//! What the player is given at its start.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use ratatui::style::Style;

use crate::app::arguments::PictureFlags;
use crate::app::explain::Page;
use crate::app::feed::{Position, Request};
use crate::app::joints::JointStream;
use crate::model::RobotGeometry;

#[derive(Clone, Default)]
pub(crate) struct Options {
    /// End after this many frames of the motion, whether they were shown or dropped.
    pub frames: Option<u64>,
    pub duration: Option<Duration>,
    /// There is no status bar, and any key quits.
    pub screensaver: bool,
    /// Follow the newest file.
    pub watch: bool,
    pub fit_style: Style,
    pub amiga_style: Style,
    /// The flags that apply to each model that is opened.
    pub flags: Option<PictureFlags>,
    /// Which of a robot's geometry the feed loads at first.
    pub geometry: RobotGeometry,
    /// The first model's place in the list.
    pub position: Position,
    /// The names in that list.
    pub names: Arc<[String]>,
    /// Whether the list is of the built-in scenes, since no model was named.
    pub lists_built_in_scenes: bool,
    /// The page of explanation to start on.
    pub explain: Option<Page>,
    /// The first message of the status bar.
    pub message: Option<String>,
    pub feed: Option<Sender<Request>>,
    /// The joint values that a robot follows live.
    pub joint_stream: Option<Arc<JointStream>>,
    /// Asks for a new frame, from another thread.
    pub repaint: Option<Arc<dyn Fn() + Send + Sync>>,
}
