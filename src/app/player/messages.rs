//! What the status bar has to tell the user, and which of it comes first.

use std::time::Duration;

use crate::app::feed::Activity;
use crate::widget::Message;

/// How long `reloaded` is shown: long enough to be seen after a glance at another pane.
const RELOADED_DURATION: Duration = Duration::from_secs(2);
/// What a problem shrinks to once it has been seen.
const WARNING_MARK: &str = "warning (?)";
/// A status bar that is narrower than this has room for only a word or two of a message.
const MIN_WIDTH_FOR_MESSAGES: u16 = 60;

#[derive(Default)]
pub(super) struct Messages {
    /// Why the last key did nothing. It lasts until the next key or model.
    pub key_feedback: Option<&'static str>,
    /// What the user is waiting for. It lasts until the feed says otherwise.
    activity: Option<String>,
    /// It lasts until the next model, or until it is dismissed.
    problem: Option<Problem>,
    reloaded_until: Option<Duration>,
}

struct Problem {
    text: String,
    /// Whether a key has been pressed since it came. It then shrinks to a mark, to give the status bar back.
    is_seen: bool,
}

impl Messages {
    /// The most pressing message. `model_name` is left off its start, as the status bar has that already.
    pub fn current(&self, model_name: &str) -> Option<Message<'_>> {
        let activity = self
            .activity
            .as_deref()
            .map(|text| text.strip_prefix(model_name).and_then(|rest| rest.strip_prefix(" is ")).unwrap_or(text));
        if let Some(text) = self.key_feedback.or(activity) {
            return Some(Message { text, is_problem: false });
        }
        let problem = self.problem.as_ref()?;
        let without_name = problem.text.strip_prefix(model_name).and_then(|rest| rest.strip_prefix(": "));
        let text = if problem.is_seen { WARNING_MARK } else { without_name.unwrap_or(&problem.text) };
        Some(Message { text, is_problem: true })
    }

    /// The current message, if it needs a row of its own on a screen of this width.
    pub fn too_wide_for_the_bar(&self, model_name: &str, width: u16) -> Option<Message<'_>> {
        self.current(model_name).filter(|message| width < MIN_WIDTH_FOR_MESSAGES && message.text != WARNING_MARK)
    }

    /// The whole text of the present warning or error.
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_ref().map(|problem| problem.text.as_str())
    }

    /// The frames of a sequence often share a warning, which must not come back in full with each of them.
    pub fn set_problem(&mut self, text: Option<String>) {
        if text.as_deref() != self.problem() {
            self.problem = text.map(|text| Problem { text, is_seen: false });
        }
    }

    pub fn mark_problem_seen(&mut self) {
        if let Some(problem) = &mut self.problem {
            problem.is_seen = true;
        }
    }

    pub fn set_activity(&mut self, activity: Option<Activity>) {
        self.activity = activity.map(|activity| activity.to_string());
    }

    pub fn note_reload(&mut self, now: Duration) {
        self.reloaded_until = Some(now + RELOADED_DURATION);
    }

    pub fn was_just_reloaded(&self) -> bool {
        self.reloaded_until.is_some()
    }

    /// When [`expire`](Self::expire) will next change something.
    pub fn next_expiry(&self) -> Option<Duration> {
        self.reloaded_until
    }

    pub fn expire(&mut self, now: Duration) {
        self.reloaded_until.take_if(|until| now >= *until);
    }
}
