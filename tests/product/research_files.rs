//! NPZ archives, KITTI scans and COLMAP's points.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use wirebird::Format;

use crate::support::clouds::{doubles, npy};
use crate::support::mutation::{mutated, mutations, survives};
use crate::support::packing::{archive, gzipped};
use crate::support::samples::variants;
use crate::support::{Folder, assert_bounds, seeded};

const COLMAP_COMMENT: &str = "# 3D point list with one line of data per point:
#   POINT3D_ID, X, Y, Z, R, G, B, ERROR, TRACK[] as (IMAGE_ID, POINT2D_IDX)
";
const COLMAP_ROWS: &str = "63 0.5 0 0 255 0 10 0.25 1 5 2 7\n7 1 2 3 155 100 30 1.5 1 5 2 7 3 9\n";

fn rgb() -> Value {
    json!({"name": "rgb", "min": 0.0, "max": 255.0, "mean": [205.0, 50.0, 20.0]})
}

fn floats(numbers: impl IntoIterator<Item = f32>) -> Vec<u8> {
    numbers.into_iter().flat_map(f32::to_le_bytes).collect()
}

/// Points from (-10, 5, -2) to (10, 15, -2), with intensities from 0 to 1.
fn kitti() -> Vec<u8> {
    floats((0..=20).map(|step| step as f32).flat_map(|step| [step - 10.0, 5.0 + step / 2.0, -2.0, step / 20.0]))
}

/// The same points as [`COLMAP_ROWS`].
fn binary_colmap() -> Vec<u8> {
    let point = |id: u64, position: [f64; 3], color: [u8; 3], error: f64, track: u64| {
        let elements = vec![1; 8 * track as usize];
        [
            id.to_le_bytes().into(),
            doubles(position),
            color.into(),
            doubles([error]),
            track.to_le_bytes().into(),
            elements,
        ]
        .concat()
    };
    let first = point(63, [0.5, 0.0, 0.0], [255, 0, 10], 0.25, 2);
    [2u64.to_le_bytes().into(), first, point(7, [1.0, 2.0, 3.0], [155, 100, 30], 1.5, 3)].concat()
}

fn tetrahedron_vertices() -> Vec<u8> {
    npy("'<f8'", "False", "4, 3", &doubles([0.0, 0.0, 0.0, 3.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 1.0]))
}

fn tetrahedron_faces(last: i32) -> Vec<u8> {
    npy("'<i4'", "False", "4, 3", [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, last].map(i32::to_le_bytes).as_flattened())
}

/// The arrays of two points, with colours in Fortran order, a field, and some that belong to no point.
fn cloud_arrays() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("camera.npy", npy("'<f8'", "False", "3, 3", &doubles([9.0; 9]))),
        ("colors.npy", npy("'|u1'", "True", "2, 3", &[255, 155, 0, 100, 10, 30])),
        ("Points.npy", npy("'<f8'", "False", "2, 3", &doubles([0.5, 0.0, 0.0, 1.0, 2.0, 3.0]))),
        ("normals.npy", npy("'<f8'", "False", "2, 3", &doubles([1.0; 6]))),
        ("heat.npy", npy("'<f8'", "False", "2,", &doubles([5.0, 6.0]))),
        ("settings.npy", npy("'|O'", "False", "", b"pickle")),
    ]
}

fn npz(arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    archive(&Vec::from_iter(arrays.iter().map(|(name, bytes)| (*name, &bytes[..]))))
}

#[test]
fn arrays_as_long_as_the_points_are_their_fields() {
    for name in ["a.npz", "a"] {
        let info = Folder::with(name, npz(&cloud_arrays())).info(name);
        assert_eq!((&info["format"], &info["points"]), (&json!("npy"), &json!(2)));
        assert_bounds(&info, [[0.5, 0.0, 0.0], [1.0, 2.0, 3.0]]);
        assert_eq!(info["fields"], json!([rgb(), {"name": "heat", "min": 5.0, "max": 6.0}]));
    }
}

#[test]
fn vertices_and_faces_make_a_mesh_and_a_guess_costs_a_warning() {
    for (vertices, faces, is_guess) in [("vertices.npy", "faces.npy", false), ("arr_1.npy", "arr_0.npy", true)] {
        let folder = Folder::with("a.npz", npz(&[(faces, tetrahedron_faces(3)), (vertices, tetrahedron_vertices())]));
        assert_eq!(folder.info("--check a.npz")["health"]["volume"], 1.0);
        assert_eq!(String::from_utf8_lossy(&folder.run("info a.npz").stderr).contains("taken for the faces"), is_guess);
    }
}

#[test]
fn a_broken_npz_is_refused() {
    let refuses = |bytes: &[u8], words| Folder::with("a.npz", bytes).refuses("info a.npz", words);
    refuses(&npz(&[("v.npy", tetrahedron_vertices()), ("f.npy", tetrahedron_faces(-1))]), &["`f`", "-1"]);
    refuses(&npz(&cloud_arrays()[4..]), &["no array has three or more columns; the arrays are", "heat"]);
    refuses(&npz(&cloud_arrays())[..300], &["cut off"]);
    refuses(&npz(&[("points.npy", npy("'<f8'", "False", "9, 3", &[0; 24]))]), &["`points`", "cut off"]);
    refuses(&npz(&[("points.npy", npy("'<f8'", "False", "9000000000, 3", &[]))]), &["limit"]);
}

#[test]
fn a_kitti_scan_has_its_points_and_intensity() {
    for (name, bytes) in [("000000.bin", kitti()), ("a.bin.gz", gzipped(&kitti()))] {
        let info = Folder::with(name, bytes).info(name);
        assert_eq!((&info["format"], &info["points"]), (&json!("kitti"), &json!(21)));
        assert_bounds(&info, [[-10.0, 5.0, -2.0], [10.0, 15.0, -2.0]]);
        assert_eq!(info["fields"], json!([{"name": "intensity", "min": 0.0, "max": 1.0}]));
    }
    let with_gap = [floats([f32::NAN, f32::NAN, f32::NAN, 0.0]), kitti()].concat();
    assert_eq!(Folder::with("a.bin", with_gap).info("a.bin")["points"], 21);
    Folder::with("a.bin", &kitti()[..330]).refuses("info a.bin", &["cut off"]);
}

#[test]
fn another_bin_file_is_neither_read_nor_listed() {
    let others = [
        ("times.bin", floats((0..96).map(|step| step as f32))),
        ("positions.bin", floats((0..96).map(|step| 9.0 * (step as f32).sin()))),
        ("weights.bin", floats([0.5, 0.25, 0.25, 0.0].repeat(24))),
        ("indices.bin", (0..96).flat_map(u32::to_le_bytes).collect()),
        ("zeros.bin", vec![0; 384]),
    ];
    let folder = Folder::with("scan.bin", kitti());
    folder.write("points3D.bin", binary_colmap());
    for (name, bytes) in others {
        folder.write(name, bytes);
        folder.refuses(&format!("info {name}"), &[name, "KITTI"]);
    }
    assert_eq!(folder.info("times.bin --input-format kitti")["points"], 24);
    let formats = || {
        let format = |line: &str| serde_json::from_str::<Value>(line).unwrap()["format"].clone();
        Vec::from_iter(folder.text("info --json .").lines().map(format))
    };
    assert_eq!(formats(), ["colmap", "kitti"]);
    // A buffer may look exactly like a scan.
    let gltf = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "scan.bin", "byteLength": 336}],
        "bufferViews": [{"buffer": 0, "byteLength": 336, "byteStride": 16}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 21, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
    });
    folder.write("scan.gltf", gltf.to_string());
    assert_eq!(formats(), ["colmap", "gltf"]);
}

#[test]
fn colmap_is_the_same_in_binary_and_in_text_however_it_is_saved() {
    let texts = variants(&format!("{COLMAP_COMMENT}{COLMAP_ROWS}"));
    for bytes in texts.into_iter().chain([COLMAP_ROWS.into(), binary_colmap()]) {
        let info = Folder::with("points3D", bytes).info("points3D");
        assert_eq!((&info["format"], &info["points"]), (&json!("colmap"), &json!(2)));
        assert_bounds(&info, [[0.5, 0.0, 0.0], [1.0, 2.0, 3.0]]);
        assert_eq!(info["fields"], json!([rgb(), {"name": "ERROR", "min": 0.25, "max": 1.5}]));
    }
    Folder::with("points3D.bin", &binary_colmap()[..90]).refuses("info points3D.bin", &["1 of the 2 points"]);
    let short_row = format!("{COLMAP_COMMENT}{COLMAP_ROWS}8 1 2\n");
    Folder::with("points3D.txt", short_row).refuses("info points3D.txt", &["points3D.txt", "5"]);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_change_to_a_research_file_causes_a_panic(
        (format, bytes) in select(vec![
            (Format::Kitti, kitti()),
            (Format::Colmap, binary_colmap()),
            (Format::Colmap, format!("{COLMAP_COMMENT}{COLMAP_ROWS}").into()),
            (Format::Npy, npz(&cloud_arrays())),
        ]),
        changes in mutations(),
    ) {
        survives(bytes, format, &changes);
    }

    /// The change is made before packing, so that the checksum does not hide it.
    #[test]
    fn no_change_to_an_array_in_an_npz_causes_a_panic(is_mesh: bool, index in 0..6usize, changes in mutations()) {
        let mesh = vec![("v.npy", tetrahedron_vertices()), ("f.npy", tetrahedron_faces(3))];
        let mut arrays = if is_mesh { mesh } else { cloud_arrays() };
        let index = index % arrays.len();
        arrays[index].1 = mutated(arrays[index].1.clone(), &changes);
        survives(npz(&arrays), Format::Npy, &[]);
    }
}
