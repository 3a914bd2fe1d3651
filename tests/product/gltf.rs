//! glTF files whose right answers can be worked out by hand.

use base64::Engine;
use insta::assert_snapshot;
use meshoptimizer_rs::{Workspace, codec};
use proptest::prelude::*;
use serde_json::{Value, json};
use wirebird::{Format, Model};

use crate::support::gltf::Gltf;
use crate::support::meshes::Shape;
use crate::support::mutation::{mutations, survives};
use crate::support::picture::{braille_frames, extent};
use crate::support::player::{play, until_picture_of};
use crate::support::samples::arm;
use crate::support::{Folder, assert_bounds, seeded};

const HALF: f32 = std::f32::consts::FRAC_1_SQRT_2;

fn info(gltf: &Gltf, flags: &str) -> Value {
    Folder::with("a.glb", gltf.glb()).info(&format!("a.glb {flags}"))
}

/// One line, from the origin to (1, 0, 0).
fn rod() -> Gltf {
    let mut gltf = Gltf::new();
    let ends = gltf.floats("VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    gltf.json["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": ends}, "mode": 1}]}]);
    gltf.json["nodes"] = json!([{"mesh": 0}]);
    gltf
}

#[test]
fn a_chain_composes_turns_about_different_axes() {
    let mut gltf = rod();
    gltf.json["nodes"] = json!([{"mesh": 0, "translation": [2, 0, 0]}, {"children": [0], "translation": [0, 0, 5]}]);
    gltf.animate(1, "rotation", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, HALF, HALF]);
    gltf.animate(0, "rotation", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 0.0, HALF, 0.0, HALF]);
    assert_bounds(&info(&gltf, ""), [[2.0, 0.0, 5.0], [3.0, 0.0, 5.0]]);
    assert_bounds(&info(&gltf, "--time 2"), [[0.0, 2.0, 4.0], [0.0, 2.0, 5.0]]);
    assert_eq!(info(&gltf, "")["animations"], json!([{"name": "Wave", "duration": 2.0}]));
}

#[test]
fn each_interpolation_has_its_value_a_quarter_of_the_way() {
    let (from, to) = ([0.0, 0.0, 0.0], [0.0, 8.0, 0.0]);
    let spline = [[0.0; 3], from, [0.0, 16.0, 0.0], [0.0, 32.0, 0.0], to, [0.0; 3]];
    // Hermite's weights there are 5/32 for the end, and 9/64 and -3/64 for the tangents times 2 s.
    for (interpolation, values, y) in
        [("STEP", &[from, to][..], 0.0), ("LINEAR", &[from, to], 2.0), ("CUBICSPLINE", &spline, 2.75)]
    {
        let mut gltf = rod();
        gltf.animate(0, "translation", interpolation, values.as_flattened());
        ["--time 0.5", "--time 4.5"]
            .iter()
            .for_each(|time| assert_bounds(&info(&gltf, time), [[0.0, y, 0.0], [1.0, y, 0.0]]));
    }
    // By the short way round, at an even pace: a quarter of 120 degrees.
    let mut gltf = rod();
    gltf.animate(0, "rotation", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -(0.75f32.sqrt()), -0.5]);
    assert_bounds(&info(&gltf, "--time 0.5"), [[0.0; 3], [0.75f64.sqrt(), 0.5, 0.0]]);
}

#[test]
fn a_skin_blends_its_joints_after_a_morph() {
    assert_bounds(&info(&arm(), ""), [[-1.0, -0.5, -0.5], [3.0, 0.5, 0.5]]);
    assert_bounds(&info(&arm(), "--time 2"), [[-1.0, -0.5, -2.5], [1.5, 2.0, 0.5]]);
    let folder = Folder::with("a.glb", arm().glb());
    let frame = |start| folder.text(&format!("render a.glb --spin 0 --style hidden --size 40x12 --start {start}"));
    assert_snapshot!(frame(0) + &frame(50) + &frame(99));
}

#[test]
fn a_part_that_grows_from_nothing_and_goes_far_keeps_its_shape() {
    let mut gltf = Gltf::of(&Shape::cube());
    gltf.json["nodes"][0]["scale"] = json!([0, 0, 0]);
    gltf.animate(0, "scale", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 2.0, 3.0]);
    gltf.animate(0, "translation", "LINEAR", &[0.0, 0.0, 0.0, 500.0, 0.0, 0.0]);
    assert_bounds(&info(&gltf, "--time 2"), [[499.0, -2.0, -3.0], [501.0, 2.0, 3.0]]);
    assert_eq!(info(&gltf, "")["edges"], 12);
}

#[test]
fn the_fit_covers_the_whole_animation_without_pumping() {
    let mut gltf = Gltf::of(&Shape::cube());
    gltf.animate(0, "translation", "LINEAR", &[0.0, 0.0, 0.0, 8.0, 0.0, 0.0]);
    let text = Folder::with("a.glb", gltf.glb()).text("render a.glb --spin 0 --yaw 0 --pitch 0 --frames 100");
    let boxes: Vec<_> = braille_frames(&text, 24).iter().map(extent).collect();
    assert!((1..8).contains(&boxes[0][0]) && (152..159).contains(&boxes[99][2]), "{boxes:?}");
    assert!(boxes.iter().all(|[_, top, _, bottom]| (top, bottom) == (&boxes[0][1], &boxes[0][3])));
}

#[test]
fn every_primitive_mode_is_read() {
    // Edges and triangles of a bent quad.
    for (mode, expected) in [[0, 0], [2, 0], [4, 0], [3, 0], [3, 1], [5, 2], [5, 2]].into_iter().enumerate() {
        let mut gltf = rod();
        let corners = gltf.floats("VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 1.0]);
        gltf.json["meshes"][0]["primitives"] = json!([{"attributes": {"POSITION": corners}, "mode": mode}]);
        let info = info(&gltf, "");
        assert_eq!([&info["edges"], &info["triangles"]], expected.map(Value::from).each_ref(), "mode {mode}");
    }
}

#[test]
fn accessors_may_be_interleaved_quantized_sparse_and_compressed() {
    let vertices = [[-32767i16, 0, 0, 99], [0, 32767, 0, 99], [0, 0, 0, 99]]
        .as_flattened()
        .iter()
        .flat_map(|n| n.to_le_bytes())
        .collect::<Vec<_>>();
    let packed = codec::encode_vertex_buffer(&vertices, 3, 8, Default::default(), &mut Workspace::default()).unwrap();
    for compressed in [false, true] {
        let mut gltf = Gltf::new();
        gltf.accessor("VEC3", 5122, 3, if compressed { &packed } else { &vertices });
        gltf.json["bufferViews"][0]["byteStride"] = 8.into();
        if compressed {
            let view =
                json!({"buffer": 0, "byteLength": packed.len(), "byteStride": 8, "count": 3, "mode": "ATTRIBUTES"});
            gltf.json["bufferViews"][0] = json!({"buffer": 1, "byteLength": 24, "byteStride": 8, "extensions": {"EXT_meshopt_compression": view}});
        }
        let (places, values) = (gltf.view(&[2]), gltf.view(&[0, 0, 0, 0, 0xff, 0x7f]));
        gltf.json["accessors"][0]["normalized"] = true.into();
        gltf.json["accessors"][0]["sparse"] = json!({"count": 1, "indices": {"bufferView": places, "componentType": 5121}, "values": {"bufferView": values}});
        gltf.json["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": 0}}]}]);
        gltf.json["nodes"] = json!([{"mesh": 0, "scale": [-2, 1, 1]}]);
        gltf.json["extensionsRequired"] =
            json!(["KHR_mesh_quantization", "EXT_meshopt_compression", "KHR_materials_unlit"]);
        assert_bounds(&info(&gltf, ""), [[0.0; 3], [2.0, 1.0, 1.0]]);
    }
}

#[test]
fn a_cube_with_split_seams_is_the_same_however_it_is_stored() {
    let cube = Shape::cube();
    let corners: Vec<_> = cube.triangles().flatten().map(|corner| cube.points[corner as usize]).collect();
    let gltf =
        Gltf::of(&Shape { points: corners, faces: (0..12).map(|face| (3 * face..3 * face + 3).collect()).collect() });
    let folder = Folder::with("a.obj", cube.obj());
    std::fs::create_dir(folder.path("bin")).unwrap();
    folder.write("bin/é b.bin", &gltf.buffer);
    let data = format!(
        "data:application/octet-stream;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(&gltf.buffer)
    );
    let from_windows = format!("\u{feff}{}", gltf.text("bin\\é b.bin").replace('\n', "\r\n"));
    for content in [gltf.glb(), gltf.text(&data).into(), gltf.text("bin/%C3%A9%20b.bin").into(), from_windows.into()] {
        folder.write("a.GLTF", content);
        assert_eq!(folder.text("render a.GLTF"), folder.text("render a.obj"));
    }
}

#[test]
fn only_the_scenes_nodes_count_and_each_instance_does() {
    let mut gltf = Gltf::of(&Shape::cube());
    let places = gltf.floats("VEC3", &[0.0, 0.0, 0.0, 0.0, 3.0, 0.0]);
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
    let moved = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4, 0, 0, 1];
    gltf.json["nodes"] =
        json!([{"mesh": 0, "extensions": instancing}, {"mesh": 0, "matrix": moved}, {"mesh": 0, "scale": [9, 9, 9]}]);
    (gltf.json["scenes"], gltf.json["scene"]) = (json!([{"nodes": [2]}, {"nodes": [0, 1]}]), 1.into());
    assert_eq!(info(&gltf, "")["triangles"], 36);
    assert_bounds(&info(&gltf, ""), [[-1.0; 3], [5.0, 4.0, 1.0]]);
}

#[test]
fn a_chain_of_10000_nodes_is_placed() {
    let mut gltf = rod();
    let link = |index| json!({"children": [index + 1], "translation": [0, 0.001, 0]});
    gltf.json["nodes"] = (0..10_000).map(link).chain([json!({"mesh": 0})]).collect();
    gltf.animate(0, "scale", "STEP", &[2.0; 6]);
    assert_bounds(&info(&gltf, "--time 1"), [[0.0, 19.999, 0.0], [2.0, 19.999, 0.0]]);
}

#[test]
fn a_broken_or_unreadable_file_is_refused_with_the_cause() {
    let ring = Shape::torus(100, 50, 0.3);
    for (pointer, value, words) in [
        ("/nodes", json!([{"mesh": 0, "children": [1]}, {"children": [0]}]), &["cycle"][..]),
        ("/nodes", json!([{"mesh": 7}]), &["mesh 7 is out of range"]),
        ("/nodes", json!(vec![json!({"mesh": 0}); 2001]), &["20010000 triangles", "limit"]),
        ("/accessors/0/count", json!(5001), &["accessor 0", "past the end"]),
        ("/accessors/0/count", json!(4999), &["index 4999 is out of range"]),
        ("/accessors/0/count", json!(-1), &["line 1", "-1 is not a count"]),
        ("/bufferViews/1/byteOffset", json!(4_000_000_000u32), &["accessor 1", "past the end of buffer 0"]),
        ("/asset/version", json!("1.0"), &["glTF 1.0", "convert"]),
        ("/extensionsRequired", json!(["EXT_new_shapes"]), &["`EXT_new_shapes`"]),
    ] {
        let mut gltf = Gltf::of(&ring);
        gltf.json["extensionsRequired"] = json!([]);
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        Folder::with("a.glb", gltf.glb()).refuses("a.glb", &[&["a.glb"], words].concat());
    }
    Folder::with("a.glb", &rod().glb()[..100]).refuses("a.glb", &["byte 100", "cut off"]);
    for verb in ["", "render", "info"] {
        Folder::with("a.glb", arm().glb()).refuses(&format!("{verb} a.glb --animation Run"), &["`Run`", "0 `Wave`"]);
    }
}

/// A rod along x, a second mesh with a rod along y, and two animations.
fn two_rods() -> Gltf {
    let mut gltf = rod();
    let ends = gltf.floats("VEC3", &[0.0, 0.0, 0.0, 0.0, 5.0, 0.0]);
    let indices = gltf.accessor("SCALAR", 5121, 2, &[0, 1]);
    let mesh = json!({"primitives": [{"attributes": {"POSITION": ends}, "indices": indices, "mode": 1}]});
    gltf.json["meshes"].as_array_mut().unwrap().push(mesh);
    gltf.json["nodes"] = json!([{"mesh": 0}, {"mesh": 1}]);
    gltf.animate(0, "translation", "LINEAR", &[0.0; 6]);
    gltf.json["animations"] = json!([gltf.json["animations"][0], gltf.json["animations"][0]]);
    gltf
}

#[test]
fn one_bad_primitive_mesh_reference_or_animation_costs_a_warning() {
    let skinned = json!({"attributes": {"POSITION": 1, "JOINTS_0": 1, "WEIGHTS_0": 1}, "mode": 1});
    let morphing = json!({"attributes": {"POSITION": 1}, "targets": [{"POSITION": 99}], "mode": 1});
    for (pointer, value, cause, height, animations) in [
        ("/nodes/1/mesh", json!(7), "mesh 7 is out of range", 0.0, 2),
        ("/nodes/1/mesh", json!(-1), "not given by an index", 0.0, 2),
        ("/meshes/1/primitives/0/indices", json!("all"), "wrong type", 0.0, 2),
        ("/animations/0/samplers/0", json!({}), "animation 0: one of its properties is missing", 5.0, 1),
        ("/meshes/1/primitives/0/mode", json!(9), "9 is not a primitive mode", 0.0, 2),
        ("/meshes/1/primitives/0/indices", json!(99), "accessor 99 is out of range", 0.0, 2),
        ("/meshes/1/primitives/0", skinned, "skin 3 is out of range", 0.0, 2),
        ("/meshes/1/primitives/0", morphing, "accessor 99 is out of range", 0.0, 2),
        ("/accessors/1/count", json!(1), "index 1 is out of range", 0.0, 2),
        ("/accessors/1/count", json!(3), "past the end of buffer view", 0.0, 2),
        ("/bufferViews/1/byteOffset", json!(4000), "past the end of buffer 0", 0.0, 2),
        ("/animations/0/samplers/0/interpolation", json!("SMOOTH"), "animation 0: `SMOOTH`", 5.0, 1),
        ("/animations/1/channels/0/target/node", json!(7), "animation 1: node 7", 5.0, 1),
    ] {
        let mut gltf = two_rods();
        if cause.starts_with("skin") {
            gltf.json["nodes"][1]["skin"] = 3.into();
        }
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        let model = Model::from_bytes(&gltf.glb(), Format::Gltf).unwrap();
        assert!(model.warning().unwrap().contains(cause), "{pointer}: {:?}", model.warning());
        let info = info(&gltf, "");
        assert_bounds(&info, [[0.0; 3], [1.0, height, 0.0]]);
        assert_eq!(info["animations"].as_array().unwrap().len(), animations, "{pointer}");
    }
}

#[test]
fn a_limit_or_an_incomplete_buffer_is_refused_although_something_could_be_drawn() {
    let mut gltf = two_rods();
    let folder = Folder::with("a.gltf", gltf.text("a.bin"));
    folder.write("a.bin", &gltf.buffer[..gltf.buffer.len() - 4]);
    folder.refuses("info a.gltf", &["past the end of buffer 0"]);

    let mut json: Value = serde_json::from_str(&gltf.text("a.bin")).unwrap();
    json["buffers"].as_array_mut().unwrap().push(json!({"uri": "gone.bin", "byteLength": 48}));
    json["bufferViews"][1]["buffer"] = 1.into();
    folder.write("a.bin", &gltf.buffer);
    folder.write("a.gltf", json.to_string());
    folder.refuses("info a.gltf", &["gone.bin"]);

    gltf.json["accessors"][2]["count"] = 50_000_000.into();
    Folder::with("a.glb", gltf.glb()).refuses("info a.glb", &["lines", "limit"]);
}

#[test]
fn an_animated_model_with_only_broken_meshes_is_not_drawn_as_a_skeleton() {
    let mut gltf = arm();
    gltf.json["nodes"][0]["mesh"] = 7.into();
    Folder::with("a.glb", gltf.glb()).refuses("info a.glb", &["nothing left to draw", "mesh 7"]);
}

#[test]
fn a_side_file_must_be_a_regular_file_in_the_models_folder() {
    let (gltf, folder) = (rod(), Folder::new());
    let outside = folder.write("outside.bin", &gltf.buffer);
    std::fs::create_dir_all(folder.path("model/folder.bin")).unwrap();
    std::os::unix::fs::symlink(&outside, folder.path("model/link.bin")).unwrap();
    for (uri, cause) in [
        ("gone.bin", "No such file"),
        ("../outside.bin", "model's folder"),
        ("%2E%2E/outside.bin", "model's folder"),
        (outside.to_str().unwrap(), "absolute path"),
        ("link.bin", "model's folder"),
        ("folder.bin", "regular file"),
        ("https://models.invalid/a.bin", "nothing is fetched"),
    ] {
        folder.write("model/a.gltf", gltf.text(uri));
        folder.refuses("model/a.gltf", &[uri.rsplit('/').next().unwrap(), cause]);
    }
}

#[test]
fn a_goes_to_the_next_animation_and_a_saved_side_file_reloads() {
    let mut gltf = arm();
    gltf.json["animations"] = json!([gltf.json["animations"][0], gltf.json["animations"][0]]);
    gltf.json["animations"][1]["name"] = "Hi\u{1b}".into();
    gltf.json["animations"][1]["channels"].as_array_mut().unwrap().pop();
    let folder = Folder::with("a.bin", &gltf.buffer);
    let path = folder.write("a.gltf", gltf.text("a.bin")).display().to_string();
    let mut terminal = play(&format!("{path} --paused --spin 0"));
    terminal.press(",");
    terminal.until_shown("Wave 1.98/2.00 s");
    terminal.press("a.....");
    terminal.until_shown("Hi\\u{1b} 0.10/2.00 s");
    until_picture_of(&mut terminal, 22, &format!("{path} --spin 0 --animation 1 --start 5"));
    gltf.buffer[..4].copy_from_slice(&(-4f32).to_le_bytes());
    folder.write("a.bin", &gltf.buffer);
    until_picture_of(&mut terminal, 22, &format!("{path} --spin 0 --animation 1 --start 5"));
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_change_to_a_file_causes_a_panic(changes in mutations()) {
        survives(arm().glb(), Format::Gltf, &changes);
    }

    #[test]
    fn no_change_to_its_numbers_causes_a_panic(place in 0..200usize, number in prop::sample::select(&[0.0, 1.0, 2.0, 5.0, 7.0, -1.0, 1e-300, 1e300, 5120.0, 4e9][..])) {
        fn numbers<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
            match value {
                Value::Array(items) => items.iter_mut().for_each(|item| numbers(item, found)),
                Value::Object(items) => items.values_mut().for_each(|item| numbers(item, found)),
                Value::Number(_) => found.push(value),
                _ => {}
            }
        }
        let (mut gltf, mut found) = (arm(), Vec::new());
        numbers(&mut gltf.json, &mut found);
        *found.swap_remove(place % found.len()) = number.into();
        survives(gltf.glb(), Format::Gltf, &[]);
    }
}
