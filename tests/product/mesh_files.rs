//! OBJ, STL and PLY files, good and broken.

use proptest::prelude::*;
use serde_json::json;
use wirebird::Format;

use crate::support::meshes::Shape;
use crate::support::mutation::{mutations, survives};
use crate::support::{Folder, assert_bounds, seeded};

fn picture(name: &str, content: impl AsRef<[u8]>) -> String {
    Folder::with(name, content).text(&format!("render {name} --up y --style hidden"))
}

/// Vertices, edges and triangles.
fn counts(name: &str, content: impl AsRef<[u8]>) -> [u64; 3] {
    let info = Folder::with(name, content).info(name);
    ["vertices", "edges", "triangles"].map(|key| info[key].as_u64().unwrap())
}

#[test]
fn the_same_cube_in_each_format_has_12_edges_and_the_same_picture() {
    let cube = Shape::cube();
    for style in ["auto", "wire", "hidden", "outline"] {
        let render = |(name, bytes)| Folder::with(name, bytes).text(&format!("render {name} --up y --style {style}"));
        let pictures: Vec<_> = cube.in_every_format().into_iter().map(render).collect();
        assert!(pictures.iter().all(|picture| *picture == pictures[0] && picture.trim() != ""), "{style}");
    }
    for (name, bytes) in cube.in_every_format() {
        assert_eq!(counts(name, &bytes), [8, 12, 12], "{name}");
        assert_eq!(counts("no-extension", &bytes), [8, 12, 12], "{name}");
    }
}

#[test]
fn the_way_a_text_file_was_saved_changes_nothing() {
    let cube = Shape::cube();
    for (name, clean) in [("é.OBJ", cube.obj()), ("é.Stl", cube.text_stl()), ("é.PLY", cube.text_ply())] {
        let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        let spelt = [
            format!("\u{feff}{clean}"),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace(' ', "\t").replace('\n', " \n\n"),
            clean.to_uppercase(),
            clean.replace("shape", "pièce 2").trim_end().to_owned(),
        ];
        for (index, saved) in spelt.map(String::into_bytes).into_iter().chain([utf16]).enumerate() {
            assert_eq!(picture(name, saved), picture("a.obj", cube.obj()), "{name}, spelling {index}");
        }
    }
}

#[test]
fn size_and_place_change_nothing_but_the_bounds() {
    let surveyed = Shape::cube().moved(|[x, y, z]| [x / 4.0 + 512_345.0, y / 4.0 + 5_412_345.0, z / 4.0]).obj();
    let tiny = Shape::cube().moved(|point| point.map(|value| value * 1e-9)).text_stl();
    assert_eq!(picture("a.obj", &surveyed), picture("a.obj", Shape::cube().obj()));
    assert_eq!(picture("a.stl", tiny), picture("a.obj", Shape::cube().obj()));
    assert_eq!(
        Folder::with("a.obj", surveyed).info("a.obj"),
        json!({
            "name": "a.obj", "format": "obj", "parts": 1, "vertices": 8, "edges": 12, "triangles": 12, "animations": [],
            "size": [0.5, 0.5, 0.5], "unit": null, "points": 0, "joints": [], "fields": [], "tree": [{"name": "a.obj", "parent": null}],
            "bounds": {"min": [512_344.75, 5_412_344.75, -0.25], "max": [512_345.25, 5_412_345.25, 0.25]},
        })
    );
}

#[test]
fn obj_statements_in_all_their_forms() {
    let square = "v 0 0 0\nv 1 0 0 1\nv 1 1 0 0.5 0.5 0.5\nv 0 1 0 # a corner\n";
    for (statements, expected) in [
        ("mtllib gone.mtl\nusemtl\nf 1/1 2//1 3/1/1 4", [4, 4, 2]),
        ("f -4 -3 \\\n -2 -1", [4, 4, 2]),
        ("f 1 2 3\nf 1 3 4", [4, 4, 2]),
        ("f 1 2 3\nf 1 5 4\nv 1 1 0", [4, 4, 2]),
        ("l 1 2 3 4", [4, 3, 0]),
        ("p 1 2", [2, 0, 0]),
        ("", [4, 0, 0]),
    ] {
        assert_eq!(counts("a.obj", format!("{square}{statements}")), expected, "{statements}");
    }
}

#[test]
fn binary_ply_vertices_are_of_any_types_and_may_hold_lists() {
    let properties = "property uchar red\nproperty short z\nproperty double x\nproperty float32 y\n";
    // Enough for several blocks, with a face after them.
    let count = 20_000i16;
    for (order, list) in [("little", &[][..]), ("big", &[]), ("little", &[2, 7, 7]), ("big", &[0])] {
        let ordered =
            |bytes: &[u8]| if order == "big" { bytes.iter().rev().copied().collect() } else { bytes.to_vec() };
        let tags = if list.is_empty() { "" } else { "property list uchar char tags\n" };
        let mut bytes = Vec::from(format!(
            "ply\nformat binary_{order}_endian 1.0\nelement vertex {count}\n{properties}{tags}\
             element face 1\nproperty list uchar ushort vertex_indices\nend_header\n"
        ));
        for index in 0..count {
            let (x, y) = (1e6 + f64::from(index) / 8.0, f32::from(index) * 2.0);
            let fields = [&[9][..], &(-index).to_le_bytes(), &x.to_le_bytes(), &y.to_le_bytes()];
            bytes.extend(fields.into_iter().flat_map(ordered).chain(list.iter().copied()));
        }
        bytes.push(3);
        bytes.extend([0, 1, count - 1].iter().flat_map(|corner| ordered(&corner.to_le_bytes())));
        let info = Folder::with("a.ply", bytes).info("a.ply");
        assert_eq!(info["triangles"], 1);
        assert_bounds(&info, [[1e6, 0.0, -19_999.0], [1_002_499.875, 39_998.0, 0.0]]);
    }
}

#[test]
fn ply_strips_edges_and_other_properties() {
    let start = "ply\nformat ascii 1.0\ncomment x\nelement vertex 4\nproperty uchar red\nproperty double x\n\
                 property float32 y\nproperty short z\n";
    let vertices = "end_header\n9 0 0 0\n9 1 0 0\n9 0 1 0\n9 1 1 1\n";
    for (element, record, expected) in [
        ("element tristrips 1\nproperty list int int vertex_indices\n", "5 0 1 2 3 -1", [4, 5, 2]),
        ("element edge 1\nproperty int vertex1\nproperty int vertex2\n", "0 3", [2, 1, 0]),
        ("element face 0\n", "", [4, 0, 0]),
    ] {
        assert_eq!(counts("a.ply", format!("{start}{element}{vertices}{record}")), expected, "{element}");
    }
}

#[test]
fn stl_files_with_harmless_faults_load() {
    let (text, binary) = (Shape::cube().text_stl(), Shape::cube().binary_stl());
    assert_eq!(counts("a.stl", text.replace("endsolid shape\n", "")), [8, 12, 12]);
    assert_eq!(counts("a.stl", [&binary[..], b"\r\n\0"].concat()), [8, 12, 12]);
    let beside = Shape::cube().moved(|[x, y, z]| [x + 3.0, y, z]).text_stl();
    assert_eq!(counts("a.stl", text + &beside), [16, 24, 24]);
}

#[test]
fn a_large_stl_is_welded_whatever_the_order_of_its_facets() {
    let mut ring = Shape::torus(400, 200, 0.4);
    for _ in 0..2 {
        assert_eq!(counts("a.stl", ring.binary_stl())[0], 80_000);
        ring.faces.sort_by_key(|face| face[0].wrapping_mul(0x9e37_79b9));
    }
}

#[test]
fn a_broken_file_is_refused_with_its_name_the_place_and_the_cause() {
    let cube = Shape::cube();
    let (obj, stl, ply, binary) = (cube.obj(), cube.text_stl(), cube.text_ply(), cube.binary_stl());
    let patched = |at: usize, word: [u8; 4]| [&binary[..at], &word, &binary[at + 4..]].concat();
    let cases: [(&str, Vec<u8>, [&str; 2]); 16] = [
        ("a.obj", obj[..50].into(), ["line 2", "cut off"]),
        ("a.obj", obj[..obj.len() - 5].into(), ["line 14", "cut off"]),
        ("a.obj", obj.replace("f 5 6", "f 5 99").into(), ["line 10", "index 99 is out of range"]),
        ("a.obj", obj.replacen("-1.000000", "1e200", 1).into(), ["line 1", "within 1e100"]),
        ("a.obj", obj.replace('.', ",").into(), ["line 1", "decimals take a point"]),
        ("a.obj", "".into(), ["line 1", "empty"]),
        ("a.stl", stl[..90].into(), ["line 5", "cut off"]),
        ("a.stl", binary[..300].into(), ["byte 284", "cut off"]),
        ("a.stl", patched(80, 4_000_000_000u32.to_le_bytes()), ["byte 80", "4000000000 triangles"]),
        ("a.stl", "\n<!DOCTYPE html>\n<html>".into(), ["line 1", "HTML"]),
        ("a.ply", ply.replace("face 6", "face 4000000000").into(), ["line 7", "limit of 20000000"]),
        ("a.ply", ply.replace("face 6", "face 19000000").into(), ["line 23", "cut off"]),
        ("a.ply", ply.replace("4 4 5", "4 8 5").into(), ["line 19", "index 8 is out of range"]),
        ("a.ply", cube.binary_ply(true)[..200].into(), ["byte", "cut off"]),
        ("a.ply", obj.clone().into(), ["line 1", "expected `ply`"]),
        ("a.odd", "Some other thing".into(), ["unknown format `odd`", ".stl"]),
    ];
    for (name, content, [place, cause]) in cases {
        let folder = Folder::with(name, content);
        ["", "info", "render"].iter().for_each(|verb| folder.refuses(&format!("{verb} {name}"), &[name, place, cause]));
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_change_to_a_file_causes_a_panic(file in 0..6usize, changes in mutations()) {
        let (_, bytes) = Shape::torus(4, 3, 0.4).in_every_format().swap_remove(file);
        let format = [Format::Obj, Format::Stl, Format::Stl, Format::Ply, Format::Ply, Format::Ply][file];
        survives(bytes, format, &changes);
    }
}

#[test]
fn a_long_obj_is_the_same_however_its_lines_fall_into_blocks() {
    let shape = Shape::torus(300, 100, 0.4);
    let (plain, count) = (shape.obj(), shape.points.len() as i64);
    let is_face = |line: &&str| line.starts_with('f');
    let backwards = |line: &str| {
        String::from_iter(
            line.split(' ').skip(1).map(|index| format!(" {}", index.parse::<i64>().unwrap() - count - 1)),
        )
    };
    let varied = String::from_iter(plain.lines().enumerate().map(|(number, line)| match number % 7001 {
        0 if is_face(&line) => format!("g part{number}\r\nf{}\r\n", backwards(line)),
        _ => line.replacen(' ', " \\\r\n", 1) + "\r\n",
    }));
    let folder = Folder::with("a.obj", &plain);
    folder.write("b.obj", varied);
    assert_eq!(folder.text("render a.obj"), folder.text("render b.obj"));
    assert_eq!(folder.info("b.obj")["triangles"], 60_000);
    for (fault, cause) in [("f 1 2 x", "found `x`"), ("f 1 2 99999", "index 99999")] {
        folder.write("c.obj", format!("{plain}{fault}\n{}", plain.replace("v ", "vn ")));
        folder.refuses("info c.obj", &[&format!("line {}:", plain.lines().count() + 1), cause]);
    }
}
