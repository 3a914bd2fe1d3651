//! Decides which array of an NPZ archive holds the points, which the faces, and which ones belong to the points.

use super::archive::Array;
use crate::formats::binary::Scalar;
use crate::formats::columns::listed;
use crate::formats::records::Field;
use crate::model::{LoadError, ModelBuilder};
use crate::text::quoted;

/// The usual names of each kind of array. An earlier name is preferred.
const POINT_NAMES: [&str; 8] = ["vertices", "verts", "points", "xyz", "positions", "pos", "coords", "v"];
const FACE_NAMES: [&str; 5] = ["faces", "triangles", "tris", "face", "f"];
const COLOR_NAMES: [&str; 7] = ["rgb", "rgba", "colors", "colours", "color", "colour", "vertex_colors"];
const NORMAL_NAMES: [&str; 3] = ["normals", "normal", "vertex_normals"];
/// An array with more values than this for each point holds feature vectors, which are not worth listing.
const MAX_FIELD_WIDTH: u64 = 16;

/// How a plain array is divided into rows.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub count: u64,
    pub width: u64,
    /// The first value of a row.
    pub first: Field,
    pub is_column_major: bool,
}

impl Rows {
    pub fn field(self, column: u64) -> Field {
        Field { offset: column * self.first.scalar.size(), ..self.first }
    }
}

fn has_name(array: &Array, names: &[&str]) -> bool {
    names.iter().any(|name| array.name.eq_ignore_ascii_case(name))
}

fn is_float(field: Field) -> bool {
    matches!(field.scalar, Scalar::F16 | Scalar::F32 | Scalar::F64)
}

pub(super) fn is_color(array: &Array, rows: Rows) -> bool {
    has_name(array, &COLOR_NAMES) && matches!(rows.width, 3 | 4)
}

/// Returns the array of points: the one with a usual name, or else the largest that could be, preferring floats.
pub(super) fn points<'a>(arrays: &'a [Array], model: &mut ModelBuilder) -> Result<&'a Array, LoadError> {
    let has_other_role = |array| [&FACE_NAMES[..], &COLOR_NAMES, &NORMAL_NAMES].iter().any(|it| has_name(array, it));
    let candidates: Vec<&Array> =
        arrays.iter().filter(|array| array.header.may_hold_points() && !has_other_role(array)).collect();
    let named = POINT_NAMES.iter().find_map(|name| candidates.iter().find(|array| has_name(array, &[name])));
    let rank = |array: &&&Array| (array.header.value().is_none_or(is_float), array.header.element_count());
    // The search is reversed so that the first of equals wins.
    match (named.or(candidates.iter().rev().max_by_key(rank)), arrays) {
        (Some(array), _) => {
            if named.is_none() && candidates.len() > 1 {
                let name = quoted(&array.name);
                model.warn(format_args!("the array {name} is taken for the points; name one `points` to choose it"));
            }
            Ok(array)
        }
        // Reading the only array explains what is wrong with it.
        (None, [only]) => Ok(only),
        (None, _) => {
            let names: Vec<String> = arrays.iter().map(|array| array.name.clone()).collect();
            let cause = if arrays.iter().any(|array| array.header.may_hold_points()) {
                "the only arrays with three or more columns are named as faces, colours or normals"
            } else {
                "no array has three or more columns"
            };
            Err(LoadError::invalid(format!("{cause}; the arrays are {}", listed(&names))))
        }
    }
}

/// Returns the array that is named as faces, if there is one.
pub(super) fn named_faces(arrays: &[Array]) -> Option<(&Array, Rows)> {
    FACE_NAMES.iter().find_map(|name| {
        let array = arrays.iter().find(|array| has_name(array, &[name]))?;
        Some((array, face_rows(array)?))
    })
}

/// Returns an array that was saved without a name and has the shape and type of triangles. Bytes are more likely to
/// be colours.
pub(super) fn unnamed_faces<'a>(arrays: &'a [Array], points: &Array) -> Option<(&'a Array, Rows)> {
    let unnamed = arrays.iter().filter(|array| array.name.starts_with("arr_") && array.index != points.index);
    unnamed
        .filter_map(|array| Some((array, face_rows(array)?)))
        .find(|(_, rows)| rows.width == 3 && !is_float(rows.first) && rows.first.scalar.size() > 1)
}

fn face_rows(array: &Array) -> Option<Rows> {
    let ([count, width] | [1, count, width]) = array.header.shape[..] else { return None };
    let (first, is_column_major) = (array.header.value()?, array.header.is_fortran_order);
    match (count, width) {
        (_, 3 | 4) => Some(Rows { count, width, first, is_column_major }),
        (3, _) => Some(Rows { count: width, width: count, first, is_column_major: !is_column_major }),
        _ => None,
    }
}

/// Returns the rows of `array`, if it has a few numbers for each of the `count` points and is not their normals.
pub(super) fn field_rows(array: &Array, points: &Array, count: u64) -> Option<Rows> {
    let header = &array.header;
    let width = header.element_count().checked_div(count).filter(|width| width * count == header.element_count())?;
    if !(1..=MAX_FIELD_WIDTH).contains(&width) || has_name(array, &NORMAL_NAMES) {
        return None;
    }
    let lengths = |array: &Array| Vec::from_iter(array.header.shape.iter().copied().filter(|&length| length != 1));
    let is_transposed = match lengths(array)[..] {
        [] | [_] if width == 1 || count == 1 => false,
        [rows, _] if rows == count => false,
        [_, columns] if columns == count => true,
        // The points of a grid, such as H x W x 3, are numbered differently in C order and in Fortran order.
        ref grid if header.is_fortran_order == points.header.is_fortran_order => {
            let rows = if width == 1 { grid } else { grid.strip_suffix(&[width])? };
            (lengths(points).split_last()?.1 == rows).then_some(false)?
        }
        _ => return None,
    };
    Some(Rows { count, width, first: header.value()?, is_column_major: is_transposed ^ header.is_fortran_order })
}
