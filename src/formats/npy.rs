//! Reads a point cloud from a NumPy NPY file.
//!
//! The file holds either a plain array whose rows begin with x, y and z, or a structured array with fields of those
//! names. The user can select other columns or fields.

mod literal;
mod shape;
mod transposed;

use std::io::Read;

use literal::Literal;
use shape::{Arrangement, element_count};
use transposed::Transposed;

use super::binary::{self, ByteOrder, Scalar, decode_unsigned};
use super::cloud::Cloud;
use super::columns::{Columns, HOW_TO_CHOOSE, assumption, listed};
use super::fields::{self, Column, MAX_FIELDS, stored_type};
use super::records::{self, Field, HeaderCount, MAX_RECORD_BYTES, RecordFormat, truncated_points};
use super::seekable::RecordTable;
use super::source::Source;
use crate::model::limits::{MAX_CLOUD_POINTS, MAX_VERTICES, check_limit};
use crate::model::{LoadError, ModelBuilder};
use crate::text::quoted;

const SIGNATURE: &[u8] = b"\x93NUMPY";
/// The limit on the header, which is held in memory. A plain array needs about 128 bytes, and each field adds a few.
const MAX_HEADER_BYTES: u64 = 1 << 20;

pub(super) fn has_signature(source: &Source) -> bool {
    source.head().starts_with(SIGNATURE)
}

/// Where the numbers are in the data that follows the header.
pub(super) struct Layout {
    pub point_count: u64,
    pub format: RecordFormat,
    /// The columns of `format` that are not coordinates.
    pub columns: Vec<Column>,
    /// Whether the data holds one whole column after another, rather than one point after another.
    pub is_column_major: bool,
}

/// What the header says about an array.
pub(super) struct Header {
    pub shape: Vec<u64>,
    pub is_fortran_order: bool,
    /// A type code, or the fields of a structured array.
    description: Literal,
    /// The offset of the data that follows the header.
    data_start: u64,
}

pub(super) fn read(mut source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let header = Header::read(&mut source)?;
    let layout = header.layout(source.options.columns.as_ref(), model)?;
    let table = RecordTable { start: header.data_start, size: layout.format.size, count: layout.point_count };
    match (layout.is_column_major, source.seekable.take(), header.value()) {
        (false, seekable, _) => {
            if let Some(file) = seekable {
                file.post_preview(table, model, |sample, count, model| read_rows(sample, count.0, &layout, model))?;
            }
            read_rows(source, table.count, &layout, model)
        }
        // Only rows can be thinned as they are read.
        (true, Some(file), Some(value)) if table.count > MAX_VERTICES && file.holds(table)? => {
            let rows = Transposed::new(&file, table, value.scalar.size());
            read_rows(file.progress.track(rows, Some(table.count * table.size)), table.count, &layout, model)
        }
        (true, ..) => {
            let mut cloud = Cloud::new(fields::declare(&layout.columns), model);
            records::read_columns(source, table.count, &layout.format, &mut cloud)?;
            cloud.finish(model)
        }
    }
}

/// Reads exactly `count` points that are stored as one record after another.
fn read_rows(reader: impl Read, count: u64, layout: &Layout, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let mut cloud = Cloud::new(fields::declare(&layout.columns), model);
    // An array's count is never missing, so 0 means that it is empty.
    if count > 0 {
        let found = records::add_rows(reader, HeaderCount(count), &layout.format, &mut cloud)?;
        if found.records < count {
            return Err(truncated_points(found.records, count));
        }
    }
    cloud.finish(model)
}

impl Header {
    pub fn read(reader: impl Read) -> Result<Self, LoadError> {
        let (header, data_start) = read_dictionary(reader)?;
        let entry = |key| header.get(key).ok_or_else(|| LoadError::invalid(format!("the header has no `{key}`")));
        Ok(Self {
            shape: entry("shape")?.shape()?,
            is_fortran_order: *entry("fortran_order")? == Literal::Word("True".into()),
            description: entry("descr")?.clone(),
            data_start,
        })
    }

    /// Interprets the array as points.
    pub fn layout(&self, selected: Option<&Columns>, model: &mut ModelBuilder) -> Result<Layout, LoadError> {
        model.is_organised_cloud = self.shape.iter().filter(|&&length| length > 1).count() > 2;
        let layout = match &self.description {
            Literal::String(code) => {
                let mut layout = plain_layout(code, &self.shape, selected, model)?;
                // Fortran order is a transposition, so it cancels that of a 3 x N array.
                layout.is_column_major ^= self.is_fortran_order;
                layout
            }
            fields => record_layout(fields, self.element_count(), selected)?,
        };
        check_limit(layout.point_count, MAX_CLOUD_POINTS, "points in the header")?;
        Ok(layout)
    }

    pub fn element_count(&self) -> u64 {
        element_count(&self.shape)
    }

    /// Returns the encoding of the first value, if this is a plain array of numbers or Booleans.
    pub fn value(&self) -> Option<Field> {
        let Literal::String(code) = &self.description else { return None };
        field_at(0, if code == "|b1" { "|u1" } else { code }).ok()
    }

    #[cfg(feature = "npz")]
    pub fn may_hold_points(&self) -> bool {
        match &self.description {
            Literal::String(code) => field_at(0, code).is_ok() && Arrangement::of(&self.shape, None).is_ok(),
            fields => record_layout(fields, 0, None).is_ok(),
        }
    }
}

/// Returns the layout of a plain array in C order, whose values have the type `code`. It warns if it had to guess.
fn plain_layout(
    code: &str,
    shape: &[u64],
    selected: Option<&Columns>,
    model: &mut ModelBuilder,
) -> Result<Layout, LoadError> {
    let first = field_at(0, code)?;
    let value_size = code_size(code)?;
    let array = Arrangement::of(shape, selected)?;
    let point_size = array.width.saturating_mul(value_size);
    check_limit(point_size, MAX_RECORD_BYTES, "bytes in one point")?;
    let columns = match selected {
        Some(selected) => selected.resolve(&[], array.width as usize)?,
        None => [0, 1, 2],
    };
    if selected.is_none()
        && let Some(ambiguity) = &array.ambiguity
    {
        model.warn(assumption(ambiguity, columns));
    }
    let field = |column: usize| Field { offset: column as u64 * value_size, ..first };
    let listed = 0..MAX_FIELDS.min(array.width as usize);
    Ok(Layout {
        point_count: array.count,
        format: RecordFormat {
            size: point_size,
            axes: columns.map(field),
            columns: listed.clone().map(field).collect(),
        },
        columns: listed.filter(|column| !columns.contains(column)).map(Column::unnamed).collect(),
        is_column_major: array.is_transposed,
    })
}

/// Reads the signature, the version and the header's length, and then parses the header as a Python dictionary.
/// It also returns the number of bytes that it read.
fn read_dictionary(mut reader: impl Read) -> Result<(Literal, u64), LoadError> {
    let start = binary::read_bytes(&mut reader, 8, "header")?;
    let width = match start.strip_prefix(SIGNATURE) {
        Some([1, _]) => 2,
        Some([2 | 3, _]) => 4,
        Some(version) => return Err(LoadError::unsupported(format!("NPY version {} is not read", version[0]))),
        None => return Err(LoadError::invalid("this is not an NPY file: it lacks NumPy's signature")),
    };
    let length = decode_unsigned(&binary::read_bytes(&mut reader, width, "header")?);
    check_limit(length, MAX_HEADER_BYTES, "bytes in the header")?;
    let dictionary = Literal::parse(&String::from_utf8_lossy(&binary::read_bytes(reader, length, "header")?))
        .ok_or_else(|| LoadError::invalid("the header is not a Python dictionary as NumPy writes it"))?;
    Ok((dictionary, start.len() as u64 + width + length))
}

/// Splits a type code such as `<f4` or `<M8[ns]` into its letter and its number.
fn parse_type_code(code: &str) -> Result<(char, u64), LoadError> {
    let mut rest = code.trim_start_matches(['<', '>', '|', '=']).chars();
    match (rest.next(), rest.as_str().split('[').next().and_then(|digits| digits.parse().ok())) {
        (Some('O'), _) => Err(LoadError::unsupported("the array holds pickled Python objects: save it as numbers")),
        (Some(letter), Some(number)) => Ok((letter, number)),
        _ => Err(LoadError::invalid(format!("{} is not a NumPy type", quoted(code)))),
    }
}

/// Returns the size of a type in bytes. The number in a Unicode type counts characters of four bytes each.
fn code_size(code: &str) -> Result<u64, LoadError> {
    parse_type_code(code).map(|(letter, number)| number.saturating_mul(if letter == 'U' { 4 } else { 1 }))
}

fn field_at(offset: u64, code: &str) -> Result<Field, LoadError> {
    let (letter, size) = parse_type_code(code)?;
    let scalar = Scalar::from_type_code(letter, size).ok_or_else(|| {
        LoadError::unsupported(format!("coordinates of type {} are not read: save floats or integers", quoted(code)))
    })?;
    Ok(Field { offset, scalar, order: if code.starts_with('>') { ByteOrder::Big } else { ByteOrder::Little } })
}

/// Returns the size in bytes of a type that is described by either a type code or a list of fields.
fn type_size(description: &Literal) -> Result<u64, LoadError> {
    let size = match description {
        Literal::String(code) => code_size(code)?,
        fields => {
            let mut total: u64 = 0;
            for field in fields.items() {
                total = total.saturating_add(field_size(field)?);
            }
            total
        }
    };
    check_limit(size, MAX_RECORD_BYTES, "bytes in one point")?;
    Ok(size)
}

/// Returns the size in bytes of a field, which is written as a name, a type and an optional shape.
fn field_size(field: &Literal) -> Result<u64, LoadError> {
    match field.items() {
        [_, kind] => type_size(kind),
        [_, kind, shape] => Ok(type_size(kind)?.saturating_mul(element_count(&shape.shape()?))),
        _ => Err(LoadError::invalid("a field in the header is not a name and a type")),
    }
}

/// Returns the layout of a structured array, whose coordinates are the `selected` fields, or by default x, y and z.
fn record_layout(fields: &Literal, point_count: u64, selected: Option<&Columns>) -> Result<Layout, LoadError> {
    // This limits the size, so the offsets below cannot overflow.
    let size = type_size(fields)?;
    let mut names = Vec::new();
    // This holds the offset and type code for each name, or `None` if the field is not a single value.
    let mut values = Vec::new();
    let mut offset = 0;
    for field in fields.items() {
        let size = field_size(field)?;
        // A name may come after a title. Padding has an empty name.
        if let [name, kind, ..] = field.items()
            && let Literal::String(name) = name.items().last().unwrap_or(name)
            && !name.is_empty()
        {
            names.push(name.clone());
            values.push(match kind {
                Literal::String(code) if size == code_size(code)? => Some((offset, code)),
                _ => None,
            });
        }
        offset += size;
    }
    let find_axis = |axis: &str| {
        names.iter().position(|name| name.eq_ignore_ascii_case(axis)).ok_or_else(|| {
            LoadError::invalid(format!("the records have no field {axis}, only {}: {HOW_TO_CHOOSE}", listed(&names)))
        })
    };
    let [x, y, z] = match selected {
        Some(selected) => selected.resolve(&names, names.len())?,
        None => [find_axis("x")?, find_axis("y")?, find_axis("z")?],
    };
    let field = |index: usize| match values[index] {
        Some((offset, code)) => field_at(offset, code),
        None => Err(LoadError::invalid(format!("the field {} is not a single number", quoted(&names[index])))),
    };
    let mut format = RecordFormat { size, axes: [field(x)?, field(y)?, field(z)?], columns: Vec::new() };
    let mut columns = Vec::new();
    for (index, name) in names.iter().enumerate().filter(|(index, _)| ![x, y, z].contains(index)) {
        // Text, dates and nested arrays are passed over.
        let Ok(field) = field(index) else { continue };
        let scalar = stored_type(name, field.scalar);
        columns.push(Column { index: format.columns.len(), name: name.clone(), scalar: Some(scalar) });
        format.columns.push(Field { scalar, ..field });
    }
    Ok(Layout { point_count, format, columns, is_column_major: false })
}
