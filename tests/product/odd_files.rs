//! Files as exporters, cameras and downloads really leave them.

use std::os::unix::fs::symlink;

use base64::Engine;
use serde_json::{Value, json};
use wirebird::{Format, Model};

use crate::support::gltf::Gltf;
use crate::support::meshes::Shape;
use crate::support::{Folder, assert_bounds, run};

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

fn load(bytes: impl AsRef<[u8]>, format: Format) -> Model {
    Model::from_bytes(bytes.as_ref(), format).unwrap()
}

#[test]
fn each_case_has_its_expected_outcome() {
    let rows = Vec::from_iter(include_str!("../data/cases/expected.tsv").lines().skip(1));
    assert_eq!(rows.len(), 18);
    for row in rows {
        let [file, outcome, triangles, low, high, time, word, _] = Vec::from_iter(row.split('\t')).try_into().unwrap();
        let (path, time) = (format!("tests/data/cases/{file}"), if time.is_empty() { "0" } else { time });
        let output = run(&format!("info --json {path} --time {time}"));
        let message = String::from_utf8(output.stderr).unwrap().replace(&path, "");
        assert!(message.contains(word) && message.is_empty() == word.is_empty(), "{file}: {message}");
        assert_eq!(output.status.code(), Some((outcome == "refused").into()), "{file}: {message}");
        if outcome == "opens" {
            let info: Value = serde_json::from_slice(&output.stdout).unwrap();
            assert_eq!(info["triangles"].to_string(), triangles, "{file}");
            let corner = |text: &str| Vec::from_iter(text.split(' ').map(|number| number.parse().unwrap()));
            assert_bounds(&info, [low, high].map(|text| corner(text).try_into().unwrap()));
            assert!(run(&format!("render {path}")).status.success(), "{file}");
        }
    }
}

#[test]
fn points_that_are_not_finite_are_skipped_in_every_format() {
    let mut cube = Shape::cube();
    cube.points.push([f64::NAN, 0.0, f64::INFINITY]);
    cube.faces.insert(0, vec![0, 7, 8]);
    let glb = ("a.glb", Gltf::of(&cube).glb());
    for (name, bytes) in cube.in_every_format().into_iter().chain([glb]) {
        let model = Model::load(Folder::with(name, bytes).path(name)).unwrap();
        assert_eq!(model.warning(), Some("skipped 1 point that is NaN or infinite, and so 1 face"), "{name}");
        assert_eq!([model.counts().vertices, model.counts().edges, model.counts().triangles], [8, 12, 13], "{name}");
    }
    // The whole of a polygon goes, and not just the triangle at that corner.
    let model = load(format!("{SQUARE}v -nan(ind) 1.#QNAN -1.#INF00\nf 1 2 3 4 5\nl 1 3 5"), Format::Obj);
    assert_eq!([model.counts().vertices, model.counts().edges], [2, 1]);
    assert_eq!(load(format!("{SQUARE}v inf 0 0"), Format::Obj).counts().points, 4);
    Folder::with("a.obj", "v nan 0 0\nv 0 inf 0\n").refuses("a.obj", &["2 points", "nothing left"]);
}

#[test]
fn only_whole_facets_after_the_counted_ones_are_triangles() {
    let stl = Shape::cube().binary_stl();
    let counting = |count: u32, tail: &[u8]| [&stl[..80], &count.to_le_bytes(), &stl[84..], tail].concat();
    for (bytes, triangles, warns) in [
        (counting(12, &[0; 100]), 12, false),
        (counting(12, &b"Made here\n".repeat(5)), 12, false),
        (counting(4, &[0; 50]), 12, true),
        (counting(0, b"\n"), 12, true),
    ] {
        let model = load(bytes, Format::Stl);
        assert_eq!((model.counts().triangles, model.warning().is_some()), (triangles, warns));
    }
}

#[test]
fn any_obj_statement_may_be_continued_but_not_a_comment() {
    for statements in
        ["usemtl a \\\n f 1 2 4\nf 1 2 3", "g a\\\nf\nf\\\n1 2 3", "s \\\n\\\nv\nf 1 2 3", "# in C:\\\nf 1 2 3"]
    {
        assert_eq!(load(format!("{SQUARE}{statements}"), Format::Obj).counts().triangles, 1, "{statements}");
    }
}

#[test]
fn content_names_the_format_when_the_extension_does_not() {
    let cube = Shape::cube();
    let padded = [cube.binary_stl(), vec![0; 7]].concat();
    let commented = format!("# facet normal, \"asset\": end_header [[part]] <html>\n{}", cube.obj());
    for (name, bytes, format) in [
        ("a.txt", commented.into_bytes(), "obj"),
        ("a.1", cube.text_stl().into(), "stl"),
        ("a.bin", padded, "stl"),
        ("a.obj", cube.binary_stl(), "stl"),
        ("a.stl", Gltf::of(&cube).glb(), "gltf"),
        ("a.stl", cube.binary_ply(true), "ply"),
        ("a.json", include_bytes!("../data/cases/hidden-node.gltf").into(), "gltf"),
        ("a.bak", include_bytes!("../data/crane.toml").into(), "scene"),
    ] {
        assert_eq!(Folder::with(name, bytes).info(name)["format"], format, "{name}");
    }
    Folder::with("notes", "The hierarchy of\nv 1 2 3\nfacet normal").refuses("notes", &["unknown format"]);
}

#[test]
fn a_ply_that_is_not_read_says_why() {
    let splat = "ply\nformat binary_little_endian 1.0\nelement chunk 1\nproperty float min_x\n\
                 element vertex 1\nproperty uint packed_position\nend_header\n";
    Folder::with("a.ply", splat).refuses("a.ply", &["compressed Gaussian splat"]);
    let wordy = Shape::cube().text_ply().replace("end_header", &("comment x\n".repeat(110_000) + "end_header"));
    Folder::with("a.ply", wordy).refuses("a.ply", &["header", "limit of 1 MB"]);
}

#[test]
fn a_binary_ply_mesh_that_is_cut_off_counts_vertices() {
    let bytes = Shape::cube().binary_ply(true);
    let body = bytes.windows(11).position(|window| window == b"end_header\n").unwrap() + 11;
    Folder::with("a.ply", &bytes[..body + 5]).refuses("info a.ply", &["cut off", "0 of its 8 vertices"]);
}

#[test]
fn an_off_keyword_may_promise_what_the_vertices_lack() {
    let bare = "0 0 0\n1 0 0\n0 2 3\n";
    let with_normals = "0 0 0\n0 0 9\n1 0 0\n0 0 9\n0 2 3\n0 0 9\n";
    let with_colours = "0 0 0\n9 9 9 9\n1 0 0\n9 9 9 9\n0 2 3\n9 9 9 9\n";
    for (keyword, vertices) in
        [("COFF", bare), ("NOFF", bare), ("STCNOFF", bare), ("NOFF", with_normals), ("COFF", with_colours)]
    {
        let info = Folder::with("a.off", format!("{keyword}\n3 1 0\n{vertices}3 0 1 2 255 0 0\n")).info("a.off");
        assert_eq!(info["triangles"], 1, "{keyword}");
        assert_bounds(&info, [[0.0; 3], [1.0, 2.0, 3.0]]);
    }
}

#[test]
fn a_data_uri_may_be_percent_encoded() {
    let gltf = Gltf::of(&Shape::cube());
    let encoded = |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("%{byte:02X}")));
    let base64 = base64::engine::general_purpose::STANDARD.encode(&gltf.buffer);
    for uri in [format!("data:,{}", encoded(&gltf.buffer)), format!("data:;base64,{}", encoded(base64.as_bytes()))] {
        assert_eq!(load(gltf.text(&uri), Format::Gltf).counts().edges, 12);
    }
}

#[test]
fn a_hidden_node_hides_its_children_and_animated_visibility_is_warned_of() {
    let mut gltf = Gltf::of(&Shape::cube());
    let visible = |visible: bool| json!({"KHR_node_visibility": {"visible": visible}});
    gltf.json["nodes"] = json!([
        {"mesh": 0, "extensions": visible(true)},
        {"children": [2], "extensions": visible(false)},
        {"mesh": 0, "extensions": visible(true)},
    ]);
    gltf.animate(1, "weights", "STEP", &[0.0, 1.0]);
    let pointer = json!({"KHR_animation_pointer": {"pointer": "/nodes/1/extensions/KHR_node_visibility/visible"}});
    gltf.json["animations"][0]["channels"][0]["target"] = json!({"path": "pointer", "extensions": pointer});
    let model = load(gltf.glb(), Format::Gltf);
    assert_eq!(model.counts().triangles, 12);
    assert!(model.warning().unwrap().contains("show and hide"));
}

#[test]
fn a_model_and_its_side_file_may_be_links_into_one_other_folder() {
    let (gltf, folder) = (Gltf::of(&Shape::cube()), Folder::new());
    ["blobs", "snapshot"].iter().for_each(|name| std::fs::create_dir(folder.path(name)).unwrap());
    folder.write("blobs/1f", gltf.text("a.bin"));
    folder.write("blobs/2e", &gltf.buffer);
    symlink("../blobs/1f", folder.path("snapshot/a.gltf")).unwrap();
    symlink("../blobs/2e", folder.path("snapshot/a.bin")).unwrap();
    assert_eq!(folder.info("snapshot/a.gltf")["edges"], 12);

    folder.write("snapshot/unlinked.gltf", gltf.text("a.bin"));
    folder.refuses("snapshot/unlinked.gltf", &["a.bin", "--root"]);
    symlink(folder.write("third.bin", &gltf.buffer), folder.path("snapshot/b.bin")).unwrap();
    for uri in ["../blobs/2e", "b.bin"] {
        folder.write("blobs/1f", gltf.text(uri));
        folder.refuses("snapshot/a.gltf", &[uri, "--root"]);
    }
}
