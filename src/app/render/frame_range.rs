//! Which frames an export has.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::amiga::VideoStandard;
use crate::app::arguments::{Format, PictureFlags};
use crate::app::export::GIF_FRAMES_PER_SECOND;
use crate::formats::Completion;
use crate::viewer::{Action, Viewer};

/// Unless `--frames` asks for more, a loop is cut off after this long, to keep the file small.
const MAX_DEFAULT_SECONDS: f64 = 60.0;

pub(super) struct FrameRange {
    frames: u64,
    /// More than 1 where the format cannot keep up with the fields.
    fields_per_frame: f64,
    frames_done: AtomicU64,
}

impl FrameRange {
    /// For one loop of a model that moves, this stops the turntable, or the picture would jump at each repeat.
    pub fn new(viewer: &mut Viewer, flags: &PictureFlags, format: Format) -> Self {
        let fields_per_second = flags.standard().fields_per_second();
        let loops = matches!(format, Format::Gif | Format::Cast);
        let motion_fields = viewer.motion_frames();
        let turn_fields = 360.0 / viewer.spin().abs() * fields_per_second;
        if loops && motion_fields > 1.0 && flags.frames.is_none() && flags.spin.is_none() {
            viewer.set_spin(0.0);
        }
        let period =
            [motion_fields, turn_fields].into_iter().find(|&period| loops && period > 1.0 && period.is_finite());
        let default_fields = period.map_or(1.0, |period| period.round().min(MAX_DEFAULT_SECONDS * fields_per_second));
        let fields = flags.frames.unwrap_or(default_fields as u64);
        // PAL is within 0.2% of a GIF's rate, and so keeps every frame.
        let is_resampled = format == Format::Gif && flags.standard() != VideoStandard::Pal;
        let fields_per_frame = if is_resampled { fields_per_second / GIF_FRAMES_PER_SECOND } else { 1.0 };
        let frames = (fields as f64 / fields_per_frame).round() as u64;
        Self { frames, fields_per_frame, frames_done: AtomicU64::new(0) }
    }

    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn completion(&self) -> Completion {
        Completion::Percent((100.0 * self.frames_done.load(Relaxed) as f64 / self.frames as f64) as u64)
    }

    /// Calls `write_frame` with the viewer at each frame, and the number of fields since the first.
    pub fn play(
        &self,
        viewer: &mut Viewer,
        mut write_frame: impl FnMut(&mut Viewer, u64) -> io::Result<()>,
    ) -> io::Result<()> {
        let field_of = |frame: u64| (frame as f64 * self.fields_per_frame).round() as u64;
        for frame in 0..self.frames {
            write_frame(viewer, field_of(frame))?;
            viewer.apply(Action::Step((field_of(frame + 1) - field_of(frame)) as i32));
            self.frames_done.store(frame + 1, Relaxed);
        }
        Ok(())
    }
}
