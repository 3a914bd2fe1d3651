//! The timeline, all clips at once, bones and following.

use serde_json::json;

use crate::support::gltf::Gltf;
use crate::support::meshes::Shape;
use crate::support::picture::{braille_dots, braille_frames, extent};
use crate::support::player::{play, until_picture_of};
use crate::support::samples::CHAIN;
use crate::support::samples::arm;
use crate::support::{Folder, assert_bounds, run, text};

#[test]
fn keys_and_the_mouse_seek_by_the_files_own_frames() {
    let folder = Folder::with("a.bvh", CHAIN);
    let path = folder.path("a.bvh").display().to_string();
    let mut terminal = play(&format!("{path} --paused --spin 0 --time 0.5"));
    for (keys, label, time) in [
        ("", "0.50/1.00 s  frame 2/3", 0.5),
        (".", "1.00/1.00 s  frame 3/3", 1.0),
        ("\x1b[H", "0.00/1.00 s  frame 1/3", 0.0),
        (",,", "frame 2/3", 0.5),
        ("\x1b[F", "frame 3/3", 1.0),
        ("\x1b[<0;2;23M", "frame 1/3", 0.0),
        ("\x1b[<32;56;10M\x1b[<0;56;10m", "frame 2/3", 0.5),
    ] {
        terminal.press(keys);
        terminal.until_shown(label);
        until_picture_of(&mut terminal, 22, &format!("{path} --spin 0 --time {time}"));
    }
    assert_eq!(run("render --time 1 --start 1").status.code(), Some(2));
    assert_eq!(text("render --time 1"), text("render --start 49"));
}

#[test]
fn a_clip_for_each_object_plays_all_at_once() {
    const FILE: &str = "tests/data/clip-for-each-object.gltf";
    let bounds = |clip: &str| {
        serde_json::from_str::<serde_json::Value>(&text(&format!("info --json {FILE} --time 1 --animation {clip}")))
            .unwrap()["bounds"]
            .clone()
    };
    let [lid, drawer, all] = ["0", "1", "all"].map(bounds);
    let most = |axis: usize| {
        [&lid, &drawer].map(|one| one["max"][axis].as_f64().unwrap()).into_iter().fold(f64::MIN, f64::max)
    };
    assert!(all["max"] == json!([most(0), most(1), most(2)]) && all != lid && all != drawer);

    let mut terminal = play(&format!("{FILE} --paused"));
    for name in ["lidAction", "drawerAction", " all ", "lidAction"] {
        terminal.until_shown(name);
        terminal.press("a");
    }
    let mut viewer = wirebird::Viewer::new(wirebird::Model::load(FILE).unwrap());
    (0..2).for_each(|_| viewer.apply(wirebird::Action::NextAnimation));
    assert_eq!(viewer.animation(), Some(0));
}

#[test]
fn bones_show_through_the_skin_and_a_skeleton_alone_is_a_figure() {
    let folder = Folder::with("a.glb", arm().glb());
    let [plain, boned] = ["", "--bones"]
        .map(|flag| braille_dots(&folder.text(&format!("render a.glb --from front --style outline {flag}"))));
    // The joints are at x = 0 and 1, on the bar's axis, and the bar is 4 long.
    let ([left, top, right, bottom], [start, _, end, _]) = (extent(&(&boned - &plain)), extent(&plain));
    assert!(
        bottom - top <= 2
            && (4 * (right - left) - (end - start)).abs() <= 8
            && (4 * (left - start) - (end - start)).abs() <= 8
    );

    let mut bare = arm();
    bare.json["nodes"][0] = json!({});
    bare.json["nodes"][2]["children"] = json!([3]);
    bare.json["nodes"].as_array_mut().unwrap().push(json!({"translation": [2, 0, 0]}));
    bare.json["skins"] = json!([{"joints": [1, 2, 3]}]);
    folder.write("a.glb", bare.glb());
    assert_bounds(&folder.info("a.glb --time 2"), [[0.0; 3], [1.0, 2.0, 0.0]]);
    assert!(braille_dots(&folder.text("render a.glb")).len() > 100);
}

#[test]
fn following_keeps_a_traveller_large() {
    let mut gltf = Gltf::of(&Shape::cube());
    gltf.animate(0, "translation", "LINEAR", &[0.0, 0.0, 0.0, 80.0, 0.0, 0.0]);
    let folder = Folder::with("a.glb", gltf.glb());
    let heights = |flag: &str| {
        let frames = braille_frames(&folder.text(&format!("render a.glb --from front --frames 99 {flag}")), 24);
        Vec::from_iter(frames.iter().map(extent).map(|[_, top, _, bottom]| bottom - top))
    };
    assert!(heights("").iter().all(|&height| height < 8) && heights("--follow").iter().all(|&height| height > 80));
}
