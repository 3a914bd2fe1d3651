//! Form in one bit: shading, valleys, clouds, holes and the fit, against shapes whose answers are known.

use std::f64::consts::TAU;

use crate::support::meshes::Shape;
use crate::support::picture::{Dots, around, braille_dots, braille_frames, enclosed, extent, pieces};
use crate::support::player::play;
use crate::support::rendering::{FRONT, dots, render};
use crate::support::{Folder, text};

/// The lit share of a square of the picture.
fn tone(dots: &Dots, (left, top): (i32, i32), side: i32) -> f64 {
    (0..side * side).filter(|at| dots.contains(&(left + at % side, top + at / side))).count() as f64
        / f64::from(side * side)
}

/// The dots that are well inside the outline.
fn inner(dots: &Dots) -> Dots {
    let inside = enclosed(dots);
    dots.iter().copied().filter(|&dot| around(dot).flat_map(around).all(|near| inside.contains(&near))).collect()
}

fn sphere([u, v, _]: [f64; 3]) -> [f64; 3] {
    let (height, (sin, cos)) = (2.0 * v - 1.0, (TAU * u).sin_cos());
    [cos * (1.0 - height * height).sqrt(), height, sin * (1.0 - height * height).sqrt()]
}

#[test]
fn a_sphere_is_shaded_by_lamberts_law_as_a_mesh_and_as_a_cloud() {
    for (shape, most_error) in [(Shape::ball(100, |_| 1.0), 0.07), (Shape::cloud(100_000, sphere), 0.12)] {
        let drawn = dots(&shape, &format!("{FRONT} --projection ortho --style solid --size 100x50"));
        let [left, top, right, _] = extent(&drawn);
        let radius = f64::from(right - left) / 2.0;
        for (column, row) in
            (-3..=3).flat_map(|column| (-3..=3).map(move |row| (column, row))).filter(|(x, y)| x * x + y * y < 13)
        {
            let [x, y] = [column, row].map(|step| 0.23 * f64::from(step));
            let lambert = ((-24.0 * x - 42.0 * y + 42.0 * (1.0 - x * x - y * y).sqrt()) / 64.0).max(0.0);
            let corner = (left + (radius * (1.0 + x)) as i32 - 4, top + (radius * (1.0 + y)) as i32 - 4);
            let (found, expected) = (tone(&drawn, corner, 8), 0.055 + 0.727 * lambert * lambert);
            assert!((found - expected).abs() < most_error, "at {x}, {y}: {found}, not {expected}");
        }
        assert!(enclosed(&drawn).len() as f64 > 3.1 * radius * radius, "the dark side is open");
    }
}

#[test]
fn a_flat_face_has_one_tone_in_perspective_and_a_still_camera_changes_nothing() {
    let frames = braille_frames(&render(&Shape::cube(), "--yaw -12 --pitch 8 --spin 0 --style solid --frames 3"), 24);
    let tones = [(56, 28), (80, 28), (56, 60), (80, 60)].map(|corner| tone(&frames[0], corner, 8));
    assert!(tones[0] > 0.2 && tones.iter().all(|&tone| tone == tones[0]) && frames[0] == frames[2], "{tones:?}");
}

#[test]
fn a_groove_is_drawn_and_a_plain_ball_has_no_inner_line() {
    for size in ["80x24", "200x60"] {
        let turning = format!("--style outline --size {size} --spin 500 --frames 6");
        let frames = |shape: &Shape| braille_frames(&render(shape, &turning), size[size.len() - 2..].parse().unwrap());
        assert!(frames(&Shape::ball(100, |_| 1.0)).iter().all(|frame| inner(frame).is_empty()));
        for width in [0.07, 0.15] {
            for frame in frames(&Shape::ball(100, |height| 1.0 - 0.06 * (-(height / width).powi(2)).exp())) {
                let ([left, _, right, _], inner) = (extent(&frame), inner(&frame));
                let columns = Dots::from_iter(inner.iter().map(|dot| (dot.0, 0))).len();
                assert!(
                    columns as i32 * 10 > 6 * (right - left) && inner.len() < 2 * columns,
                    "{size}, {width}: {columns}"
                );
            }
        }
    }
}

#[test]
fn a_cloud_on_a_surface_is_outlined_and_any_other_stays_dots() {
    let ball = Shape::cloud(20_000, sphere);
    let outline = dots(&ball, "");
    assert!(pieces(&outline).len() == 1 && inner(&outline).is_empty() && enclosed(&outline).len() > 5000);
    assert!(dots(&ball, "--style wire").len() > 5000);
    let trajectory = Shape::cloud(20_000, |[t, ..]| [(40.0 * t).cos(), 3.0 * t, (40.0 * t).sin()]);
    let lorenz = |&[x, y, z]: &[f64; 3]| {
        Some([x + 0.05 * (y - x), y + 0.005 * (x * (28.0 - z) - y), z + 0.005 * (x * y - 8.0 / 3.0 * z)])
    };
    let attractor =
        Shape { points: std::iter::successors(Some([1.0; 3]), lorenz).take(40_000).collect(), faces: Vec::new() };
    let sweep = Shape::cloud(30_000, |[turn, beam, _]| {
        let ((sin, cos), rise) = ((TAU * turn).sin_cos(), ((16.0 * beam).floor() - 8.0) * 0.035);
        [cos, rise, sin].map(|along| along * (20.0 / sin.abs().max(cos.abs())).min(1.7 / (-rise).max(1e-9)))
    });
    for shape in
        [Shape::cloud(20_000, |at| at), Shape::cloud(20_000, |[x, y, _]| [x, y, 0.0]), attractor, trajectory, sweep]
    {
        assert!(dots(&shape, "--style outline").is_subset(&dots(&shape, "--style wire")));
        assert_eq!(dots(&shape, ""), dots(&shape, "--style outline"));
    }
}

/// 100 by 100 by 1.6, with a round hole 1 across in its middle.
fn board() -> Shape {
    Shape::wrapped(32, 4, |u, v| {
        let (corner, (sin, cos)) = ((4.0 * v / TAU).round() as u32, u.sin_cos());
        let reach = if corner < 2 { 0.5 } else { 50.0 / sin.abs().max(cos.abs()) };
        [reach * cos, if corner % 3 == 0 { 0.8 } else { -0.8 }, reach * sin]
    })
}

#[test]
fn no_hole_vanishes_at_any_angle() {
    let folder = Folder::with("a.stl", board().binary_stl());
    for pitch in [15, 40, 90, -60] {
        for style in ["auto", "outline"] {
            let flags = format!("--pitch {pitch} --style {style} --spin 370 --frames 25");
            for frame in braille_frames(&folder.text(&format!("render a.stl --up y {flags}")), 24) {
                assert!(pieces(&frame).len() >= 2 || pitch == 15 && !inner(&frame).is_empty(), "{flags}");
            }
        }
    }
    for frame in braille_frames(&text("render tests/data/plate-six-holes.stl --pitch 45 --spin 370 --frames 25"), 24) {
        let blotted = Dots::from_iter(frame.iter().copied().flat_map(around));
        assert!(pieces(&blotted).len() >= 4 && pieces(&frame).len() >= 7);
    }
    let solid = dots(&board(), "--pitch 60 --style solid");
    assert!(solid.iter().any(|&(x, y)| (x - 80).abs() < 4 && (y - 42).abs() < 12 && tone(&solid, (x, y), 2) == 1.0));
}

#[test]
fn strays_and_ground_are_left_outside_but_real_parts_are_not() {
    let ring = || Shape::torus(48, 24, 0.3).moved(|[x, y, z]| [x, z, y]);
    let block = |size: [f64; 3], at: [f64; 3]| {
        Shape::cube().moved(|point| [0, 1, 2].map(|axis| point[axis] * size[axis] + at[axis]))
    };
    let height = |shape: &Shape, flags: &str| {
        let [_, top, _, bottom] = extent(&dots(shape, &format!("{FRONT} --style outline --projection ortho {flags}")));
        bottom - top
    };
    let sliver =
        Shape { points: vec![[900.0, 0.0, 0.0], [900.1, 0.0, 0.0], [900.0, 0.1, 0.0]], faces: vec![vec![0, 1, 2]] };
    let ground = Shape {
        points: [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, z]| [80.0 * x, -1.3, 80.0 * z]).into(),
        faces: vec![vec![0, 1, 2, 3]],
    };
    let floaters = Shape::cloud(3000, sphere).and(Shape::cloud(9, |at| at.map(|along| 100.0 + 900.0 * along)));
    for shape in [ring().and(sliver), ring().and(ground), floaters] {
        assert!(height(&shape, "") > 85);
        assert!(dots(&shape, "--fit all") != dots(&shape, ""));
    }
    for shape in [
        ring().and(block([0.01, 4.0, 0.01], [0.0, 5.2, 0.0])),
        ring().and(block([0.04; 3], [6.0, 0.0, 0.0])),
        ring().and(block([9.0, 20.0, 0.001], [0.0, 0.0, -0.3])),
    ] {
        assert_eq!(dots(&shape, ""), dots(&shape, "--fit all"));
    }
    let folder = Folder::with("a.obj", ring().and(block([0.001; 3], [500.0, 0.0, 0.0])).obj());
    assert_eq!(folder.info("a.obj")["bounds"]["max"][0], 500.001);
    let mut terminal = play(&folder.path("a.obj").display().to_string());
    terminal.until_shown("more outside");
    terminal.press("w");
    terminal.until("all in frame", |terminal| !terminal.screen().contains("more outside"));
}

#[test]
fn a_model_grows_with_the_window_unless_a_resolution_is_given_and_a_scene_does_not() {
    let height = |picture: String| extent(&braille_dots(&picture))[3] - extent(&braille_dots(&picture))[1];
    assert!(height(render(&Shape::cube(), "--size 300x100")) > 330);
    assert!(height(render(&Shape::cube(), "--size 300x100 --resolution 320x256")) < 256);
    assert!(height(text("render ball --size 300x100")) < 256);
}
