//! Describes where a field is in a record, and recognises colours and normals by the names of their columns.

use super::colors::ColorScale;
use crate::formats::binary::Scalar;
use crate::model::{Field, FieldKind};

/// The names of the channels of a colour. An earlier set is preferred.
const CHANNEL_NAMES: [[&str; 3]; 3] =
    [["red", "green", "blue"], ["r", "g", "b"], ["diffuse_red", "diffuse_green", "diffuse_blue"]];
const HARMONIC_NAMES: [&str; 3] = ["f_dc_0", "f_dc_1", "f_dc_2"];
const PACKED_NAMES: [&str; 2] = ["rgb", "rgba"];
const NORMAL_NAMES: [[&str; 3]; 2] = [["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]];

/// A field, and the columns that hold it.
pub(in crate::formats) struct Declaration {
    pub field: Field,
    pub encoding: Encoding,
}

#[derive(Clone, Copy)]
pub(in crate::formats) enum Encoding {
    Number(usize),
    /// Red, green and blue, on this scale or a larger one.
    Channels([usize; 3], ColorScale),
    /// A colour in 32 bits, as the Point Cloud Library stores it.
    Packed(usize),
    /// The spherical harmonic coefficients of degree 0 that give a Gaussian splat its base colour.
    Harmonics([usize; 3]),
}

/// A column of single numbers that is not a coordinate.
pub(in crate::formats) struct Column {
    pub index: usize,
    pub name: String,
    /// The type of its numbers, if the file declares one.
    pub scalar: Option<Scalar>,
}

impl Declaration {
    pub fn number(name: impl Into<String>, kind: FieldKind, column: usize) -> Self {
        Self { field: Field::new(name, kind), encoding: Encoding::Number(column) }
    }

    pub fn rgb(encoding: Encoding) -> Self {
        Self { field: Field::rgb(), encoding }
    }
}

impl Encoding {
    pub(super) fn columns(&self) -> &[usize] {
        match self {
            Self::Number(column) | Self::Packed(column) => std::slice::from_ref(column),
            Self::Channels(columns, _) | Self::Harmonics(columns) => columns,
        }
    }

    pub(super) fn color_scale(self) -> ColorScale {
        if let Self::Channels(_, scale) = self { scale } else { ColorScale::Byte }
    }
}

impl Column {
    /// Makes a column that is named by its number, counted from 1 as in `--columns`.
    pub fn unnamed(index: usize) -> Self {
        Self { index, name: format!("column {}", index + 1), scalar: None }
    }
}

/// Returns the type as which a binary column must be decoded. A packed colour is often declared as a float, and many
/// colours are then NaNs, whose bits would not survive a conversion.
pub(in crate::formats) fn stored_type(name: &str, declared: Scalar) -> Scalar {
    if matches!(declared, Scalar::F32) && is_packed_name(name) { Scalar::U32 } else { declared }
}

fn is_packed_name(name: &str) -> bool {
    PACKED_NAMES.iter().any(|packed| name.eq_ignore_ascii_case(packed))
}

/// Makes fields of named columns: first `rgb` if they hold a colour, and then every other number but the normal.
pub(in crate::formats) fn declare(columns: &[Column]) -> Vec<Declaration> {
    let color = find_color(columns);
    let normals = NORMAL_NAMES.iter().filter_map(|names| find_all(columns, names));
    let mut taken: Vec<usize> = normals.flatten().map(|column| column.index).collect();
    taken.extend(color.iter().flat_map(Encoding::columns));
    let is_rest_of_color = |name: &str| match color {
        Some(Encoding::Harmonics(_)) => name.starts_with("f_rest_"),
        Some(_) => name.eq_ignore_ascii_case("alpha") || name.starts_with("f_rest_"),
        None => false,
    };
    let numbers = columns
        .iter()
        .filter(|column| !taken.contains(&column.index) && !is_rest_of_color(&column.name))
        .map(|column| Declaration::number(&column.name, FieldKind::Number, column.index));
    color.map(Declaration::rgb).into_iter().chain(numbers).collect()
}

fn find_color(columns: &[Column]) -> Option<Encoding> {
    let indices = |found: [&Column; 3]| found.map(|column| column.index);
    if let Some(found) = find_all(columns, &HARMONIC_NAMES) {
        return Some(Encoding::Harmonics(indices(found)));
    }
    if let Some(found) = CHANNEL_NAMES.iter().find_map(|names| find_all(columns, names)) {
        let may_have_fractions = matches!(found[0].scalar, None | Some(Scalar::F16 | Scalar::F32 | Scalar::F64));
        let scale = if may_have_fractions { ColorScale::Unit } else { ColorScale::Byte };
        return Some(Encoding::Channels(indices(found), scale));
    }
    let is_packed = |column: &&Column| is_packed_name(&column.name) && column.scalar.is_none_or(|it| it.size() >= 4);
    columns.iter().find(is_packed).map(|column| Encoding::Packed(column.index))
}

fn find_all<'a>(columns: &'a [Column], [first, second, third]: &[&str; 3]) -> Option<[&'a Column; 3]> {
    let find = |name: &str| columns.iter().find(|column| column.name.eq_ignore_ascii_case(name));
    Some([find(first)?, find(second)?, find(third)?])
}
