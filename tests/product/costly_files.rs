//! Small files that ask for much. Each must load, or be refused with the cause, under a cap on memory and work.

use serde_json::json;

use crate::support::capped::assert_outcome;
use crate::support::gltf::Gltf;
use crate::support::meshes::Shape;
use crate::support::{Folder, WIREBIRD, sh};

/// The picture that `render` draws under a cap on its data, in megabytes, and on processor time.
#[track_caller]
fn render_within(megabytes: u32, name: &str, content: impl AsRef<[u8]>, style: &str) -> String {
    let folder = Folder::with(name, content);
    let script = format!("ulimit -d {megabytes}000 && ulimit -t 20 && exec \"$0\" render --style {style} \"$1\"");
    let output = sh().args(["-c", &script, WIREBIRD]).arg(folder.path(name)).output().unwrap();
    assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_million_coincident_triangles_look_like_one() {
    let triangles = |count: usize| format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{}", "f 1 2 3\n".repeat(count));
    let instanced = std::fs::read("tests/data/cases/costly/coincident.dae").unwrap();
    for style in ["wire", "solid"] {
        let one = render_within(400, "a.obj", triangles(1), style);
        // An even number of copies has no open edge, and is shaded a little differently from a single triangle.
        let two = render_within(400, "a.obj", triangles(2), style);
        assert_eq!(render_within(400, "a.obj", triangles(1_000_000), style), two);
        assert_eq!(render_within(400, "a.dae", &instanced, style), one);
    }
}

#[test]
fn three_million_points_that_fill_a_cube_are_drawn_in_little_memory() {
    let properties = "property float x\nproperty float y\nproperty float z\n";
    let mut ply =
        format!("ply\nformat binary_little_endian 1.0\nelement vertex 3000000\n{properties}end_header\n").into_bytes();
    // Knuth's linear congruential generator.
    let mut state = 1u64;
    for _ in 0..9_000_000 {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ply.extend(((state >> 40) as f32).to_le_bytes());
    }
    // The cap also counts memory that is reserved and never used, such as the stacks of threads.
    let picture = render_within(300, "a.ply", ply, "auto");
    assert!(picture.chars().filter(|glyph| !glyph.is_whitespace()).count() > 400, "{picture}");
}

#[test]
fn each_costly_case_has_its_outcome() {
    for (name, expected) in [
        ("repeated-corners.obj", Ok(4798)),
        ("zeros.gltf", Err("asks for far more")),
        ("too-many-lines.gltf", Err("20999999 lines")),
        ("decoded-for-each-node.gltf", Err("differ in count")),
    ] {
        assert_outcome(name, std::fs::read(format!("tests/data/cases/costly/{name}")).unwrap(), expected);
    }
}

#[test]
fn a_face_of_100000_corners_is_cut_whatever_its_shape() {
    let teeth = (0..25_000).flat_map(|n| [[2 * n, 1], [2 * n, 900], [2 * n + 1, 900], [2 * n + 1, 1]]);
    let comb = Vec::from_iter(teeth.take(99_998).chain([[50_000, 0], [0, 0]]));
    let repeated = Vec::from_iter([[0, 0], [9, 0], [2, 2], [0, 9]].into_iter().cycle().take(100_000));
    let scribble = Vec::from_iter((0..100_000i64).map(|n| [n * n % 9973, n * n * n % 9967]));
    for outline in [comb, repeated, scribble] {
        let vertices = String::from_iter(outline.iter().map(|[x, y]| format!("v {x} {y} 0\n")));
        let face = String::from_iter((1..=100_000).map(|index| format!(" {index}")));
        assert_outcome("a.obj", format!("{vertices}f{face}\n"), Ok(99_998));
        let points = Vec::from_iter(outline.iter().map(|&[x, y]| [x, y, 0]));
        let face = Vec::from_iter(0..100_000);
        assert_outcome("a.toml", format!("[[part]]\npoints = {points:?}\nfaces = [{face:?}]"), Ok(99_998));
    }
}

/// A cube whose vertices all hang on the first joint of a skin, and the index of an accessor of zeros.
fn with_zeros(shape: &str, count: u64) -> (Gltf, usize) {
    let mut gltf = Gltf::of(&Shape::cube());
    let (joints, weights) = (gltf.accessor("VEC4", 5121, 8, &[0; 32]), gltf.floats("VEC4", &[0.25; 32]));
    let attributes = &mut gltf.json["meshes"][0]["primitives"][0]["attributes"];
    (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (joints.into(), weights.into());
    gltf.json["accessors"].as_array_mut().unwrap().push(json!({"type": shape, "componentType": 5126, "count": count}));
    (gltf, weights + 1)
}

#[test]
fn a_gltf_cannot_ask_for_what_it_does_not_hold() {
    let (mut instances, zeros) = with_zeros("SCALAR", 1_600_000);
    instances.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"_ID": zeros}}});
    let (mut keys, zeros) = with_zeros("SCALAR", 190_000_000);
    keys.animate(0, "translation", "LINEAR", &[0.0; 6]);
    keys.json["animations"][0]["samplers"][0]["input"] = zeros.into();
    let (mut matrices, zeros) = with_zeros("MAT4", 15_000_000);
    matrices.json["nodes"][0]["skin"] = 0.into();
    matrices.json["skins"] = json!([{"joints": [0], "inverseBindMatrices": zeros}]);
    for gltf in [instances, keys, matrices] {
        assert_outcome("a.glb", gltf.glb(), Err("asks for far more"));
    }
    let mut packed = Gltf::of(&Shape::cube());
    let view = json!({"buffer": 0, "byteLength": 96, "byteStride": 12, "count": 150_000_000, "mode": "ATTRIBUTES"});
    packed.json["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression": view});
    assert_outcome("a.glb", packed.glb(), Err("cannot hold"));
}

#[test]
fn matrices_that_skins_share_are_decoded_once() {
    let (mut gltf, zeros) = with_zeros("MAT4", 400_000);
    gltf.json["nodes"] = (0..2000).map(|skin| json!({"mesh": 0, "skin": skin})).collect();
    gltf.json["skins"] = vec![json!({"joints": [0], "inverseBindMatrices": zeros}); 2000].into();
    assert_outcome("a.glb", gltf.glb(), Ok(24_000));
}

#[test]
fn millions_of_empty_nodes_are_refused() {
    let text = format!(r#"{{"asset": {{"version": "2.0"}}, "nodes": [{}{{}}]}}"#, "{},".repeat(3_999_999));
    assert_outcome("a.gltf", text, Err("4000000 nodes"));
}

#[test]
fn a_scene_of_16_mb_opens_or_shows_its_first_error() {
    let filled = |start: &str, item: &str, end: &str| [start, &item.repeat(16_700_000 / item.len()), end].concat();
    assert_outcome("a.toml", filled("[[part]]\npoints=[[0,0,0],[9,9,9]]\nlines=[", "[0,1],", "]"), Ok(0));
    assert_outcome("a.toml", filled("[[part]]\npoints=[", "0,", "]"), Err("`0` is not a list of 3"));
    assert_outcome("a.toml", filled("part=[", "{a=1},", "]"), Err("limit of 1000000"));
    assert_outcome("a.toml", filled("", "a.", "a=1"), Err("recursion depth"));
}
