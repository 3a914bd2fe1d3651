//! Where a viewer is in its clip, and going to another place in it.

use std::time::Duration;

use super::{Action, Viewer};

/// Rounding must not put the start of a frame into the one before. In frames.
const SLACK: f64 = 1e-6;

/// A clip whose frames are models, which the viewer's owner supplies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Film {
    pub frames: usize,
    pub frames_per_second: f64,
}

/// In seconds.
#[derive(Clone, Copy)]
pub(crate) struct Timeline<'a> {
    pub name: &'a str,
    pub time: f64,
    pub length: f64,
    /// The seconds from one of the file's own frames to the next, and their number.
    frames: Option<(f64, usize)>,
}

impl Timeline<'_> {
    /// The file's own frame, from 0, and the number of them.
    pub fn frame(self) -> Option<(usize, usize)> {
        self.frames.map(|(each, count)| (((self.time / each + SLACK) as usize).min(count - 1), count))
    }

    /// The time of the last picture.
    pub fn last(self) -> f64 {
        self.frames.map_or(self.length, |(each, count)| each * (count - 1) as f64)
    }
}

impl Viewer {
    /// `None` if there is no clip.
    pub(crate) fn timeline(&self) -> Option<Timeline<'_>> {
        let (model, clip, seconds) = (self.model(), self.staging.clip, self.playback.clip_seconds());
        if let Some(Film { frames, frames_per_second }) = self.playback.film {
            let length = frames as f64 / frames_per_second;
            return Some(Timeline {
                name: "sequence",
                time: seconds.rem_euclid(length),
                length,
                frames: Some((frames_per_second.recip(), frames)),
            });
        }
        let (name, each) = match clip.animations(model) {
            [] => return None,
            [one] => (one.name(), one.frame_seconds),
            _ => ("all", None),
        };
        let length = clip.seconds(model);
        Some(Timeline {
            name,
            time: clip.looped(model, seconds),
            length,
            frames: each.map(|each| (each, (length / each).round() as usize + 1)),
        })
    }

    /// How far the animation has got since it last began; for a scene, its loop.
    pub fn time(&self) -> Duration {
        let in_loop = || self.playback.frame().rem_euclid(self.model().tree.loop_frames().into()) as u64;
        let of_clip = self.timeline().map(|timeline| Duration::try_from_secs_f64(timeline.time).unwrap_or_default());
        of_clip.unwrap_or_else(|| self.playback.standard.top_of_field(in_loop()))
    }

    /// Goes to a time in the animation, and leaves the turntable where it is. A scene goes to the frame of that time.
    pub fn set_time(&mut self, time: Duration) {
        match self.timeline() {
            Some(_) => self.playback.set_clip_seconds(time.as_secs_f64()),
            None => self.seek(self.playback.standard.field_at(time)),
        }
    }

    /// Makes the clip a film. If it was paused on its last frame, it stays on the last.
    pub(crate) fn set_film(&mut self, film: Film) {
        let before = self
            .timeline()
            .and_then(|timeline| Some((timeline.time, timeline.frame()?)))
            .filter(|_| self.playback.film.is_some());
        self.playback.film = Some(film);
        if let Some((time, (frame, count))) = before {
            let last = (film.frames - 1) as f64 / film.frames_per_second;
            self.playback.set_clip_seconds(if self.is_paused() && frame + 1 == count || frame >= film.frames {
                last
            } else {
                time
            });
        }
    }

    /// How far through the clip it is, from 0 to 1.
    pub(super) fn progress(&self) -> f64 {
        let last = self.timeline().map_or(
            self.playback.standard.top_of_field(self.model().tree.loop_frames() - 1).as_secs_f64(),
            Timeline::last,
        );
        if last > 0.0 { self.time().as_secs_f64() / last } else { 0.0 }
    }

    /// It pauses at the end, which would otherwise pass at once.
    pub(super) fn seek_share(&mut self, share: f64) {
        let share = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
        match self.timeline() {
            Some(timeline) => {
                let time = timeline.last() * share;
                self.playback.set_clip_seconds(timeline.frames.map_or(time, |(each, _)| (time / each).round() * each));
            }
            None if self.motion_frames() > 1.0 => {
                self.playback.go_to(((self.motion_frames() - 1.0) * share).round() as i128)
            }
            None => return,
        }
        self.playback.paused |= share == 1.0;
    }

    pub(super) fn step_own_frames(&mut self, steps: i32) {
        let own = self.timeline().and_then(|timeline| Some((timeline.frame()?, timeline.frames?.0)));
        let Some(((frame, count), each)) = own else { return self.apply(Action::Step(steps)) };
        self.playback.paused = true;
        self.playback.set_clip_seconds((frame as i64 + i64::from(steps)).rem_euclid(count as i64) as f64 * each);
    }
}
