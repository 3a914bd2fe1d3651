use std::time::Duration;

use super::Admission;

/// Counts frames over about a second at a time, so that the status bar seldom changes.
#[derive(Default)]
pub(super) struct Meter {
    since: Option<Duration>,
    sent: u32,
    refused: u32,
    reading: Option<Reading>,
}

#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub frames_per_second: f64,
    pub link_limited: bool,
}

impl Meter {
    pub fn count(&mut self, now: Duration, admission: Admission) {
        let Some(since) = self.since else { return self.since = Some(now) };
        self.sent += u32::from(admission == Admission::Send);
        self.refused += u32::from(admission == Admission::LinkBusy);
        let seconds = (now - since).as_secs_f64();
        if seconds >= 1.0 && admission == Admission::Send {
            let frames_per_second = f64::from(self.sent) / seconds;
            let reading = Reading { frames_per_second, link_limited: 8 * self.refused > self.sent };
            *self = Self { since: Some(now), reading: Some(reading), ..Self::default() };
        }
    }

    pub fn reading(&self) -> Option<Reading> {
        self.reading
    }
}
