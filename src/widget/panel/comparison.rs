//! The rows of the panel that say how far a model is from its reference.

use super::rows::Rows;
use crate::model::Model;
use crate::text::Rounded;

pub(super) fn write(model: &Model, rows: &mut Rows) {
    let Some(comparison) = &model.comparison else { return };
    let distances = comparison.distances;
    rows.heading("Distance", None::<&str>);
    if distances.largest().is_none() {
        return rows.text(format_args!("matches {}", comparison.reference_name));
    }
    rows.text(format_args!("from {}", comparison.reference_name));
    let (space, unit) = model.metadata.unit.map_or(("", ""), |unit| (" ", unit));
    for (label, value) in [
        ("mean", distances.mean),
        ("RMS", distances.rms),
        ("max", distances.max.distance),
        ("reverse max", distances.reverse_max.distance),
    ] {
        rows.fact(label, format_args!("{}{space}{unit}", Rounded(value)));
    }
}
