//! Models the video beam as a clock that the frame loop waits on.

use std::io;
use std::time::Duration;

use super::VideoStandard;

/// The video beam, which is a clock that the host supplies. Its times are measured from any fixed moment.
pub(crate) trait Beam {
    /// An event that ends a wait early.
    type Interrupt;

    fn now(&self) -> Duration;

    /// Waits for the next interrupt and returns it, or returns `None` at the time `until`.
    fn wait(&mut self, until: Option<Duration>) -> io::Result<Option<Self::Interrupt>>;

    /// Returns the time at which the next video field begins.
    fn next_top(&self, standard: VideoStandard) -> Duration {
        standard.top_of_field(standard.field_at(self.now()) + 1)
    }
}
