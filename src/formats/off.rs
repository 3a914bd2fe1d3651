//! Reads Geomview's OFF format, as text or binary. Normals and texture coordinates are skipped.

mod colors;
mod keyword;
mod values;

use colors::Colors;
use glam::DVec3;
use keyword::Keyword;
use values::{Extras, MAX_COLOUR_COMPONENTS, Values, VertexEnd, VertexFormat};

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
    let result = read_mesh(keyword, &mut values, model).and_then(|mesh| model.add_file_mesh(mesh));
    result.map_err(|error| error.at(values.location()))
}

/// The numbers between the keyword and the first vertex.
struct Header {
    dimensions: u64,
    vertex_count: u64,
    face_count: u64,
}

fn read_mesh(keyword: &Keyword, values: &mut impl Values, model: &mut ModelBuilder) -> Result<MeshBuilder, LoadError> {
    let header = read_header(keyword, values)?;
    let mut mesh = MeshBuilder::new();
    let mut colors = Colors::new(model, header.face_count);
    read_vertices(keyword, &header, values, &mut mesh, &mut colors)?;
    read_faces(&header, values, &mut mesh, &mut colors)?;
    colors.apply(&mut mesh, model);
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

/// Finds the colour among a vertex's attributes, where it comes after the normal and before the texture coordinates.
fn vertex_color(keyword: &Keyword, dimensions: u64, attributes: &[f64]) -> Option<[f64; 3]> {
    let start = if keyword.has_normal { dimensions as usize } else { 0 };
    let end = attributes.len().checked_sub(if keyword.has_texture { 2 } else { 0 })?;
    attributes.get(start..end)?.first_chunk().copied()
}

fn read_vertices(
    keyword: &Keyword,
    header: &Header,
    values: &mut impl Values,
    mesh: &mut MeshBuilder,
    colors: &mut Colors,
) -> Result<(), LoadError> {
    let format = vertex_format(keyword, header.dimensions);
    let vertex_end = values.begin_vertices(header.vertex_count, format)?;
    let mut extras = Extras::new();
    for vertex in 0..header.vertex_count as usize {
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
        let wants_color = keyword.has_colour && colors.of_vertices.wants_more();
        extras.clear();
        match vertex_end {
            VertexEnd::EndOfLine => values.end_record(if wants_color { format.attributes } else { 0 }, &mut extras)?,
            VertexEnd::AfterAttributes => {
                for _ in 0..format.attributes {
                    extras.push(values.float()?);
                }
            }
        }
        if wants_color && let Some(color) = vertex_color(keyword, header.dimensions, &extras) {
            colors.of_vertices.set(vertex, color);
        }
    }
    Ok(())
}

fn read_faces(
    header: &Header,
    values: &mut impl Values,
    mesh: &mut MeshBuilder,
    colors: &mut Colors,
) -> Result<(), LoadError> {
    let mut corners = Vec::new();
    let mut extras = Extras::new();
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
        let first_triangle = mesh.elements.triangles.len();
        mesh.add_polygon(&corners);
        mesh.check_size()?;
        extras.clear();
        values.end_record(if colors.wants_faces() { MAX_COLOUR_COMPONENTS } else { 0 }, &mut extras)?;
        colors.add_face(&corners, first_triangle, &extras);
    }
    Ok(())
}
