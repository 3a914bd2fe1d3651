//! Collects a PLY file's vertices, and the fields of its vertices and faces. A column is the index of a property.

use glam::DVec3;

use super::header::{Element, Header};
use super::roles::{Role, is_cloud, role};
use crate::formats::cloud::Cloud;
use crate::formats::fields::{Column, Declaration, Encoding, Recorder, declare, spread_over_faces};
use crate::model::{LoadError, MeshBuilder, ModelBuilder};

/// A splat stores the logit of its opacity, and this is the logit of a tenth. Fainter splats are haze around the
/// surfaces, which a picture of opaque points would show as solid.
const MIN_OPACITY_LOGIT: f64 = -2.2;

pub(super) struct Vertices {
    pub cloud: Cloud,
    /// The column of a splat's opacity, if faint splats are to be left out.
    opacity: Option<usize>,
    has_opaque_splat: bool,
}

pub(super) struct FaceFields {
    pub recorder: Recorder,
    /// The number of triangles in the mesh after each face, if the values of faces are kept.
    triangle_ends: Vec<u32>,
}

/// Lists the file's fields in `model`, and returns what collects those of the vertices and those of the faces.
pub(super) fn start_recording(header: &Header, model: &mut ModelBuilder) -> (Vertices, FaceFields) {
    // The columns of one element would not fit another of the same name, so a repeated element has no fields.
    let [vertices, faces] = ["vertex", "face"].map(|name| {
        let mut elements = header.elements.iter().filter(|it| it.name == name);
        elements.next().filter(|_| elements.next().is_none())
    });
    // Clouds often declare faces and have none. A count of no vertices is only one that the writer left unset.
    let faces = faces.filter(|faces| faces.count > 0);
    let [vertex_fields, mut face_fields] = [vertices, faces].map(|it| it.map(declarations).unwrap_or_default());
    for Declaration { field, .. } in &mut face_fields {
        if vertex_fields.iter().any(|other| other.field.name == field.name) {
            field.name.insert_str(0, "face_");
        }
    }
    let is_splat = is_cloud(header) && vertex_fields.iter().any(|it| matches!(it.encoding, Encoding::Harmonics(_)));
    let [of_vertices, of_faces] = Recorder::for_each_kind([vertex_fields, face_fields], is_cloud(header), model);
    // A summary describes the file, so it counts every splat.
    let opacity = vertices
        .filter(|_| is_splat && of_vertices.keeps_values() && !model.request.summarises_fields)
        .and_then(|it| it.properties.iter().position(|it| it.name == "opacity" && it.length_type.is_none()));
    (
        Vertices { cloud: Cloud::with_recorder(of_vertices, model), opacity, has_opaque_splat: false },
        FaceFields { recorder: of_faces, triangle_ends: Vec::new() },
    )
}

impl Vertices {
    /// The columns that have to be decoded.
    pub fn columns(&self) -> Vec<usize> {
        self.cloud.recorder().columns().into_iter().chain(self.opacity).collect()
    }

    /// Adds a vertex. Faint splats are kept only for as long as there are no others.
    #[inline]
    pub fn add(&mut self, position: DVec3, decode: impl Fn(usize) -> f64) -> Result<(), LoadError> {
        if let Some(column) = self.opacity {
            match (decode(column) >= MIN_OPACITY_LOGIT, self.has_opaque_splat) {
                (false, true) => return Ok(()),
                (true, false) => {
                    self.has_opaque_splat = true;
                    self.cloud.clear();
                }
                _ => {}
            }
        }
        self.cloud.add(position, decode)
    }
}

impl FaceFields {
    /// Records a face that has just been added to `mesh`.
    #[inline]
    pub fn add(&mut self, mesh: &MeshBuilder, decode: impl Fn(usize) -> f64) {
        if self.recorder.keeps_values() {
            self.triangle_ends.push(mesh.elements.triangles.len() as u32);
        }
        self.recorder.record(true, decode);
    }

    pub fn move_into(self, mesh: &mut MeshBuilder, model: &mut ModelBuilder) {
        spread_over_faces(mesh, &self.recorder.finish(model), &self.triangle_ends);
    }
}

fn declarations(element: &Element) -> Vec<Declaration> {
    let columns: Vec<Column> = (element.properties.iter().enumerate())
        .filter(|(_, property)| property.length_type.is_none() && role(element, property) == Role::Ignored)
        .map(|(index, property)| Column { index, name: property.spelling.clone(), scalar: Some(property.value_type) })
        .collect();
    declare(&columns)
}
