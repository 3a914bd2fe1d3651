//! The first picture of a scan, and what `auto` leaves out of a crowded or noisy mesh.

use std::f64::consts::TAU;
use std::fmt::Write;

use crate::support::Folder;
use crate::support::colors::{ColorScreen, dominant_channel};
use crate::support::meshes::Shape;
use crate::support::player::play;
use crate::support::rendering::dots;
use crate::support::samples::block;

/// A repeatable number from 0 to 1.
fn noise(seed: f64) -> f64 {
    ((seed * 12.9898).sin() * 43_758.545).rem_euclid(1.0)
}

/// A cloud of points, each of which `place` makes from three numbers between 0 and 1.
fn cloud(place: impl Fn([f64; 3]) -> [f64; 3]) -> Folder {
    let mut text = String::new();
    for index in 0..12_000 {
        let [x, y, z] = place([0.1, 0.4, 0.7].map(|phase| noise(f64::from(index) + phase)));
        writeln!(text, "{x} {y} {z}").unwrap();
    }
    Folder::with("scan.xyz", text)
}

fn terrain([u, v, _]: [f64; 3]) -> [f64; 3] {
    [200.0 * u, 150.0 * v, 10.0 + 5.0 * (9.0 * u).sin() + 5.0 * (7.0 * v).cos()]
}

/// A floor of 6 by 4 metres with z up, two walls that are 2.5 high, and a table.
fn room([u, v, which]: [f64; 3]) -> [f64; 3] {
    match (which * 10.0) as u32 {
        0..5 => [6.0 * u, 4.0 * v, 0.0],
        5..7 => [6.0 * u, 4.0, 2.5 * v],
        7..9 => [0.0, 4.0 * u, 2.5 * v],
        _ => [2.0 + u, 1.0 + v, 0.8],
    }
}

fn highest_in_legend(folder: &Folder, flags: &str) -> f64 {
    let legend = ColorScreen::of(folder, &format!("scan.xyz {flags}")).legend();
    assert!(legend.starts_with(" height"), "{legend}");
    legend.split_whitespace().last().unwrap().parse().unwrap()
}

#[test]
fn a_terrain_and_a_room_are_coloured_by_height_along_the_axis_that_is_found() {
    assert!((18.0..20.1).contains(&highest_in_legend(&cloud(terrain), "")));
    assert!((2.2..2.6).contains(&highest_in_legend(&cloud(room), "")));
    let y_up = cloud(|numbers| {
        let [x, y, z] = room(numbers);
        [x, z, y]
    });
    assert!((2.2..2.6).contains(&highest_in_legend(&y_up, "")));
}

#[test]
fn a_guessed_up_axis_is_named_and_the_flag_overrides_it() {
    let folder = cloud(terrain);
    play(&folder.path("scan.xyz").display().to_string()).until_shown("up z (guessed)");
    assert!(highest_in_legend(&folder, "--up x") > 190.0);
}

#[test]
fn an_object_a_volume_a_plot_and_a_path_stay_line_drawings() {
    let ball = |[u, v, _]: [f64; 3]| {
        let height = 2.0 * v - 1.0;
        let radius = (1.0 - height * height).sqrt();
        [radius * (TAU * u).cos(), radius * (TAU * u).sin(), height]
    };
    for (name, folder) in [
        ("ball", cloud(|numbers| ball(numbers).map(|coordinate| 2.0 * coordinate))),
        ("pebble", cloud(|numbers| std::array::from_fn(|axis| ball(numbers)[axis] * [60.0, 40.0, 15.0][axis]))),
        ("volume", cloud(|[u, v, w]| [6.0 * u, 4.0 * v, 2.5 * w])),
        ("plot", cloud(|[u, v, _]| [100.0 * u, 80.0 * v, 0.0])),
        ("path", cloud(|[u, _, _]| [50.0 * (TAU * u).cos(), 50.0 * (TAU * u).sin(), 5.0 * u])),
    ] {
        assert!(ColorScreen::of(&folder, "scan.xyz").fills().is_empty(), "{name}");
    }
}

#[test]
fn a_depth_image_opens_as_its_sensor_saw_it() {
    let mut text = "FIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F U\nWIDTH 160\nHEIGHT 120\nDATA ascii\n".to_owned();
    for pixel in 0..160 * 120 {
        let (column, row) = (pixel % 160, pixel / 160);
        // The top left quarter is red and near, the top right is green, and the bottom is blue.
        let (color, depth) = match (column < 80, row < 60) {
            (true, true) => (0xff_0000, 1.0),
            (false, true) => (0xff00, 3.0),
            (_, false) => (0xff, 2.0),
        };
        let [x, y] = [column - 80, row - 60].map(|offset| f64::from(offset) / 140.0 * depth);
        writeln!(text, "{x} {y} {depth} {color}").unwrap();
    }
    let folder = Folder::with("depth.pcd", text);
    let screen = ColorScreen::of(&folder, "depth.pcd");
    for (column, row, channel) in [(20, 4, 0), (36, 9, 0), (44, 9, 1), (60, 4, 1), (20, 19, 2), (60, 14, 2)] {
        assert_eq!(screen.fill(column, row).and_then(dominant_channel), Some(channel), "{column},{row}");
    }
    assert_ne!(ColorScreen::of(&folder, "depth.pcd --from top").fills(), screen.fills());
}

#[test]
fn auto_thins_a_grille_and_leaves_out_the_creases_of_noise() {
    let slat = |index: u32| block([f64::from(index), 0.0, 0.0], [f64::from(index) + 0.5, 40.0, 1.0]);
    let grille = (1..70).map(slat).fold(slat(0), Shape::and);
    let [auto, outline] = ["", "--style outline"].map(|flags| dots(&grille, flags).len());
    assert!(auto > 300 && 3 * auto < 2 * outline, "{auto} and {outline} dots");

    let rough =
        |point: [f64; 3]| point.map(|along| along * (1.0 + 0.02 * noise(point[0] + 7.0 * point[1] + 31.0 * point[2])));
    let torus = Shape::torus(240, 90, 0.4).moved(rough);
    let scan = Shape { faces: torus.triangles().map(Vec::from).collect(), ..torus };
    let [auto, outline] = ["", "--style outline"].map(|flags| dots(&scan, flags).len());
    assert!(auto > 300 && 2 * auto < outline, "{auto} and {outline} dots");
}

#[test]
fn a_depth_image_without_colours_is_coloured_by_height_if_it_is_of_a_room() {
    for (depth, is_room) in [(4.0, true), (0.7, false)] {
        let mut text = "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH 40\nHEIGHT 30\nDATA ascii\n".to_owned();
        for pixel in 0..40 * 30 {
            let [x, y] = [pixel % 40 - 20, pixel / 40 - 15].map(|offset| f64::from(offset) / 35.0 * depth);
            writeln!(text, "{x} {y} {depth}").unwrap();
        }
        let legend = ColorScreen::of(&Folder::with("depth.pcd", text), "depth.pcd").legend();
        assert_eq!(legend.starts_with(" height"), is_room, "{legend}");
    }
}

#[test]
fn a_terrain_whose_colours_barely_vary_is_coloured_by_height() {
    for (spread, is_by_height) in [(20, true), (100, false)] {
        let points = std::fs::read_to_string(cloud(terrain).path("scan.xyz")).unwrap();
        let row = |(index, point): (usize, &str)| format!("{point} {} 150 150\n", 140 + index % spread);
        let rows: String = points.lines().enumerate().map(row).collect();
        let folder = Folder::with("scan.xyz", format!("x y z red green blue\n{rows}"));
        assert_eq!(ColorScreen::of(&folder, "scan.xyz").legend().starts_with(" height"), is_by_height);
        assert!(!ColorScreen::of(&folder, "scan.xyz --color-by rgb").legend().contains("height"));
    }
}
