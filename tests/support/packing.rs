//! gzip, ZIP and Draco, by their crates' own encoders.

use std::io::{Cursor, Write};

use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use super::gltf::Gltf;
use super::meshes::Shape;

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// One mesh with a primitive for each shape. They have their own streams but share accessors, so their counts must match.
pub fn draco(shapes: &[Shape]) -> Gltf {
    let mut gltf = Gltf::new();
    let primitives = Vec::from_iter(shapes.iter().map(|shape| draco_primitive(shape, &mut gltf)));
    gltf.json["accessors"] = json!([
        {"type": "VEC3", "componentType": 5126, "count": shapes[0].points.len()},
        {"type": "SCALAR", "componentType": 5125, "count": 3 * shapes[0].triangles().count()},
    ]);
    gltf.json["meshes"] = json!([{"primitives": primitives}]);
    gltf.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    gltf
}

fn draco_primitive(shape: &Shape, gltf: &mut Gltf) -> Value {
    let (mut mesh, mut positions) = (Mesh::new(), PointAttribute::new());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, shape.points.len());
    let bytes = Vec::from_iter(shape.points.as_flattened().iter().flat_map(|&value| (value as f32).to_le_bytes()));
    positions.buffer_mut().write(0, &bytes);
    mesh.add_attribute(positions);
    shape.triangles().for_each(|corners| mesh.add_face(corners.map(Into::into)));
    let (mut encoder, mut stream) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut stream).unwrap();
    let packed = json!({"bufferView": gltf.view(stream.data()), "attributes": {"POSITION": 0}});
    json!({"attributes": {"POSITION": 0}, "indices": 1, "extensions": {"KHR_draco_mesh_compression": packed}})
}
