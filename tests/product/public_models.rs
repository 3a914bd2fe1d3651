//! Public model files, against what other readers found in them. `docs/architecture.md` says how to set them up.

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::picture::{Dots, braille_dots, braille_frames, enclosed, extent, strays};
use crate::support::{Folder, succeeded, wirebird};

fn folder() -> PathBuf {
    std::env::var_os("WIREBIRD_MODELS").expect("WIREBIRD_MODELS names the folder of public models").into()
}

fn table(name: &str) -> Vec<HashMap<String, String>> {
    let text = std::fs::read_to_string(folder().join(name)).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned).collect::<Vec<_>>());
    let header = lines.next().unwrap();
    let rows: Vec<_> = lines.map(|cells| header.iter().cloned().zip(cells).collect()).collect();
    assert!(rows.len() > 20, "{name} is incomplete");
    rows
}

fn output(file: &str, line: &str) -> String {
    let output = wirebird().args(line.split_whitespace()).arg(folder().join(file)).output().unwrap();
    String::from_utf8(succeeded(output)).unwrap()
}

fn numbers(cell: &str) -> Vec<f64> {
    cell.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

/// `tolerance` is a share of the model's longest side.
fn check_bounds(info: &Value, row: &HashMap<String, String>, tolerance: f64) {
    let (low, high) = (numbers(&row["bbox_min"]), numbers(&row["bbox_max"]));
    let size = low.iter().zip(&high).map(|(low, high)| high - low).fold(0.0, f64::max);
    for (corner, expected) in [("min", low), ("max", high)] {
        for (axis, expected) in expected.into_iter().enumerate() {
            let found = info["bounds"][corner][axis].as_f64().unwrap();
            assert!((found - expected).abs() <= tolerance * size, "{info} is not {row:?}");
        }
    }
}

#[test]
#[ignore = "needs the public models"]
fn each_file_has_its_counts_and_bounds_and_a_picture() {
    for row in table("manifest.tsv") {
        let file = row["file"].as_str();
        if row["interesting"].starts_with("glTF 1.0") {
            Folder::with("a.glb", std::fs::read(folder().join(file)).unwrap())
                .refuses("a.glb", &["glTF 1.0", "convert"]);
            continue;
        }
        let info: Value = serde_json::from_str(&output(file, "info --json")).unwrap();
        if let [triangles] = numbers(&row["triangles"])[..] {
            assert_eq!(info["triangles"].as_f64(), Some(triangles), "{file}");
        }
        check_bounds(&info, &row, 1e-4);
        let (animations, durations) = (info["animations"].as_array().unwrap(), numbers(&row["duration_s"]));
        let agree = |(found, expected): (&Value, &f64)| (found["duration"].as_f64().unwrap() - expected).abs() < 1e-4;
        assert!(animations.len() == durations.len() && animations.iter().zip(&durations).all(agree), "{info}");
        assert!(braille_dots(&output(file, "render")).len() >= 10, "{file}");
    }
}

#[test]
#[ignore = "needs the public models"]
fn each_file_of_the_other_formats_has_its_counts_and_bounds_and_a_picture() {
    for row in table("../formats/manifest.tsv") {
        let file = &format!("../formats/{}", row["file"]);
        if row["interesting"].starts_with("refuse:") {
            let output = wirebird().arg("info").arg(folder().join(file)).output().unwrap();
            assert_eq!(output.status.code(), Some(1), "{file}");
            continue;
        }
        let info: Value = serde_json::from_str(&output(file, "info --json")).unwrap();
        for key in ["triangles", "points"] {
            if let [count] = numbers(&row[key])[..] {
                assert_eq!(info[key].as_f64(), Some(count), "{file}: {key}");
            }
        }
        // A robot's cylinders and spheres have facets.
        check_bounds(&info, &row, if info["format"] == "urdf" { 0.01 } else { 1e-4 });
        assert!(braille_dots(&output(file, "render")).len() >= 2, "{file}");
    }
}

#[test]
#[ignore = "needs the public models"]
fn each_pose_has_its_bounds() {
    for row in table("poses.tsv") {
        let line = format!("info --json --animation {} --time {}", row["animation"], row["time_s"]);
        check_bounds(&serde_json::from_str(&output(&row["file"], &line)).unwrap(), &row, 0.001);
    }
}

#[test]
#[ignore = "needs the public models"]
fn the_teapot_and_the_bunny_are_closed_steady_line_drawings() {
    for file in ["obj/teapot.obj", "obj/stanford-bunny.obj"] {
        let frames = braille_frames(&output(file, "render --frames 600"), 24);
        for dots in frames.iter().step_by(5) {
            let (inside, [left, top, right, bottom]) = (enclosed(dots).len(), extent(dots));
            assert!(dots.len() * 100 <= inside * 35, "{file}");
            assert!(
                inside as i32 * 100 >= (right - left) * (bottom - top) * 40,
                "{file} is not closed: {inside} {left} {top} {right} {bottom}"
            );
        }
        // A dot sparkles if nothing is near it in the frame before, or in the frame after.
        let sparkling = |three: &[Dots]| (&strays(&three[1], &three[0]) & &strays(&three[1], &three[2])).len();
        let (sparkles, lit) =
            (frames.windows(3).map(sparkling).sum::<usize>(), frames.iter().map(Dots::len).sum::<usize>());
        assert!(sparkles * 200 < lit, "{file}: {sparkles} of {lit} dots sparkle");
    }
}

#[test]
#[ignore = "needs the public models"]
fn each_mesh_has_its_health() {
    let text = std::fs::read_to_string(folder().join("../cases/health.tsv")).unwrap();
    let rows = Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.split('\t'))));
    assert!(rows.len() > 10);
    for row in &rows[1..] {
        let output =
            wirebird().args(["info", "--check", "--json"]).arg(folder().join("..").join(row[0])).output().unwrap();
        let health = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["health"];
        for (key, expected) in rows[0].iter().zip(row).skip(1) {
            let (found, expected) = (health[key].as_f64(), expected.parse::<f64>().ok());
            assert!(
                found.zip(expected).map_or(found == expected, |(a, b)| (a - b).abs() <= 1e-5 * b),
                "{}: {key} {health}",
                row[0]
            );
        }
        assert_eq!(output.status.code(), Some(if health["volume"].is_null() { 3 } else { 0 }));
    }
}
