//! NumPy's NPY: an array whose rows begin with x, y and z, or of records with those names.

mod literal;
mod shape;

use literal::Literal;
use shape::Arrangement;

use super::binary::{self, ByteOrder, Scalar, unsigned};
use super::columns::{Columns, HOW_TO_CHOOSE, assumption, listed};
use super::records::{self, Field, LONGEST_RECORD};
use super::source::Source;
use crate::model::limits::{MAX_VERTICES, check_limit};
use crate::model::{LoadError, ModelBuilder};
use crate::text::quoted;

const SIGNATURE: &[u8] = b"\x93NUMPY";
const LONGEST_HEADER: u64 = 1 << 20;

pub(super) fn has_signature(source: &Source) -> bool {
    source.head().starts_with(SIGNATURE)
}

pub(super) fn read(mut source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let header = read_header(&mut source)?;
    let entry = |key| header.get(key).ok_or_else(|| LoadError::invalid(format!("the header has no `{key}`")));
    let (shape, is_fortran) = (entry("shape")?.shape()?, *entry("fortran_order")? == Literal::Word("True".into()));
    let chosen = source.columns.take();
    let (count, size, axes, by_column) = match entry("descr")? {
        Literal::Text(code) => {
            let (first, size) = (field_at(0, code)?, code_size(code)?);
            let array = Arrangement::of(&shape, chosen.is_some())?;
            let point_size = array.width.saturating_mul(size);
            check_limit(point_size, LONGEST_RECORD, "bytes in one point")?;
            let columns = match &chosen {
                Some(chosen) => chosen.resolve(&[], array.width as usize)?,
                None => [0, 1, 2],
            };
            if let (None, Some(doubt)) = (&chosen, &array.doubt) {
                model.warn(assumption(doubt, columns));
            }
            let axes = columns.map(|column| Field { offset: column as u64 * size, ..first });
            (array.count, point_size, axes, is_fortran != array.is_transposed)
        }
        fields => (product(&shape), type_size(fields)?, record_axes(fields, chosen.as_ref())?, false),
    };
    check_limit(count, MAX_VERTICES, "points in the header")?;
    let read = if by_column { records::columns } else { records::rows };
    model.add_cloud(read(source, count, size, axes)?)
}

fn read_header(source: &mut Source) -> Result<Literal, LoadError> {
    let start = binary::bytes(&mut *source, 8, "header")?;
    let width = match start.strip_prefix(SIGNATURE) {
        Some([1, _]) => 2,
        Some([2 | 3, _]) => 4,
        Some(version) => return Err(LoadError::unsupported(format!("NPY version {} is not read", version[0]))),
        None => return Err(LoadError::invalid("this is not an NPY file: it lacks NumPy's signature")),
    };
    let length = unsigned(&binary::bytes(&mut *source, width, "header")?);
    check_limit(length, LONGEST_HEADER, "bytes in the header")?;
    Literal::parse(&String::from_utf8_lossy(&binary::bytes(source, length, "header")?))
        .ok_or_else(|| LoadError::invalid("the header is not a Python dictionary as NumPy writes it"))
}

fn product(shape: &[u64]) -> u64 {
    shape.iter().copied().fold(1, u64::saturating_mul)
}

/// The letter and the number of a type such as `<f4` or `<M8[ns]`.
fn parts(code: &str) -> Result<(char, u64), LoadError> {
    let mut rest = code.trim_start_matches(['<', '>', '|', '=']).chars();
    match (rest.next(), rest.as_str().split('[').next().and_then(|digits| digits.parse().ok())) {
        (Some('O'), _) => Err(LoadError::unsupported("the array holds pickled Python objects: save it as numbers")),
        (Some(letter), Some(number)) => Ok((letter, number)),
        _ => Err(LoadError::invalid(format!("{} is not a NumPy type", quoted(code)))),
    }
}

fn code_size(code: &str) -> Result<u64, LoadError> {
    parts(code).map(|(letter, number)| number.saturating_mul(if letter == 'U' { 4 } else { 1 }))
}

fn field_at(offset: u64, code: &str) -> Result<Field, LoadError> {
    let (letter, size) = parts(code)?;
    let scalar = Scalar::lettered(letter, size).ok_or_else(|| {
        LoadError::unsupported(format!("coordinates of type {} are not read: save floats or integers", quoted(code)))
    })?;
    Ok(Field { offset, scalar, order: if code.starts_with('>') { ByteOrder::Big } else { ByteOrder::Little } })
}

fn type_size(description: &Literal) -> Result<u64, LoadError> {
    let size = match description {
        Literal::Text(code) => code_size(code)?,
        fields => fields
            .items()
            .iter()
            .try_fold(0, |sum: u64, field| field_size(field).map(|size| sum.saturating_add(size)))?,
    };
    check_limit(size, LONGEST_RECORD, "bytes in one point").map(|()| size)
}

/// A field is a name, a type, and perhaps a shape.
fn field_size(field: &Literal) -> Result<u64, LoadError> {
    match field.items() {
        [_, kind] => type_size(kind),
        [_, kind, shape] => Ok(type_size(kind)?.saturating_mul(product(&shape.shape()?))),
        _ => Err(LoadError::invalid("a field in the header is not a name and a type")),
    }
}

/// The `chosen` fields of a record, or else x, y and z. The size of `fields` must have been checked.
fn record_axes(fields: &Literal, chosen: Option<&Columns>) -> Result<[Field; 3], LoadError> {
    let mut names = Vec::new();
    // For each name, the offset and the type, if the field is a single value.
    let mut values = Vec::new();
    let mut offset = 0;
    for field in fields.items() {
        let size = field_size(field)?;
        // A name may come after a title. Padding has an empty name.
        if let [name, kind, ..] = field.items()
            && let Literal::Text(name) = name.items().last().unwrap_or(name)
            && !name.is_empty()
        {
            names.push(name.clone());
            values.push(match kind {
                Literal::Text(code) if size == code_size(code)? => Some((offset, code)),
                _ => None,
            });
        }
        offset += size;
    }
    let usual = |axis: &str| {
        names.iter().position(|name| name.eq_ignore_ascii_case(axis)).ok_or_else(|| {
            LoadError::invalid(format!("the records have no field {axis}, only {}: {HOW_TO_CHOOSE}", listed(&names)))
        })
    };
    let [x, y, z] = match chosen {
        Some(chosen) => chosen.resolve(&names, names.len())?,
        None => [usual("x")?, usual("y")?, usual("z")?],
    };
    let field = |index: usize| match values[index] {
        Some((offset, code)) => field_at(offset, code),
        None => Err(LoadError::invalid(format!("the field {} is not a single number", quoted(&names[index])))),
    };
    Ok([field(x)?, field(y)?, field(z)?])
}
