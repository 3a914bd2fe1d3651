//! `--against`: distances that are known by construction, the picture, and reloading.

use std::f64::consts::TAU;
use std::fs;

use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::colors::ColorScreen;
use crate::support::meshes::Shape;
use crate::support::picture::braille_dots;
use crate::support::player::play;
use crate::support::samples::block;

fn pair(new: &Shape, old: &Shape) -> Folder {
    let folder = Folder::with("new.obj", new.obj());
    folder.write("old.obj", old.obj());
    folder
}

fn distance(new: &Shape, old: &Shape) -> Value {
    pair(new, old).info("new.obj --against old.obj")["distance"].take()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, share: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() <= share * expected, "{found} is not {expected}");
}

/// The square from 0 to 10 in x and y, in `steps` by `steps` faces.
fn sheet(steps: u32) -> Shape {
    let grid = |side: u32| (0..side).flat_map(move |y| (0..side).map(move |x| (x, y)));
    let at = |step: u32| 10.0 * f64::from(step) / f64::from(steps);
    let face = |(x, y)| [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)].map(|(x, y)| y * (steps + 1) + x).into();
    Shape {
        points: grid(steps + 1).map(|(x, y)| [at(x), at(y), 0.0]).collect(),
        faces: grid(steps).map(face).collect(),
    }
}

fn points(points: &[[f64; 3]]) -> Shape {
    Shape { points: points.into(), faces: Vec::new() }
}

/// A plate of 100 by 100 by 3, with a hole of radius 4 at this x and at y = 0.
fn plate(hole_x: f64) -> Shape {
    Shape::wrapped(32, 4, |u, v| {
        let (sin, cos) = u.sin_cos();
        let corner = (4.0 * v / TAU).round() as u32;
        let z = if corner < 2 { 3.0 } else { 0.0 };
        let reach = 50.0 / sin.abs().max(cos.abs());
        if matches!(corner, 1 | 2) { [reach * cos, reach * sin, z] } else { [hole_x + 4.0 * cos, 4.0 * sin, z] }
    })
}

#[test]
fn two_triangulations_of_one_shape_match_exactly() {
    let tilted = |[x, y, _]: [f64; 3]| [0.8 * x + 3.0, y - 0.1 * x, 0.6 * x + 0.3 * y];
    for [new, old] in [[1, 37], [7, 11]] {
        let folder = pair(&sheet(new).moved(tilted), &sheet(old).moved(tilted));
        let found = &folder.info("new.obj --against old.obj --tolerance 0")["distance"];
        assert_eq!(["mean", "rms", "max", "reverse_max"].map(|key| found[key].as_f64()), [Some(0.0); 4]);
        assert!(folder.text("info new.obj --against old.obj").contains("old.obj: they match"));
    }
}

#[test]
fn means_are_weighted_by_area_and_by_point() {
    // The distance rises evenly from 0 to 2, but most of the vertices are near the low side.
    let ramp = sheet(9).moved(|[x, y, _]| [x * x / 10.0, y, x * x / 50.0]);
    let found = distance(&ramp, &sheet(1));
    assert_near(&found["mean"], 1.0, 1e-4);
    assert_near(&found["rms"], (4.0f64 / 3.0).sqrt(), 1e-4);
    assert_eq!(found["max"], 2.0);

    let found = distance(&points(&[[3.0, 4.0, 1.0], [5.0, 5.0, -1.0], [13.0, 5.0, 4.0]]), &sheet(1));
    assert_near(&found["mean"], 7.0 / 3.0, 1e-5);
    assert_eq!([&found["rms"], &found["max"], &found["at"]], [&json!(3.0), &json!(5.0), &json!([13.0, 5.0, 4.0])]);
}

#[test]
fn the_maximum_is_found_in_the_middle_of_a_triangle() {
    // The point of an acute triangle that is farthest from its corners is the centre of the circle through them.
    let corners = points(&[[8.0, 1.0, 0.0], [0.0, 5.0, 0.0], [0.0, -3.0, 0.0]]);
    let triangle = Shape { faces: vec![vec![0, 1, 2]], ..corners.clone() };
    let found = distance(&triangle, &corners);
    assert_near(&found["max"], 5.0, 2e-5);
    assert_near(&found["at"][0], 3.0, 1e-3);
    assert_eq!(found["reverse_max"], 0.0);
    assert_near(&distance(&corners, &triangle)["reverse_max"], 5.0, 2e-5);
}

#[test]
fn a_slit_that_is_narrower_than_the_samples_is_found() {
    let left = sheet(2).moved(|[x, y, z]| [0.3337 * x, y, z]);
    let right = sheet(3).moved(|[x, y, z]| [3.339 + 0.6661 * x, y, z]);
    assert_near(&distance(&sheet(1), &left.and(right))["max"], 0.001, 0.02);
}

#[test]
fn lines_are_measured_along_their_length() {
    let folder = Folder::with("line.obj", "v 0 0 0\nv 9 0 0\nl 1 2\n");
    folder.write("ends.xyz", "0 0 0\n2 0 0\n9 0 0\n");
    let found = &folder.info("line.obj --against ends.xyz")["distance"];
    assert_near(&found["max"], 3.5, 2e-5);
    assert_near(&found["mean"], (1.0 + 3.5 * 3.5) / 9.0, 1e-4);
}

#[test]
fn the_tolerance_counts_removed_material_too() {
    let folder = pair(&sheet(1), &sheet(1).and(block([4.0, 4.0, 0.0], [5.0, 5.0, 0.7])));
    let status = |flags: &str| folder.run(&format!("info new.obj {flags}")).status.code();
    assert_eq!(status("--against old.obj --tolerance 0.7"), Some(0));
    assert_eq!(status("--against old.obj --tolerance 0.69"), Some(3));
    assert_eq!(status("--tolerance 1"), Some(2));
    assert_eq!(status("--against old.obj --tolerance=-1"), Some(2));
    folder.refuses("info new.obj --against gone.obj", &["gone.obj"]);
    folder.refuses("render new.obj --against gone.obj", &["gone.obj"]);
}

#[test]
fn other_origins_and_units_are_pointed_out() {
    let warning = |folder: &Folder, line: &str| String::from_utf8(folder.run(line).stderr).unwrap();
    let moved = pair(&plate(0.0), &plate(0.0).moved(|[x, y, z]| [x + 500.0, y, z]));
    let scaled = |scale: f64| pair(&plate(0.0), &plate(0.0).moved(|point| point.map(|at| at / scale)));
    for line in ["info new.obj --against", "render new.obj --against", "render --together new.obj"] {
        let line = format!("{line} old.obj");
        assert!(warning(&moved, &line).contains("do not overlap"), "{line}");
        assert!(warning(&scaled(25.4), &line).contains("25.4 times"), "{line}");
        assert!(warning(&scaled(1000.0), &line).contains("1000 times"), "{line}");
        assert_eq!(warning(&scaled(2.0), &line), "");
    }
    let aligned = moved.run("info new.obj --against old.obj --align center --tolerance 0");
    assert!(aligned.status.success() && aligned.stderr.is_empty());
}

#[test]
fn a_hole_that_has_moved_by_a_hundredth_is_plain() {
    let folder = pair(&plate(21.0), &plate(20.0));
    let found = &folder.info("new.obj --against old.obj")["distance"];
    assert_near(&found["max"], 1.0, 0.01);
    for view in ["", "--from top"] {
        let screen = ColorScreen::of(&folder, &format!("new.obj --against old.obj --up z {view}"));
        assert!(screen.legend().trim_start().starts_with("distance 0"), "{}", screen.legend());
        // The upper half of the ramp is green or yellow, and the rest of the plate is purple.
        let is_high = |[_, green, blue]: [u8; 3]| green > blue;
        let count = screen.fills().into_iter().filter(|&color| is_high(color)).count();
        assert!((2..60).contains(&count), "{count} cells stand out {view}");
    }
}

#[test]
fn removed_material_is_in_the_picture() {
    let cube = block([0.0; 3], [4.0; 3]);
    let folder = pair(&cube, &cube.clone().and(block([20.0, 0.0, 0.0], [24.0, 4.0, 4.0])));
    let dots = braille_dots(&folder.text("render new.obj --against old.obj --from front"));
    assert!(dots.iter().any(|&(x, _)| x < 30) && dots.iter().any(|&(x, _)| x > 130));
    assert!(!dots.iter().any(|&(x, _)| (50..110).contains(&x)));
    let [alone, compared] = ["new.obj", "new.obj --against old.obj"].map(|line| folder.info(line));
    assert!(["size", "triangles", "tree"].iter().all(|key| alone[key] == compared[key]));
}

#[test]
fn an_export_does_not_overwrite_the_reference() {
    let folder = Folder::with("new.obj", sheet(1).obj());
    let reference = folder.write("old.txt", "0 0 0\n1 1 1\n");
    assert_eq!(folder.run("render new.obj --against old.txt -o old.txt").status.code(), Some(2));
    assert_eq!(fs::read_to_string(reference).unwrap(), "0 0 0\n1 1 1\n");
}

#[test]
fn both_files_reload_in_every_arrangement() {
    for flags in ["", "--sequence", "--watch"] {
        let raised = |height: f64| sheet(1).moved(|[x, y, _]| [x, y, height]);
        let folder = pair(&raised(0.125), &raised(0.0));
        let save = |name: &str, height| fs::rename(folder.write(".new", raised(height).obj()), folder.path(name));
        let [new, old] = ["new.obj", "old.obj"].map(|name| folder.path(name).display().to_string());
        let mut terminal = play(&format!("--paused {new} --against {old} {flags}"));
        terminal.until_shown("differs by 0.125");
        save("new.obj", 0.0625).unwrap();
        terminal.until_shown("differs by 0.0625");
        save("old.obj", 0.0625).unwrap();
        terminal.until_shown("matches old.obj");
    }
}

#[test]
fn the_frames_of_a_sequence_share_the_reference_and_the_range() {
    let folder = Folder::with("goal.obj", sheet(1).obj());
    for (name, height) in [("1.obj", 2.0), ("2.obj", 0.5)] {
        folder.write(name, sheet(1).moved(|[x, y, _]| [x, y, height]).obj());
    }
    let frame =
        |time: f64| ColorScreen::of(&folder, &format!("1.obj 2.obj --sequence=1 --against goal.obj --time {time}"));
    let [first, second] = [0.0, 1.5].map(frame);
    assert!(first.legend().trim_end().ends_with(" 2") && first.legend() == second.legend(), "{}", second.legend());
    assert_ne!(first.fills(), second.fills());
}

#[test]
fn a_legend_is_true_of_a_frame_that_exceeds_the_first_and_the_last() {
    for (ends, expected) in [(0.0, " 5"), (1.0, " > 1")] {
        let folder = Folder::with("goal.obj", sheet(1).obj());
        for (name, height) in [("1.obj", ends), ("2.obj", 5.0), ("3.obj", ends)] {
            folder.write(name, sheet(1).moved(|[x, y, _]| [x, y, height]).obj());
        }
        let frames = ["1.obj", "2.obj", "3.obj"].map(|name| folder.path(name).display().to_string()).join(" ");
        let mut terminal =
            play(&format!("--paused --sequence=1 {frames} --against {}", folder.path("goal.obj").display()));
        terminal.until_shown("distance 0");
        terminal.press(".");
        terminal.until_shown("2.obj");
        terminal.until(expected, |terminal| {
            terminal.screen().lines().any(|line| line.contains("distance 0") && line.trim_end().ends_with(expected))
        });
    }
}

#[test]
fn a_legend_tells_a_match_from_removed_material() {
    let legend = |old: &Shape| ColorScreen::of(&pair(&sheet(1), old), "new.obj --against old.obj").legend();
    assert!(legend(&sheet(3)).trim_end().ends_with(" 0  matches"));
    assert!(legend(&sheet(1).and(block([4.0, 4.0, 0.0], [5.0, 5.0, 3.0]))).trim_end().ends_with(" 0  differs by 3"));
}

#[test]
fn the_difference_is_said_to_be_of_the_whole_model_while_one_part_is_shown() {
    let model = |lid: u32| format!("v 0 0 0\nv 9 0 0\nv 0 9 0\nv 0 0 {lid}\no base\nf 1 2 3\no lid\nf 1 2 4\n");
    let folder = Folder::with("new.obj", model(7));
    let old = folder.write("old.obj", model(5));
    play(&format!("{} --against {} --only base", folder.path("new.obj").display(), old.display()))
        .until_shown("whole model differs by 2");
}

#[test]
fn the_outline_of_a_cut_has_the_colours_of_its_distances() {
    let folder = pair(&block([0.0; 3], [12.0, 10.0, 10.0]), &block([0.0; 3], [10.0; 3]));
    let image = folder.text("render new.obj --against old.obj --section z --from front --format ansi");
    let screen = ColorScreen::of(&folder, "new.obj --against old.obj --section z --from front");
    let yellow_columns: Vec<_> = (0..80)
        .filter(|&column| screen.ink(column, 6).is_some_and(|[_, green, blue]| green > 2 * blue.min(127)))
        .collect();
    assert!(!yellow_columns.is_empty() && yellow_columns.iter().all(|&column| column > 55), "{image}");
    assert!((0..25).any(|column| screen.ink(column, 6).is_some()), "{image}");
}
