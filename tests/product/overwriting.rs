//! An export must never destroy a model, or pass for a converted one.

use std::fs::File;
use std::os::unix::fs::symlink;
use std::process::Output;

use serde_json::json;

use crate::support::meshes::Shape;
use crate::support::{Folder, wirebird};

#[track_caller]
fn assert_refused(output: Output, words: &str) {
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && message.contains(words), "{message}");
}

#[test]
fn an_input_is_not_overwritten_under_any_of_its_names() {
    let cube = Shape::cube().obj();
    let folder = Folder::with("a.obj", &cube);
    symlink("a.obj", folder.path("soft.txt")).unwrap();
    std::fs::hard_link(folder.path("a.obj"), folder.path("hard.png")).unwrap();
    for line in ["a.obj -o a.obj", "a.obj -o soft.txt", "a.obj -o hard.png", "--together . -o ./hard.png"] {
        assert_refused(folder.run(&format!("render {line}")), "is an input");
    }
    let model = || File::options().read(true).append(true).open(folder.path("a.obj")).unwrap();
    let render = |arguments: &[&str]| {
        let mut command = wirebird();
        command.current_dir(&folder.0).arg("render").args(arguments);
        command
    };
    assert_refused(render(&["-", "-o", "hard.png"]).stdin(model()).output().unwrap(), "is an input");
    assert_refused(render(&["a.obj"]).stdout(model()).output().unwrap(), "is an input");
    assert_eq!(std::fs::read_to_string(folder.path("a.obj")).unwrap(), cube);
}

#[test]
fn a_side_file_is_not_overwritten_even_in_a_late_frame_of_a_sequence() {
    let model = |buffer: &str| {
        json!({
            "images": [{"uri": "my%20skin.png"}, {"uri": "data:,"}, {"bufferView": 0}],
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": buffer, "byteLength": 36}],
        })
    };
    let triangle = [0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat();
    let folder = Folder::with("early.bin", &triangle);
    folder.write("late.bin", &triangle);
    for (name, buffer) in [("1.gltf", "early.bin"), ("2.gltf", "late.bin"), ("3.gltf", "early.bin")] {
        folder.write(name, model(buffer).to_string());
    }
    for line in ["2.gltf", "--together .", "--sequence . --frames 15"] {
        assert_refused(folder.run(&format!("render {line} -o late.bin")), "is an input");
    }
    let texture = folder.write("my skin.png", "a texture");
    assert_refused(
        wirebird().arg("render").arg(folder.path("1.gltf")).arg("-o").arg(texture).output().unwrap(),
        "is an input",
    );
    assert_eq!(std::fs::read(folder.path("late.bin")).unwrap(), triangle);
}

#[test]
fn an_output_that_is_named_like_a_model_is_refused() {
    let folder = Folder::with("a.obj", Shape::cube().obj());
    for name in ["b.stl", "b.OBJ", "b.ply.gz", "b.glb --format png", "b.step", "b.fbx", "a.mtl"] {
        assert_refused(folder.run(&format!("render a.obj -o {name}")), "not a converter");
    }
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 1);
}
