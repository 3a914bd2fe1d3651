//! The video beam, as a clock that the frame loop waits on.

use std::io;
use std::time::Duration;

use super::VideoStandard;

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
