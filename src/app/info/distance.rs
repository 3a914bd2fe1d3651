//! The part of `info`'s report that `--against` adds.

use std::io::{self, Write};

use serde::Serialize;

use super::report::round_to_digits;
use crate::app::failure::say;
use crate::app::progress;
use crate::formats::Completion;
use crate::measure::{ComparisonProgress, Reference};
use crate::model::{AnimationTime, LoadError, Model, PoseState};

/// Figures are rounded at this digit of the model's size, as those beyond it are only the error of fixed point.
const SIZE_DIGITS: f64 = 7.0;
/// The significant digits of a mean. It may be far smaller than the last digit of a distance.
const MEAN_DIGITS: usize = 6;
/// Why a comparison with a thinned cloud gets no verdict.
const NO_VERDICT_REASON: &str = "only a sample of a very large cloud was compared";

#[derive(Serialize)]
pub(super) struct Distance {
    mean: f64,
    rms: f64,
    max: f64,
    reverse_max: f64,
    at: [f64; 3],
    /// Why the figures do not decide whether the models match, if they do not.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip)]
    reverse_at: [f64; 3],
    #[serde(skip)]
    reference_name: String,
    #[serde(skip)]
    tolerance: Option<f64>,
}

impl Distance {
    /// Measures `model` as it is posed at `time` with these values of its joints, and shows a progress bar.
    pub fn measure(
        model: &Model,
        time: AnimationTime,
        joints: &[(usize, f64)],
        reference: &Reference,
        tolerance: Option<f64>,
    ) -> Result<Self, LoadError> {
        if let Some(warning) = reference.warning(model) {
            say(format_args!("warning: {}: {warning}", model.name()));
        }
        let mut pose_state = PoseState::at(model, time, joints);
        let progress = ComparisonProgress::default();
        let distances = progress::with_bar(
            &format!("comparing {}", model.name()),
            || Completion::Percent(progress.percent().unwrap_or(0)),
            || reference.distances(model, &mut pose_state, tolerance, &progress),
        )?;

        let size = model.extent().size().max(reference.model().extent().size()).max_element();
        let steps_per_unit = 10f64.powf(SIZE_DIGITS - size.log10().ceil());
        // Two single points have no size, and no fixed-point error either. Adding zero turns -0.0 into 0.0.
        let round =
            |value: f64| if size > 0.0 { (value * steps_per_unit).round() / steps_per_unit + 0.0 } else { value };
        let max = round(distances.max.distance);
        let is_thinned = [model, reference.model()].iter().any(|model| model.point_share().is_some());
        Ok(Self {
            reason: is_thinned.then_some(NO_VERDICT_REASON),
            mean: round_to_digits(distances.mean, MEAN_DIGITS).min(max),
            rms: round_to_digits(distances.rms, MEAN_DIGITS).min(max),
            max,
            reverse_max: round(distances.reverse_max.distance),
            at: distances.max.at.to_array().map(round),
            reverse_at: distances.reverse_max.at.to_array().map(round),
            reference_name: reference.model().name().into(),
            tolerance,
        })
    }

    /// The figures that are printed decide, so that a difference of exactly the tolerance passes.
    pub fn is_within_tolerance(&self) -> bool {
        self.tolerance.is_none_or(|tolerance| self.reason.is_none() && self.max.max(self.reverse_max) <= tolerance)
    }

    pub fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut row = |label: &str, value: String| writeln!(out, "{label:<10} {value}");
        let peak =
            |distance: f64, at: [f64; 3]| if distance > 0.0 { format!("{distance} at {at:?}") } else { "0".into() };
        let verdict = if self.max.max(self.reverse_max) == 0.0 { "they match" } else { "they differ" };
        row("against", format!("{}: {}", self.reference_name, self.reason.unwrap_or(verdict)))?;
        row("mean", self.mean.to_string())?;
        row("rms", self.rms.to_string())?;
        row("max", peak(self.max, self.at))?;
        row("reverse max", peak(self.reverse_max, self.reverse_at))?;
        let Some(tolerance) = self.tolerance else { return Ok(()) };
        let outcome = match self.reason {
            Some(_) => "no verdict",
            None if self.is_within_tolerance() => "met",
            None => "exceeded",
        };
        row("tolerance", format!("{tolerance}: {outcome}"))
    }
}
