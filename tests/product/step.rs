//! STEP parts and assemblies.

use std::f64::consts::PI;

use proptest::prelude::*;
use serde_json::{Value, json};
use wirebird::{Format, LoadErrorKind, Model};

use crate::support::mutation::{mutations, survives};
use crate::support::packing::gzipped;
use crate::support::samples::variants;
use crate::support::{Folder, seeded};

const PINS: &str = include_str!("../data/two-pins.step");

fn load(text: &str) -> Result<Model, wirebird::LoadError> {
    Model::from_bytes(text.as_bytes(), Format::Step)
}

#[test]
fn an_assembly_is_placed_in_millimetres_with_its_names() {
    let info = Folder::with("a.stp", PINS).info("a.stp");
    assert_eq!((&info["format"], &info["unit"]), (&json!("step"), &json!("mm")));
    let pin = json!({"name": "pin", "parent": 0});
    assert_eq!(info["tree"], json!([{"name": "pair", "parent": null}, pin, pin]));
    for (corner, expected) in [("min", [-10.0, -10.0, -10.0]), ("max", [80.0, 10.0, 30.0])] {
        for (axis, expected) in expected.into_iter().enumerate() {
            assert!((info["bounds"][corner][axis].as_f64().unwrap() - expected).abs() < 0.1, "{}", info["bounds"]);
        }
    }
    assert_eq!(load(PINS).unwrap().warning(), None);
}

#[test]
fn it_is_read_however_it_is_saved_or_named() {
    let expected = Folder::with("a", PINS).info("a");
    for bytes in variants(PINS).into_iter().chain([gzipped(PINS.as_bytes())]) {
        let info = Folder::with("a.xyz", bytes).info("a.xyz");
        assert_eq!((&info["bounds"], &info["triangles"]), (&expected["bounds"], &expected["triangles"]));
    }
    let (before, after) = PINS.split_once("pair").unwrap();
    for name in [&b"T\xfcr"[..], "Tür".as_bytes(), br"T\X2\00FC\X0\r"] {
        let info = Folder::with("a", [before.as_bytes(), name, after.as_bytes()].concat()).info("a");
        assert_eq!(info["tree"][0]["name"], "Tür");
    }
}

#[test]
fn check_gives_the_area_and_no_verdict() {
    let folder = Folder::with("a.step", PINS);
    let output = folder.run("info --check a.step");
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(text.contains("no verdict: the surface is approximate") && text.contains("\narea "), "{text}");
    assert!(!text.contains("volume") && !text.contains("solid"), "{text}");

    let info: Value = serde_json::from_slice(&folder.run("info --check --json a.step").stdout).unwrap();
    let area = 2.0 * (2.0 * PI * 10.0 * 30.0 + 2.0 * PI * 100.0);
    assert!((info["health"]["area"].as_f64().unwrap() / area - 1.0).abs() < 0.01, "{info}");
    assert!(info["health"]["volume"].is_null() && info["health"]["watertight"].is_null(), "{info}");
    assert!(!load(PINS).unwrap().health().is_solid());
}

#[test]
fn a_face_that_is_lost_costs_a_warning() {
    let unknown_surface = load(&PINS.replace("CYLINDRICAL_SURFACE", "UNKNOWN_SURFACE")).unwrap();
    let warning = unknown_surface.warning().unwrap();
    assert!(warning.contains("incomplete") && warning.contains("the tessellator reports: face #39"), "{warning}");
    // The tessellator itself says nothing about a face that is bounded by a single vertex.
    let no_edges = load(&PINS.replace("EDGE_LOOP('', (#27))", "VERTEX_LOOP('', #21)")).unwrap();
    assert!(no_edges.warning().unwrap().contains("#38"), "{:?}", no_edges.warning());
}

#[test]
fn a_solid_that_is_lost_whole_costs_a_warning_or_a_refusal() {
    // Open CASCADE writes a sphere in this way, and the tessellator drops it in silence.
    let sphere = "#91 = VERTEX_LOOP('', #21);\n#92 = FACE_BOUND('', #91, .T.);\n#93 = SPHERICAL_SURFACE('', #17, 3.);\n\
        #94 = ADVANCED_FACE('', (#92), #93, .T.);\n#95 = CLOSED_SHELL('', (#94));\n\
        #96 = MANIFOLD_SOLID_BREP('', #95);\n#84 =";
    let with_items = |items| PINS.replace("#84 =", sphere).replace("(#17, #41)", items);
    let beside = load(&with_items("(#17, #41, #96)")).unwrap();
    assert_eq!(beside.warning(), Some("the surface is incomplete: some faces could not be tessellated (#94)"));
    let hidden = with_items("(#17, #41, #96)")
        .replace("#84 =", "#97 = STYLED_ITEM('', (), #96);\n#98 = INVISIBILITY((#97));\n#84 =");
    assert_eq!(load(&hidden).unwrap().warning(), None);
    Folder::with("a.step", with_items("(#17, #96)")).refuses("info a.step", &["none of the file's faces"]);
}

#[test]
fn a_tab_in_a_string_is_a_space() {
    assert_eq!(Folder::with("a", PINS.replace("pair", "a\tpair")).info("a")["tree"][0]["name"], "a pair");
}

#[test]
fn a_broken_file_is_refused_by_name() {
    Folder::with("cut.step", &PINS[..PINS.len() / 2]).refuses("info cut.step", &["cut.step", "line"]);
    let cycle = PINS.replace("#84 =", "#90 = NEXT_ASSEMBLY_USAGE_OCCURRENCE('', '', '', #52, #52, $);\n#84 =");
    Folder::with("a.step", cycle).refuses("info a.step", &["a.step", "cycle"]);
    let nested = PINS.replace("(#26)", &"(".repeat(100_000));
    assert_eq!(load(&nested).unwrap_err().kind(), LoadErrorKind::TooLarge);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_change_to_a_step_file_causes_a_panic(changes in mutations()) {
        survives(PINS.into(), Format::Step, &changes);
    }
}
