//! gzip, and Draco in glTF.

use proptest::prelude::*;
use serde_json::json;
use wirebird::Format;

use crate::support::gltf::Gltf;
use crate::support::meshes::Shape;
use crate::support::mutation::{mutations, survives};
use crate::support::packing::{self, gzipped};
use crate::support::{Folder, assert_bounds, seeded};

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
fn zeros_may_follow_a_gzip_member_but_other_bytes_may_not() {
    for zeros in [1, 512, 100_000] {
        let bytes = [gzipped(b"0 0 0\n"), vec![0; zeros], gzipped(b"1 2 3\n"), vec![0; zeros]].concat();
        assert_bounds(&Folder::with("a.xyz.gz", &bytes).info("a.xyz.gz"), [[0.0; 3], [1.0, 2.0, 3.0]]);
        let with_text = [&bytes[..], b"4 5 6\n7 8 9\n"].concat();
        Folder::with("a.xyz.gz", with_text).refuses("info a.xyz.gz", &["gzip", "broken"]);
    }
}

#[test]
fn bad_gzip_gets_its_cause() {
    let mut bytes = gzipped(Shape::torus(100, 50, 0.3).obj().as_bytes());
    Folder::with("a.obj.gz", &bytes[..bytes.len() - 100]).refuses("info a.obj.gz", &["a.obj.gz", "gzip", "cut off"]);
    let checksum = bytes.len() - 8;
    bytes[checksum] ^= 1;
    Folder::with("a.obj.gz", &bytes).refuses("info a.obj.gz", &["gzip", "broken"]);
    let bomb = gzipped(&[b' '; 1 << 20]).repeat(2000);
    crate::support::capped::assert_outcome("a.glb.gz", bomb, Err("100 times its size"));
}

/// Two primitives that share their accessors, and have different streams.
fn draco() -> Gltf {
    let unit = || Shape::cube().moved(|at| at.map(|value| f64::from(value > 0.0)));
    packing::draco(&[unit(), unit().moved(|[x, y, z]| [x + 4.0, y, z])])
}

#[test]
fn draco_primitives_have_their_own_streams() {
    let mut gltf = draco();
    let info = Folder::with("a.glb", gltf.glb()).info("a.glb");
    assert_eq!(info["triangles"], 24);
    assert_bounds(&info, [[0.0; 3], [5.0, 1.0, 1.0]]);
    gltf.json["bufferViews"][1]["byteLength"] = json!(20);
    let model = wirebird::Model::from_bytes(&gltf.glb(), wirebird::Format::Gltf).unwrap();
    assert_eq!(model.counts().triangles, 12);
    assert!(model.warning().unwrap().contains("Draco data is broken"));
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
