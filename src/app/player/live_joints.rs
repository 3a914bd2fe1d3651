//! The player's side of a stream of joint values: it poses the robot for each frame, and notices when the rows stop.

use std::sync::{Arc, Weak};
use std::time::Duration;

use super::messages::Messages;
use crate::app::joints::JointStream;
use crate::model::Model;
use crate::viewer::Viewer;

/// A stream has stalled after this long without a row. It is longer than a second, so that one row a second is live.
const STALL_TIME: Duration = Duration::from_millis(1500);

pub(super) struct LiveJoints {
    stream: Arc<JointStream>,
    /// The model whose joints the stream's columns were matched to.
    model: Weak<Model>,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    Waiting,
    Live { stalls_at: Duration },
    Stalled,
    Ended,
}

impl LiveJoints {
    pub fn new(stream: Arc<JointStream>) -> Self {
        Self { stream, model: Weak::new(), state: State::Waiting }
    }

    /// Gives the viewer the newest pose, for the frame that is about to be drawn. A paused viewer keeps its pose.
    pub fn pose(&mut self, viewer: &mut Viewer, messages: &mut Messages, now: Duration) {
        if self.model.as_ptr() != Arc::as_ptr(viewer.shared_model()) {
            self.model = Arc::downgrade(viewer.shared_model());
            self.stream.set_joints(viewer.model().joints());
            if !viewer.model().joints().is_empty() {
                viewer.prepare_for_live_joints();
            }
        }
        let report = viewer.set_live_pose(|set_joint| self.stream.take(set_joint));
        if report.warning.is_some() {
            messages.set_problem(report.warning);
        }
        if let Some(problem) = report.problem {
            messages.set_stream_problem(problem);
        }
        if report.has_recovered {
            messages.note_stream_recovery(now);
        }
        self.state = match self.state {
            _ if report.has_ended => State::Ended,
            _ if report.has_new_row => State::Live { stalls_at: now + STALL_TIME },
            State::Live { stalls_at } if now >= stalls_at => State::Stalled,
            State::Ended => State::Waiting,
            state => state,
        };
    }

    /// Lets the stream ask for the next frame, now that this one has been shown. Asking any earlier would have a frame
    /// drawn twice, and a viewer that is moving draws the next one anyway.
    pub fn frame_was_shown(&self, viewer: &Viewer) {
        let is_holding_pose = viewer.is_paused() && matches!(self.state, State::Live { .. });
        if !viewer.is_moving() && !is_holding_pose {
            self.stream.request_wake();
        }
    }

    /// When the stream will count as stalled, unless a row comes first.
    pub fn stalls_at(&self) -> Option<Duration> {
        if let State::Live { stalls_at } = self.state { Some(stalls_at) } else { None }
    }

    /// What the status bar says.
    pub fn status(&self) -> &'static str {
        match self.state {
            State::Waiting => "waiting for joints",
            State::Live { .. } => "live",
            State::Stalled => "stream stalled",
            State::Ended => "stream ended",
        }
    }
}
