//! Trails, the floor, a glTF clip's own frames, the first view of a long model, and captions.

use serde_json::json;

use crate::support::gltf::Gltf;
use crate::support::meshes::Shape;
use crate::support::picture::{Dots, braille_dots, braille_frames, extent};
use crate::support::player::{play, until_picture_of};
use crate::support::samples::CHAIN;
use crate::support::{Folder, succeeded, text, wirebird};

/// A cube named `box` that moves along x by `stride` at each of `times`. A second channel holds its scale at `holds`.
fn slider(times: &[f32], stride: f32, interpolation: &str, holds: &[f32]) -> Vec<u8> {
    let mut gltf = Gltf::of(&Shape::cube());
    let places = Vec::from_iter((0..times.len()).flat_map(|key| [key as f32 * stride, 0.0, 0.0]));
    let moving = json!({"input": gltf.floats("SCALAR", times), "output": gltf.floats("VEC3", &places), "interpolation": interpolation});
    let holding =
        json!({"input": gltf.floats("SCALAR", holds), "output": gltf.floats("VEC3", &vec![1.0; 3 * holds.len()])});
    gltf.json["nodes"][0]["name"] = json!("box");
    gltf.json["animations"] = json!([{"name": "Slide", "samplers": [moving, holding], "channels": [
        {"sampler": 0, "target": {"node": 0, "path": "translation"}},
        {"sampler": 1, "target": {"node": 0, "path": "scale"}},
    ]}]);
    gltf.glb()
}

fn times(count: u32, start: f64, rate: f64) -> Vec<f32> {
    (0..count).map(|key| (start + f64::from(key) / rate) as f32).collect()
}

fn columns_in_row(dots: &Dots, row: i32) -> Vec<i32> {
    dots.iter().filter(|dot| dot.1 == row).map(|dot| dot.0).collect()
}

fn caption(folder: &Folder, line: &str) -> String {
    folder.text(&format!("render --caption {line}")).lines().next().unwrap().trim_end_matches([' ', '\u{2800}']).into()
}

#[test]
fn a_trail_is_a_line_with_a_tick_for_each_frame_and_a_planted_part_is_a_point() {
    let folder = Folder::with("a.glb", slider(&times(11, 0.0, 10.0), 100.0, "LINEAR", &[0.0]));
    let dots = braille_dots(&folder.text("render a.glb --from front --trail BOX"));
    let [left, top, right, bottom] = extent(&dots);
    assert!(right - left > 145 && bottom - top <= 3, "{dots:?}");
    let ticks = columns_in_row(&dots, top);
    assert_eq!(ticks.len(), 11, "{ticks:?}");
    assert!(ticks.windows(2).all(|pair| (14..=17).contains(&(pair[1] - pair[0]))), "{ticks:?}");

    folder.write("a.glb", slider(&times(11, 0.0, 10.0), 0.0, "LINEAR", &[0.0]));
    let [plain, trailed] =
        ["", "--trail box"].map(|flag| braille_dots(&folder.text(&format!("render a.glb --from front {flag}"))));
    assert!((1..=5).contains(&(&trailed - &plain).len()));
    folder.refuses("render a.glb --trail foot", &["there is no part", "foot", "box"]);
}

#[test]
fn a_trail_stays_in_the_world_while_the_camera_follows() {
    let folder = Folder::with("a.glb", slider(&times(11, 0.0, 10.0), 4.0, "LINEAR", &[0.0]));
    let trail_at = |time: u32| {
        let line = format!("render a.glb --from front --follow --size 160x24 --time {time}");
        extent(&(&braille_dots(&folder.text(&format!("{line} --trail box"))) - &braille_dots(&folder.text(&line))))
    };
    // At the start all of it is ahead of the cube, and at the end all of it is behind.
    let ([start_left, _, start_right, _], [end_left, _, end_right, _]) = (trail_at(0), trail_at(1));
    assert!(start_left > 100 && start_right == 319 && end_left == 0 && end_right < 220);
}

#[test]
fn a_scene_has_trails_and_a_very_long_clip_is_sampled() {
    let traced = succeeded(wirebird().args(["render", "walker", "--trail", "left foot"]).output().unwrap());
    assert!((&braille_dots(&String::from_utf8(traced).unwrap()) - &braille_dots(&text("render walker"))).len() > 10);

    let folder = Folder::with("a.glb", slider(&[0.0, 1e30], 1000.0, "LINEAR", &[0.0]));
    let [left, _, right, _] = extent(&braille_dots(&folder.text("render a.glb --from front --trail box")));
    assert!(right - left > 145);
}

#[test]
fn the_key_shows_a_trail_that_survives_a_reload() {
    let folder = Folder::with("a.glb", slider(&times(11, 0.0, 10.0), 10.0, "LINEAR", &[0.0]));
    let line = format!("{} --from front", folder.path("a.glb").display());
    let mut terminal = play(&format!("{line} --paused"));
    terminal.until_shown("frame  1/11");
    terminal.press("y");
    terminal.until_shown("no part is selected");
    // The second Tab leaves nothing selected, and i closes the panel that Tab opened.
    terminal.press("\ty\ti");
    until_picture_of(&mut terminal, 22, &format!("{line} --trail box"));
    folder.write("a.glb", slider(&times(6, 0.0, 10.0), 10.0, "LINEAR", &[0.0]));
    terminal.until_shown("frame 1/6");
    until_picture_of(&mut terminal, 22, &format!("{line} --trail box"));
    terminal.press("y");
    until_picture_of(&mut terminal, 22, &line);
}

#[test]
fn from_the_side_the_floor_has_ticks_that_go_by_at_the_figures_speed() {
    let folder = Folder::with("a.glb", slider(&times(11, 0.0, 10.0), 0.2, "LINEAR", &[0.0]));
    let frames = braille_frames(&folder.text("render a.glb --from front --follow --frames 4"), 24);
    let [_, top, _, bottom] = extent(&frames[0]);
    let side = columns_in_row(&frames[0], top).len() as f64;
    let [before, after] = [0, 3].map(|frame| columns_in_row(&frames[frame], bottom));
    assert!((3..12).contains(&before.len()), "{before:?}");
    // The cube is 2 wide, and moves by 2 in a second.
    let dots_per_unit = side / 2.0;
    let expected = f64::from(before[2]) - 2.0 * 3.0 / 49.92 * dots_per_unit;
    assert!(after.iter().any(|&tick| (f64::from(tick) - expected).abs() <= 1.5), "{before:?} {after:?} {expected}");
}

#[test]
fn the_floor_stays_and_keeps_still_when_the_camera_stops_following() {
    let folder = Folder::with("a.glb", slider(&times(11, 0.0, 10.0), 1.0, "LINEAR", &[0.0]));
    let mut viewer = wirebird::Viewer::new(wirebird::Model::load(folder.path("a.glb")).unwrap());
    viewer.look_from(wirebird::Side::Front);
    let lowest_row = |viewer: &mut wirebird::Viewer| {
        let bitmap = viewer.bitmap();
        let row = |y: i32| Vec::from_iter((0..320).filter(|&x| bitmap.is_lit(wirebird::amiga::Pixel { x, y })));
        (0..256).rev().map(row).find(|row| !row.is_empty()).unwrap()
    };
    (0..2).for_each(|_| viewer.apply(wirebird::Action::ToggleFollow));
    let ticks = lowest_row(&mut viewer);
    assert!((5..30).contains(&ticks.len()) && ticks[ticks.len() - 1] - ticks[0] > 250, "{ticks:?}");
    viewer.seek(20);
    assert_eq!(lowest_row(&mut viewer), ticks);
}

#[test]
fn a_gltf_clip_counts_in_its_own_frames_only_if_its_keys_are_evenly_spaced() {
    let in_milliseconds = Vec::from_iter(times(31, 0.0, 30.0).iter().map(|time| (time * 1000.0).round() / 1000.0));
    for (keys, holds, time, number) in [
        (times(25, 0.0, 24.0), vec![0.0], 0.5, "13/25"),
        (times(2000, 0.0, 30.0), vec![0.0, 0.777], 60.0, "1801/2000"),
        (times(24, 1.0 / 24.0, 24.0), vec![0.0, 1.0], 0.0, "1/24"),
        (times(24, 1.0 / 24.0, 24.0), vec![0.0, 1.0], 0.5, "12/24"),
        (times(10, 0.25, 10.0), vec![0.0], 0.5, "3/10"),
        (in_milliseconds, vec![0.0], 1.0, "31/31"),
        // These count in fields, of which 24 are over after half a second.
        (vec![0.0, 0.1, 0.25, 0.3, 0.4, 0.55], vec![0.0], 0.5, "24"),
        (vec![0.0, 1.0, 2.0], vec![0.0], 0.5, "24"),
        (times(25, 0.0, 24.0), vec![0.0, 0.1, 0.31], 0.5, "24"),
    ] {
        let folder = Folder::with("a.glb", slider(&keys, 1.0, "LINEAR", &holds));
        assert_eq!(caption(&folder, &format!("a.glb --time {time}")), format!("a.glb  Slide  frame {number}"));
    }
}

#[test]
fn each_step_shows_the_next_key_and_the_library_leaves_the_turntable_alone() {
    let folder = Folder::with("a.glb", slider(&times(200, 1.0 / 24.0, 24.0), 1.0, "STEP", &[0.0]));
    let mut viewer = wirebird::Viewer::new(wirebird::Model::load(folder.path("a.glb")).unwrap());
    let part = viewer.model().part("box").unwrap();
    for key in (1..200).chain([0]) {
        viewer.apply(wirebird::Action::StepOwnFrames(1));
        assert_eq!(viewer.world_transform(part), wirebird::Transform::translation([f64::from(key), 0.0, 0.0]));
    }
    assert_eq!(viewer.spin(), 30.0);
}

#[test]
fn stepping_in_a_clip_stops_the_turntable() {
    let mut gltf = Gltf::of(&Shape::cube());
    gltf.animate(0, "translation", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    let folder = Folder::with("a.glb", gltf.glb());
    let path = folder.path("a.glb").display().to_string();
    let mut terminal = play(&format!("{path} --paused"));
    terminal.until_shown("0.00/2.00 s");
    terminal.press(".".repeat(10));
    until_picture_of(&mut terminal, 22, &format!("{path} --spin 0 --start 10"));
}

#[test]
fn a_long_model_is_not_seen_end_on_unless_a_flag_says_so() {
    let (sin, cos) = 25f64.to_radians().sin_cos();
    let rod = || Shape::cube().moved(|[x, y, z]| [x, y, 12.0 * z]);
    for (shape, flags, yaw) in [
        (rod(), "", -60),
        (rod().moved(|[x, y, z]| [x * cos + z * sin, y, z * cos - x * sin]), "", -85),
        (rod(), "--up z", -30),
        (Shape::cube().moved(|[x, y, z]| [12.0 * x, y, z]), "", -30),
        (Shape::cube().moved(|[x, y, z]| [x, y, 2.0 * z]), "", -30),
    ] {
        let folder = Folder::with("a.obj", shape.obj());
        let line = format!("render a.obj {flags}");
        assert_eq!(folder.text(&line), folder.text(&format!("{line} --yaw {yaw}")));
        assert_ne!(folder.text(&line), folder.text(&format!("{line} --yaw 5")));
    }
}

#[test]
fn a_caption_names_the_frame_in_text_and_in_images() {
    let folder = Folder::with("a.bvh", CHAIN);
    assert_eq!(caption(&folder, "a.bvh --time 0.5"), "a.bvh  motion  frame 2/3");
    assert_eq!(caption(&folder, "a.bvh --size 10x20"), "frame 1/3");
    folder.write("a_long_name_take_12.bvh", CHAIN);
    assert_eq!(caption(&folder, "a_long_name_take_12.bvh --size 34x20"), "a_long...12.bvh  motion  frame 1/3");
    assert_eq!(caption(&folder, "bird --start 14"), "bird  frame 14");
    assert!(folder.text("render a.bvh --dimensions").contains("a.bvh  motion  frame 1/3"));
    for name in ["1.obj", "2.obj"] {
        folder.write(name, Shape::cube().obj());
    }
    assert_eq!(caption(&folder, "--sequence 1.obj 2.obj --time 0.1"), "2.obj  frame 2/2");
    assert!(!folder.text("render 1.obj --dimensions").contains("frame"));

    // The two files are alike, so only the caption can tell their images apart.
    let image =
        |flags: &str| folder.run(&format!("render --sequence 1.obj 2.obj --spin 0 --format pbm {flags}")).stdout;
    assert_eq!(image("--time 0"), image("--time 0.1"));
    assert_ne!(image("--time 0 --caption"), image("--time 0.1 --caption"));
}
