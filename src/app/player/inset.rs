//! A smaller picture while it moves and the link is too slow for the whole, since a key waits for the frame under way.

use ratatui::layout::{Margin, Rect};

use super::Admission;

/// The share of each side that is kept. A step halves the area.
const SIDES: [f64; 4] = [1.0, 0.71, 0.5, 0.35];
/// A verdict takes this many fields, and frames.
const SPELL: (u32, u32) = (50, 3);
/// The picture shrinks if each frame of a spell was held back this many fields, so that one outage does not count.
const LONG_WAIT: u32 = 14;
/// It grows if they were held back this many on average: so few that frames twice as large would not wait long.
const SHORT_WAIT: u32 = 4;

/// Goes by how long frames were really held back, so a slow renderer or a limit of the user's changes nothing.
#[derive(Default)]
pub(super) struct Inset {
    step: usize,
    /// Fields for which the link has held back the next frame.
    wait: u32,
    spell: Spell,
    has_just_grown: bool,
    /// Each growth that had to be undone halves the wait that allows the next.
    false_starts: u32,
}

#[derive(Default)]
struct Spell {
    fields: u32,
    frames: u32,
    long_waits: u32,
    waited: u32,
}

impl Inset {
    /// Once a field.
    pub fn count(&mut self, admission: Admission) {
        self.spell.fields += 1;
        match admission {
            Admission::Send => self.count_frame(),
            Admission::LinkBusy => self.wait += 1,
            Admission::Throttled => {}
        }
    }

    fn count_frame(&mut self) {
        let wait = std::mem::take(&mut self.wait);
        self.spell.frames += 1;
        self.spell.long_waits += u32::from(wait >= LONG_WAIT);
        self.spell.waited += wait;
        if self.spell.fields < SPELL.0 || self.spell.frames < SPELL.1 {
            return;
        }
        let Spell { frames, long_waits, waited, .. } = std::mem::take(&mut self.spell);
        let had_just_grown = std::mem::take(&mut self.has_just_grown);
        if long_waits == frames {
            self.step = (self.step + 1).min(SIDES.len() - 1);
            self.false_starts += u32::from(had_just_grown);
        } else if self.step > 0 && waited / frames <= SHORT_WAIT >> self.false_starts.min(3) {
            (self.step, self.has_just_grown) = (self.step - 1, true);
        }
    }

    /// Where the picture may go: the best place first, and `whole` last.
    pub fn areas(&self, whole: Rect) -> impl Iterator<Item = Rect> {
        SIDES[..=self.step].iter().rev().map(move |side| {
            let margin = |cells: u16| (f64::from(cells) * (1.0 - side) / 2.0) as u16;
            whole.inner(Margin::new(margin(whole.width), margin(whole.height)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The steps that are gone through, where `waits` holds the fields that a frame is held back at each.
    fn steps(inset: &mut Inset, waits: [u32; 4]) -> Vec<usize> {
        let mut steps = vec![inset.step];
        for _ in 0..2000 {
            (0..waits[inset.step]).for_each(|_| inset.count(Admission::LinkBusy));
            inset.count(Admission::Send);
            steps.push(inset.step);
        }
        steps.dedup();
        steps
    }

    #[test]
    fn it_shrinks_as_far_as_needed_and_grows_with_the_link() {
        let inset = &mut Inset::default();
        assert_eq!(steps(inset, [10, 5, 2, 1]), [0]);
        assert_eq!(steps(inset, [40, 20, 10, 5]), [0, 1, 2]);
        assert_eq!(steps(inset, [400, 200, 100, 50]), [2, 3]);
        assert_eq!(steps(inset, [0; 4]), [3, 2, 1, 0]);
    }

    #[test]
    fn a_step_that_saves_much_is_not_tried_for_ever() {
        let inset = &mut Inset::default();
        assert_eq!(steps(inset, [20, 3, 3, 3]), [0, 1, 0, 1]);
        assert_eq!(steps(inset, [0; 4]), [1, 0]);
    }

    #[test]
    fn an_outage_or_a_limit_of_the_users_leaves_it_whole() {
        let mut inset = Inset::default();
        for frame in 0..100 {
            let refusal = if frame % 5 == 0 { Admission::LinkBusy } else { Admission::Throttled };
            (0..500).for_each(|_| inset.count(refusal));
            inset.count(Admission::Send);
            assert_eq!(inset.step, 0);
        }
    }
}
