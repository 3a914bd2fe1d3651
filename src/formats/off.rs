//! Reads Geomview's OFF format, as text or binary. Normals, colours and texture coordinates are skipped.

mod keyword;
mod values;

use glam::DVec3;
use keyword::Keyword;
use values::{MAX_COLOUR_COMPONENTS, Values, VertexEnd, VertexFormat};

use super::source::Source;
use crate::model::limits::{MAX_CORNERS, MAX_TRIANGLES, MAX_VERTICES, check_limit, coordinate_or_gap};
use crate::model::{LoadError, MeshBuilder, ModelBuilder};

/// Only three dimensions are drawn. The limit is generous, and only serves to reject a corrupt header at once.
const MAX_DIMENSIONS: u64 = 1000;

pub(super) fn has_signature(source: &Source) -> bool {
    Keyword::parse(source).is_some_and(|keyword| keyword.is_before_data && keyword.is_upper_case)
}

/// Accepts a keyword in any letter case. This is weaker evidence than the file extension, because a line such as
/// `Off 2024 05 17` may be the title of a table.
pub(super) fn fits_grammar(source: &Source) -> bool {
    Keyword::parse(source).is_some_and(|keyword| keyword.is_before_data)
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let keyword = Keyword::parse(&source).unwrap_or_default();
    if keyword.is_binary {
        read_body(&keyword, values::open_binary(source)?, model)
    } else {
        read_body(&keyword, values::open_text(source, &keyword)?, model)
    }
}

fn read_body(keyword: &Keyword, mut values: impl Values, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let result = read_mesh(keyword, &mut values).and_then(|mesh| model.add_file_mesh(mesh));
    result.map_err(|error| error.at(values.location()))
}

/// The numbers between the keyword and the first vertex.
struct Header {
    dimensions: u64,
    vertex_count: u64,
    face_count: u64,
}

fn read_mesh(keyword: &Keyword, values: &mut impl Values) -> Result<MeshBuilder, LoadError> {
    let header = read_header(keyword, values)?;
    let mut mesh = MeshBuilder::new();
    read_vertices(keyword, &header, values, &mut mesh)?;
    read_faces(&header, values, &mut mesh)?;
    Ok(mesh)
}

fn read_header(keyword: &Keyword, values: &mut impl Values) -> Result<Header, LoadError> {
    let dimensions = if keyword.has_dimension { values.integer()? } else { 3 };
    check_limit(dimensions, MAX_DIMENSIONS, "dimensions")?;
    if dimensions == 0 {
        return Err(LoadError::invalid("the vertices have no dimensions"));
    }
    let vertex_count = values.integer()?;
    let face_count = values.integer()?;
    check_limit(vertex_count, MAX_VERTICES, "vertices in the header")?;
    check_limit(face_count, MAX_TRIANGLES, "faces in the header")?;
    Ok(Header { dimensions, vertex_count, face_count })
}

fn vertex_format(keyword: &Keyword, dimensions: u64) -> VertexFormat {
    let normal = if keyword.has_normal { dimensions } else { 0 };
    let colour = if keyword.has_colour { MAX_COLOUR_COMPONENTS } else { 0 };
    let texture = if keyword.has_texture { 2 } else { 0 };
    VertexFormat { coordinates: dimensions + u64::from(keyword.is_homogeneous), attributes: normal + colour + texture }
}

fn read_vertices(
    keyword: &Keyword,
    header: &Header,
    values: &mut impl Values,
    mesh: &mut MeshBuilder,
) -> Result<(), LoadError> {
    let format = vertex_format(keyword, header.dimensions);
    let vertex_end = values.begin_vertices(header.vertex_count, format)?;
    for _ in 0..header.vertex_count {
        let mut position = DVec3::ZERO;
        for axis in 0..header.dimensions as usize {
            let value = coordinate_or_gap(values.float()?)?;
            if axis < 3 {
                position[axis] = value;
            }
        }
        if keyword.is_homogeneous {
            position /= values.float()?;
        }
        mesh.positions.push(position);
        match vertex_end {
            VertexEnd::EndOfLine => values.end_record()?,
            VertexEnd::AfterAttributes => {
                for _ in 0..format.attributes {
                    values.float()?;
                }
            }
        }
    }
    Ok(())
}

fn read_faces(header: &Header, values: &mut impl Values, mesh: &mut MeshBuilder) -> Result<(), LoadError> {
    let mut corners = Vec::new();
    for _ in 0..header.face_count {
        let corner_count = values.integer()?;
        check_limit(corner_count, MAX_CORNERS, "corners in one face")?;
        corners.clear();
        for _ in 0..corner_count {
            let index = values.integer()?;
            if index >= header.vertex_count {
                return Err(LoadError::no_such_vertex(index, header.vertex_count));
            }
            corners.push(index as u32);
        }
        mesh.add_polygon(&corners);
        mesh.check_size()?;
        values.end_record()?;
    }
    Ok(())
}
