//! Builds a mesh from the records that follow a PLY header.

use super::fields::{FaceFields, Vertices, start_recording};
use super::header::{Element, Header, Property};
use super::roles::{Role, role};
use super::values::Values;
use crate::formats::binary::Scalar;
use crate::formats::records::{HeaderCount, RecordsRead};
use crate::model::limits::{MAX_TRIANGLES, check_limit, coordinate_or_gap};
use crate::model::{LoadError, MeshBuilder, ModelBuilder};

/// One list may hold every strip of a mesh. At worst, each triangle then takes three indices and a restart marker.
const MAX_LIST_LENGTH: u64 = 4 * MAX_TRIANGLES;

/// What the records of one element hold.
struct RecordLayout<'a> {
    properties: &'a [Property],
    /// The role of each property.
    roles: Vec<Role>,
    is_vertex: bool,
    is_strip: bool,
    /// Whether a record holds both endpoints of an edge.
    has_endpoints: bool,
    /// Whether the records are faces whose fields are needed.
    has_face_fields: bool,
}

impl<'a> RecordLayout<'a> {
    /// `columns` are the properties that fields need.
    fn of(element: &'a Element, columns: Vec<usize>) -> Self {
        let mut roles: Vec<_> = element.properties.iter().map(|property| role(element, property)).collect();
        for &column in &columns {
            roles[column] = Role::Column(column);
        }
        let is_vertex = element.name == "vertex";
        let has_endpoints = !is_vertex && roles.contains(&Role::Component(0)) && roles.contains(&Role::Component(1));
        let is_strip = element.name == "tristrips";
        let has_face_fields = !is_vertex && !columns.is_empty();
        Self { properties: &element.properties, roles, is_vertex, is_strip, has_endpoints, has_face_fields }
    }
}

pub(super) struct BodyReader {
    mesh: MeshBuilder,
    vertices: Vertices,
    face_fields: FaceFields,
    /// The number of vertices that the header declares. Indices are checked against it, because faces may come first.
    vertex_count: u64,
    /// The indices of the current face or strip. The buffer is reused to avoid an allocation for each face.
    corners: Vec<u32>,
    /// The numbers of the current record that fields need, by column.
    numbers: Vec<f64>,
}

impl BodyReader {
    pub fn new(header: &Header, vertex_count: u64, model: &mut ModelBuilder) -> Self {
        let (mut vertices, face_fields) = start_recording(header, model);
        vertices.cloud.plan_for(vertex_count);
        Self { mesh: MeshBuilder::new(), vertices, face_fields, vertex_count, corners: Vec::new(), numbers: Vec::new() }
    }

    pub fn into_mesh(mut self, model: &mut ModelBuilder) -> MeshBuilder {
        self.vertices.cloud.move_into(&mut self.mesh, model);
        self.face_fields.move_into(&mut self.mesh, model);
        self.mesh
    }

    /// Prepares to read the records of `element`.
    fn layout_of<'a>(&mut self, element: &'a Element) -> RecordLayout<'a> {
        self.numbers.resize(element.properties.len(), f64::NAN);
        let columns = match element.name.as_str() {
            "vertex" => self.vertices.columns(),
            "face" => self.face_fields.recorder.columns(),
            _ => Vec::new(),
        };
        RecordLayout::of(element, columns)
    }

    /// Reads exactly as many records as the header declares for `element`.
    pub fn read_element(&mut self, element: &Element, values: &mut impl Values) -> Result<(), LoadError> {
        if element.name == "vertex"
            && let Some(RecordsRead { records, .. }) =
                values.read_fixed_size_vertices(element, element.count, &mut self.vertices)?
        {
            if records < element.count {
                let cause = format!("the file is cut off: it has {records} of its {} vertices", element.count);
                return Err(LoadError::invalid(cause));
            }
            return Ok(());
        }
        let layout = self.layout_of(element);
        for _ in 0..element.count {
            values.begin_record()?;
            self.read_record(&layout, values)?;
        }
        Ok(())
    }

    /// Reads vertices that no face or edge refers to, so the header's count of them need not be exact.
    pub fn read_point_cloud(
        &mut self,
        element: &Element,
        values: &mut impl Values,
        model: &mut ModelBuilder,
    ) -> Result<(), LoadError> {
        let count = HeaderCount(element.count);
        if let Some(found) = values.read_fixed_size_vertices(element, count.max_records(), &mut self.vertices)? {
            return count.check(found, model);
        }
        let layout = self.layout_of(element);
        let mut found = RecordsRead::whole(0);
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
    fn read_record(&mut self, layout: &RecordLayout, values: &mut impl Values) -> Result<(), LoadError> {
        let mut components = [0.0; 3];
        for (property, &role) in layout.properties.iter().zip(&layout.roles) {
            let count = match property.length_type {
                Some(scalar) => list_length(values.next(scalar)?)?,
                None => 1,
            };
            match role {
                Role::Component(component) => {
                    components[component] = coordinate_or_gap(values.next(property.value_type)?)?
                }
                Role::Corners => self.read_corners(layout, count, property.value_type, values)?,
                Role::Column(column) => self.numbers[column] = values.next_or_nan(property.value_type)?,
                Role::Ignored => {
                    for _ in 0..count {
                        values.skip(property.value_type)?;
                    }
                }
            }
        }
        if layout.is_vertex {
            self.vertices.add(components.into(), |column| self.numbers[column])?;
        } else if layout.has_endpoints {
            self.mesh.elements.lines.push([self.vertex_index(components[0])?, self.vertex_index(components[1])?]);
        } else if layout.has_face_fields {
            self.face_fields.add(&self.mesh, |column| self.numbers[column]);
        }
        self.mesh.check_size()
    }

    /// Reads a list of `count` vertex indices as a polygon, or as triangle strips that are separated by -1.
    #[inline]
    fn read_corners(
        &mut self,
        layout: &RecordLayout,
        count: u64,
        scalar: Scalar,
        values: &mut impl Values,
    ) -> Result<(), LoadError> {
        let is_strip = layout.is_strip;
        self.corners.clear();
        for _ in 0..count {
            let value = values.next(scalar)?;
            if is_strip && (value == -1.0 || value == f64::from(u32::MAX)) {
                self.mesh.elements.strip(&self.corners);
                self.mesh.check_size()?;
                self.corners.clear();
            } else {
                self.corners.push(self.vertex_index(value)?);
            }
        }
        if is_strip {
            self.mesh.elements.strip(&self.corners);
        } else {
            self.mesh.add_polygon(&self.corners);
        }
        Ok(())
    }

    #[inline]
    fn vertex_index(&self, value: f64) -> Result<u32, LoadError> {
        let index = value as u32;
        if f64::from(index) == value && u64::from(index) < self.vertex_count {
            return Ok(index);
        }
        Err(LoadError::no_such_vertex(value, self.vertex_count))
    }
}

#[inline]
fn list_length(value: f64) -> Result<u64, LoadError> {
    if f64::from(value as u32) != value {
        return Err(LoadError::invalid(format!("{value} is not the length of a list")));
    }
    check_limit(value as u64, MAX_LIST_LENGTH, "items in one list")?;
    Ok(value as u64)
}
