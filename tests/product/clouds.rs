//! PCD, NPY, LAS and LAZ.

use proptest::prelude::*;
use proptest::sample::select;
use wirebird::{Format, Model};

use crate::support::clouds::{self, LAS_ORIGIN, LAS_STEP, Packing, doubles, npy};
use crate::support::mutation::{mutations, survives};
use crate::support::samples::variants;
use crate::support::seeded;
use crate::support::{Folder, WIREBIRD, assert_bounds, sh};

fn steps(index: usize) -> [i32; 3] {
    [index as i32, -2 * index as i32, index as i32 % 5]
}

/// Map coordinates, two thousandths apart.
fn point(index: usize) -> [f64; 3] {
    [0, 1, 2].map(|axis| LAS_ORIGIN[axis] + LAS_STEP * f64::from(steps(index)[axis]))
}

fn pcd(count: usize, encoding: &str, body: &[u8]) -> Vec<u8> {
    clouds::pcd("FIELDS tag X y z\nSIZE 1 8 8 8\nTYPE U F F F\nCOUNT 2 1 1 1", count, encoding, body)
}

/// Runs of eight bytes, or copies of the eight that came 40 bytes before.
fn lzf(bytes: &[u8]) -> Vec<u8> {
    let packed = Vec::from_iter(bytes.chunks(8).enumerate().flat_map(|(index, run)| {
        let is_copy = index >= 5 && bytes[8 * index - 40..][..8] == *run;
        if is_copy { vec![6 << 5, 39] } else { [&[run.len() as u8 - 1], run].concat() }
    }));
    [[packed.len() as u32, bytes.len() as u32].map(u32::to_le_bytes).as_flattened(), &packed].concat()
}

fn las(count: usize, format: u8, packing: Packing) -> Vec<u8> {
    clouds::las(&Vec::from_iter((0..count).map(steps)), format, packing)
}

fn in_every_format(count: usize) -> Vec<(Format, Vec<u8>)> {
    let points = || (0..count).map(point);
    let text = String::from_iter(points().map(|[x, y, z]| format!("7 7 {x} {y} {z}\n")));
    let tagged = Vec::from_iter(points().flat_map(|point| [vec![7, 7], doubles(point)].concat()));
    let columns = doubles((0..3).flat_map(|axis| points().map(move |point| point[axis])));
    let wide = Vec::from_iter(points().flat_map(|[x, y, z]| [x, y, z, 9.0]).flat_map(f64::to_be_bytes));
    let fields = "[('tag', '|u1', (2,)), ('x', '<f8'), (('north', 'Y'), '<f8'), ('z', '<f8')]";
    let mut files = vec![
        (Format::Pcd, pcd(count, "ascii", text.as_bytes())),
        (Format::Pcd, pcd(count, "binary", &tagged)),
        (Format::Pcd, pcd(count, "binary_compressed", &lzf(&[&vec![7; 2 * count][..], &columns].concat()))),
        (Format::Npy, npy("'>f8'", "False", &format!("{count}, 4"), &wide)),
        (Format::Npy, npy("'>f8'", "False", &format!("1L, {count}L, 4L"), &wide)),
        (Format::Npy, npy("'<f8'", "True", &format!("{count}, 3"), &columns)),
        (Format::Npy, npy("'<f8'", "False", &format!("3, {count}"), &columns)),
        (Format::Npy, npy(fields, "False", &format!("{count},"), &tagged)),
    ];
    let (plain, even, growing) = (Packing::None, Packing::Chunks(15 + count as u32 / 4), Packing::GrowingChunks);
    let kinds = [(0, plain), (6, plain), (3, even), (6, even), (8, even), (1, growing), (7, growing)];
    files.extend(kinds.map(|(format, packing)| (Format::Las, las(count, format, packing))));
    files
}

#[test]
fn every_cloud_is_known_by_its_content_and_keeps_map_coordinates() {
    let count = 10_000;
    let ([west, north, low], [east, south, high]) = (point(0), point(count - 1));
    for (format, bytes) in in_every_format(count) {
        let info = Folder::with("cloud", bytes).info("cloud");
        assert_eq!((info["format"].as_str(), info["points"].as_u64()), (Some(format.name()), Some(count as u64)));
        assert_bounds(&info, [[west, south, low], [east, north, high]]);
    }
}

fn number_at(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes[at..].as_chunks().0[0]) as usize
}

#[test]
fn the_table_of_varying_chunks_may_be_named_at_the_end_of_the_file() {
    // With 64 points, the last chunk is empty.
    let mut bytes = las(64, 3, Packing::GrowingChunks);
    let start = number_at(&bytes, 96);
    bytes.extend_from_within(start..start + 8);
    bytes[start..start + 8].fill(0xff);
    let info = Folder::with("a.laz", bytes).info("a.laz");
    let ([west, north, low], [east, south, _]) = (point(0), point(63));
    assert_eq!(info["points"], 64);
    assert_bounds(&info, [[west, south, low], [east, north, point(4)[2]]]);
}

#[test]
fn a_cloud_that_is_cut_off_says_so() {
    for (format, bytes) in in_every_format(40) {
        for length in [30, bytes.len() - 100] {
            let error = Model::from_bytes(&bytes[..length], format).unwrap_err().to_string();
            assert!(error.contains("cut off"), "{format:?} at {length}: {error}");
        }
    }
}

#[test]
fn a_text_pcd_is_read_however_it_was_saved() {
    let text = String::from_utf8(pcd(2, "ascii", b"0 0 1 2 3\n0 0 nan nan nan\n")).unwrap();
    for bytes in variants(&text) {
        let model = Model::from_bytes(&bytes, Format::Pcd).unwrap();
        assert_eq!((model.counts().points, model.warning()), (1, Some("skipped 1 point that is NaN or infinite")));
    }
}

#[test]
fn an_array_holds_any_real_numbers_and_nothing_else() {
    for (kind, body) in [("'<f2'", [0, 0x3c, 0, 0xc0, 0, 0x42]), ("'>i2'", [0, 1, 0xff, 0xfe, 0, 3])] {
        let info = Folder::with("a.npy", npy(kind, "False", "1, 3", &body)).info("a.npy");
        assert_bounds(&info, [[1.0, -2.0, 3.0]; 2]);
    }
    for (kind, shape, words) in [
        ("'|O'", "1, 3", "pickled"),
        ("'<c8'", "1, 3", "`<c8`"),
        ("'<f4'", "9, 2", "N x 3"),
        ("[('x', '<f4')]", "1,", "no field y"),
    ] {
        Folder::with("a.npy", npy(kind, "False", shape, &[0; 99])).refuses("info a.npy", &[words]);
    }
}

#[test]
fn a_header_alone_takes_no_memory() {
    let with = |mut bytes: Vec<u8>, at: usize, number: u32| {
        bytes[at..][..4].copy_from_slice(&number.to_le_bytes());
        bytes
    };
    let layered = las(40, 6, Packing::Chunks(25));
    let first_layer = number_at(&layered, 96) + 8 + 32 + 4;
    let varying = las(40, 1, Packing::GrowingChunks);
    let table = number_at(&varying, number_at(&varying, 96));
    for (bytes, words) in [
        (pcd(2_000_000_001, "binary", b""), "limit"),
        (pcd(60_000_000, "binary", b""), "cut off"),
        (pcd(2_000_000_000, "binary", b""), "cut off"),
        (npy("'<f8'", "True", "60000001, 3", b""), "limit"),
        (pcd(60_000_000, "binary_compressed", [9, 1_560_000_000].map(u32::to_le_bytes).as_flattened()), "cut off"),
        (npy("'<f8'", "True", "60000000, 3", b""), "cut off"),
        (npy("'<f8'", "False", "9999999999, 9999999999, 3", b""), "limit"),
        (npy("'<f8'", "False", "9, 9999999999", b""), "limit"),
        (with(las(40, 0, Packing::None), 107, u32::MAX), "limit"),
        (with(las(40, 3, Packing::Chunks(25)), 107, 60_000_000), "cut off"),
        (with(las(40, 1, Packing::GrowingChunks), 107, 60_000_000), "cut off"),
        (with(varying, table + 4, u32::MAX), "damaged"),
        (with(layered, first_layer, u32::MAX), "damaged"),
    ] {
        let folder = Folder::with("cloud", bytes);
        let script = "ulimit -v 1000000 && ulimit -t 20 && exec \"$0\" info \"$1\"";
        let output = sh().args(["-c", script, WIREBIRD]).arg(folder.path("cloud")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(words), "expected {words}: {message}");
    }
}

#[test]
fn the_misread_cases_have_their_true_size() {
    for (name, points, warning) in [
        ("withheld.las", 6, None),
        ("short.las", 50, Some("53")),
        ("short.pcd", 50, Some("51")),
        ("count0.las", 50, None),
        ("padded.xyz.gz", 6, None),
        ("coff-fc.off", 0, None),
    ] {
        let path = format!("{}/tests/data/cases/misread/{name}", env!("CARGO_MANIFEST_DIR"));
        let info = Folder::with(name, std::fs::read(&path).unwrap()).info(name);
        assert_eq!(info["points"], points, "{name}");
        assert!((0..3).all(|axis| (info["size"][axis].as_f64().unwrap() - (axis + 1) as f64).abs() < 1e-3), "{name}");
        let model = Model::load(&path).unwrap();
        assert_eq!(model.warning().is_some(), warning.is_some(), "{name}");
        assert!(model.warning().unwrap_or("").contains(warning.unwrap_or("")), "{name}");
    }
}

#[test]
fn withheld_points_are_left_out_in_every_point_format() {
    let is_withheld = |index: usize| index.is_multiple_of(3);
    let far_if_withheld =
        Vec::from_iter((0..300).map(|index| if is_withheld(index) { [9999; 3] } else { steps(index) }));
    for format in 0..=10 {
        for packing in [Packing::None, Packing::Chunks(70), Packing::GrowingChunks] {
            let bytes = clouds::las_withholding(&far_if_withheld, format, packing, is_withheld);
            let info = Folder::with("a.las", bytes).info("a.las");
            let ([west, north, _], [east, south, high]) = (point(1), point(299));
            assert_eq!(info["points"], 200, "format {format}");
            assert_bounds(&info, [[west, south, LAS_ORIGIN[2]], [east, north, high]]);
        }
    }
    let all_withheld = clouds::las_withholding(&far_if_withheld, 1, Packing::None, |_| true);
    Folder::with("a.las", all_withheld).refuses("info a.las", &["withheld"]);
}

/// Files of 50 points whose headers count `count`. The last three have a table or a size that gives the true number.
fn miscounted(count: usize) -> Vec<(Format, Vec<u8>)> {
    let points = || (0..50).map(point);
    let text = String::from_iter(points().map(|[x, y, z]| format!("{x} {y} {z}\n")));
    let binary = doubles(points().flatten());
    let columns = doubles((0..3).flat_map(|axis| points().map(move |point| point[axis])));
    let pcd = |encoding, body: &[u8]| clouds::pcd("FIELDS x y z\nSIZE 8 8 8\nTYPE F F F", count, encoding, body);
    let ply = |encoding: &str, body: &[u8]| {
        let header = format!(
            "ply\nformat {encoding} 1.0\nelement vertex {count}\nproperty double x\nproperty double y\n\
             property double z\nelement face 0\nproperty list uchar int vertex_indices\nend_header\n"
        );
        [header.as_bytes(), body].concat()
    };
    let las = |format, packing| {
        let mut bytes = las(50, format, packing);
        bytes[if format < 6 { 107 } else { 247 }..][..4].copy_from_slice(&(count as u32).to_le_bytes());
        bytes
    };
    vec![
        (Format::Pcd, pcd("ascii", text.as_bytes())),
        (Format::Pcd, pcd("binary", &binary)),
        (Format::Ply, ply("ascii", text.as_bytes())),
        (Format::Ply, ply("binary_little_endian", &binary)),
        (Format::Las, las(1, Packing::None)),
        (Format::Las, las(6, Packing::None)),
        (Format::Las, las(6, Packing::Chunks(20))),
        (Format::Las, las(1, Packing::GrowingChunks)),
        (Format::Pcd, pcd("binary_compressed", &lzf(&columns))),
    ]
}

#[test]
fn a_count_may_be_missing_or_up_to_a_tenth_too_high() {
    for (count, warning) in [(0, None), (50, None), (55, Some("the header counts 55 points, but the file has only 50"))]
    {
        for (format, bytes) in miscounted(count) {
            let model = Model::from_bytes(&bytes, format).unwrap();
            assert_eq!((model.counts().points, model.warning()), (50, warning), "{format:?}");
        }
    }
    for (format, bytes) in miscounted(56) {
        let error = Model::from_bytes(&bytes, format).unwrap_err().to_string();
        assert!(error.contains("cut off") && error.contains("50 of the 56"), "{format:?}: {error}");
    }
}

#[test]
fn a_miscounted_cloud_must_end_on_a_whole_record() {
    // Three bytes leave a part of the last number in text, and ten leave none of it.
    for (count, lost) in [(51, 3), (51, 10), (0, 10)] {
        for (format, bytes) in miscounted(count).into_iter().take(6) {
            let error = Model::from_bytes(&bytes[..bytes.len() - lost], format).unwrap_err().to_string();
            assert!(error.contains("cut off"), "{format:?}, {count}: {error}");
        }
    }
}

#[test]
fn what_follows_uncounted_points_is_not_read_as_points() {
    let mut bytes = las(50, 6, Packing::None);
    let end = bytes.len() as u64;
    bytes[235..243].copy_from_slice(&end.to_le_bytes());
    bytes[243] = 1;
    bytes[247] = 0;
    bytes.extend([1; 64]);
    assert_eq!(Model::from_bytes(&bytes, Format::Las).unwrap().counts().points, 50);

    Folder::with("a.pcd", pcd(0, "binary", &[0; 260])).refuses("info a.pcd", &["nothing to draw"]);
    let mesh = "ply\nformat ascii 1.0\nelement vertex 0\nproperty float x\nproperty float y\nproperty float z\n\
                end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";
    Folder::with("a.ply", mesh).refuses("info a.ply", &["line 11", "does not count"]);
}

#[test]
fn a_laz_file_of_full_length_is_damaged_and_not_cut_off() {
    for (format, packing) in [(1, Packing::Chunks(5000)), (6, Packing::Chunks(5000)), (1, Packing::GrowingChunks)] {
        let mut bytes = las(2000, format, packing);
        let start = number_at(&bytes, 96);
        let table = number_at(&bytes, start);
        for (index, byte) in bytes[start + 50..table].iter_mut().enumerate() {
            *byte = (index * 151 + 7) as u8;
        }
        let error = Model::from_bytes(&bytes, Format::Las).unwrap_err().to_string();
        assert!(error.contains("damaged") && !error.contains("cut off"), "format {format}: {error}");
    }
}

#[test]
fn laz_that_decodes_far_outside_its_bounds_and_leaves_bytes_over_is_damaged() {
    let mut bytes = las(2000, 1, Packing::Chunks(1000));
    let ([west, north, low], [east, south, high]) = (point(0), point(1999));
    bytes[179..227].copy_from_slice(&doubles([east, west, north, south, high, low]));
    bytes[107..111].copy_from_slice(&1000u32.to_le_bytes());
    assert_eq!(Model::from_bytes(&bytes, Format::Las).unwrap().counts().points, 1000);
    let first_x = number_at(&bytes, 96) + 8;
    bytes[first_x + 3] = 0x40;
    assert!(Model::from_bytes(&bytes, Format::Las).unwrap_err().to_string().contains("damaged"));
}

#[test]
fn tiny_laz_chunks_are_read_only_while_they_are_few() {
    for format in [1, 6] {
        let model = Model::from_bytes(&las(100, format, Packing::Chunks(1)), Format::Las).unwrap();
        assert_eq!(model.counts().points, 100);
    }
    let bytes = std::fs::read("tests/data/cases/costly/chunk1.laz.gz").unwrap();
    crate::support::capped::assert_outcome("a.laz.gz", bytes, Err("chunks are too small"));
    crate::support::capped::assert_outcome("a.laz", las(1600, 6, Packing::Chunks(1)), Err("chunks are too small"));
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn no_change_to_a_cloud_causes_a_panic((format, bytes) in select(in_every_format(20)), changes in mutations()) {
        survives(bytes, format, &changes);
    }
}
