//! Measures the strokes of a model that has layers, for the report.

use serde::Serialize;

use crate::math::Extent;
use crate::model::{Counts, LayerRange, Model, counts_of, extent_of};

/// The length is rounded to thousandths of a millimetre, as slicers round coordinates.
const STEPS_PER_MILLIMETRE: f64 = 1e3;

#[derive(Serialize)]
pub(super) struct Toolpath {
    pub layers: usize,
    pub length: f64,
    #[serde(skip)]
    pub extent: Extent,
    #[serde(skip)]
    pub counts: Counts,
}

impl Toolpath {
    /// Measures a range of the model's layers, or all its strokes. Returns `None` if it has no layers.
    pub fn of(model: &Model, range: Option<LayerRange>) -> Option<Self> {
        let layers = model.metadata.layers.as_ref()?;
        let strokes = layers.strokes(range);
        let length: f64 = strokes.iter().map(|stroke| stroke.from.as_dvec3().distance(stroke.to.as_dvec3())).sum();
        Some(Self {
            layers: range.map_or(layers.count(), |range| range.last - range.first + 1),
            length: (length * STEPS_PER_MILLIMETRE).round() / STEPS_PER_MILLIMETRE,
            extent: extent_of(strokes),
            counts: Counts { parts: model.counts().parts, ..counts_of(strokes) },
        })
    }
}
