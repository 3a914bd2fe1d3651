//! Builds a model from the arrays of an NPZ archive.

use glam::DVec3;

use super::archive::{Archive, Array, Records};
use super::roles::{self, Rows};
use crate::formats::fields::{self, Column, MAX_FIELDS, Recorder};
use crate::formats::npy::Layout;
use crate::formats::records::Field;
use crate::formats::source::Source;
use crate::model::limits::{MAX_TRIANGLES, MAX_VERTICES, check_limit};
use crate::model::{LoadError, MeshBuilder, ModelBuilder};
use crate::text::quoted;

const CHANNEL_NAMES: [&str; 3] = ["red", "green", "blue"];

/// The columns of all the arrays that have a row for each point, numbered in one sequence.
struct Columns<'a> {
    named: Vec<Column>,
    /// For each column, where it is in a row, and its index in `arrays` unless it is in the array of points.
    places: Vec<(Field, Option<usize>)>,
    arrays: Vec<(&'a Array, Rows)>,
}

impl<'a> Columns<'a> {
    fn add(&mut self, array: &'a Array, rows: Rows) {
        let names: Vec<String> = match rows.width {
            1 => vec![array.name.clone()],
            _ if roles::is_color(array, rows) => CHANNEL_NAMES.map(String::from).into(),
            width => (1..=width).map(|column| format!("{} {column}", array.name)).collect(),
        };
        for (column, name) in (0..).zip(names) {
            let scalar = fields::stored_type(&name, rows.first.scalar);
            self.named.push(Column { index: self.places.len(), name, scalar: Some(scalar) });
            self.places.push((Field { scalar, ..rows.field(column) }, Some(self.arrays.len())));
        }
        self.arrays.push((array, rows));
    }
}

pub(in crate::formats) fn read(mut source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let selected = source.options.columns.take();
    let mut archive = Archive::open(source)?;
    let arrays = archive.arrays()?;
    let point_array = roles::points(&arrays, model)?;
    let layout = point_array.header.layout(selected.as_ref(), model);
    let Layout { point_count: count, format, columns, is_column_major } =
        layout.map_err(|error| error.context(format!("in the array {}", quoted(&point_array.name))))?;
    check_limit(count, MAX_VERTICES, "points in the header")?;
    let bytes = archive.unpack(point_array, count * format.size)?;
    let points = Records { bytes, count, size: format.size, is_column_major };

    let mut mesh = MeshBuilder::new();
    let face_array = add_faces(&mut archive, &arrays, point_array, count, &mut mesh, model)?;
    let places = format.columns.iter().map(|&field| (field, None)).collect();
    let mut columns = Columns { named: columns, places, arrays: Vec::new() };
    for array in arrays.iter().filter(|array| array.index != point_array.index && Some(array.index) != face_array) {
        if let Some(rows) = roles::field_rows(array, point_array, count).filter(|_| columns.named.len() < MAX_FIELDS) {
            columns.add(array, rows);
        }
    }
    let [mut recorder] = Recorder::for_each_kind([fields::declare(&columns.named)], face_array.is_none(), model);
    let needed: Vec<usize> = recorder.columns().into_iter().filter_map(|column| columns.places[column].1).collect();
    let mut unpacked = Vec::new();
    for (index, &(array, rows)) in columns.arrays.iter().enumerate() {
        unpacked.push(needed.contains(&index).then(|| unpack(&mut archive, array, rows)).transpose()?);
    }
    for row in 0..count {
        let position = DVec3::from(format.axes.map(|axis| points.number(row, axis)));
        mesh.positions.push(position);
        recorder.record(position.is_finite(), |column| match columns.places[column] {
            (field, None) => points.number(row, field),
            (field, Some(array)) => unpacked[array].as_ref().map_or(f64::NAN, |records| records.number(row, field)),
        });
    }
    mesh.values = recorder.finish(model);
    model.add_file_mesh(mesh)
}

fn unpack(archive: &mut Archive, array: &Array, rows: Rows) -> Result<Records, LoadError> {
    let size = rows.width * rows.first.scalar.size();
    let bytes = archive.unpack(array, rows.count * size)?;
    Ok(Records { bytes, count: rows.count, size, is_column_major: rows.is_column_major })
}

/// Adds the faces to `mesh`, if the archive has any, and returns the index of their array.
fn add_faces(
    archive: &mut Archive,
    arrays: &[Array],
    points: &Array,
    point_count: u64,
    mesh: &mut MeshBuilder,
    model: &mut ModelBuilder,
) -> Result<Option<usize>, LoadError> {
    let named = roles::named_faces(arrays);
    let Some((array, rows)) = named.or_else(|| roles::unnamed_faces(arrays, points)) else { return Ok(None) };
    check_limit(rows.count.saturating_mul(rows.width - 2), MAX_TRIANGLES, "triangles")?;
    let records = unpack(archive, array, rows)?;
    let corners_of = |row| (0..rows.width).map(move |column| (row, rows.field(column)));
    let corners = || (0..rows.count).flat_map(corners_of).map(|(row, field)| records.number(row, field));
    let name = quoted(&array.name);
    match corners().find(|corner| corner.fract() != 0.0 || !(0.0..point_count as f64).contains(corner)) {
        Some(corner) if named.is_some() => {
            return Err(LoadError::no_such_vertex(corner, point_count).context(format!("in the array {name}")));
        }
        Some(_) => return Ok(None),
        None if named.is_none() => model.warn(format_args!("the array {name} is taken for the faces")),
        None => {}
    }
    let mut polygon = Vec::new();
    for corner in corners() {
        polygon.push(corner as u32);
        if polygon.len() as u64 == rows.width {
            mesh.add_polygon(&polygon);
            polygon.clear();
        }
    }
    Ok(Some(array.index))
}
