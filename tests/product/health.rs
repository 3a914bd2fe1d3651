//! Whether a model is a closed solid. The right answers follow from how each shape is built.

use std::fmt::Write;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use serde_json::{Value, json};
use wirebird::{Model, Panel, Viewer};

use crate::support::Folder;
use crate::support::gltf::Gltf;
use crate::support::meshes::Shape;
use crate::support::samples::block;

const MISREAD: &str = "tests/data/cases/misread";

fn cube(low: f64, high: f64) -> Shape {
    block([low; 3], [high; 3])
}

fn reversed(mut shape: Shape) -> Shape {
    for face in &mut shape.faces {
        face.reverse();
    }
    shape
}

fn with_faces(shape: &Shape, faces: std::ops::Range<usize>) -> Shape {
    Shape { points: shape.points.clone(), faces: shape.faces[faces].to_vec() }
}

/// An OBJ file in which each shape follows its own statements, such as `o name`.
fn obj(sections: &[(&str, Shape)]) -> String {
    let mut text = String::new();
    for (statements, shape) in sections {
        writeln!(text, "{statements}").unwrap();
        for [x, y, z] in &shape.points {
            writeln!(text, "v {x} {y} {z}").unwrap();
        }
        for face in &shape.faces {
            let corners = face.iter().map(|&corner| format!(" -{}", shape.points.len() - corner as usize));
            writeln!(text, "f{}", String::from_iter(corners)).unwrap();
        }
    }
    text
}

/// The `health` of `info --check`, with the exit status added as `exit`.
fn check(folder: &Folder, arguments: &str) -> Value {
    let output = folder.run(&format!("info --check --json {arguments}"));
    let mut health = serde_json::from_slice::<Value>(&output.stdout).unwrap()["health"].take();
    health["exit"] = json!(output.status.code());
    health
}

fn check_file(name: &str, content: impl AsRef<[u8]>) -> Value {
    check(&Folder::with(name, content), name)
}

fn check_case(name: &str) -> Value {
    check_file(name, std::fs::read(format!("{MISREAD}/{name}")).unwrap())
}

#[track_caller]
fn assert_has(found: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        if let ("volume", Some(volume)) = (key.as_str(), value.as_f64()) {
            // Vertices are in fixed point, so the seventh digit of a small part's volume may be off.
            assert!(found[key].as_f64().is_some_and(|found| (found / volume - 1.0).abs() < 1e-6), "{key} of {found}");
        } else {
            assert_eq!(&found[key], value, "{key} of {found}");
        }
    }
}

#[test]
fn closed_objects_that_touch_are_judged_separately_in_any_format() {
    let left = cube(0.0, 1.0);
    let right = block([1.0, 0.0, 0.0], [2.0, 1.0, 1.0]);
    let mut gltf = Gltf::of(&left);
    gltf.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "translation": [2, 0, 0], "scale": [-1, 1, 1]}]);
    let halves = [
        ("o a\ng one", with_faces(&left, 0..3)),
        ("g two", with_faces(&left, 3..6)),
        ("o b\ng one", with_faces(&right, 0..3)),
        ("g two", with_faces(&right, 3..6)),
    ];
    let interleaved = [
        ("g a", with_faces(&left, 0..3)),
        ("g b", with_faces(&right, 0..3)),
        ("g a", with_faces(&left, 3..6)),
        ("g b", with_faces(&right, 3..6)),
    ];
    for health in [
        check_file("a.obj", obj(&[("o a", left.clone()), ("o b", right.clone())])),
        check_file("a.obj", obj(&halves)),
        check_file("a.obj", obj(&interleaved)),
        check_file("a.stl", left.text_stl() + &right.text_stl().replace("shape", "other")),
        check_file("a.glb", gltf.glb()),
    ] {
        assert_has(&health, json!({"exit": 0, "nonmanifold_edges": 0, "shells": 2, "volume": 2.0}));
    }
    assert_has(&check_file("a.obj", left.and(right).obj()), json!({"exit": 3, "volume": null}));
}

#[test]
fn open_objects_are_joined_to_each_other_but_not_to_closed_ones() {
    let left = cube(0.0, 1.0);
    let right = ("o c", block([1.0, 0.0, 0.0], [2.0, 1.0, 1.0]));
    let whole = obj(&[("o a", with_faces(&left, 0..3)), ("o b", with_faces(&left, 3..6)), right.clone()]);
    assert_has(&check_file("a.obj", whole), json!({"exit": 0, "shells": 2, "volume": 2.0}));
    let leaking = obj(&[("o a", with_faces(&left, 0..5)), right]);
    assert_has(&check_file("a.obj", leaking), json!({"exit": 3, "open_edges": 4, "nonmanifold_edges": 0}));
}

#[test]
fn a_3mf_mesh_is_judged_by_its_indices() {
    assert_has(&check_case("two-colour.3mf"), json!({"exit": 0, "volume": 2000.0}));
    assert_has(&check_case("edge-touch.3mf"), json!({"exit": 0, "shells": 2, "volume": 2000.0}));

    let shape = cube(0.0, 1.0);
    let mut vertices = String::new();
    let mut triangles = String::new();
    for (index, triangle) in shape.triangles().enumerate() {
        for [x, y, z] in triangle.map(|corner| shape.points[corner as usize]) {
            write!(vertices, "<vertex x='{x}' y='{y}' z='{z}'/>").unwrap();
        }
        write!(triangles, "<triangle v1='{}' v2='{}' v3='{}'/>", 3 * index, 3 * index + 1, 3 * index + 2).unwrap();
    }
    let model = format!(
        "<model><resources><object id='1'><mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles>\
         </mesh></object></resources><build><item objectid='1'/></build></model>"
    );
    let unconnected = crate::support::packing::archive(&[("3D/3dmodel.model", model.as_bytes())]);
    assert_has(&check_file("a.3mf", unconnected), json!({"exit": 3, "open_edges": 36, "shells": 12}));
}

#[test]
fn a_shell_that_faces_inward_is_a_cavity_only_in_solid_material() {
    let void = |low, high| reversed(cube(low, high));
    let ring = || reversed(Shape::torus(24, 12, 0.4));
    let in_tube = reversed(block([0.9, -0.1, -0.1], [1.1, 0.1, 0.1]));
    for (name, shapes, cavities, inverted) in [
        ("ring", vec![ring()], 0, 0),
        ("hollow", vec![cube(0.0, 9.0), void(1.0, 8.0)], 1, 0),
        ("beside", vec![cube(0.0, 9.0), void(10.0, 11.0)], 0, 1),
        ("island", vec![cube(0.0, 9.0), void(1.0, 8.0), cube(2.0, 7.0)], 1, 0),
        ("hollow island", vec![cube(0.0, 9.0), void(1.0, 8.0), cube(2.0, 7.0), void(3.0, 6.0)], 2, 0),
        ("hollow inlay", vec![cube(0.0, 9.0), void(1.0, 8.0), cube(1.0, 8.0), void(3.0, 6.0)], 2, 0),
        ("inverted island", vec![cube(0.0, 9.0), void(1.0, 8.0), void(2.0, 7.0)], 1, 1),
        ("hollow and inside out", vec![void(0.0, 9.0), cube(1.0, 8.0)], 0, 1),
        ("in a ring's hole", vec![ring(), void(-0.1, 0.1)], 0, 1),
        ("in a ring's tube", vec![ring(), in_tube], 1, 0),
        ("touching inside", vec![cube(0.0, 9.0), void(0.0, 1.0)], 1, 0),
        ("touching outside", vec![cube(0.0, 9.0), reversed(block([9.0, 1.0, 1.0], [10.0, 2.0, 2.0]))], 0, 1),
        ("sticking out", vec![cube(0.0, 9.0), void(7.0, 10.0)], 0, 1),
    ] {
        let names = ["o a", "o b", "o c", "o d"];
        let health = check_file("a.obj", obj(&Vec::from_iter(names.into_iter().zip(shapes))));
        let expected = json!([cavities, inverted, if inverted > 0 { 3 } else { 0 }]);
        assert_eq!(json!([health["cavities"], health["inverted_shells"], health["exit"]]), expected, "{name}");
    }
    let at_one_corner = cube(0.0, 9.0).and(void(9.0, 10.0));
    assert_has(&check_file("a.stl", at_one_corner.binary_stl()), json!({"exit": 3, "inverted_shells": 1}));
}

#[test]
fn thousands_of_shells_are_told_apart() {
    let mut foam = block([0.0; 3], [40.0, 40.0, 10.0]);
    for index in 0..4000 {
        let low = [index % 20, index / 20 % 20, index / 400].map(|step| f64::from(2 * step) + 0.5);
        foam = foam.and(reversed(block(low, low.map(|along| along + 1.0))));
    }
    assert_has(&check_file("a.stl", foam.binary_stl()), json!({"cavities": 2000, "inverted_shells": 2000}));

    let mut onion = Shape::default();
    for layer in 1..=2000 {
        let shell = cube(-f64::from(layer), f64::from(layer));
        onion = onion.and(if layer % 2 == 0 { shell } else { reversed(shell) });
    }
    assert_has(&check_file("a.stl", onion.binary_stl()), json!({"exit": 0, "cavities": 1000}));
}

#[test]
fn the_text_and_the_panel_name_cavities_and_inverted_shells() {
    let inverted = format!("{MISREAD}/one-inside-out.stl");
    for (path, status, in_text, in_panel) in [
        ("tests/data/hidden-cavity.stl", 0, ["a closed solid", "cavities   1"], "│ cavities 1 │"),
        (&inverted, 3, ["partly inside out", "inverted shells: 1"], "│ inverted shells 1 │"),
    ] {
        let output = crate::support::run(&format!("info --check {path}"));
        let text = String::from_utf8(output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(status));
        assert!(in_text.iter().all(|words| text.contains(words)), "{text}");

        let mut buffer = Buffer::empty(Rect::new(0, 0, 30, 20));
        Panel::new(&Viewer::new(Model::load(path).unwrap())).render(buffer.area, &mut buffer);
        let panel = String::from_iter(buffer.content.iter().map(|cell| cell.symbol()));
        let words = Vec::from_iter(panel.split_whitespace()).join(" ");
        assert!(words.contains(in_panel), "{panel}");
    }
    let hollow = reversed(cube(0.0, 9.0)).and(cube(1.0, 8.0));
    let output = Folder::with("a.obj", hollow.obj()).run("info --check a.obj");
    assert!(String::from_utf8(output.stdout).unwrap().contains("health     inside out"));
}

#[test]
fn a_far_object_does_not_spoil_the_check_of_small_ones() {
    let mut gltf = Gltf::of(&cube(0.0, 1.0));
    let offsets = (0..1000).map(|index| [index % 10, index / 10 % 10, index / 100]).chain([[100_000_000, 0, 0]]);
    gltf.json["nodes"] = offsets.map(|offset| json!({"mesh": 0, "translation": offset})).collect();
    let expected = json!({"exit": 0, "degenerate_triangles": 0, "shells": 1001, "volume": 1001.0});
    assert_has(&check_file("a.glb", gltf.glb()), expected);
}

#[test]
fn info_only_gives_the_facts_of_a_part_and_those_below_it() {
    let mut top = block([0.0, 1.0, 0.0], [1.0, 1.3, 1.0]);
    top.faces.push(vec![0, 0, 1]);
    let cup = with_faces(&cube(5.0, 7.1), 0..5);
    let folder = Folder::with("a.obj", obj(&[("o table\ng leg", cube(0.0, 1.0)), ("g top", top), ("o cup", cup)]));

    let tree = json!([{"name": "table", "parent": null}, {"name": "leg", "parent": 0}, {"name": "top", "parent": 0}]);
    let table = json!({"triangles": 25, "vertices": 12, "size": [1.0, 1.3, 1.0], "tree": tree});
    assert_has(&folder.info("a.obj --only TABLE"), table);
    let table = json!({"exit": 0, "shells": 2, "volume": 1.3, "degenerate_triangles": 1});
    assert_has(&check(&folder, "a.obj --only table"), table);
    assert_has(&check(&folder, "a.obj --only leg"), json!({"exit": 0, "volume": 1.0, "degenerate_triangles": 0}));
    assert_has(&check(&folder, "a.obj --only cup"), json!({"exit": 3, "open_edges": 4}));
    let both = json!({"triangles": 22, "bounds": {"min": [0.0, 0.0, 0.0], "max": [7.1, 7.1, 7.1]}});
    assert_has(&folder.info("a.obj --only leg --only cup"), both);
    folder.refuses("info a.obj --only chair", &["`chair`", "`top`"]);

    let mut gltf = Gltf::of(&cube(0.0, 1.0));
    gltf.json["nodes"] = json!([
        {"name": "base", "mesh": 0, "children": [1], "translation": [10, 0, 0]},
        {"name": "arm", "mesh": 0, "scale": [2, 2, 2]},
    ]);
    let arm = json!({"parts": 1, "triangles": 12, "bounds": {"min": [10.0, 0.0, 0.0], "max": [12.0, 2.0, 2.0]}});
    assert_has(&Folder::with("a.glb", gltf.glb()).info("a.glb --only arm"), arm);
}

#[test]
fn touching_solids_with_one_name_are_judged_each_by_itself() {
    let stl = block([0.0; 3], [1.0; 3]).text_stl() + &block([0.0, 0.0, 1.0], [1.0, 1.0, 2.0]).text_stl();
    let health = &Folder::with("a.stl", stl).info("--check a.stl")["health"];
    assert_eq!((health["nonmanifold_edges"].as_u64(), health["shells"].as_u64()), (Some(0), Some(2)));
}
