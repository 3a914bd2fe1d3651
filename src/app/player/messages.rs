//! What the status bar has to tell the user, and which of it comes first.

use std::time::Duration;

use crate::app::feed::Activity;

/// How long `reloaded` is shown: long enough to be seen after a glance at another pane.
const RELOADED_DURATION: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Messages {
    /// Why the last key did nothing. It lasts until the next key or model.
    pub key_feedback: Option<&'static str>,
    /// What the user is waiting for. It lasts until the feed says otherwise.
    activity: Option<String>,
    /// An error or a warning. It lasts until the next model, or until it is dismissed.
    pub problem: Option<String>,
    reloaded_until: Option<Duration>,
}

impl Messages {
    /// The most pressing message.
    pub fn current(&self) -> Option<&str> {
        self.key_feedback.or(self.activity.as_deref()).or(self.problem.as_deref())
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
