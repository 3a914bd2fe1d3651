//! Records the properties of a PLY file's vertices and faces as fields. A column is the index of a property.

use super::header::{Element, Header};
use super::roles::{Role, has_geometry, role};
use crate::formats::fields::{Column, Declaration, Encoding, Recorder, declare, spread_over_faces};
use crate::mesh::Positions;
use crate::model::{MeshBuilder, ModelBuilder};

/// A splat stores the logit of its opacity, and this is the logit of a tenth. Fainter splats are haze around the
/// surfaces, which a picture of opaque points would show as solid.
const MIN_OPACITY_LOGIT: f64 = -2.2;

/// The fields of one element. The default has none.
#[derive(Default)]
pub(super) struct ElementFields {
    recorder: Recorder,
    /// The column of a splat's opacity, if faint splats are to be left out.
    opacity: Option<usize>,
    /// Whether each splat is opaque enough to be drawn.
    is_opaque: Vec<bool>,
    /// The number of triangles in the mesh after each face, if the values of faces are kept.
    triangle_ends: Vec<u32>,
}

impl ElementFields {
    /// Lists the file's fields in `model`, and returns those of the vertices and those of the faces.
    pub fn of_vertices_and_faces(header: &Header, model: &mut ModelBuilder) -> [Self; 2] {
        let [vertices, faces] = ["vertex", "face"].map(|name| header.elements.iter().find(|it| it.name == name));
        // Clouds often declare faces and have none. A count of no vertices is only one that the writer left unset.
        let faces = faces.filter(|faces| faces.count > 0);
        let [vertex_fields, mut face_fields] = [vertices, faces].map(|it| it.map(declarations).unwrap_or_default());
        for Declaration { field, .. } in &mut face_fields {
            if vertex_fields.iter().any(|other| other.field.name == field.name) {
                field.name.insert_str(0, "face_");
            }
        }
        let is_cloud = header.elements.iter().all(|it| it.name == "vertex" || it.count == 0 || !has_geometry(it));
        let is_splat = is_cloud && vertex_fields.iter().any(|it| matches!(it.encoding, Encoding::Harmonics(_)));
        let [of_vertices, of_faces] = Recorder::for_each_kind([vertex_fields, face_fields], is_cloud, model);
        // A summary describes the file, so it counts every splat.
        let opacity = vertices
            .filter(|_| is_splat && of_vertices.keeps_values() && !model.summarises_fields)
            .and_then(|it| it.properties.iter().position(|it| it.name == "opacity" && it.length_type.is_none()));
        [Self { recorder: of_vertices, opacity, ..Self::default() }, Self { recorder: of_faces, ..Self::default() }]
    }

    #[inline]
    pub fn is_idle(&self) -> bool {
        self.recorder.is_idle()
    }

    /// The columns that have to be decoded.
    pub fn columns(&self) -> Vec<usize> {
        self.recorder.columns().into_iter().chain(self.opacity).collect()
    }

    #[inline]
    pub fn add_vertex(&mut self, is_finite: bool, decode: impl Fn(usize) -> f64) {
        if let Some(column) = self.opacity {
            self.is_opaque.push(decode(column) >= MIN_OPACITY_LOGIT);
        }
        self.recorder.record(is_finite, decode);
    }

    /// Records a face that has just been added to `mesh`.
    pub fn add_face(&mut self, mesh: &MeshBuilder, decode: impl Fn(usize) -> f64) {
        if self.recorder.keeps_values() {
            self.triangle_ends.push(mesh.elements.triangles.len() as u32);
        }
        self.recorder.record(true, decode);
    }

    /// Gives the mesh the values of the vertices. Faint splats are removed from it, unless there are no others.
    pub fn finish_vertices(self, mesh: &mut MeshBuilder, model: &mut ModelBuilder) {
        mesh.values = self.recorder.finish(model);
        if self.is_opaque.contains(&true) && self.is_opaque.contains(&false) {
            let mut opaque = Positions::default();
            opaque.extend(mesh.positions.iter().zip(&self.is_opaque).filter_map(|(at, &keep)| keep.then_some(at)));
            mesh.positions = opaque;
            let mut is_opaque = self.is_opaque.iter();
            mesh.values.retain(|_| is_opaque.next() == Some(&true));
        }
    }

    pub fn finish_faces(self, mesh: &mut MeshBuilder, model: &mut ModelBuilder) {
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
