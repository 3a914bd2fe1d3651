//! Scene files, good and broken.

use proptest::prelude::*;

use crate::support::mutation::{mutations, survives};
use crate::support::picture::{plane_dots, planes};
use crate::support::{Folder, seeded, succeeded, text};

const CRANE: &str = include_str!("../data/crane.toml");

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let utf16: Vec<u8> = format!("\u{feff}{CRANE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        format!("\u{feff}{CRANE}").into_bytes(),
        CRANE.replace('\n', "\r\n").into_bytes(),
        CRANE.replace(" = ", "\t=\t").replace("\"cab\"", "\"cabine é\"").replace("110", "110.0").into_bytes(),
        [b"# caf\xe9\n\n", CRANE.trim_end().as_bytes()].concat(),
        utf16,
    ] {
        assert_eq!(Folder::with("Grüe.TOML", saved).text("render Grüe.TOML"), text("render tests/data/crane.toml"));
    }
}

#[test]
fn a_broken_scene_is_refused_with_its_file_line_and_value() {
    for (good, bad, words) in [
        ("scale = 4", "scael = 4", ["line 3", "`scael`"]),
        ("angle.x = 5", "angle.w = 5", ["line 10", "`w`"]),
        ("parent = \"cab\"", "parent = \"cub\\u001b[2J\"", ["line 25", "`cub\\u{1b}[2J`"]),
        ("name = \"jib\"", "name = \"cab\"", ["line 24", "already"]),
        ("lines = [[0, 1], [1, 2]]", "lines = [[0, 1],\n[1, 3]]", ["line 29", "`3` is out of range"]),
        ("[2, 0], [2, 3]]", "[2, 0], [2, -1]]", ["line 27", "`-1` is out of range: the parent"]),
        ("angle.x = 5", "links = [[0, 0]]", ["line 10", "has none"]),
        ("[45, -50]", "[95, -50]", ["line 29", "`[90, 10]` is out of order"]),
        ("[[0, 10], [45", "[[1, 10], [45", ["line 29", "`[1, 10]`"]),
        ("[110, 0, 0]", "[2000000000, 0, 0]", ["line 26", "2000000000"]),
        ("[0, 110, 0]", "[0, 99999999999999999999, 0]", ["line 15", "99999999999999999999"]),
        ("scale = 4", "scale = 2147483647", ["line 3", "2147483647"]),
        ("angle.x = 5", "angle.x = 5.5", ["line 10", "`5.5` is not a whole number"]),
        ("[0, 25, 0]", "[0, 25]", ["line 26", "`[0, 25]`"]),
        ("format = 1", "format = 2\nnew = true", ["line 2", "format 2 is newer"]),
        ("scale = 4", "scale = 4\nscale = 5", ["line 4", "duplicate key"]),
        ("angle.x = 5", "angle = 5\nangle.x = 5", ["line 11", "duplicate key"]),
        ("scale = 4", "scale = four", ["line 3", "four"]),
        (CRANE, "", ["", "empty"]),
    ] {
        assert!(CRANE.contains(good), "{good}");
        Folder::with("bad.toml", CRANE.replace(good, bad)).refuses("bad.toml", &["bad.toml", words[0], words[1]]);
    }
    Folder::new().refuses("gone.toml", &["gone.toml", "No such file"]);
    Folder::new().refuses("brid", &["brid", "bird, walker"]);
    Folder::with("deep.toml", format!("part = {}", "[".repeat(100_000))).refuses("deep.toml", &["line 1"]);
}

#[test]
fn a_file_outranks_a_built_in_scene_of_the_same_name() {
    assert_eq!(Folder::with("bird", CRANE).text("render bird"), text("render tests/data/crane.toml"));
}

#[test]
fn a_line_through_the_eyes_plane_is_cut_and_not_mirrored() {
    let scene = "[[part]]\npoints = [[60, 0, 0], [60, 0, -5000], [0, 9, -700]]\nlines = [[0, 1], [1, 2]]";
    let pbm = succeeded(Folder::with("a.toml", scene).run("render a.toml --view amiga --format pbm"));
    // The far end is at 160 + 60 * 200 / 600.
    assert_eq!(plane_dots(planes(&pbm)[0]), (180..320).map(|x| (x, 128)).collect());
}

#[test]
fn long_loops_long_chains_and_far_points_are_drawn() {
    let mut scene =
        "[[part]]\nname = \"0\"\npoints = [[2000000, 0, -590], [-2000000, 5, -590]]\nlines = [[0, 1]]\n".to_owned();
    for link in 1..10_000 {
        let (parent, period) = (link - 1, 2_000_000_000 - link);
        scene += &format!("[[part]]\nname = \"{link}\"\nparent = \"{parent}\"\noffset = [1, 1, 0]\n");
        scene += &format!("points = [[0, 0, 0]]\nlinks = [[0, 0]]\nangle.z = [[0, 0], [{period}, -2000000000]]\n");
    }
    let folder = Folder::with("a.toml", scene);
    for flags in ["--view amiga", "--start 999999999999", "--zoom 1e-9"] {
        assert_ne!(folder.text(&format!("render a.toml {flags}")).trim(), "", "{flags}");
    }
}

#[test]
fn every_toml_spelling_of_a_scene_is_the_same_scene() {
    let rod = "points = [[0, 0, 0], [0x40, 1_0, +0]]\nlines = [ # one\n[0, 1],\n]\n";
    let pictures = [
        format!("[[part]]\n{rod}angle.z = 30"),
        format!("[[ 'part' ]]\n{rod}[part.angle]\n\"z\" = 3e1"),
        "part = [{points = [[0, 0, 0], [64, 10, 0]], lines = [[0, 1]], angle = {z = 30}}]".into(),
        format!("[[part]]\n{rod}"),
    ]
    .map(|scene| Folder::with("a.toml", scene).text("render a.toml"));
    assert_eq!(pictures.each_ref().map(|picture| *picture == pictures[0]), [true, true, true, false]);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_change_to_a_scene_causes_a_panic(changes in mutations()) {
        survives(CRANE.into(), wirebird::Format::Scene, &changes);
    }
}
