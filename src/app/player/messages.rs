//! What the status bar has to tell the user, and which of it comes first.

use std::time::Duration;

use crate::app::feed::Activity;
use crate::widget::Message;

/// How long `reloaded` is shown: long enough to be seen after a glance at another pane.
const RELOADED_DURATION: Duration = Duration::from_secs(2);
/// How long a problem with a stream is shown once good rows come again: long enough to be read.
const STREAM_PROBLEM_DURATION: Duration = Duration::from_secs(4);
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
    /// It is shown in place of `problem`, and expires once the stream has recovered.
    stream_problem: Option<Problem>,
    stream_problem_until: Option<Duration>,
    reloaded_until: Option<Duration>,
}

struct Problem {
    text: String,
    /// Whether a key has been pressed since it came. It then shrinks to a mark, to give the status bar back.
    is_seen: bool,
}

impl Problem {
    /// Puts `text` in `slot`. The frames of a sequence and the rows of a stream often share a problem, which must not
    /// come back in full with each of them.
    fn replace(slot: &mut Option<Self>, text: Option<String>) {
        if text.as_ref() != slot.as_ref().map(|problem| &problem.text) {
            *slot = text.map(|text| Self { text, is_seen: false });
        }
    }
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
        let problem = self.shown_problem()?;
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
        self.shown_problem().map(|problem| problem.text.as_str())
    }

    fn shown_problem(&self) -> Option<&Problem> {
        self.stream_problem.as_ref().or(self.problem.as_ref())
    }

    /// This also clears any problem with a stream.
    pub fn set_problem(&mut self, text: Option<String>) {
        Problem::replace(&mut self.problem, text);
        self.stream_problem = None;
    }

    pub fn set_stream_problem(&mut self, text: String) {
        Problem::replace(&mut self.stream_problem, Some(text));
        self.stream_problem_until = None;
    }

    /// Lets any problem with the stream expire, as a good row has followed it.
    pub fn note_stream_recovery(&mut self, now: Duration) {
        if self.stream_problem.is_some() {
            self.stream_problem_until.get_or_insert(now + STREAM_PROBLEM_DURATION);
        }
    }

    pub fn mark_problem_seen(&mut self) {
        if let Some(problem) = self.stream_problem.as_mut().or(self.problem.as_mut()) {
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
        self.reloaded_until.into_iter().chain(self.stream_problem_until).min()
    }

    pub fn expire(&mut self, now: Duration) {
        self.reloaded_until.take_if(|until| now >= *until);
        if self.stream_problem_until.take_if(|until| now >= *until).is_some() {
            self.stream_problem = None;
        }
    }
}
