//! Faults that cost one element of a file, and leave the rest to be drawn.

use crate::model::{LoadError, LoadErrorKind, ModelBuilder};

/// More than this many causes would not fit a few lines of a terminal, so the rest are only counted.
const MAX_LISTED: usize = 3;

/// The causes for which elements were left out.
#[derive(Default)]
pub(in crate::formats) struct Faults {
    listed: Vec<LoadError>,
    count: usize,
}

impl Faults {
    /// Records the cause and gives `None` if an element could not be read. Passing a limit is still an error.
    pub fn tolerate<T>(&mut self, outcome: Result<T, LoadError>) -> Result<Option<T>, LoadError> {
        match outcome {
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

    /// The first cause, if there is any.
    pub fn first(&self) -> Option<&LoadError> {
        self.listed.first()
    }

    /// Gives the model one warning for all the faults.
    pub(super) fn warn(&self, model: &mut ModelBuilder) {
        if self.count == 0 {
            return;
        }
        let mut causes = Vec::from_iter(self.listed.iter().map(LoadError::to_string));
        if self.count > causes.len() {
            causes.push(format!("and {} more", self.count - causes.len()));
        }
        model.warn(format!("left out what cannot be read: {}", causes.join("; ")));
    }
}
