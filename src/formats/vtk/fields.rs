//! Makes fields of the arrays that a dataset has for its points and cells. Arrays of one name in several pieces are
//! one field.

use super::array::Array;
use crate::formats::fields::{ColorScale, ColorTrack, MAX_FIELDS, NumberTrack};
use crate::mesh::{GridValues, Value};
use crate::model::{Field, FieldKind, FieldRequest, LoadError, ModelBuilder, RGB};

pub(super) struct Attribute<'a> {
    pub array: Array<'a>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// The array that the file would have the dataset coloured by.
    ActiveScalars,
    /// Active scalars that are red, green and blue: from 0 to 255 if they are integers, and otherwise from 0 to 1.
    Colors,
    /// Normals or texture coordinates, which are kept only if they are asked for by name.
    Shading,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Site {
    Points,
    Cells,
}

/// The arrays for the points of one piece, or for its cells.
pub(super) struct Table<'a> {
    pub site: Site,
    pub attributes: &'a [Attribute<'a>],
    pub rows: usize,
    /// It is empty if no row is hidden. Hidden rows are left out of the summaries.
    pub is_hidden: &'a [bool],
}

pub(super) struct FieldCollector {
    request: FieldRequest,
    summarises_all: bool,
    tracks: Vec<Track>,
    kept: Option<usize>,
    /// The kept values of all the pieces. They are in one list because they share an offset.
    values: Vec<Value>,
    /// For each piece that has the kept field, where its values are and where they start in `values`.
    starts: Vec<Option<(Site, usize)>>,
}

struct Track {
    field: Field,
    numbers: NumberTrack,
    colors: ColorTrack,
}

/// An array of the present piece, and the index of its field.
struct Column<'a> {
    track: usize,
    attribute: &'a Attribute<'a>,
    table: &'a Table<'a>,
}

impl FieldCollector {
    pub fn new(model: &ModelBuilder) -> Self {
        Self {
            request: model.request.field.clone(),
            summarises_all: model.request.summarises_fields,
            tracks: Vec::new(),
            kept: None,
            values: Vec::new(),
            starts: Vec::new(),
        }
    }

    pub fn add_piece(&mut self, tables: [Table; 2]) -> Result<(), LoadError> {
        let mut columns: Vec<Column> = Vec::new();
        for table in &tables {
            for attribute in table.attributes.iter().filter(|it| !is_ghost_array(&it.array)).take(MAX_FIELDS) {
                let mut field = field_of(attribute);
                let is_taken = |name: &str| columns.iter().any(|column| self.tracks[column.track].field.name == name);
                if table.site == Site::Cells && is_taken(&field.name) {
                    field.name += " (cells)";
                }
                if !is_taken(&field.name) {
                    columns.extend(self.track_of(field).map(|track| Column { track, attribute, table }));
                }
            }
        }
        self.kept = self.kept.or_else(|| self.choose(&columns));
        let mut start = None;
        for Column { track, attribute, table } in columns {
            if self.kept == Some(track) {
                start = Some((table.site, self.values.len()));
                self.tracks[track].read(attribute, table, Some(&mut self.values))?;
            } else if self.summarises_all {
                self.tracks[track].read(attribute, table, None)?;
            }
        }
        self.starts.push(start);
        Ok(())
    }

    /// Finds the field or adds it. It is passed over if there are too many, or if it would mix colours with numbers.
    fn track_of(&mut self, field: Field) -> Option<usize> {
        if let Some(index) = self.tracks.iter().position(|track| track.field.name == field.name) {
            let is_color = |field: &Field| field.kind == FieldKind::Color;
            return (is_color(&field) == is_color(&self.tracks[index].field)).then_some(index);
        }
        (self.tracks.len() < 2 * MAX_FIELDS).then(|| {
            let colors = ColorTrack::new(ColorScale::Byte);
            self.tracks.push(Track { field, numbers: NumberTrack::default(), colors });
            self.tracks.len() - 1
        })
    }

    fn choose(&self, columns: &[Column]) -> Option<usize> {
        let field = |column: &Column| &self.tracks[column.track].field;
        let first = |test: &dyn Fn(&Column) -> bool| columns.iter().find(|column| test(column)).map(|it| it.track);
        match &self.request {
            FieldRequest::None => None,
            FieldRequest::Auto => first(&|column| matches!(column.attribute.role, Role::ActiveScalars | Role::Colors))
                .or_else(|| first(&|column| column.attribute.role == Role::Other)),
            FieldRequest::Named(name) => {
                first(&|column| field(column).name == *name).or_else(|| first(&|column| field(column).is_named(name)))
            }
        }
    }

    /// Lists the fields in the model, and returns the kept values of each piece.
    pub fn finish(mut self, model: &mut ModelBuilder) -> Vec<GridValues> {
        let fields = &mut model.metadata.fields;
        fields.kept = self.kept;
        if let Some(kept) = self.kept {
            fields.offset = self.tracks[kept].numbers.offset();
            fields.whole_range = self.tracks[kept].numbers.summary().map(|summary| summary.range);
        }
        for Track { field, numbers, colors } in self.tracks {
            let summary = numbers.summary().or(colors.summary()).filter(|_| self.summarises_all);
            fields.list.push(Field { summary, ..field });
        }
        let of_piece = |start: &Option<(Site, usize)>| match *start {
            Some((Site::Points, start)) => GridValues::AtPoints(self.values.split_off(start)),
            Some((Site::Cells, start)) => GridValues::InCells(self.values.split_off(start)),
            None => GridValues::None,
        };
        let mut pieces: Vec<_> = self.starts.iter().rev().map(of_piece).collect();
        pieces.reverse();
        pieces
    }
}

impl Track {
    /// Summarises an array, and appends its values to `kept`. A vector or a tensor counts by its magnitude.
    fn read(
        &mut self,
        attribute: &Attribute,
        table: &Table,
        mut kept: Option<&mut Vec<Value>>,
    ) -> Result<(), LoadError> {
        let array = &attribute.array;
        let channel_scale = if array.is_floating_point() { 255.0 } else { 1.0 };
        let (mut row, mut component) = (0, 0);
        let (mut color, mut squares) = ([0; 3], 0.0);
        array.for_each(table.rows.saturating_mul(array.components), |number| {
            if attribute.role != Role::Colors {
                squares += number * number;
            } else if let Some(channel) = color.get_mut(component) {
                *channel = (number * channel_scale).round() as u8;
            }
            component += 1;
            if component < array.components {
                return;
            }
            let is_shown = table.is_hidden.get(row) != Some(&true);
            if attribute.role == Role::Colors {
                if is_shown {
                    self.colors.summarise(color);
                }
                if let Some(values) = &mut kept {
                    values.push(Value::of_color(color));
                }
            } else {
                let number = if array.components == 1 { number } else { f64::sqrt(squares) };
                if is_shown {
                    self.numbers.summarise(number);
                }
                if let Some(values) = &mut kept {
                    let value = self.numbers.value(number, values);
                    values.push(value);
                }
            }
            (row, component, squares) = (row + 1, 0, 0.0);
        })
    }
}

fn is_ghost_array(array: &Array) -> bool {
    ["vtkGhostType", "vtkGhostLevels"].iter().any(|name| array.name.eq_ignore_ascii_case(name))
}

fn field_of(Attribute { array, role }: &Attribute) -> Field {
    match role {
        Role::Colors => Field::new(RGB, FieldKind::Color),
        _ if array.is_floating_point() || array.components > 1 => Field::new(&array.name, FieldKind::Quantity),
        _ => Field::new(&array.name, FieldKind::Number),
    }
}
