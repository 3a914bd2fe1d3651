//! NumPy's NPY: an array whose rows begin with x, y and z, or of records with those names.

mod literal;

use literal::Literal;

use super::binary::{self, ByteOrder, Scalar, unsigned};
use super::records::{self, Field, LONGEST_RECORD};
use super::source::Source;
use crate::model::limits::{MOST_VERTICES, within};
use crate::model::{LoadError, ModelBuilder};
use crate::text::quoted;

const SIGNATURE: &[u8] = b"\x93NUMPY";
const LONGEST_HEADER: u64 = 1 << 20;
/// More than a position, a normal, a colour and a few labels take. It tells 3 x N from N x 3, and a volume from a grid.
const MOST_USUAL_COLUMNS: u64 = 16;

pub(super) fn has_signature(source: &Source) -> bool {
    source.head().starts_with(SIGNATURE)
}

pub(super) fn read(mut source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let header = read_header(&mut source)?;
    let entry = |key| header.get(key).ok_or_else(|| LoadError::invalid(format!("the header has no `{key}`")));
    let (shape, is_fortran) = (entry("shape")?.shape()?, *entry("fortran_order")? == Literal::Word("True".into()));
    let (count, size, axes, by_column) = match entry("descr")? {
        Literal::Text(code) => {
            let (first, size) = (field_at(0, code)?, code_size(code)?);
            let axes = [0, 1, 2].map(|axis| Field { offset: axis * size, ..first });
            match shape[..] {
                [3, count] if count > MOST_USUAL_COLUMNS => (count, 3 * size, axes, !is_fortran),
                [ref rows @ .., width @ (3..)] if rows.len() == 1 || rows.len() > 1 && width <= MOST_USUAL_COLUMNS => {
                    (product(rows), width.saturating_mul(size), axes, is_fortran)
                }
                _ => return Err(LoadError::invalid(format!("the shape is {shape:?}, but points are N x 3 or wider"))),
            }
        }
        fields => (product(&shape), type_size(fields)?, named_axes(fields)?, false),
    };
    within(count, MOST_VERTICES, "points in the header")?;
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
    within(length, LONGEST_HEADER, "bytes in the header")?;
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
    within(size, LONGEST_RECORD, "bytes in one point").map(|()| size)
}

/// A field is a name, a type, and perhaps a shape.
fn field_size(field: &Literal) -> Result<u64, LoadError> {
    match field.items() {
        [_, kind] => type_size(kind),
        [_, kind, shape] => Ok(type_size(kind)?.saturating_mul(product(&shape.shape()?))),
        _ => Err(LoadError::invalid("a field in the header is not a name and a type")),
    }
}

/// The size of `fields` must have been checked.
fn named_axes(fields: &Literal) -> Result<[Field; 3], LoadError> {
    let find = |axis: &str| {
        let mut offset = 0;
        for field in fields.items() {
            let size = field_size(field)?;
            // A name may come after a title.
            if let [name, Literal::Text(code), ..] = field.items()
                && matches!(name.items().last().unwrap_or(name), Literal::Text(name) if name.eq_ignore_ascii_case(axis))
                && size == code_size(code)?
            {
                return field_at(offset, code);
            }
            offset += size;
        }
        Err(LoadError::invalid(format!("the records have no field {axis}: points need x, y and z")))
    };
    Ok([find("x")?, find("y")?, find("z")?])
}
