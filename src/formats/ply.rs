//! PLY, as text or in either byte order: vertices, faces, strips and edges. Other elements are passed over.

mod header;
mod values;

use std::io::BufReader;

use header::{Element, Encoding, Header, Property};
use values::Values;

use super::binary::Numbers;
use super::records::{Found, HeaderCount};
use super::scanner::Scanner;
use super::source::Source;
use crate::model::limits::{MAX_TRIANGLES, MAX_VERTICES, check_limit, coordinate_or_gap};
use crate::model::{LoadError, MeshBuilder, ModelBuilder};

pub(super) fn has_signature(source: &Source) -> bool {
    source.statements().next() == Some("ply") && source.statements().any(|line| line.starts_with("format"))
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let mut reader = BufReader::with_capacity(1 << 16, source.decoded());
    let header = Header::read(&mut reader)?;
    for element in &header.elements {
        check(element).map_err(|error| error.at(element.place))?;
    }
    match header.encoding {
        Encoding::Text => read_body(&header, Scanner::new(reader, header.lines + 1), model),
        Encoding::Binary(order) => read_body(&header, Numbers { reader, order, offset: header.bytes }, model),
    }
}

/// What a property is needed for.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A coordinate, or an end of an edge.
    Field(usize),
    Corners,
    None,
}

fn role(element: &Element, property: &Property) -> Role {
    match (element.name.as_str(), property.name.as_str(), property.count) {
        ("vertex", "x", None) | ("edge", "vertex1", None) => Role::Field(0),
        ("vertex", "y", None) | ("edge", "vertex2", None) => Role::Field(1),
        ("vertex", "z", None) => Role::Field(2),
        ("face" | "tristrips" | "edge", "vertex_indices" | "vertex_index", Some(_)) => Role::Corners,
        _ => Role::None,
    }
}

fn check(element: &Element) -> Result<(), LoadError> {
    let needs = |needed: Role, name: &str| {
        let found = element.count == 0 || element.properties.iter().any(|property| role(element, property) == needed);
        found
            .then_some(())
            .ok_or_else(|| LoadError::invalid(format!("element {} has no property {name}", element.name)))
    };
    match element.name.as_str() {
        "vertex" if element.properties.iter().any(|property| property.name == "packed_position") => Err(
            LoadError::unsupported("this is a compressed Gaussian splat, which is not read: export it as a plain PLY"),
        ),
        "vertex" => {
            check_limit(element.count, MAX_VERTICES, "vertices in the header")?;
            needs(Role::Field(0), "x").and(needs(Role::Field(1), "y"))
        }
        "face" | "tristrips" => {
            check_limit(element.count, MAX_TRIANGLES, "faces in the header")?;
            needs(Role::Corners, "vertex_indices")
        }
        _ => Ok(()),
    }
}

fn read_body(header: &Header, mut values: impl Values, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let vertices = header.elements.iter().filter(|element| element.name == "vertex").map(|element| element.count).sum();
    check_limit(vertices, MAX_VERTICES, "vertices in the header")?;
    let mut body = Body { mesh: MeshBuilder::new(), vertices, corners: Vec::new() };
    // What follows the last element that matters is not read: writers get materials and the like wrong.
    let matters = |element: &Element| element.properties.iter().any(|property| role(element, property) != Role::None);
    let needed = header.elements.iter().rposition(matters).map_or(0, |last| last + 1);
    let cloud = cloud_element(header);
    for (index, element) in header.elements[..needed].iter().enumerate() {
        if cloud == Some(index) {
            body.read_cloud(element, &mut values, model).map_err(|error| error.at(values.place()))?;
        } else if !element.properties.is_empty() {
            body.read(element, &mut values).map_err(|error| error.at(values.place()))?;
        }
    }
    model.add_file_mesh(body.mesh).map_err(|error| error.at(values.place()))
}

/// The index of the vertex element, if there are no faces or edges and the vertices run to the end of the file.
fn cloud_element(header: &Header) -> Option<usize> {
    let has_role =
        |element: &Element, needed| element.properties.iter().any(|property| role(element, property) == needed);
    let index = header.elements.iter().position(|element| element.name == "vertex")?;
    let (before, [vertices, after @ ..]) = header.elements.split_at(index) else { return None };
    let is_drawn = |element: &Element| has_role(element, Role::Corners) || has_role(element, Role::Field(0));
    let is_cloud = has_role(vertices, Role::Field(0))
        && has_role(vertices, Role::Field(1))
        && before.iter().all(|element| element.count == 0 || !is_drawn(element))
        && after.iter().all(|element| element.count == 0);
    is_cloud.then_some(index)
}

/// What the records of one element hold.
struct Layout<'a> {
    properties: &'a [Property],
    roles: Vec<Role>,
    is_vertex: bool,
    is_strip: bool,
    /// Whether a record has both ends of an edge.
    has_ends: bool,
}

impl<'a> Layout<'a> {
    fn of(element: &'a Element) -> Self {
        let roles = Vec::from_iter(element.properties.iter().map(|property| role(element, property)));
        let is_vertex = element.name == "vertex";
        let has_ends = !is_vertex && roles.contains(&Role::Field(0)) && roles.contains(&Role::Field(1));
        Self { properties: &element.properties, roles, is_vertex, is_strip: element.name == "tristrips", has_ends }
    }
}

struct Body {
    mesh: MeshBuilder,
    /// As the header promises, since faces may come first.
    vertices: u64,
    corners: Vec<u32>,
}

impl Body {
    fn read(&mut self, element: &Element, values: &mut impl Values) -> Result<(), LoadError> {
        if element.name == "vertex"
            && let Some(Found { records, .. }) =
                values.take_vertices(element, element.count, &mut self.mesh.positions)?
        {
            if records < element.count {
                let cause = format!("the file is cut off: it has {records} of its {} vertices", element.count);
                return Err(LoadError::invalid(cause));
            }
            return Ok(());
        }
        let layout = Layout::of(element);
        for _ in 0..element.count {
            values.begin_record()?;
            self.read_record(&layout, values)?;
        }
        Ok(())
    }

    /// Reads vertices that nothing refers to, so that their count need not be exact.
    fn read_cloud(
        &mut self,
        element: &Element,
        values: &mut impl Values,
        model: &mut ModelBuilder,
    ) -> Result<(), LoadError> {
        let count = HeaderCount(element.count);
        if let Some(found) = values.take_vertices(element, count.max_records(), &mut self.mesh.positions)? {
            return count.check(found, model);
        }
        let layout = Layout::of(element);
        let mut found = Found::whole(0);
        while found.records < count.max_records() && values.find_record()? {
            self.read_record(&layout, values)?;
            found.records += 1;
            if count.is_missing() {
                // The faces of a mesh whose counts are all missing must not be taken for points.
                values.expect_record_end()?;
            } else {
                found.ends_mid_record = values.may_end_mid_value();
            }
        }
        count.check(found, model)
    }

    #[inline]
    fn read_record(&mut self, layout: &Layout, values: &mut impl Values) -> Result<(), LoadError> {
        let mut fields = [0.0; 3];
        for (property, &role) in layout.properties.iter().zip(&layout.roles) {
            let count = property.count.map_or(Ok(1), |scalar| list_length(values.next(scalar)?))?;
            match role {
                Role::Field(field) => fields[field] = coordinate_or_gap(values.next(property.value)?)?,
                Role::Corners => self.read_corners(count, layout.is_strip, || values.next(property.value))?,
                Role::None => (0..count).try_for_each(|_| values.pass(property.value))?,
            }
        }
        if layout.is_vertex {
            self.mesh.positions.push(fields.into());
        } else if layout.has_ends {
            self.mesh.elements.lines.push([self.index(fields[0])?, self.index(fields[1])?]);
        }
        self.mesh.check_size()
    }

    /// In a strip, -1 starts the next.
    #[inline]
    fn read_corners(
        &mut self,
        count: u64,
        is_strip: bool,
        mut next: impl FnMut() -> Result<f64, LoadError>,
    ) -> Result<(), LoadError> {
        self.corners.clear();
        for _ in 0..count {
            let value = next()?;
            if is_strip && (value == -1.0 || value == f64::from(u32::MAX)) {
                self.mesh.elements.strip(&self.corners);
                self.mesh.check_size()?;
                self.corners.clear();
            } else {
                self.corners.push(self.index(value)?);
            }
        }
        if is_strip {
            self.mesh.elements.strip(&self.corners);
            return Ok(());
        }
        self.mesh.add_polygon(&self.corners);
        Ok(())
    }

    #[inline]
    fn index(&self, value: f64) -> Result<u32, LoadError> {
        let index = value as u32;
        if f64::from(index) == value && u64::from(index) < self.vertices {
            return Ok(index);
        }
        Err(LoadError::no_such_vertex(value, self.vertices))
    }
}

#[inline]
fn list_length(value: f64) -> Result<u64, LoadError> {
    if f64::from(value as u32) != value {
        return Err(LoadError::invalid(format!("{value} is not the length of a list")));
    }
    check_limit(value as u64, 4 * MAX_TRIANGLES, "items in one list").map(|()| value as u64)
}
