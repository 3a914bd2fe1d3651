//! G-code: its moves, modes, layers and fields, and the picture of a print.

use std::f64::consts::PI;

use proptest::prelude::*;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::widgets::Widget;
use serde_json::{Value, json};
use wirebird::{Action, Format, Model, StatusBar, Viewer};

use crate::support::mutation::{mutated, mutations, survives};
use crate::support::packing::{archive, gzipped};
use crate::support::player::play;
use crate::support::samples::block;
use crate::support::{Folder, assert_bounds, seeded};

const PURGE_LINE: &str = ";TYPE:Custom\nG1 X2 Y10 Z0.3 F600\nG1 Y140 E10\n";

/// A solid cube from 100 to 120 in x and y, in 40 layers of 0.5 mm. Each has 80 mm of wall and 39 lines of 19 mm.
fn cube() -> String {
    let mut text = String::from("G90\nM83\n");
    for layer in 1..=40 {
        text += &format!(";LAYER_CHANGE\nG1 X100 Y100 Z{}\n;TYPE:Outer wall\n", f64::from(layer) / 2.0);
        text += "G1 X120 E1 F1200\nG1 Y120 E1\nG1 X100 E1\nG1 Y100 E1\n;TYPE:Solid infill\n";
        for line in 1..40 {
            text += &format!("G0 X100.5 Y{} F9000\nG1 X119.5 E1 F3000\n", 100.0 + f64::from(line) / 2.0);
        }
    }
    text
}

fn purged_cube() -> String {
    format!("{PURGE_LINE}{}", cube())
}

fn info(text: impl AsRef<[u8]>) -> Value {
    Folder::with("a.gcode", text).info("a.gcode")
}

#[track_caller]
fn assert_path(text: &str, length: f64, bounds: [[f64; 3]; 2]) {
    let info = info(text);
    let found = info["toolpath"]["length"].as_f64().unwrap();
    assert!((found - length).abs() < 2e-3 * length, "{text}: the length is {found}, not {length}");
    for (corner, expected) in ["min", "max"].into_iter().zip(bounds) {
        let is_near = |axis: usize| (info["bounds"][corner][axis].as_f64().unwrap() - expected[axis]).abs() < 0.011;
        assert!((0..3).all(is_near), "{text}: the bounds are {}, not {bounds:?}", info["bounds"]);
    }
}

#[test]
fn info_gives_the_moves_and_not_the_surface_that_is_drawn() {
    let folder = Folder::with("a.gcode", purged_cube());
    let info = folder.info("a.gcode");
    assert_bounds(&info, [[2.0, 10.0, 0.3], [120.0, 140.0, 20.0]]);
    assert_eq!(info["toolpath"], json!({"layers": 40, "length": 130.0 + 40.0 * 821.0}));
    assert_eq!((&info["format"], &info["unit"]), (&json!("gcode"), &json!("mm")));
    assert_eq!((&info["triangles"], &info["edges"]), (&json!(0), &json!(1 + 40 * 43)));
    assert!(folder.text("info a.gcode").contains("feature: Custom, Outer wall, Solid infill\n"));
    let range = |name: &str, min: f64, max: f64| json!({"name": name, "min": min, "max": max});
    assert_eq!(
        info["fields"],
        json!([range("feature", 0.0, 2.0), range("speed", 10.0, 50.0), range("tool", 0.0, 0.0)])
    );
}

#[test]
fn nothing_is_measured_on_the_surface_that_is_drawn() {
    let folder = Folder::with("a.gcode", cube());
    folder.write("b.obj", block([100.0, 100.0, 0.0], [120.0, 120.0, 20.0]).obj());
    for line in [
        "info a.gcode --against b.obj",
        "info a.gcode --against b.obj --layer 2",
        "info b.obj --against a.gcode",
        "render a.gcode --against b.obj",
        "info a.gcode --section z",
        "info a.gcode --section z --only a.gcode",
    ] {
        folder.refuses(line, &["a.gcode", "cannot measure G-code"]);
    }
    let output = folder.run("info --check --json a.gcode");
    let reason = "G-code has a printer's moves and no surface";
    let health = json!({"watertight": null, "area": null, "volume": null, "reason": reason});
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["health"], health);
    assert_eq!(output.status.code(), Some(3));
    assert!(folder.run("info --check a.gcode").stdout.ends_with(format!("no verdict: {reason}\n").as_bytes()));
}

#[test]
fn the_player_says_when_the_surface_is_approximate() {
    let folder = Folder::with("a.gcode", purged_cube());
    let path = folder.path("a.gcode");
    play(&format!("{} --section z", path.display())).until_shown("surface approximate");
    play(&format!("{} --dimensions", path.display())).until_shown("118 × 130 × 19.7 mm in all");

    let mut terminal = play(&format!("{} --from top", path.display()));
    terminal.until_shown("40 layers");
    terminal.press("m");
    terminal.until_shown("surface approximate  at");
    // A single layer is drawn by its moves, so the cursor is exact on it.
    terminal.press("m/layer 1\r");
    terminal.until_shown("layer 1/40");
    terminal.press("m");
    terminal.until_shown(", 0.5");
    assert!(!terminal.screen().contains("approximate"));
}

#[test]
fn the_prompt_goes_to_a_layer() {
    let folder = Folder::with("a.gcode", cube());
    let mut terminal = play(&folder.path("a.gcode").display().to_string());
    terminal.until_shown("40 layers");
    for (number, shown) in [(7, "layer 7/40"), (99, "layer 40/40")] {
        terminal.press(format!("/layer {number}\r"));
        terminal.until_shown(shown);
    }
}

#[test]
fn the_layer_flag_selects_layers_or_is_refused() {
    let folder = Folder::with("a.gcode", purged_cube());
    let alone = folder.info("a.gcode --layer 1");
    assert_eq!(alone["toolpath"], json!({"layers": 1, "length": 821.0}));
    assert_bounds(&alone, [[100.0, 100.0, 0.5], [120.0, 120.0, 0.5]]);
    let range = folder.info("a.gcode --layer 3..6");
    assert_eq!(range["toolpath"], json!({"layers": 4, "length": 4.0 * 821.0}));
    assert_bounds(&range, [[100.0, 100.0, 1.5], [120.0, 120.0, 3.0]]);
    for command in ["info", "render"] {
        folder.refuses(&format!("{command} a.gcode --layer 41"), &["no layer 41", "1 to 40"]);
        folder.refuses(&format!("{command} bird --layer 1"), &["no layers"]);
        for bad in ["0", "5..2", "1..", "x"] {
            assert_eq!(folder.run(&format!("{command} a.gcode --layer {bad}")).status.code(), Some(2), "{bad}");
        }
    }
}

#[test]
fn arcs_follow_their_centre_or_radius() {
    for (arc, turns, low, high) in [
        ("G3 X0 Y10 I-10", 0.25, [0.0, 0.0], [10.0, 10.0]),
        ("G2 X0 Y10 I-10 J0", 0.75, [-10.0, -10.0], [10.0, 10.0]),
        ("G3 X0 Y10 R10", 0.25, [0.0, 0.0], [10.0, 10.0]),
        ("G2 X0 Y10 R10", 0.25, [0.0, 0.0], [10.0, 10.0]),
        ("G2 X0 Y10 R-10", 0.75, [-10.0, -10.0], [10.0, 10.0]),
        ("G3 X0 Y10 R-10", 0.75, [0.0, 0.0], [20.0, 20.0]),
        ("G2 X-10 R10", 0.5, [-10.0, -10.0], [10.0, 0.0]),
        ("G3 X-10 I-10", 0.5, [-10.0, 0.0], [10.0, 10.0]),
        ("G2 J10", 1.0, [0.0, 0.0], [20.0, 20.0]),
        ("G3 X10 Y0 I-10", 1.0, [-10.0, -10.0], [10.0, 10.0]),
        ("G91\nG3 X-10 Y10 I-10", 0.25, [0.0, 0.0], [10.0, 10.0]),
    ] {
        let bounds = [low, high].map(|[x, y]| [x, y, 1.0]);
        assert_path(&format!("G0 X10 Y0 Z1\n{arc} E1\n"), turns * 20.0 * PI, bounds);
    }
    assert_path("G0 X10\nG2 I-10 Z5 E1\n", (20.0 * PI).hypot(5.0), [[-10.0, -10.0, 0.0], [10.0, 10.0, 5.0]]);
    assert_path("G0 Y10\nG19 G3 Y-10 J-10 E1\n", 10.0 * PI, [[0.0, -10.0, 0.0], [0.0, 10.0, 10.0]]);
}

#[test]
fn modes_origins_and_inches_decide_where_a_move_goes_and_whether_it_extrudes() {
    for (text, length, low, high) in [
        // An absolute E that stays or falls is a travel or a wipe.
        ("G1 X10 E1\nG1 X20 E1\nG1 X30 E0.5\n", 10.0, 0.0, 10.0),
        ("M83\nG1 X10 E1\nG1 X20 E1\nG1 X30 E-1\n", 20.0, 0.0, 20.0),
        ("M83\nG90\nG1 X10 E1\nG1 X20 E1\nM82\nG1 X30 E2\n", 20.0, 0.0, 20.0),
        ("G91\nG1 X10 E1\nG1 X10 E1\nG90\nG1 X30 E2\nG1 X35 E3\n", 25.0, 0.0, 35.0),
        ("G1 X10 E5\nG92 E0\nG1 X20 E1\n", 20.0, 0.0, 20.0),
        ("G0 X10\nG92 X0\nG1 X5 E1\n", 5.0, 10.0, 15.0),
        ("G1 X10 E5\nG92\nG1 X5 E1\n", 15.0, 0.0, 15.0),
        ("G0 X10\nG92 X0\nG28 X\nG1 X5 E1\n", 5.0, 0.0, 5.0),
        ("G20\nG0 X1\nG1 X2 E.1\nG21\nG1 X60 E3\n", 34.6, 25.4, 60.0),
        ("G1 E5\nG1 Z9 E6\nG0 Z0\nN7 G01X10E7*55\n", 10.0, 0.0, 10.0),
        ("M117 G1 X99 E9\nGET_POSITION X99\nG92.1\nG1 (to X99) X10 E1 ; X99\n", 10.0, 0.0, 10.0),
    ] {
        assert_path(text, length, [[low, 0.0, 0.0], [high, 0.0, 0.0]]);
    }
    assert_path("G20\nG2 I1 E1\n", 50.8 * PI, [[0.0, -25.4, 0.0], [50.8, 25.4, 0.0]]);
    let fields = &info("G20\nT2\nG1 X1 E1 F60\nT1000\nG1 X2 E2\n")["fields"];
    assert_eq!(*fields, json!([{"name": "speed", "min": 25.4, "max": 25.4}, {"name": "tool", "min": 2.0, "max": 2.0}]));
}

#[test]
fn layers_come_from_any_slicers_comments_or_else_from_heights() {
    let layers = |text: &str| info(text)["toolpath"]["layers"].clone();
    for comment in [";LAYER:-1", "; CHANGE_LAYER", "; layer 1, Z = 0.2", ";LAYER_CHANGE\n;LAYER:0"] {
        assert_eq!(layers(&format!("{comment}\nG1 X1 E1\n{comment}\nG1 X2 E2\n;LAYER_COUNT:9\nG1 X3 E3\n")), 2);
    }
    for remarks in ["; layer 1 height test\n; layer 2 is slow", "; layer 1, a test"] {
        assert_eq!(layers(&format!("{remarks}\nG1 Z.2\nG1 X9 E1\nG1 Z.4\nG1 X0 E2\nG1 Z.6\nG1 X9 E3\n")), 3);
    }
    assert_eq!(layers("G1 Z.2\nG1 X1 E1\n; layer 1 is next\nG1 X2 E2\n;LAYER:0\nG1 Z.3\nG1 X3 E3\n"), 1);
    let with_hops = purged_cube().replace(";LAYER_CHANGE", "").replace("Z0.3", "Z0.6");
    assert_eq!(layers(&with_hops.replace(";TYPE:Solid infill", "G91\nG0 Z1\nG0 Z-1\nG90")), 40);
    let spiral = "G1 X10 Z.05 E1\nG1 Y10 Z.05 E1\nG1 X-10 Z.05 E1\nG1 Y-10 Z.05 E1\n".repeat(30);
    assert_eq!(layers(&format!("G91\n{spiral}")), 30);
}

#[test]
fn every_way_of_saving_it_gives_the_same_report() {
    let text = purged_cube();
    let report = |name: &str, bytes: &[u8]| {
        let info = Folder::with(name, bytes).info(name);
        ["format", "bounds", "toolpath", "fields"].map(|key| info[key].clone())
    };
    let expected = report("a.gcode", text.as_bytes());
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let empty_build = b"<model xmlns='http://schemas.microsoft.com/3dmanufacturing/core/2015/02'><build/></model>";
    let package = archive(&[("3D/3dmodel.model", empty_build), ("Metadata/plate_1.gcode", text.as_bytes())]);
    for (name, bytes) in [
        ("a.GCO", format!("\u{feff}; Würfel\r\n\r\n{}", text.replace('\n', "\r\n\r\n")).into_bytes()),
        ("a.gcode", text.replace(' ', "\t").replace('\n', " \r\t").into()),
        ("a.gcode", text.to_lowercase().into()),
        ("a.gcode", text.replace(' ', "").trim_end().into()),
        ("a.gcode", utf16),
        ("unnamed", text.clone().into()),
        ("unnamed", format!("; thumbnail begin\n{}{text}", "; iVBORw0KGgo\n".repeat(6000)).into()),
        ("a.gcode.gz", gzipped(text.as_bytes())),
        ("a.gcode.3mf", package.clone()),
        ("a.3mf", package),
    ] {
        assert_eq!(report(name, &bytes), expected, "{name}");
    }
}

#[test]
fn a_fault_is_named() {
    Folder::with("a.gcode", "G0 X1\nG1 X2\n").refuses("info a.gcode", &["a.gcode", "no printing moves"]);
    Folder::with("a.gcode", "G0 X1\nG1 X2000000 E1\n").refuses("info a.gcode", &["line 2", "1 km"]);
    let model = Model::from_bytes(b"G2 X5 E1", Format::Gcode).unwrap();
    assert!(model.warning().unwrap().contains("drawn straight"));
}

#[test]
fn a_print_is_an_outline_that_its_purge_line_does_not_shrink() {
    for text in [purged_cube(), purged_cube().replace(";LAYER_CHANGE", "")] {
        let picture = Folder::with("a.gcode", text).text("render a.gcode");
        let dots = |cell: char| (cell as u32).checked_sub(0x2800).map_or(0, u32::count_ones);
        let rows = picture.lines().filter(|row| row.chars().any(|cell| dots(cell) > 0)).count();
        let lit: u32 = picture.chars().map(dots).sum();
        // Filled, the cube would have about 5,000 dots.
        assert!(rows >= 18 && (300..1200).contains(&lit), "{rows} rows and {lit} dots:\n{picture}");
    }
}

#[test]
fn the_legend_names_the_features() {
    let picture = Folder::with("a.gcode", cube()).text("render a.gcode --layer 2 --color-by Feature --format ansi");
    assert!(picture.contains("Outer wall") && picture.contains("Solid infill"), "{picture}");
}

#[test]
fn stepping_and_seeking_go_through_the_layers() {
    let mut viewer = Viewer::new(Model::from_bytes(cube().as_bytes(), Format::Gcode).unwrap());
    viewer.set_overlay_colors(true);
    for (action, words, is_dimmed) in [
        (Action::TogglePause, "40 layers", false),
        (Action::StepOwnFrames(-1), "layer 40/40 z=20 mm", true),
        (Action::SeekTo(0.0), "layer 1/40 z=0.5 mm", false),
        (Action::StepOwnFrames(1), "layer 2/40 z=1 mm", true),
        (Action::SeekBy(0.5), "layer 22/40 z=11 mm", true),
        (Action::SeekTo(1.0), "40 layers", false),
    ] {
        viewer.apply(action);
        let mut status = Buffer::empty(Rect::new(0, 0, 120, 1));
        StatusBar::new(&viewer).render(status.area, &mut status);
        let status: String = status.content.iter().map(|cell| cell.symbol()).collect();
        assert!(status.contains(words), "{action:?}: {status}");

        let mut picture = Buffer::empty(Rect::new(0, 0, 80, 24));
        viewer.widget().render(picture.area, &mut picture);
        let drawn = picture.content.iter().filter(|cell| !matches!(cell.symbol(), " " | "\u{2800}"));
        let (dim, bright): (Vec<_>, Vec<_>) = drawn.partition(|cell| cell.fg == Color::DarkGray);
        assert!(!bright.is_empty(), "{action:?}");
        assert!(is_dimmed || dim.is_empty(), "{action:?}");
        assert!(!words.contains("22/") || !dim.is_empty(), "{action:?}");
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_damaged_file_is_refused_or_drawn(changes in mutations()) {
        let text = "G21\nM83\nG1 X-9 E1\n;LAYER:0\n;TYPE:Wall\nG0 X1 Y1 Z.2 F900\nG2 I2 J0 E1\nG92 X0\nT1\n;LAYER:1\n\
            G91\nG0 Z.2\nG3 X2 Y2 R2 E1\n;LAYER:2\nG1 X1 Z.2 E1\n";
        survives(text.into(), Format::Gcode, &changes);
        if let Ok(model) = Model::from_bytes(&mutated(text.into(), &changes), Format::Gcode) {
            let mut viewer = Viewer::new(model);
            for _ in 0..4 {
                viewer.apply(Action::StepOwnFrames(1));
                viewer.bitmap();
            }
        }
    }
}
