//! Reads the sections of a legacy file that give values to its points or cells.

use super::cursor::{Cursor, expected};
use crate::formats::binary::Scalar;
use crate::formats::vtk::array::NumberType;
use crate::formats::vtk::fields::{Attribute, Role};
use crate::model::LoadError;

/// Reads the section that begins with `keyword`, and adds its arrays of `rows` rows to `attributes`.
pub(super) fn read_section<'a>(
    cursor: &mut Cursor<'a>,
    keyword: &str,
    rows: usize,
    attributes: &mut Vec<Attribute<'a>>,
) -> Result<(), LoadError> {
    let (components, role) = match keyword {
        "FIELD" => return read_field(cursor, rows, attributes),
        "SCALARS" => return read_scalars(cursor, rows, attributes),
        "COLOR_SCALARS" => {
            let (name, components) = (cursor.name(), cursor.count()?);
            let array = cursor.array(&name, channel_type(cursor), rows, components)?;
            attributes.push(Attribute { array, role: if components < 3 { Role::ActiveScalars } else { Role::Colors } });
            return Ok(());
        }
        "LOOKUP_TABLE" => {
            let (name, colors) = (cursor.name(), cursor.count()?);
            return cursor.array(&name, channel_type(cursor), colors, 4).map(drop);
        }
        "TEXTURE_COORDINATES" => (None, Role::Shading),
        "NORMALS" => (Some(3), Role::Shading),
        "VECTORS" => (Some(3), Role::Other),
        "TENSORS" => (Some(9), Role::Other),
        "TENSORS6" => (Some(6), Role::Other),
        "GLOBAL_IDS" | "PEDIGREE_IDS" | "EDGE_FLAGS" => (Some(1), Role::Other),
        _ => return Err(expected("a keyword such as POINTS or SCALARS", keyword.as_bytes())),
    };
    let name = cursor.name();
    let components = components.map_or_else(|| cursor.count(), Ok)?;
    if !cursor.skip_strings(rows)? {
        attributes.push(Attribute { array: cursor.typed_array(&name, rows, components)?, role });
    }
    Ok(())
}

/// A colour's channels run from 0 to 1 in text, and are bytes in a binary file.
fn channel_type(cursor: &Cursor) -> NumberType {
    NumberType::Scalar(if cursor.is_binary { Scalar::U8 } else { Scalar::F32 })
}

fn read_scalars<'a>(
    cursor: &mut Cursor<'a>,
    rows: usize,
    attributes: &mut Vec<Attribute<'a>>,
) -> Result<(), LoadError> {
    let (name, number_type) = (cursor.name(), cursor.number_type()?);
    let mut components = 1;
    let mut has_table = cursor.accept("LOOKUP_TABLE");
    if !has_table && !cursor.is_at_line_end() {
        components = cursor.count()?;
        has_table = cursor.accept("LOOKUP_TABLE");
    }
    if has_table {
        cursor.word();
    }
    attributes
        .push(Attribute { array: cursor.array(&name, number_type, rows, components)?, role: Role::ActiveScalars });
    Ok(())
}

/// An array with another number of rows describes the dataset as a whole, and is passed over.
fn read_field<'a>(cursor: &mut Cursor<'a>, rows: usize, attributes: &mut Vec<Attribute<'a>>) -> Result<(), LoadError> {
    cursor.word();
    for _ in 0..cursor.count()? {
        if cursor.accept("NULL_ARRAY") {
            continue;
        }
        let (name, components, own_rows) = (cursor.name(), cursor.count()?, cursor.count()?);
        if !cursor.skip_strings(own_rows.saturating_mul(components))? {
            let array = cursor.typed_array(&name, own_rows, components)?;
            attributes.extend((own_rows == rows).then_some(Attribute { array, role: Role::Other }));
        }
    }
    Ok(())
}
