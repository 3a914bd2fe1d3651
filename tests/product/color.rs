//! Colouring by data, and the colours of overlays.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::support::colors::{ColorScreen, Rgb, dominant_channel};
use crate::support::meshes::Shape;
use crate::support::player::play;
use crate::support::pty::{Terminal, command};
use crate::support::samples::{arm, block};
use crate::support::{Folder, WIREBIRD, succeeded};

const RED: usize = 0;
const GREEN: usize = 1;
const BLUE: usize = 2;

/// A PLY file whose vertices have x, y, z and then the `properties`, each of which is a type and a name.
fn ply(properties: &[&str], vertices: &[String], faces: &[[usize; 4]]) -> String {
    let mut text = format!("ply\nformat ascii 1.0\nelement vertex {}\n", vertices.len());
    for property in ["float x", "float y", "float z"].iter().chain(properties) {
        writeln!(text, "property {property}").unwrap();
    }
    writeln!(text, "element face {}\nproperty list uchar int vertex_indices\nend_header", faces.len()).unwrap();
    writeln!(text, "{}", vertices.join("\n")).unwrap();
    for [a, b, c, d] in faces {
        writeln!(text, "4 {a} {b} {c} {d}").unwrap();
    }
    text
}

const CHANNELS: [&str; 3] = ["uchar red", "uchar green", "uchar blue"];

/// A unit square of `side` by `side` quads, each with vertices of its own. `values` is given a quad's middle.
fn tiles(side: usize, properties: &[&str], values: impl Fn(f64, f64) -> String) -> String {
    let mut vertices = Vec::new();
    for tile in 0..side * side {
        let place =
            |right: f64, up: f64| [(tile % side) as f64 + right, (tile / side) as f64 + up].map(|n| n / side as f64);
        let [middle_x, middle_y] = place(0.5, 0.5);
        for [x, y] in [place(0.0, 0.0), place(1.0, 0.0), place(1.0, 1.0), place(0.0, 1.0)] {
            vertices.push(format!("{x} {y} 0 {}", values(middle_x, middle_y)));
        }
    }
    ply(
        properties,
        &vertices,
        &Vec::from_iter((0..side * side).map(|tile| [0, 1, 2, 3].map(|corner| 4 * tile + corner))),
    )
}

/// A square whose `temperature` runs from `low` at its left edge to `high` at its right, and which has a `label`.
fn gradient(low: f64, high: f64) -> String {
    let vertices =
        [format!("0 0 0 {low} 3"), format!("1 0 0 {high} 7"), format!("1 1 0 {high} 7"), format!("0 1 0 {low} 3")];
    ply(&["float Temperature", "int label"], &vertices, &[[0, 1, 2, 3]])
}

fn red_and_blue_cloud() -> String {
    let point = |n: usize| {
        format!("{} {} {} {}", n % 120, n / 120, n * 7 % 3, if n % 120 < 60 { "255 0 0" } else { "0 0 255" })
    };
    ply(&CHANNELS, &Vec::from_iter((0..120 * 120).map(point)), &[])
}

#[track_caller]
fn assert_near(found: Rgb, expected: Rgb) {
    // Lighting and 12-bit colour each move a channel by less than a step of 17.
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 30), "{found:?} is not {expected:?}");
}

#[test]
fn faces_keep_their_own_colours_through_welding_and_levels_of_detail() {
    for side in [2, 200] {
        let color = |x: f64, y: f64| {
            if x < 0.5 {
                "255 0 0"
            } else if y < 0.5 {
                "0 255 0"
            } else {
                "0 0 255"
            }
            .to_owned()
        };
        let folder = Folder::with("a.ply", tiles(side, &CHANNELS, color));
        let screen = ColorScreen::of(&folder, "a.ply --color-by RGB --from front");
        for (column, row, expected) in [(37, 9, RED), (37, 14, RED), (42, 14, GREEN), (42, 9, BLUE), (58, 2, BLUE)] {
            assert_eq!(screen.fill(column, row).and_then(dominant_channel), Some(expected), "{side}: {column},{row}");
        }
        assert_eq!(folder.text("render a.ply --color-by rgb"), folder.text("render a.ply"));
        assert_eq!(folder.info("a.ply")["vertices"], (side + 1) * (side + 1));
    }
}

#[test]
fn a_quantity_follows_viridis_and_keeps_its_values_where_a_section_cuts() {
    let folder = Folder::with("a.ply", gradient(20.0, 100.0));
    let whole = ColorScreen::of(&folder, "a.ply --color-by temperature --from front");
    assert!(whole.legend().starts_with(" Temperature 20 ") && whole.legend().trim_end().ends_with(" 100"));
    // The middle of a ramp that leaves out the first eighth is viridis at 0.5625.
    assert_near(whole.fill(40, 12).unwrap(), [0x1f, 0xa0, 0x88]);

    let cut = ColorScreen::of(&folder, "a.ply --color-by temperature --from front --section x=0.7");
    let kept: Vec<_> = (0..80).filter(|&column| cut.fill(column, 12).is_some()).collect();
    assert!((20..35).contains(&kept.len()), "{kept:?}");
    assert!(kept.iter().all(|&column| cut.fill(column, 12) == whole.fill(column, 12)));
}

#[test]
fn a_range_fixes_the_ends_and_a_sequence_shares_one() {
    let folder = Folder::with("1.ply", gradient(0.0, 10.0));
    folder.write("2.ply", gradient(0.0, 500.0));
    let fixed = ColorScreen::of(&folder, "1.ply --color-by temperature --from front --range -50,-40");
    assert!(fixed.legend().contains(" -50 ") && fixed.legend().contains("> -40"), "{}", fixed.legend());
    assert_near(fixed.fill(40, 12).unwrap(), [0xe0, 0xd0, 0x20]);

    let first_frame = ColorScreen::of(&folder, "--sequence 1.ply 2.ply --color-by temperature");
    assert!(first_frame.legend().trim_end().ends_with(" 500"), "{}", first_frame.legend());
}

#[test]
fn classes_get_distinct_colours_with_nothing_between_them() {
    let screen = ColorScreen::of(&Folder::with("a.ply", gradient(0.0, 1.0)), "a.ply --color-by label --from front");
    assert_eq!(BTreeSet::from_iter(screen.fills()).len(), 2);
    assert_eq!(Vec::from_iter(screen.legend().split_whitespace()), ["label", "3", "7"]);
}

#[test]
fn a_wrong_name_gets_the_list() {
    Folder::with("a.ply", gradient(0.0, 1.0))
        .refuses("render a.ply --color-by heat", &["`heat`", "can be coloured by", "Temperature", "label", "height"]);
    Folder::with("a.ply", gradient(0.0, 1.0)).refuses("render a.ply --color-by distance", &["needs `--against MODEL`"]);
}

#[test]
fn only_faces_that_look_down_past_45_degrees_and_are_off_the_bed_overhang() {
    let folder = Folder::with(
        "table.obj",
        block([-1.0, 0.0, -1.0], [1.0, 2.0, 1.0]).and(block([-3.0, 2.0, -3.0], [3.0, 3.0, 3.0])).obj(),
    );
    let from_below = ColorScreen::of(&folder, "table.obj --color-by overhang --from bottom");
    assert_eq!(from_below.fill(26, 12).and_then(dominant_channel), Some(RED));
    assert!(from_below.fill(40, 12).is_some_and(|[red, _, blue]| blue > 2 * red));

    for (flare, overhangs) in [(0.9, false), (1.0, false), (1.1, true)] {
        let funnel = block([-1.0, 0.0, -1.0], [1.0, 1.0, 1.0]).moved(|[x, y, z]| [x * (1.0 + flare * y), y, z]);
        folder.write("funnel.obj", funnel.obj());
        let fills = ColorScreen::of(&folder, "funnel.obj --color-by overhang --pitch -30 --yaw 60").fills();
        assert_eq!(fills.into_iter().any(|color| dominant_channel(color) == Some(RED)), overhangs, "{flare}");
    }
}

#[test]
fn height_follows_the_up_axis_and_parts_are_named() {
    let folder = Folder::with("post.obj", block([0.0, 5.0, 0.0], [2.0, 9.0, 3.0]).obj());
    let screen = ColorScreen::of(&folder, "post.obj --color-by height --from front");
    assert!(screen.legend().starts_with(" height 5 ") && screen.legend().trim_end().ends_with(" 9"));
    assert!(screen.fill(40, 2).unwrap()[GREEN] > screen.fill(40, 20).unwrap()[GREEN] + 100);
    assert!(ColorScreen::of(&folder, "post.obj --color-by height --up z").legend().trim_end().ends_with(" 3"));

    folder.write("two.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\no left\nf 1 3 4\no right\nf 1 2 3\n");
    let screen = ColorScreen::of(&folder, "two.obj --color-by part --from front");
    assert_eq!(Vec::from_iter(screen.legend().split_whitespace()), ["part", "left", "right"]);
    assert_ne!(screen.fill(28, 5).unwrap(), screen.fill(52, 18).unwrap());
}

#[test]
fn a_cloud_with_colours_shows_them_unless_a_flag_or_the_environment_asks_for_lines() {
    let folder = Folder::with("scan.ply", red_and_blue_cloud());
    let screen = ColorScreen::of(&folder, "scan.ply --from front --up y");
    assert_eq!([screen.fill(30, 12), screen.fill(50, 12)], [Some([255, 0, 0]), Some([0, 0, 255])]);
    // 196 and 21 are pure red and blue in xterm's palette.
    assert!(
        ColorScreen::with_variable(&folder, "scan.ply", ("TERM", "xterm-256color"))
            .indices()
            .is_superset(&[21, 196].into())
    );

    for flag in ["--style outline", "--color red", "--color-by none"] {
        assert!(ColorScreen::of(&folder, &format!("scan.ply {flag}")).fills().is_empty(), "{flag}");
    }
    assert!(ColorScreen::with_variable(&folder, "scan.ply", ("NO_COLOR", "1")).indices().is_empty());
    folder.write("mesh.ply", tiles(2, &CHANNELS, |x, _| format!("{} 0 0", (255.0 * x) as u8)));
    assert!(ColorScreen::of(&folder, "mesh.ply").fills().is_empty());
    let pbm = |flag: &str| succeeded(folder.run(&format!("render scan.ply --format pbm {flag}")));
    assert_eq!(pbm("--color-by height"), pbm("--color-by none"));
}

#[test]
fn overlays_have_their_own_colours_from_the_terminals_sixteen() {
    let folder = Folder::with("cube.obj", Shape::cube().obj());
    folder.write("open.obj", gradient(0.0, 1.0));
    folder.write("arm.glb", arm().glb());
    let green = 2;
    for (line, expected) in [
        ("cube.obj", &[green][..]),
        ("cube.obj --section x", &[green, 5]),
        ("cube.obj --dimensions", &[1, green, 6, 10, 12]),
        ("cube.obj open.obj --together", &[green, 5]),
        ("cube.obj open.obj --together --defects", &[green, 9]),
        ("arm.glb --bones", &[3, 8]),
    ] {
        let screen = ColorScreen::of(&folder, line);
        assert_eq!(Vec::from_iter(screen.indices()), expected, "{line}");
        let plain = ColorScreen::with_variable(&folder, line, ("NO_COLOR", "1"));
        assert!(plain.indices().is_empty() && plain.text() == screen.text(), "{line}");
    }
}

#[test]
fn a_key_goes_through_the_fields_and_loads_each_when_it_is_wanted() {
    let folder = Folder::with("a.ply", gradient(20.0, 100.0));
    let mut terminal = play(&folder.path("a.ply").display().to_string());
    terminal.until_shown("a.ply");
    for expected in ["Temperature 20", "colour: label", "colour: height", "colour: overhang"] {
        terminal.press("#");
        terminal.until_shown(expected);
        assert!(!terminal.screen().contains("reloaded"));
    }
    terminal.press("#i");
    terminal.until("the line drawing", |terminal| !terminal.screen().contains("colour:"));
    terminal.until_shown("Fields: 2");
}

#[test]
fn a_pipe_keeps_its_picture_when_a_key_asks_for_another_field() {
    let folder = Folder::with("a.ply", gradient(20.0, 100.0));
    let shell =
        command("sh").current_dir(&folder.0).args(["-c", "cat a.ply | \"$0\" - --color-by temperature", WIREBIRD]);
    let mut terminal = Terminal::start(shell, 80, 24);
    terminal.until_shown("Temperature 20");
    terminal.press("#");
    terminal.until_shown("a pipe cannot be read again; use --color-by NAME");
    assert!(terminal.screen().contains("Temperature 20"));
    terminal.press("#");
    terminal.until_shown("colour: height");
    terminal.press("q");
    assert!(terminal.until_exit().success());
}

#[test]
fn a_files_own_field_wins_over_a_built_in_name() {
    let folder = Folder::with("a.ply", gradient(20.0, 100.0).replace("Temperature", "Height").replace("label", "part"));
    assert!(ColorScreen::of(&folder, "a.ply --color-by height").legend().starts_with(" Height 20 "));
    assert!(ColorScreen::of(&folder, "a.ply --color-by Part").legend().starts_with(" part 3 "));
}

#[test]
fn large_values_keep_the_digits_that_tell_them_apart() {
    let folder =
        Folder::with("a.ply", gradient(1_700_000_000.25, 1_700_000_010.5).replace("float Temp", "double Temp"));
    let legend = ColorScreen::of(&folder, "a.ply --color-by temperature").legend();
    assert!(legend.contains(" 1700000000.3 ") && legend.contains(" 1700000010.5"), "{legend}");
    let mut terminal = play(&format!("{} --color-by temperature --from front", folder.path("a.ply").display()));
    terminal.until_shown("a.ply");
    terminal.press("m");
    terminal.until_shown("Temperature 1700000005.");
}

#[test]
fn black_points_can_be_seen() {
    let folder = Folder::with("scan.ply", red_and_blue_cloud().replace("255 0 0", "0 0 0"));
    let dark = ColorScreen::of(&folder, "scan.ply --from front --up y").fill(30, 12).unwrap();
    assert!(dark.iter().all(|&level| level >= 0x2a), "{dark:?}");
}
