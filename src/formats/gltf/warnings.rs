//! The faults in a file that leave the rest of it to be drawn.

use std::fmt::Display;

use crate::model::{LoadError, ModelBuilder};

/// Three messages fill a few lines of a terminal. Any more are only counted.
const MAX_LISTED: usize = 3;

/// The first few faults that were found, and the number of the others.
#[derive(Default)]
pub(in crate::formats) struct Warnings {
    listed: Vec<String>,
    others: usize,
}

impl Warnings {
    pub fn add(&mut self, warning: impl Display) {
        if self.listed.len() < MAX_LISTED {
            self.listed.push(warning.to_string());
        } else {
            self.others += 1;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    /// Makes the faults a warning of the model.
    pub fn report(self, model: &mut ModelBuilder) {
        if !self.is_empty() {
            model.warn(self.summary());
        }
    }

    /// The error for a file in which the faults have left nothing to draw.
    pub fn into_error(self) -> LoadError {
        LoadError::invalid(format!("there is nothing left to draw: {}", self.summary()))
    }

    fn summary(mut self) -> String {
        if self.others > 0 {
            self.listed.push(format!("and {} more", self.others));
        }
        self.listed.join("; ")
    }
}
