//! Holds what the readers of meshes share to fill the field `rgb`: when to read and keep colours, and their summary.
//!
//! Colours are optional, so nothing here fails. A colour that cannot be read is missing.

mod painter;
mod scaled;
#[cfg(test)]
mod tests;

pub(super) use painter::Painter;
pub(super) use scaled::{ScaledColors, leading_numbers};

use crate::mesh::Value;
use crate::model::{Field, FieldRequest, FieldSummary, ModelBuilder, RGB, ValueRange};

/// How much a reader has to find out about a file's colours.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum ColorDemand {
    /// Only whether the file has any.
    #[default]
    Presence,
    Values,
}

/// What a file is known to hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    /// Nothing but points, as far as it has been read.
    Points,
    FacesOrLines,
}

impl ColorDemand {
    pub fn of(model: &ModelBuilder, content: Content) -> Self {
        if model.request.summarises_fields || may_keep(model, content) { Self::Values } else { Self::Presence }
    }
}

/// Whether the colours are asked for by name, in which case they are kept whatever the file holds.
pub(super) fn are_requested(model: &ModelBuilder) -> bool {
    matches!(&model.request.field, FieldRequest::Named(name) if name.eq_ignore_ascii_case(RGB))
}

fn may_keep(model: &ModelBuilder, content: Content) -> bool {
    are_requested(model) || (model.request.field == FieldRequest::Auto && content == Content::Points)
}

/// Lists the field for a file that has colours, and returns whether its meshes should keep them.
pub(super) fn list_field(model: &mut ModelBuilder, tally: &ColorTally, content: Content) -> bool {
    let is_kept = are_requested(model) || (may_keep(model, content) && tally.is_varied);
    let summary = tally.summary().filter(|_| model.request.summarises_fields);
    let fields = &mut model.metadata.fields;
    if is_kept {
        fields.kept = Some(fields.list.len());
    }
    fields.list.push(Field { summary, ..Field::rgb() });
    is_kept
}

/// Running totals over the colours of a file's vertices.
#[derive(Default)]
pub(super) struct ColorTally {
    count: u64,
    sums: [u64; 3],
    /// The least and the greatest value of any channel.
    extremes: Option<(u8, u8)>,
    first: Option<[u8; 3]>,
    is_varied: bool,
}

impl ColorTally {
    /// Counts `vertex_count` vertices of one colour, unless it is missing.
    #[inline]
    pub fn add(&mut self, value: Value, vertex_count: u64) {
        let Some(color) = value.color().filter(|_| vertex_count > 0) else { return };
        self.count += vertex_count;
        self.is_varied |= *self.first.get_or_insert(color) != color;
        for (sum, channel) in self.sums.iter_mut().zip(color) {
            *sum += u64::from(channel) * vertex_count;
            let (low, high) = self.extremes.unwrap_or((channel, channel));
            self.extremes = Some((low.min(channel), high.max(channel)));
        }
    }

    pub fn add_each(&mut self, values: &[Value]) {
        for &value in values {
            self.add(value, 1);
        }
    }

    #[cfg(feature = "urdf")]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    fn summary(&self) -> Option<FieldSummary> {
        let (low, high) = self.extremes?;
        let mean = self.sums.map(|sum| sum as f64 / self.count as f64);
        Some(FieldSummary { range: ValueRange { low: low.into(), high: high.into() }, mean_color: Some(mean) })
    }
}

/// Makes a value of sRGB channels that run from 0 to 1. Channels beyond that range are clamped.
#[inline]
pub(super) fn from_fractions(channels: [f64; 3]) -> Value {
    Value::of_color(channels.map(|channel| (channel * 255.0 + 0.5) as u8))
}

/// Makes a value of linear channels that run from 0 to 1, with the sRGB transfer function of IEC 61966-2-1.
pub(super) fn from_linear(channels: [f32; 3]) -> Value {
    let encode =
        |linear: f32| if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    from_fractions(channels.map(|channel| encode(channel).into()))
}
