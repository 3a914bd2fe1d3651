//! gzip, and Draco in glTF.

use std::io::Write;

use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute};
use proptest::prelude::*;
use serde_json::json;
use wirebird::Format;

use crate::support::gltf::Gltf;
use crate::support::meshes::Shape;
use crate::support::mutation::{mutations, survives};
use crate::support::{Folder, assert_bounds, seeded};

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_gzipped_file_is_the_same_as_the_plain_one() {
    let folder = Folder::new();
    for (name, bytes) in Shape::torus(50, 20, 0.3).in_every_format() {
        folder.write(name, &bytes);
        // In two members, as parallel packers write.
        let (first, second) = bytes.split_at(bytes.len() / 2);
        folder.write(&format!("{name}.GZ"), [gzipped(first), gzipped(second)].concat());
        assert_eq!(folder.text(&format!("render {name}.GZ")), folder.text(&format!("render {name}")), "{name}");
    }
    assert!(folder.text("info .").contains(".obj.GZ"));
}

#[test]
fn bad_gzip_gets_its_cause() {
    let mut bytes = gzipped(Shape::torus(100, 50, 0.3).obj().as_bytes());
    Folder::with("a.obj.gz", &bytes[..bytes.len() - 100]).refuses("info a.obj.gz", &["a.obj.gz", "gzip", "cut off"]);
    let checksum = bytes.len() - 8;
    bytes[checksum] ^= 1;
    Folder::with("a.obj.gz", &bytes).refuses("info a.obj.gz", &["gzip", "broken"]);
    let bomb = gzipped(&[b' '; 1 << 20]).repeat(2000);
    crate::costly_files::assert_outcome("a.glb.gz", bomb, Err("100 times its size"));
}

/// Two primitives that share their accessors, and have different streams.
fn draco() -> Gltf {
    let mut gltf = Gltf::new();
    let mut primitive = |shape: Shape| {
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
    };
    let unit = || Shape::cube().moved(|at| at.map(|value| f64::from(value > 0.0)));
    let primitives = [primitive(unit()), primitive(unit().moved(|[x, y, z]| [x + 4.0, y, z]))];
    gltf.json["accessors"] = json!([
        {"type": "VEC3", "componentType": 5126, "count": 8},
        {"type": "SCALAR", "componentType": 5123, "count": 36},
    ]);
    gltf.json["meshes"] = json!([{"primitives": primitives}]);
    gltf.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    gltf
}

#[test]
fn draco_primitives_have_their_own_streams() {
    let mut gltf = draco();
    let info = Folder::with("a.glb", gltf.glb()).info("a.glb");
    assert_eq!(info["triangles"], 24);
    assert_bounds(&info, [[0.0; 3], [5.0, 1.0, 1.0]]);
    gltf.json["bufferViews"][1]["byteLength"] = json!(20);
    Folder::with("a.glb", gltf.glb()).refuses("info a.glb", &["a.glb", "Draco data is broken"]);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_change_to_a_draco_stream_causes_a_panic(place: prop::sample::Index, byte: u8) {
        let mut gltf = draco();
        *place.get_mut(&mut gltf.buffer) = byte;
        survives(gltf.glb(), Format::Gltf, &[]);
    }

    #[test]
    fn no_change_to_gzip_causes_a_panic(changes in mutations()) {
        survives(gzipped(Shape::cube().obj().as_bytes()), Format::Obj, &changes);
    }
}
