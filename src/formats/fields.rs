//! Records the fields of a file, which are the colours and numbers that it gives to its points or faces.
//!
//! A reader numbers the values in one of its records as columns, in any way that suits it, and then:
//!
//! 1. describes each field as a [`Declaration`], or lets [`declare`] do so from the names of the columns;
//! 2. makes a [`Recorder`], which lists the fields in the model;
//! 3. calls [`Recorder::record`] for each record, with a function that decodes a column;
//! 4. puts what [`Recorder::finish`] returns in its mesh, through [`spread_over_faces`] if the records are faces.
//!
//! The recorder decodes only the field that was requested, unless the model asks for a summary of them all.

mod colors;
mod declaration;
mod numbers;
#[cfg(test)]
mod tests;

pub(super) use colors::{ColorScale, ColorTrack};
pub(super) use declaration::{Column, Declaration, Encoding, declare, stored_type};
pub(super) use numbers::NumberTrack;

use crate::mesh::Value;
use crate::model::{FieldKind, FieldRequest, MeshBuilder, ModelBuilder, RGB};

/// Fields after this many in one kind of record are passed over. Wider records are feature vectors or images, and a
/// list of their columns would help nobody.
pub(super) const MAX_FIELDS: usize = 256;

/// Collects the fields of one kind of record. The default recorder has no fields.
#[derive(Default)]
pub(super) struct Recorder {
    /// The fields that have to be decoded.
    tracks: Vec<Track>,
    /// Whether the kept colours are to be dropped if they are all the same.
    needs_variety: bool,
}

/// One field that is being kept, summarised, or both.
struct Track {
    /// The index of the field in the model's list.
    index: usize,
    encoding: Encoding,
    is_summarised: bool,
    /// There is one value for each record, if the field is kept.
    values: Option<Vec<Value>>,
    numbers: NumberTrack,
    colors: ColorTrack,
}

impl Recorder {
    /// Lists the fields of a file that holds only a point cloud.
    pub fn for_cloud(fields: Vec<Declaration>, model: &mut ModelBuilder) -> Self {
        let [recorder] = Self::for_each_kind([fields], true, model);
        recorder
    }

    /// Lists the fields of a file with several kinds of record, such as vertices and faces, and returns a recorder for
    /// each kind. At most one of them keeps values.
    pub fn for_each_kind<const N: usize>(
        mut kinds: [Vec<Declaration>; N],
        is_cloud: bool,
        model: &mut ModelBuilder,
    ) -> [Self; N] {
        for declarations in &mut kinds {
            declarations.truncate(MAX_FIELDS);
        }
        let fields = &mut model.metadata.fields;
        fields.list = kinds.iter().flatten().map(|declaration| declaration.field.clone()).collect();
        let kept = match &model.request.field {
            FieldRequest::None => None,
            FieldRequest::Auto => {
                fields.find(RGB).filter(|&index| is_cloud && fields.list[index].kind == FieldKind::Color)
            }
            FieldRequest::Named(name) => fields.find(name),
        };
        let mut indices = 0..;
        kinds.map(|declarations| {
            let tracks =
                declarations.into_iter().zip(&mut indices).map(|(Declaration { encoding, .. }, index)| Track {
                    index,
                    encoding,
                    is_summarised: model.request.summarises_fields,
                    values: (kept == Some(index)).then(Vec::new),
                    numbers: NumberTrack::default(),
                    colors: ColorTrack::new(encoding.color_scale()),
                });
            Self {
                tracks: tracks.filter(|track| track.is_summarised || track.values.is_some()).collect(),
                needs_variety: model.request.field == FieldRequest::Auto,
            }
        })
    }

    /// Whether the requested field is one of this recorder's.
    pub fn keeps_values(&self) -> bool {
        self.tracks.iter().any(|track| track.values.is_some())
    }

    /// Returns the columns that [`record`](Self::record) asks for, in ascending order.
    pub fn columns(&self) -> Vec<usize> {
        let mut columns: Vec<usize> = self.tracks.iter().flat_map(|track| track.encoding.columns()).copied().collect();
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    /// Adds a record. `decode` returns the number in a column, or NaN if there is none. A record that is not drawn,
    /// such as a point whose position is NaN, keeps its place among the values but is left out of the summaries.
    #[inline]
    pub fn record(&mut self, is_drawn: bool, decode: impl Fn(usize) -> f64) {
        for track in &mut self.tracks {
            let value = if is_drawn { track.add(&decode) } else { Value::MISSING };
            if let Some(values) = &mut track.values {
                values.push(value);
            }
        }
    }

    /// Includes a record in the summaries, without keeping its value.
    #[inline]
    pub fn summarise(&mut self, decode: impl Fn(usize) -> f64) {
        for track in self.tracks.iter_mut().filter(|track| track.is_summarised) {
            track.add(&decode);
        }
    }

    /// Keeps the values for whose index `keep` returns true.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        for values in self.tracks.iter_mut().filter_map(|track| track.values.as_mut()) {
            let mut indices = 0..;
            values.retain(|_| indices.next().is_some_and(&keep));
            values.shrink_to_fit();
        }
    }

    /// Gives the model its summaries, and returns the kept value of each record. The list is empty if none are kept.
    pub fn finish(self, model: &mut ModelBuilder) -> Vec<Value> {
        let fields = &mut model.metadata.fields;
        let mut kept = Vec::new();
        for track in self.tracks {
            fields.list[track.index].summary = track.numbers.summary().or(track.colors.summary());
            if let Some(values) = track.values.filter(|values| !self.needs_variety || has_variety(values)) {
                fields.kept = Some(track.index);
                fields.offset = track.numbers.offset();
                kept = values;
            }
        }
        kept
    }
}

impl Track {
    #[inline]
    fn add(&mut self, decode: &impl Fn(usize) -> f64) -> Value {
        let earlier = self.values.as_deref_mut().unwrap_or_default();
        let color = match self.encoding {
            Encoding::Number(column) => {
                let number = decode(column);
                if self.is_summarised {
                    self.numbers.summarise(number);
                }
                return self.numbers.value(number, earlier);
            }
            Encoding::Channels([red, green, blue], _) => {
                self.colors.scaled([decode(red), decode(green), decode(blue)], earlier)
            }
            Encoding::Packed(column) => colors::unpacked(decode(column)),
            Encoding::Harmonics(columns) => colors::from_harmonics(columns.map(decode)),
        };
        let Some(color) = color else { return Value::MISSING };
        if self.is_summarised {
            self.colors.summarise(color);
        }
        Value::of_color(color)
    }
}

fn has_variety(values: &[Value]) -> bool {
    let mut present = values.iter().filter(|&&value| value != Value::MISSING);
    present.next().is_some_and(|first| present.any(|value| value != first))
}

/// Gives each face its value, by giving its triangles vertices of their own. Welding joins them again, and keeps the
/// seams between different values. `triangle_ends` has the number of triangles in the mesh after each face was added,
/// and their corners must be valid indices.
pub(super) fn spread_over_faces(mesh: &mut MeshBuilder, values: &[Value], triangle_ends: &[u32]) {
    if values.is_empty() {
        return;
    }
    mesh.values.resize(mesh.positions.len(), Value::MISSING);
    let mut start = 0;
    for (&value, &end) in values.iter().zip(triangle_ends) {
        for corner in mesh.elements.triangles[start..end as usize].as_flattened_mut() {
            let position = mesh.positions.get(*corner as usize);
            // A face with such a corner is skipped, and a copy would be counted as a second bad vertex.
            if position.is_finite() {
                *corner = mesh.positions.len() as u32;
                mesh.positions.push(position);
                mesh.values.push(value);
            }
        }
        start = end as usize;
    }
}
