//! BVH files whose right answers can be worked out by hand.

use insta::assert_snapshot;
use proptest::prelude::*;
use serde_json::json;
use wirebird::Format;

use crate::support::mutation::{mutations, survives};
use crate::support::picture::{Dots, braille_dots};
use crate::support::samples::CHAIN;
use crate::support::{Folder, assert_bounds, seeded};

/// A person who walks 50 units forward in 2 s, raising an arm.
fn walker() -> String {
    let joint = |offset: &str, channels: &str, inner: &str| {
        format!("JOINT j\n{{\nOFFSET {offset}\nCHANNELS {channels}\n{inner}}}\n")
    };
    let end = |offset: &str| format!("End Site\n{{\nOFFSET {offset}\n}}\n");
    let leg =
        |x| joint(&format!("{x} 0 0"), "1 Xrotation", &joint("0 -44 0", "0", &joint("0 -42 0", "0", &end("0 -4 14"))));
    let arm = |x| joint(&format!("{x} 0 0"), "1 Zrotation", &joint("0 -30 0", "0", &end("0 -36 0")));
    let chest = joint("0 50 0", "0", &(arm(19) + &arm(-19) + &joint("0 10 0", "0", &end("0 20 0"))));
    format!(
        "HIERARCHY\nROOT j\n{{\nOFFSET 0 0 0\nCHANNELS 2 Yposition Zposition\n{}{}{chest}}}\nMOTION\nFrames: 2\nFrame Time: 2\n\
         90 0 20 -20 30 -20\n90 50 20 -20 150 -20\n",
        leg(10),
        leg(-10)
    )
}

#[test]
fn channels_compose_in_their_order_and_positions_replace_offsets() {
    let folder = Folder::with("a.bvh", CHAIN);
    assert_eq!(folder.info("a.bvh")["animations"], json!([{"name": "motion", "duration": 1.0}]));
    assert_bounds(&folder.info("a.bvh"), [[7.0; 3], [8.0, 9.0, 7.0]]);
    // About x first, which takes y to z, and then about z, which takes x to y.
    assert_bounds(&folder.info("a.bvh --time 0.5"), [[0.0; 3], [0.0, 1.0, 2.0]]);
    assert_bounds(&folder.info("a.bvh --time 1"), [[10.0, 0.0, -1.0], [10.0, 3.0, 0.0]]);
    folder.write("a.bvh", CHAIN.replace("Zrotation Xrotation", "Xrotation Zrotation"));
    assert_bounds(&folder.info("a.bvh --time 0.5"), [[-2.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    for saved in [
        format!("\u{feff}{CHAIN}"),
        CHAIN.replace('\n', "\r\n\r\n").replace(' ', "\t"),
        CHAIN.to_uppercase().replace(": ", ":").trim_end().to_owned(),
        CHAIN.replace("\n  {", " {").replace("Root\n{", "Root{").replace("Frames:", "frames :"),
    ] {
        let render = |text: &str| Folder::with("a.BVH", text).text("render a.BVH --start 30");
        assert_eq!(render(&saved), render(CHAIN), "{saved}");
    }
}

#[test]
fn a_file_cut_off_in_its_last_frames_plays_what_it_has_with_a_warning() {
    for missing in [4, 15, 16] {
        let folder = Folder::with("a.bvh", &CHAIN[..CHAIN.len() - missing]);
        assert_eq!(folder.info("a.bvh")["animations"][0]["duration"], 0.5, "{missing}");
        let warning = String::from_utf8(folder.run("render a.bvh").stderr).unwrap();
        assert!(warning.contains("a.bvh") && warning.contains("2 of its 3 frames"), "{warning}");
    }
}

#[test]
fn a_broken_file_is_refused_with_the_line_and_the_cause() {
    for (good, bad, words) in [
        ("Yrotation", "Wrotation", ["line 9", "`Wrotation`"]),
        ("0 90 90 2 0", "0 90 90 2", ["line 20", "channel 7 of 7"]),
        ("0 90 90 2 0", "0 90 90 2 0 5", ["line 20", "7 channels"]),
        ("0 90 90 2 0", "0 90 nan 2 0", ["line 20", "NaN"]),
        ("}\nMOTION", "MOTION", ["line 15", "`}`"]),
        ("0.5", "0", ["line 18", "0 s"]),
        (&CHAIN[95..], "", ["line 5", "cut off"]),
    ] {
        Folder::with("a.bvh", CHAIN.replace(good, bad)).refuses("a.bvh", &words);
    }
}

#[test]
fn a_chain_of_10000_joints_is_placed() {
    let joints = "JOINT j\n{\nOFFSET 0 1 0\nCHANNELS 1 Yrotation\n".repeat(10_000) + &"}\n".repeat(10_000);
    let text = format!("HIERARCHY\n{joints}MOTION\nFrames: 1\nFrame Time: 1\n{}", "10 ".repeat(10_000));
    let folder = Folder::with("a.bvh", text.replacen("JOINT", "ROOT", 1));
    assert_bounds(&folder.info("a.bvh --time 0"), [[0.0, 1.0, 0.0], [0.0, 10_000.0, 0.0]]);
    assert!(!braille_dots(&folder.text("render a.bvh")).is_empty());
}

#[test]
fn a_figure_has_a_body_and_stays_put_while_the_ground_goes_by() {
    let folder = Folder::with("a.bvh", walker());
    let frame = |flags: &str| folder.text(&format!("render a.bvh --spin 0 --size 50x20 {flags}"));
    assert_snapshot!(frame("") + &frame("--start 90 --style wire"));
    folder.write("a.bvh", walker().replace("150 -20", "30 -20"));
    let [early, late] = ["--start 10", "--start 40"].map(|flags| braille_dots(&frame(flags)));
    let upper_body = |dots: &Dots| dots.iter().filter(|dot| dot.1 < 30).count();
    assert!(upper_body(&early) > 80 && upper_body(&(&early ^ &late)) < 5);
    assert!((&early ^ &late).len() > 200);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_change_to_a_file_causes_a_panic(whole_body in prop::bool::weighted(0.2), changes in mutations()) {
        survives(if whole_body { walker() } else { CHAIN.into() }.into(), Format::Bvh, &changes);
    }
}
