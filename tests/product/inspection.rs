//! Size, sides, sections, health and parts, on shapes whose answers are known.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::meshes::Shape;
use crate::support::picture::{Dots, braille_dots, braille_frames, extent, plane_dots, planes};
use crate::support::player::{play, until_picture};
use crate::support::rendering::{dots, render};
use crate::support::samples::block;
use crate::support::{Folder, run, succeeded, text};

const CAVITY: &str = "tests/data/hidden-cavity.stl";

fn health(obj: String) -> (Value, Option<i32>) {
    let output = Folder::with("a.obj", obj).run("info --check --json a.obj");
    (serde_json::from_slice::<Value>(&output.stdout).unwrap()["health"].take(), output.status.code())
}

#[test]
fn each_kind_of_fault_is_counted_and_only_a_solid_exits_0() {
    let sound = || block([0.0; 3], [1.0, 2.0, 3.0]);
    let changed = |change: fn(&mut Vec<Vec<u32>>)| {
        let mut shape = sound();
        change(&mut shape.faces);
        shape
    };
    for (shape, [open, nonmanifold, flipped, degenerate, shells], volume) in [
        (sound(), [0, 0, 0, 0, 1], json!(6.0)),
        (changed(|faces| faces.iter_mut().for_each(|face| face.reverse())), [0, 0, 0, 0, 1], json!(-6.0)),
        (changed(|faces| _ = faces.pop()), [4, 0, 0, 0, 1], Value::Null),
        (changed(|faces| faces[0].reverse()), [0, 0, 4, 0, 1], Value::Null),
        (changed(|faces| faces.push(vec![0, 0, 1])), [0, 0, 0, 1, 1], json!(6.0)),
        (sound().and(block([1.0, 2.0, 0.0], [2.0, 3.0, 3.0])), [0, 1, 0, 0, 1], Value::Null),
        (sound().and(block([5.0; 3], [6.0; 3])), [0, 0, 0, 0, 2], json!(7.0)),
    ] {
        let (found, status) = health(shape.obj());
        let counts = ["open_edges", "nonmanifold_edges", "flipped_edges", "degenerate_triangles", "shells"]
            .map(|key| found[key].clone());
        assert_eq!(
            (json!(counts), &found["volume"]),
            (json!([open, nonmanifold, flipped, degenerate, shells]), &volume)
        );
        assert_eq!(status, Some(if volume.as_f64() > Some(0.0) { 0 } else { 3 }));
    }
    assert_eq!(health(sound().obj()).0["area"], 22.0);
    assert!(Folder::with("a.obj", sound().obj()).info("a.obj")["health"].is_null());
}

#[test]
fn a_gap_is_a_gap_down_to_a_ten_millionth() {
    for (gap, open_edges) in [(1e-5, 4), (3e-7, 4), (3e-8, 0)] {
        let mut shape = block([0.0; 3], [1.0; 3]).and(Shape { points: vec![[0.0, gap, 0.0]], faces: Vec::new() });
        shape.faces[0][0] = 8;
        let obj = Vec::from_iter(
            shape
                .obj()
                .lines()
                .enumerate()
                .map(|(line, text)| if line == 8 { format!("v 0 {gap:e} 0") } else { text.into() }),
        );
        assert_eq!(health(obj.join("\n")).0["open_edges"], open_edges, "{gap}");
    }
}

#[test]
fn one_missing_triangle_is_ringed_from_any_side() {
    let mut ring = Shape::torus(400, 200, 0.4);
    ring.faces[30_100].pop();
    let folder = Folder::with("a.stl", ring.binary_stl());
    for side in ["front", "back", "top", "bottom"] {
        let [plain, marked] =
            ["", "--defects"].map(|flag| braille_dots(&folder.text(&format!("render a.stl --from {side} {flag}"))));
        let added = &marked - &plain;
        let [left, top, right, bottom] = extent(&added);
        assert!(added.len() > 15 && right - left <= 12 && bottom - top <= 12, "{side}");
    }
}

#[test]
fn each_side_is_square_on_and_any_axis_can_be_up() {
    let shape = block([0.0; 3], [1.0, 2.0, 4.0]);
    for (flags, aspect) in
        [("front", 0.5), ("back", 0.5), ("right", 2.0), ("top", 0.25), ("front --up x", 2.0), ("front --up -z", 0.25)]
    {
        let drawn = dots(&shape, &format!("--from {flags} --start 50"));
        let [left, top, right, bottom] = extent(&drawn);
        assert!((f64::from(right - left) / f64::from(bottom - top) / aspect - 1.0).abs() < 0.06, "{flags}");
        assert_eq!(drawn.len() as i32, 2 * (right - left + bottom - top), "{flags}");
    }
    // A knob on the +x side, which is on the right from the front.
    let knobbed = block([-1.0; 3], [1.0; 3]).and(block([1.0, -0.2, -0.2], [1.5, 0.2, 0.2]));
    let [right, left] = ["right", "left"].map(|side| dots(&knobbed, &format!("--from {side} --style hidden")).len());
    assert!(right > left + 40);
}

/// Whether there is hatching about a point, given as shares of the drawing's width and height.
fn is_hatched(dots: &Dots, across: f64, down: f64) -> bool {
    let [left, top, right, bottom] = extent(dots);
    let (x, y) = (left + (across * f64::from(right - left)) as i32, top + (down * f64::from(bottom - top)) as i32);
    (x - 2..x + 2).filter(|&x| dots.contains(&(x, y))).count() == 1
}

#[test]
fn cut_material_is_hatched_and_hollows_and_open_meshes_are_not() {
    let mut cavity = block([-1.0; 3], [1.0; 3]);
    cavity.faces.iter_mut().for_each(|face| face.reverse());
    let hollow = || block([-2.0; 3], [2.0; 3]).and(cavity.clone());
    let unwound = Shape::cube().and(Shape::cube().moved(|at| at.map(|along| 2.0 * along)));
    for (shape, style) in [(hollow(), "auto"), (hollow(), "wire"), (hollow(), "solid"), (unwound, "outline")] {
        let cut = dots(&shape, &format!("--from front --section z --style {style}"));
        assert!(is_hatched(&cut, 0.12, 0.5) && is_hatched(&cut, 0.5, 0.88), "{style}");
        assert!(style == "solid" || !is_hatched(&cut, 0.5, 0.5), "{style}");
    }
    assert!(is_hatched(&dots(&hollow(), "--from front --section z=1.5"), 0.5, 0.5));
    assert!(is_hatched(&dots(&hollow(), "--from back --section z=-2"), 0.5, 0.5));
    assert!(!is_hatched(&dots(&hollow(), "--from front --section z=3"), 0.12, 0.5));
    let overlapping = block([0.0; 3], [2.0, 1.0, 1.0]).and(block([1.0, 0.1, 0.1], [3.0, 0.9, 0.9]));
    assert!(is_hatched(&dots(&overlapping, "--from front --section z"), 0.5, 0.5));
    let mut cup = block([0.0; 3], [1.0; 3]);
    cup.faces.remove(1);
    assert!(!is_hatched(&dots(&cup, "--from front --section z"), 0.5, 0.5));
    // Most of its loops are out of view, and yet the window is full of hatching.
    let ball = Shape::ball(120, |_| 1.0);
    assert_eq!(dots(&ball, "--from front --section z=0.1 --zoom 6").len(), 160 * 96 / 4);
    assert_snapshot!(text(&format!("render {CAVITY} --section y --spin 0 --size 60x20")));
}

#[test]
fn figures_are_whole_apart_and_inside_at_every_angle_and_size() {
    let shape = block([0.0; 3], [120.0, 80.0, 3.0]);
    for (size, rows, flags) in [
        ("80x24", 24, ""),
        ("30x10", 10, ""),
        ("80x24", 24, "--zoom 5"),
        ("80x24", 24, "--from top"),
        ("80x24", 24, "--view amiga"),
    ] {
        let frames = render(
            &shape,
            &format!(
                "--dimensions --size {size} --frames 60 {flags} {}",
                if flags == "--from top" { "" } else { "--spin 300" }
            ),
        );
        for frame in Vec::from_iter(frames.lines()).chunks(rows).map(|lines| lines.join("\n")) {
            assert!(["x 120", "y 80", "z 3"].iter().all(|figure| frame.contains(figure)), "{flags}\n{frame}");
        }
    }
    assert_snapshot!(text("render tests/data/plate-six-holes.stl --dimensions"));
    let [wide, wider] = [120.0, 120.01].map(|x| {
        Folder::with("a.obj", block([0.0; 3], [x, 80.0, 3.0]).obj()).run("render a.obj --dimensions --format pbm")
    });
    let [wide, wider] = [wide, wider].map(|output| plane_dots(planes(&succeeded(output))[0]));
    assert!((&wide ^ &wider).len() > 60, "images have figures too");
    assert_eq!(run("render --section w").status.code(), Some(2));
}

#[test]
fn square_on_the_depth_is_at_a_corner_of_the_box_and_the_axes_stand_clear_of_it() {
    for (high, flags) in [
        ([40.0, 20.0, 30.0], "--from front --section x"),
        ([40.0, 20.0, 30.0], "--from back"),
        ([120.0, 3.0, 30.0], "--from front"),
        ([3.0, 120.0, 30.0], "--from front"),
    ] {
        let frame = render(&block([0.0; 3], high), &format!("--dimensions {flags}"));
        let rows = Vec::from_iter(frame.lines().map(|row| Vec::from_iter(row.chars())));
        // The axes are in the last rows, and an empty column parts them from all else.
        let mut gaps = (0..14).filter(|&x| rows[17..].iter().all(|row| row[x] == ' '));
        let has_axes =
            |gap: usize| ['x', 'y'].iter().all(|name| rows[17..].iter().any(|row| row[..gap].contains(name)));
        assert!(gaps.any(has_axes), "{frame}");
        let figure = rows.iter().enumerate().find_map(|(y, row)| Some((row.iter().position(|&c| c == 'z')?, y)));
        let (x, y) = figure.unwrap();
        assert!(rows[y + 1][x - 2..x + 2].iter().any(|&c| c != ' '), "no leader:\n{frame}");
    }
    assert_snapshot!(text(&format!("render {CAVITY} --from front --section x --dimensions")));
}

/// A table top on a leg, of two groups in one object, and a separate die.
fn table(die: f64) -> String {
    let shape = block([0.0, 2.0, 0.0], [4.0, 2.5, 3.0])
        .and(block([1.0, 0.0, 1.0], [2.0, 2.0, 2.0]))
        .and(block([5.0, 0.0, 0.0], [5.0 + die, die, die]));
    let names = [(24, "o table\ng top\n"), (30, "g Leg é\n"), (36, "o die\n")];
    shape
        .obj()
        .lines()
        .enumerate()
        .map(|(at, line)| format!("{}{line}\n", names.iter().find(|name| name.0 == at).map_or("", |name| name.1)))
        .collect()
}

#[test]
fn groups_are_parts_that_add_no_seams_and_can_be_shown_alone() {
    let folder = Folder::with("a.obj", table(1.0));
    let tree = json!([{"name": "table", "parent": null}, {"name": "top", "parent": 0}, {"name": "Leg é", "parent": 0}, {"name": "die", "parent": null}]);
    assert_eq!((&folder.info("a.obj")["tree"], &folder.info("a.obj")["parts"]), (&tree, &json!(1)));
    assert_eq!(folder.text("render a.obj --only DIE"), render(&block([0.0; 3], [1.0; 3]), ""));
    assert_eq!(folder.text("render a.obj --only table --only die"), folder.text("render a.obj"));
    folder.refuses("render a.obj --only chair", &["`chair`", "`top`"]);

    let ring = Shape::torus(60, 30, 0.4);
    let grouped =
        String::from_iter(ring.obj().lines().enumerate().map(|(at, line)| format!("g g{}\n{line}\n", at / 100)));
    assert_eq!(Folder::with("a.obj", grouped).text("render a.obj"), render(&ring, ""));
    let [head, bird] = ["--only head", ""]
        .map(|flags| braille_frames(&text(&format!("render --view amiga --size 160x64 {flags}")), 64).remove(0));
    assert!(head.len() > 20 && head.len() < bird.len() / 2);
}

#[test]
fn the_keys_inspect_a_part_and_all_of_it_survives_a_reload() {
    let folder = Folder::with("a.obj", table(1.0));
    let path = folder.path("a.obj").display().to_string();
    let mut terminal = play(&format!("--paused {path}"));
    terminal.until_shown("6 × 2.5 × 3");
    for (keys, flags) in [
        ("F", "--from front"),
        ("F", "--from back"),
        ("TXX{", "--from top --section y=1.2"),
        ("r", "--section y=1.2"),
        ("XXudo", "--up z --dimensions --projection ortho"),
    ] {
        terminal.press(keys);
        until_picture(&mut terminal, &format!("{path} {flags}"));
    }
    terminal.press("uuuuudoi");
    terminal.until_shown("a closed solid, 3 shells");
    terminal.press("\x1b[Z");
    terminal.until_shown("1 × 1 × 1");
    terminal.press("\rXe");
    terminal.until_shown("only die");
    folder.write("a.obj", table(2.0));
    terminal.until_shown("  2 × 2 × 2");
    terminal.until("the rest", |terminal| {
        [">die", "cut x=6", "no defects"].iter().all(|text| terminal.screen().contains(text))
    });
}

#[test]
fn the_panel_scrolls_through_ten_thousand_parts() {
    let obj = String::from_iter(
        (0..10_000).map(|at| format!("o tile{at}\nv {at} 0 0\nv {at} 900 0\nv {at}.5 0 900\nf -1 -2 -3\n")),
    );
    let folder = Folder::with("a.obj", obj);
    let mut terminal = play(&format!("--paused {}", folder.path("a.obj").display()));
    terminal.until_frames(1);
    terminal.until_shown("paused");
    terminal.press("\t".repeat(300));
    terminal.until_shown(">tile299");
}
