//! A record of the last few fields: which had a frame, and when the drawing ended.

use std::time::Duration;

use crate::amiga::VideoStandard;

/// How many fields are remembered: one for each bit of the history.
pub(crate) const REMEMBERED_FIELDS: u32 = u64::BITS;

#[derive(Default)]
pub(crate) struct FrameLog {
    /// The frame in the front bitmap, and the one that is left in the back bitmap.
    pub front: Option<Drawing>,
    pub back: Option<Drawing>,
    /// The frame that has been drawn, and is waiting for the top of the field.
    pending: Option<Drawing>,
    /// Bit n is set if the field n before the last showed a new frame.
    history: u64,
    pub fields_counted: u64,
    pub frames_dropped: u64,
    /// The field in which the last frame was drawn, unless the player has slept since.
    last_field: Option<u64>,
}

#[derive(Clone, Copy)]
pub(crate) struct Drawing {
    pub frame: i128,
    /// It is `None` in an export, which has no clock.
    pub timing: Option<Timing>,
}

#[derive(Clone, Copy)]
pub(crate) struct Timing {
    /// The field in which the drawing ended, and how long after the top of that field.
    pub field: u64,
    pub ended_after: Duration,
}

impl Timing {
    pub fn at(now: Duration, standard: VideoStandard) -> Self {
        let field = standard.field_at(now);
        Self { field, ended_after: now - standard.top_of_field(field) }
    }
}

impl FrameLog {
    /// A frame has been drawn into the back bitmap.
    pub fn record_drawing(&mut self, drawing: Drawing) {
        self.pending = Some(drawing);
    }

    /// The bitmaps have swapped, unless nothing was drawn since the last time.
    pub fn record_swap(&mut self) {
        if self.pending.is_none() {
            return;
        }
        self.back = std::mem::replace(&mut self.front, self.pending.take());
        let field = self.front.and_then(|drawing| drawing.timing).map(|timing| timing.field);
        let dropped = field.zip(self.last_field).map_or(0, |(field, last)| field.saturating_sub(last + 1));
        self.last_field = field;
        self.frames_dropped += dropped;
        self.fields_counted += dropped + 1;
        self.history = self.history.unbounded_shl(u32::try_from(dropped + 1).unwrap_or(u32::MAX)) | 1;
    }

    /// The player has slept, because the picture was still. The fields in between do not count.
    pub fn resume(&mut self) {
        self.last_field = None;
    }

    /// Whether the field that was `age` before the last showed a new frame. It is `None` if that is not known.
    pub fn had_frame(&self, age: u32) -> Option<bool> {
        (age < REMEMBERED_FIELDS && u64::from(age) < self.fields_counted).then(|| self.history >> age & 1 == 1)
    }
}
