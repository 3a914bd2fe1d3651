//! Reads the vertices, faces, triangle strips and edges of a PLY file, as text or in either byte order.
//!
//! Other elements are skipped.

mod body;
mod fields;
mod header;
mod roles;
mod values;

use std::io::{self, BufReader};

use body::BodyReader;
use header::{Element, Encoding, Header};
use roles::{Role, has_geometry, has_role, is_cloud, record_format};
use values::Values;

use super::binary::{ByteOrder, ScalarReader};
use super::scanner::Scanner;
use super::seekable::{RecordTable, SeekableFile};
use super::source::Source;
use crate::model::limits::{MAX_CLOUD_POINTS, MAX_TRIANGLES, MAX_VERTICES, check_limit};
use crate::model::{LoadError, ModelBuilder};

/// The buffer is large enough to make the cost of each read negligible, and small enough to stay in the cache.
const BUFFER_BYTES: usize = 1 << 16;

pub(super) fn has_signature(source: &Source) -> bool {
    source.statements().next() == Some("ply") && source.statements().any(|line| line.starts_with("format"))
}

pub(super) fn read(mut source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let seekable = source.take_seekable_as_decoded();
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, source.decoded());
    let header = Header::read(&mut reader)?;
    for element in &header.elements {
        check_element(element, max_vertices(&header)).map_err(|error| error.at(element.location))?;
    }
    match header.encoding {
        Encoding::Text => read_body(&header, Scanner::new(reader, header.lines + 1), model),
        Encoding::Binary(order) => {
            if let Some(file) = seekable {
                post_preview(&file, &header, order, model)?;
            }
            read_body(&header, ScalarReader { reader, order, offset: header.bytes }, model)
        }
    }
}

/// Makes a preview, if the file is a cloud whose vertices come first and have a fixed size.
fn post_preview(file: &SeekableFile, header: &Header, order: ByteOrder, model: &ModelBuilder) -> io::Result<()> {
    let first = header.elements.iter().find(|element| element.count > 0);
    let Some(vertices) = first.filter(|element| element.name == "vertex" && is_cloud(header)) else { return Ok(()) };
    let Some(format) = record_format(vertices, order) else { return Ok(()) };
    let table = RecordTable { start: header.bytes, size: format.size, count: vertices.count };
    file.post_preview(table, model, |sample, count, model| {
        let header = Header { elements: vec![Element { count: count.0, ..vertices.clone() }], ..*header };
        read_body(&header, ScalarReader { reader: BufReader::new(sample), order, offset: 0 }, model)
    })
}

/// A cloud may have more vertices than a mesh, because it can be thinned.
fn max_vertices(header: &Header) -> u64 {
    if is_cloud(header) { MAX_CLOUD_POINTS } else { MAX_VERTICES }
}

/// Checks that an element is within the limits, and has the properties that are needed to draw it.
fn check_element(element: &Element, max_vertices: u64) -> Result<(), LoadError> {
    let require = |role: Role, name: &str| {
        if element.count > 0 && !has_role(element, role) {
            return Err(LoadError::invalid(format!("element {} has no property {name}", element.name)));
        }
        Ok(())
    };
    match element.name.as_str() {
        "vertex" if element.properties.iter().any(|property| property.name == "packed_position") => Err(
            LoadError::unsupported("this is a compressed Gaussian splat, which is not read: export it as a plain PLY"),
        ),
        "vertex" => {
            check_limit(element.count, max_vertices, "vertices in the header")?;
            require(Role::Component(0), "x")?;
            require(Role::Component(1), "y")
        }
        "face" | "tristrips" => {
            check_limit(element.count, MAX_TRIANGLES, "faces in the header")?;
            require(Role::Corners, "vertex_indices")
        }
        _ => Ok(()),
    }
}

fn read_body(header: &Header, mut values: impl Values, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let vertex_elements = header.elements.iter().filter(|element| element.name == "vertex");
    let vertex_count = vertex_elements.map(|element| element.count).sum();
    check_limit(vertex_count, max_vertices(header), "vertices in the header")?;
    let mut body = BodyReader::new(header, vertex_count, model);
    // Nothing is read after the last element that holds geometry, because writers get materials and the like wrong.
    let elements_to_read = header.elements.iter().rposition(has_geometry).map_or(0, |last| last + 1);
    let cloud = point_cloud_element(header);
    for (index, element) in header.elements[..elements_to_read].iter().enumerate() {
        if cloud == Some(index) {
            body.read_point_cloud(element, &mut values, model).map_err(|error| error.at(values.location()))?;
        } else if !element.properties.is_empty() {
            body.read_element(element, &mut values).map_err(|error| error.at(values.location()))?;
        }
    }
    let mesh = body.into_mesh(model);
    model.add_file_mesh(mesh).map_err(|error| error.at(values.location()))
}

/// Returns the index of the vertex element, if there are no faces or edges and the vertices run to the end of the file.
fn point_cloud_element(header: &Header) -> Option<usize> {
    let index = header.elements.iter().position(|element| element.name == "vertex")?;
    let (before, [vertices, after @ ..]) = header.elements.split_at(index) else { return None };
    let is_drawn = |element: &Element| has_role(element, Role::Corners) || has_role(element, Role::Component(0));
    let runs_to_end = has_role(vertices, Role::Component(0))
        && has_role(vertices, Role::Component(1))
        && before.iter().all(|element| element.count == 0 || !is_drawn(element))
        && after.iter().all(|element| element.count == 0);
    runs_to_end.then_some(index)
}
