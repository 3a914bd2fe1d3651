//! Which frames an export has.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::amiga::VideoStandard;
use crate::app::arguments::{Format, Picture};
use crate::app::export::GIF_FRAMES_A_SECOND;
use crate::app::feed::Sequence;
use crate::app::output::Destination;
use crate::app::say;
use crate::viewer::{Action, Viewer};

const LONGEST_USUAL_SECONDS: f64 = 60.0;

pub(super) struct FrameRange<'a> {
    frames: u64,
    /// More than 1 where the format cannot keep up with the fields.
    fields_per_frame: f64,
    done: AtomicU64,
    /// What supplies the model of each frame, if it changes.
    sequence: Mutex<Option<Sequence>>,
    /// A sequence's side files are known only as its frames load, so each is checked against this.
    destination: &'a Destination<'a>,
}

impl<'a> FrameRange<'a> {
    /// One loop of a model that moves is taken off the usual turntable, or it would jump at each repeat.
    pub fn new(
        viewer: &mut Viewer,
        sequence: Option<Sequence>,
        picture: &Picture,
        format: Format,
        destination: &'a Destination,
    ) -> Self {
        let (standard, loops) = (picture.standard(), matches!(format, Format::Gif | Format::Cast));
        let rate = standard.fields_per_second();
        let (motion, turn) = (viewer.motion_frames(), 360.0 / viewer.spin().abs() * rate);
        if loops && motion > 1.0 && picture.frames.is_none() && picture.spin.is_none() {
            viewer.set_spin(0.0);
        }
        let period = [motion, turn].into_iter().find(|&period| loops && period > 1.0 && period.is_finite());
        let fields = picture
            .frames
            .unwrap_or(period.map_or(1.0, |period| period.round().min(LONGEST_USUAL_SECONDS * rate)) as u64);
        // PAL is within a five-hundredth of a GIF's rate, and keeps every frame.
        let resampled = format == Format::Gif && standard != VideoStandard::Pal;
        let fields_per_frame = if resampled { rate / GIF_FRAMES_A_SECOND } else { 1.0 };
        Self {
            frames: (fields as f64 / fields_per_frame).round() as u64,
            fields_per_frame,
            done: AtomicU64::new(0),
            sequence: sequence.into(),
            destination,
        }
    }

    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn percent(&self) -> u64 {
        (100.0 * self.done.load(Relaxed) as f64 / self.frames as f64) as u64
    }

    /// Calls `shoot` with the viewer at each frame, and the number of its field from the first.
    pub fn play(
        &self,
        viewer: &mut Viewer,
        mut shoot: impl FnMut(&mut Viewer, u64) -> io::Result<()>,
    ) -> io::Result<()> {
        let field = |frame: u64| (frame as f64 * self.fields_per_frame).round() as u64;
        let (mut sequence, mut last_fault) = (self.sequence.lock().unwrap_or_else(PoisonError::into_inner), None);
        for frame in 0..self.frames {
            let fault =
                sequence.as_mut().and_then(|sequence| sequence.supply(viewer).err()).map(|fault| fault.to_string());
            fault.as_ref().filter(|_| fault != last_fault).inspect(|fault| say(format_args!("warning: {fault}")));
            last_fault = fault;
            if let Some(sequence) = &*sequence {
                self.destination.check_is_none_of(&sequence.side_files()).map_err(io::Error::other)?;
            }
            shoot(viewer, field(frame))?;
            viewer.apply(Action::Step((field(frame + 1) - field(frame)) as i32));
            self.done.store(frame + 1, Relaxed);
        }
        Ok(())
    }
}
