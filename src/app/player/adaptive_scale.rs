//! Shrinking a moving picture while the link is too slow for the whole of it, since a key waits for the frame that is
//! on its way.

use ratatui::layout::{Margin, Rect};

use super::Admission;

/// The share of the width and the height that is kept at each step. A step halves the area.
const SCALES: [f64; 4] = [1.0, 0.71, 0.5, 0.35];
// The scale is reconsidered after a second, but only once there are a few frames to judge by.
const MIN_PERIOD_FIELDS: u32 = 50;
const MIN_PERIOD_FRAMES: u32 = 3;
/// The picture shrinks if every frame of a period was held back for this many fields, which is about the delay that
/// makes a key feel slow. One outage does not count.
const LONG_WAIT: u32 = 14;
/// It grows if frames were held back for this many fields on average, so that twice the size would still not wait long.
const SHORT_WAIT: u32 = 4;
/// After this many halvings, `SHORT_WAIT` is zero.
const MAX_BACKOFF: u32 = 3;

/// It goes by how long the link held frames back, so a slow renderer or the user's own limit changes nothing.
#[derive(Default)]
pub(super) struct AdaptiveScale {
    /// An index into `SCALES`.
    step: usize,
    /// The number of fields for which the link has held back the next frame.
    wait: u32,
    period: Period,
    has_just_grown: bool,
    /// Each growth that had to be undone halves the wait that allows the next one.
    backoff: u32,
}

#[derive(Default)]
struct Period {
    fields: u32,
    frames: u32,
    long_waits: u32,
    total_wait: u32,
}

impl AdaptiveScale {
    /// Call it once for each field.
    pub fn count(&mut self, admission: Admission) {
        self.period.fields += 1;
        match admission {
            Admission::Send => self.count_frame(),
            Admission::LinkBusy => self.wait += 1,
            Admission::Throttled => {}
        }
    }

    fn count_frame(&mut self) {
        let wait = std::mem::take(&mut self.wait);
        self.period.frames += 1;
        self.period.long_waits += u32::from(wait >= LONG_WAIT);
        self.period.total_wait += wait;
        if self.period.fields < MIN_PERIOD_FIELDS || self.period.frames < MIN_PERIOD_FRAMES {
            return;
        }
        let Period { frames, long_waits, total_wait, .. } = std::mem::take(&mut self.period);
        let had_just_grown = std::mem::take(&mut self.has_just_grown);
        if long_waits == frames {
            self.step = (self.step + 1).min(SCALES.len() - 1);
            self.backoff = (self.backoff + u32::from(had_just_grown)).min(MAX_BACKOFF);
        } else if self.step > 0 && total_wait / frames <= SHORT_WAIT >> self.backoff {
            self.step -= 1;
            self.has_just_grown = true;
        }
    }

    /// The areas that the picture may fill, from the best to `whole`.
    pub fn areas(&self, whole: Rect) -> impl Iterator<Item = Rect> {
        SCALES[..=self.step].iter().rev().map(move |scale| {
            let margin = |cells: u16| (f64::from(cells) * (1.0 - scale) / 2.0) as u16;
            whole.inner(Margin::new(margin(whole.width), margin(whole.height)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The steps that are gone through, where `waits` holds the fields that a frame is held back at each.
    fn steps(scale: &mut AdaptiveScale, waits: [u32; 4]) -> Vec<usize> {
        let mut steps = vec![scale.step];
        for _ in 0..2000 {
            (0..waits[scale.step]).for_each(|_| scale.count(Admission::LinkBusy));
            scale.count(Admission::Send);
            steps.push(scale.step);
        }
        steps.dedup();
        steps
    }

    #[test]
    fn it_shrinks_as_far_as_needed_and_grows_with_the_link() {
        let scale = &mut AdaptiveScale::default();
        assert_eq!(steps(scale, [10, 5, 2, 1]), [0]);
        assert_eq!(steps(scale, [40, 20, 10, 5]), [0, 1, 2]);
        assert_eq!(steps(scale, [400, 200, 100, 50]), [2, 3]);
        assert_eq!(steps(scale, [0; 4]), [3, 2, 1, 0]);
    }

    #[test]
    fn a_step_that_saves_much_is_not_tried_for_ever() {
        let scale = &mut AdaptiveScale::default();
        assert_eq!(steps(scale, [20, 3, 3, 3]), [0, 1, 0, 1]);
        assert_eq!(steps(scale, [0; 4]), [1, 0]);
    }

    #[test]
    fn an_outage_or_a_limit_of_the_users_leaves_it_whole() {
        let mut scale = AdaptiveScale::default();
        for frame in 0..100 {
            let refusal = if frame % 5 == 0 { Admission::LinkBusy } else { Admission::Throttled };
            (0..500).for_each(|_| scale.count(refusal));
            scale.count(Admission::Send);
            assert_eq!(scale.step, 0);
        }
    }
}
