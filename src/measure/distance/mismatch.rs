//! Notices that two models which should share a space have different units or origins.

use std::fmt;

use crate::model::Model;

/// The ratios of sizes that suggest a mistake, each with its likely cause.
const UNIT_RATIOS: [(f64, &str); 2] = [(25.4, "millimetres and inches"), (1000.0, "millimetres and metres")];
/// A ratio counts if it is within this share of one of those, as a revision may also have changed the size a little.
const RATIO_TOLERANCE: f64 = 0.1;
/// Bounds count as overlapping across a gap of this share of the larger model, as flat ones seldom meet exactly.
const MAX_GAP: f64 = 0.02;

pub(crate) enum Mismatch<'a> {
    Unit { larger: &'a str, smaller: &'a str, ratio: f64, cause: &'static str },
    Place([&'a str; 2]),
}

pub(crate) fn mismatch<'a>(first: &'a Model, second: &'a Model) -> Option<Mismatch<'a>> {
    let diagonal = |model: &Model| model.extent().size().length();
    let [larger, smaller] = if diagonal(first) >= diagonal(second) { [first, second] } else { [second, first] };
    let is_near = |ratio: f64| (diagonal(larger) / diagonal(smaller) / ratio - 1.0).abs() <= RATIO_TOLERANCE;
    if let Some((ratio, cause)) = UNIT_RATIOS.into_iter().find(|&(ratio, _)| is_near(ratio)) {
        return Some(Mismatch::Unit { larger: larger.name(), smaller: smaller.name(), ratio, cause });
    }
    let [a, b] = [larger.extent().padded(MAX_GAP), smaller.extent()];
    a.low.max(b.low).cmpgt(a.high.min(b.high)).any().then_some(Mismatch::Place([first.name(), second.name()]))
}

impl fmt::Display for Mismatch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit { larger, smaller, ratio, cause } => {
                write!(f, "the units may be {cause}: {larger} is about {ratio} times the size of {smaller}")
            }
            Self::Place([first, second]) => write!(f, "{first} and {second} do not overlap"),
        }
    }
}
