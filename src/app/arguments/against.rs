//! The flags that name a reference to compare with.

use std::path::PathBuf;

use clap::Args;

use crate::app::catalog::Entry;
use crate::app::failure::Failure;
use crate::app::feed::ReferenceOptions;
use crate::measure::Alignment;

#[derive(Debug, Args)]
pub(crate) struct Against {
    /// Measure the distance from this reference model, and colour by it
    #[arg(id = "against", long = "against", value_name = "MODEL", help_heading = "Comparison")]
    pub path: Option<PathBuf>,
    /// With center, move the reference so that the centres of the bounds meet
    #[arg(long, default_value = "none", help_heading = "Comparison", ignore_case = true, requires = "against")]
    align: Alignment,
}

impl Against {
    pub fn options(&self) -> Option<ReferenceOptions> {
        Some(ReferenceOptions { entry: Entry::of_file(self.path.clone()?), alignment: self.align })
    }

    /// Fails if the reference cannot be compared with these models.
    pub fn check(&self, models: &[PathBuf]) -> Result<(), Failure> {
        let Some(path) = &self.path else { return Ok(()) };
        if models.is_empty() {
            return Err(Failure::Usage("--against needs a model to compare: wirebird NEW --against OLD".into()));
        }
        if path.as_os_str() == "-" && models.contains(path) {
            return Err(Failure::Usage("standard input cannot be both the model and the reference".into()));
        }
        Ok(())
    }
}

pub(super) fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|distance| (0.0..f64::INFINITY).contains(distance))
        .ok_or("expected a distance of 0 or more")
}
