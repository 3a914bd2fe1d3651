//! PCD, NPY, LAS and LAZ.

use std::process::Command;

use proptest::prelude::*;
use proptest::sample::select;
use wirebird::{Format, Model};

use crate::support::clouds::{self, LAS_ORIGIN, LAS_STEP, Packing, doubles, npy};
use crate::support::mutation::{mutations, survives};
use crate::support::seeded;
use crate::support::{Folder, WIREBIRD, assert_bounds};
use crate::tables::variants;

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
        (pcd(60_000_001, "binary", b""), "limit"),
        (pcd(60_000_000, "binary", b""), "cut off"),
        (pcd(60_000_000, "binary_compressed", [9, 1_560_000_000].map(u32::to_le_bytes).as_flattened()), "cut off"),
        (npy("'<f8'", "True", "60000000, 3", b""), "cut off"),
        (npy("'<f8'", "False", "9999999999, 9999999999, 3", b""), "limit"),
        (npy("'<f8'", "False", "9, 9999999999", b""), "limit"),
        (with(las(40, 0, Packing::None), 107, u32::MAX), "limit"),
        (with(las(40, 3, Packing::Chunks(25)), 107, 60_000_000), "cut off"),
        (with(las(40, 1, Packing::GrowingChunks), 107, 60_000_000), "cut off"),
        (with(varying, table + 4, u32::MAX), "damaged"),
        (with(layered, first_layer, u32::MAX), "cut off"),
    ] {
        let folder = Folder::with("cloud", bytes);
        let script = "ulimit -v 1000000 && ulimit -t 20 && exec \"$0\" info \"$1\"";
        let output = Command::new("sh").args(["-c", script, WIREBIRD]).arg(folder.path("cloud")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(words), "expected {words}: {message}");
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn no_change_to_a_cloud_causes_a_panic((format, bytes) in select(in_every_format(20)), changes in mutations()) {
        survives(bytes, format, &changes);
    }
}
