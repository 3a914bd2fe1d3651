//! Clouds that are shown first as a sample, and clouds that are thinned because they are over the limit.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};

use serde_json::{Value, json};

use crate::support::clouds::{Packing, las, npy, pcd};
use crate::support::meshes::Shape;
use crate::support::picture::braille_dots;
use crate::support::pty::{Terminal, command};
use crate::support::{Folder, WIREBIRD, sh};

const PREVIEWED_POINTS: u32 = 2_000_000;
const POINTS_OVER_THE_LIMIT: u64 = 61_000_000;

fn singles(numbers: impl IntoIterator<Item = f64>) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| (number as f32).to_le_bytes()).collect()
}

/// Plays a file until its sample has been replaced. Returns the screen with the sample, and that with the whole.
fn sample_and_whole(folder: &Folder, name: &str) -> [String; 2] {
    let words = [folder.path(name).display().to_string(), "--paused".into(), "--style=wire".into()];
    let mut terminal = Terminal::start(command(WIREBIRD).args(words), 120, 24);
    terminal.until("the whole cloud", |terminal| {
        let screen = terminal.screen();
        screen.contains("paused") && !screen.contains("of points") && terminal.is_between_frames()
    });
    // The output is played again, because the sample may have been on the screen for too short a time to be caught.
    let mut emulator = vt100::Parser::new(24.try_into().unwrap(), 120.try_into().unwrap(), 0);
    let screens = terminal.bytes.split_inclusive(|&byte| byte == b'l').map(|bytes| {
        emulator.process(bytes);
        emulator.screen().rows(0, u16::MAX).map(|row| row + "\n").collect::<String>()
    });
    let sample = screens.into_iter().find(|screen| screen.contains("of points"));
    [sample.unwrap_or_else(|| panic!("{name} showed no sample")), terminal.screen()]
}

#[test]
fn fixed_size_records_show_a_sample_first_and_then_the_whole_with_the_same_framing() {
    // The points go round a ring in order, so a sample from the start of the file would be an arc.
    let ring = (0..PREVIEWED_POINTS).map(|index| {
        let angle = std::f64::consts::TAU * f64::from(index) / f64::from(PREVIEWED_POINTS);
        [10.0 * angle.cos(), 10.0 * angle.sin(), (7.0 * angle).sin()]
    });
    let mut points: Vec<[f64; 3]> = ring.collect();
    // The sample misses this point, which would make the picture smaller if the framing changed.
    points[1] = [13.0, 0.0, 0.0];
    let rows = singles(points.as_flattened().iter().copied());
    let steps = Vec::from_iter(points.iter().map(|point| point.map(|along| (along * 500.0) as i32)));
    let count = PREVIEWED_POINTS as usize;
    for (name, bytes) in [
        ("a.pcd", [&b"\xef\xbb\xbf"[..], &pcd("FIELDS x y z", count, "binary", &rows)].concat()),
        ("a.npy", npy("'<f4'", "False", &format!("{count}, 3"), &rows)),
        ("a.las", las(&steps, 0, Packing::None)),
        ("a.bin", singles(points.iter().flat_map(|&[x, y, z]| [x, y, z, 0.5]))),
        ("a.ply", Shape { points: points.clone(), faces: Vec::new() }.binary_ply(false)),
    ] {
        let [sample, whole] = sample_and_whole(&Folder::with(name, bytes), name);
        let [sample_dots, whole_dots] = [&sample, &whole].map(|screen| braille_dots(screen));
        let shared = sample_dots.intersection(&whole_dots).count();
        assert!(10 * shared >= 9 * sample_dots.len().max(whole_dots.len()), "{name}:\n{sample}\n{whole}");
        assert!(whole.contains("more outside") && !whole.contains("reloaded"), "{name}:\n{whole}");
    }
}

#[test]
fn dimensions_measure_the_whole_cloud_and_not_its_sample() {
    let mut cloud = Shape::cloud(PREVIEWED_POINTS, |[x, y, _]| [10.0 * x, 10.0 * y, x]);
    cloud.points[1] = [12.5, 0.0, 0.0];
    let folder = Folder::with("a.ply", cloud.binary_ply(false));
    let words = [folder.path("a.ply").display().to_string(), "--dimensions".into(), "--paused".into()];
    Terminal::start(command(WIREBIRD).args(words), 120, 24).until_shown("x 12.5");
}

/// Writes a file that is sparse, so that it takes no room: the header, then zeros but for the numbers in `places`.
fn sparse_cloud(folder: &Folder, name: &str, header: &[u8], places: [(u64, f64); 3]) {
    let mut file = File::create(folder.path(name)).unwrap();
    file.write_all(header).unwrap();
    file.set_len(header.len() as u64 + 12 * POINTS_OVER_THE_LIMIT).unwrap();
    for (index, number) in places {
        file.seek(SeekFrom::Start(header.len() as u64 + 4 * index)).unwrap();
        file.write_all(&singles([number])).unwrap();
    }
}

#[test]
fn info_counts_and_bounds_a_cloud_over_the_limit_in_little_memory() {
    let count = POINTS_OVER_THE_LIMIT;
    let folder = Folder::new();
    let ply = format!(
        "ply\nformat binary_little_endian 1.0\nelement vertex {count}\n\
         property float x\nproperty float y\nproperty float z\nend_header\n"
    );
    let by_row = [(3, -1.0), (3 * (count / 2) + 1, 2.0), (3 * count - 1, 3.0)];
    let by_column = [(1, -1.0), (count + count / 2, 2.0), (3 * count - 1, 3.0)];
    sparse_cloud(&folder, "rows.ply", ply.as_bytes(), by_row);
    sparse_cloud(&folder, "columns.npy", &npy("'<f4'", "True", &format!("{count}, 3"), b""), by_column);
    for name in ["rows.ply", "columns.npy"] {
        let script = "ulimit -v 400000 && exec \"$0\" info --json \"$1\"";
        let output = sh().args(["-c", script, WIREBIRD]).arg(folder.path(name)).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{name}");
        let info: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(info["points"], count, "{name}");
        assert_eq!(info["bounds"], json!({"min": [-1.0, 0.0, 0.0], "max": [0.0, 2.0, 3.0]}), "{name}");
    }
    // The sample is within this tolerance, but that says nothing about the points that were dropped.
    folder.write("origin.xyz", "0 0 0\n");
    let comparison = folder.run("info rows.ply --against origin.xyz --tolerance 5");
    assert_eq!(comparison.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&comparison.stdout).contains("5: no verdict"));
    let warning = String::from_utf8(comparison.stderr).unwrap();
    assert!(warning.contains("thinned") && warning.contains("16% of its 61000000 points"), "{warning}");
}
