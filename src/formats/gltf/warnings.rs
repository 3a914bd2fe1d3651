//! Collects the errors in a file that still allow the rest of it to be drawn.

use std::fmt::Display;

use crate::model::{LoadError, ModelBuilder};

/// Three messages fill a few lines of a terminal. Any more are only counted.
const MAX_LISTED: usize = 3;

/// The first few errors that were found, and the number of further ones.
#[derive(Default)]
pub(in crate::formats) struct Warnings {
    listed: Vec<String>,
    unlisted_count: usize,
}

impl Warnings {
    pub fn add(&mut self, warning: impl Display) {
        if self.listed.len() < MAX_LISTED {
            self.listed.push(warning.to_string());
        } else {
            self.unlisted_count += 1;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    /// Adds the errors to the model as one warning.
    pub fn report(self, model: &mut ModelBuilder) {
        if !self.is_empty() {
            model.warn(self.summary());
        }
    }

    /// Returns the error for a file in which the errors have left nothing to draw.
    pub fn into_error(self) -> LoadError {
        LoadError::invalid(format!("there is nothing left to draw: {}", self.summary()))
    }

    fn summary(mut self) -> String {
        if self.unlisted_count > 0 {
            self.listed.push(format!("and {} more", self.unlisted_count));
        }
        self.listed.join("; ")
    }
}
