use std::io;
use std::time::Duration;

use super::{Display, VideoStandard};

/// The video beam: a clock that can be waited on. The host supplies it. Times count from any fixed moment.
pub(crate) trait Beam {
    /// What can cut a wait short.
    type Interrupt;

    fn now(&self) -> Duration;

    /// The next interrupt, or `None` once `until` has come.
    fn wait(&mut self, until: Option<Duration>) -> io::Result<Option<Self::Interrupt>>;

    /// When the next field begins.
    fn next_top(&self, standard: VideoStandard) -> Duration {
        standard.top_of_field(standard.field_at(self.now()) + 1)
    }
}

impl Display {
    /// `WaitTOF` with its waiting: returns `None` at `top`, with a loaded view now in front, or else an interrupt.
    pub(crate) fn wait_for_top<B: Beam>(&mut self, beam: &mut B, top: Duration) -> io::Result<Option<B::Interrupt>> {
        let interrupt = beam.wait(Some(top))?;
        if interrupt.is_none() {
            self.wait_tof();
        }
        Ok(interrupt)
    }
}
