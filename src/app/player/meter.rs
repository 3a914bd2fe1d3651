//! Measuring the frame rate.

use std::time::Duration;

use super::Admission;
use crate::widget::FrameRate;

/// Frames are counted for this long at a time, so that the status bar seldom changes.
const PERIOD: Duration = Duration::from_secs(1);
/// The link is named as the limit if it held back more than one frame for this many that were sent.
const SENT_PER_HELD_BACK: u32 = 8;

#[derive(Default)]
pub(super) struct Meter {
    period_start: Option<Duration>,
    sent: u32,
    held_back: u32,
    reading: Option<FrameRate>,
}

impl Meter {
    pub fn count(&mut self, now: Duration, admission: Admission) {
        let Some(period_start) = self.period_start else {
            self.period_start = Some(now);
            return;
        };
        self.sent += u32::from(admission == Admission::Send);
        self.held_back += u32::from(admission == Admission::LinkBusy);
        let elapsed = now - period_start;
        if elapsed >= PERIOD && admission == Admission::Send {
            let reading = FrameRate {
                frames_per_second: f64::from(self.sent) / elapsed.as_secs_f64(),
                is_link_limited: SENT_PER_HELD_BACK * self.held_back > self.sent,
            };
            *self = Self { period_start: Some(now), reading: Some(reading), ..Self::default() };
        }
    }

    pub fn reading(&self) -> Option<FrameRate> {
        self.reading
    }
}
