//! Reads the vertices, faces, triangle strips and edges of a PLY file, as text or in either byte order.
//!
//! Other elements are skipped.

mod body;
mod fields;
mod header;
mod roles;
mod values;

use std::io::BufReader;

use body::BodyReader;
use fields::ElementFields;
use header::{Element, Encoding, Header};
use roles::{Role, has_geometry, has_role};
use values::Values;

use super::binary::ScalarReader;
use super::scanner::Scanner;
use super::source::Source;
use crate::model::limits::{MAX_TRIANGLES, MAX_VERTICES, check_limit};
use crate::model::{LoadError, ModelBuilder};

/// The buffer is large enough to make the cost of each read negligible, and small enough to stay in the cache.
const BUFFER_BYTES: usize = 1 << 16;

pub(super) fn has_signature(source: &Source) -> bool {
    source.statements().next() == Some("ply") && source.statements().any(|line| line.starts_with("format"))
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, source.decoded());
    let header = Header::read(&mut reader)?;
    for element in &header.elements {
        check_element(element).map_err(|error| error.at(element.location))?;
    }
    match header.encoding {
        Encoding::Text => read_body(&header, Scanner::new(reader, header.lines + 1), model),
        Encoding::Binary(order) => read_body(&header, ScalarReader { reader, order, offset: header.bytes }, model),
    }
}

/// Checks that an element is within the limits, and has the properties that are needed to draw it.
fn check_element(element: &Element) -> Result<(), LoadError> {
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
            check_limit(element.count, MAX_VERTICES, "vertices in the header")?;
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
    check_limit(vertex_count, MAX_VERTICES, "vertices in the header")?;
    let mut body = BodyReader::new(vertex_count);
    // Nothing is read after the last element that holds geometry, because writers get materials and the like wrong.
    let elements_to_read = header.elements.iter().rposition(has_geometry).map_or(0, |last| last + 1);
    let cloud = point_cloud_element(header);
    let [mut vertex_fields, mut face_fields] = ElementFields::of_vertices_and_faces(header, model);
    let [vertices, faces] = ["vertex", "face"].map(|name| header.elements.iter().position(|it| it.name == name));
    for (index, element) in header.elements[..elements_to_read].iter().enumerate() {
        let fields = match Some(index) {
            index if index == vertices => &mut vertex_fields,
            index if index == faces => &mut face_fields,
            _ => &mut ElementFields::default(),
        };
        if cloud == Some(index) {
            body.read_point_cloud(element, &mut values, fields, model).map_err(|error| error.at(values.location()))?;
        } else if !element.properties.is_empty() {
            body.read_element(element, &mut values, fields).map_err(|error| error.at(values.location()))?;
        }
    }
    let mut mesh = body.into_mesh();
    vertex_fields.finish_vertices(&mut mesh, model);
    face_fields.finish_faces(&mut mesh, model);
    model.add_file_mesh(mesh).map_err(|error| error.at(values.location()))
}

/// Returns the index of the vertex element, if there are no faces or edges and the vertices run to the end of the file.
fn point_cloud_element(header: &Header) -> Option<usize> {
    let index = header.elements.iter().position(|element| element.name == "vertex")?;
    let (before, [vertices, after @ ..]) = header.elements.split_at(index) else { return None };
    let is_drawn = |element: &Element| has_role(element, Role::Corners) || has_role(element, Role::Component(0));
    let is_cloud = has_role(vertices, Role::Component(0))
        && has_role(vertices, Role::Component(1))
        && before.iter().all(|element| element.count == 0 || !is_drawn(element))
        && after.iter().all(|element| element.count == 0);
    is_cloud.then_some(index)
}
