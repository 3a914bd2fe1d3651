//! Collects errors that affect only one element of a file, so that the rest can still be drawn.

use crate::model::{LoadError, LoadErrorKind, ModelBuilder};

/// More than this many causes would not fit a few lines of a terminal, so the rest are only counted.
const MAX_LISTED: usize = 3;

/// The errors that caused elements to be left out.
#[derive(Default)]
pub(in crate::formats) struct RecoveredErrors {
    listed: Vec<LoadError>,
    count: usize,
}

impl RecoveredErrors {
    /// Records the error and returns `None` if an element could not be read. Exceeding a limit still fails the load.
    pub fn recover<T>(&mut self, result: Result<T, LoadError>) -> Result<Option<T>, LoadError> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.kind() == LoadErrorKind::TooLarge => Err(error),
            Err(error) => {
                self.count += 1;
                if self.listed.len() < MAX_LISTED {
                    self.listed.push(error);
                }
                Ok(None)
            }
        }
    }

    /// Returns the first error that was recorded.
    pub fn first(&self) -> Option<&LoadError> {
        self.listed.first()
    }

    /// Adds one warning to the model that summarises all of the errors.
    pub(super) fn warn(&self, model: &mut ModelBuilder) {
        if self.count == 0 {
            return;
        }
        let mut causes: Vec<_> = self.listed.iter().map(LoadError::to_string).collect();
        if self.count > causes.len() {
            causes.push(format!("and {} more", self.count - causes.len()));
        }
        model.warn(format!("left out what cannot be read: {}", causes.join("; ")));
    }
}
