//! 3MF packages whose right answers can be worked out by hand.

use proptest::prelude::*;
use serde_json::json;
use wirebird::Format;

use crate::costly_files::assert_outcome;
use crate::support::mutation::{mutated, mutations, survives};
use crate::support::packing::archive;
use crate::support::{Folder, assert_bounds, seeded};

const ROOT: &str = "3D/3dmodel.model";
/// A triangle at z = 0 and another at z = 5.
const MESH: &str = r#"<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="2" z="0"/>
<vertex x="0" y="0" z="5"/><vertex x="1" y="0" z="5"/><vertex x="0" y="2" z="5"/></vertices>
<triangles><triangle v1="0" v2="1" v3="2"/><triangle v1="3" v2="4" v3="5"/></triangles></mesh>"#;

/// `$` stands for the mesh.
fn model(unit: &str, objects: &str, items: &str) -> Vec<u8> {
    format!("<model unit='{unit}' xmlns:p='p'><resources>{objects}</resources><build>{items}</build></model>")
        .replace('$', MESH)
        .into()
}

fn axle() -> Vec<u8> {
    let objects =
        "<object id='1' name='wheel'>$</object><object id='2' name='axle'><components><component objectid='1'/>
<component objectid='1' transform='0 1 0 -1 0 0 0 0 1 0 0 1'/></components></object><object id='3'>$</object>";
    model("centimeter", objects, "<item objectid='2' transform='1 0 0 0 1 0 0 0 1 3 0 0'/>")
}

#[test]
fn the_build_is_placed_in_millimetres_with_its_names() {
    let links = b"<Relationships><Relationship Type='x/thumbnail' Target='/a.png'/>
<Relationship Type='x/3dmodel' Target='/My%20Axle.model'/></Relationships>";
    let info = Folder::with("a.3MF", archive(&[("_rels/.rels", links), ("my axle.model", &axle())])).info("a.3MF");
    assert_bounds(&info, [[10.0, 0.0, 0.0], [40.0, 20.0, 60.0]]);
    assert_eq!([&info["format"], &info["unit"], &info["triangles"]], [&json!("3mf"), &json!("mm"), &json!(4)]);
    let wheel = json!({"name": "wheel", "parent": 0});
    assert_eq!(info["tree"], json!([{"name": "axle", "parent": null}, wheel, wheel]));
}

#[test]
fn the_beams_of_a_lattice_are_lines_with_or_without_triangles() {
    let beams = "<b:beamlattice xmlns:b='b' radius='0.1' minlength='0.01'><b:beams><b:beam v1='0' v2='3' r1='0.2'/>
<b:beam v1='3' v2='4'/></b:beams><b:beamsets><b:beamset><b:ref index='0'/></b:beamset></b:beamsets></b:beamlattice></mesh>";
    let package = |mesh: &str| {
        let objects = format!("<object id='1'>{mesh}</object>");
        archive(&[(ROOT, &model("centimeter", &objects, "<item objectid='1'/>"))])
    };
    let lattice = format!("{}{beams}", MESH.split_once("<triangles>").unwrap().0);
    // Here neither beam is a side of a triangle.
    let with_triangles = MESH.replace("</mesh>", &beams.replace("v1='3' v2='4'", "v1='1' v2='5'"));
    for (mesh, counts, depth) in [(&lattice, [3, 2, 0], 0.0), (&with_triangles, [6, 8, 2], 20.0)] {
        let info = Folder::with("a.3mf", package(mesh)).info("a.3mf");
        assert_eq!([&info["vertices"], &info["edges"], &info["triangles"]], counts);
        assert_bounds(&info, [[0.0; 3], [10.0, depth, 50.0]]);
    }
    Folder::with("a.3mf", package(&lattice.replace("v2='4'", "v2='6'"))).refuses("info a.3mf", &["index 6"]);
}

#[track_caller]
fn assert_left_out(files: &[(&str, &[u8])], words: &str, triangles: u64, height: f64) {
    let folder = Folder::with("a.3mf", archive(files));
    let output = folder.run("info --json a.3mf");
    let (info, warning) = (serde_json::from_slice(&output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert_bounds(&info, [[0.0; 3], [1.0, 2.0, height]]);
    assert_eq!((&info["triangles"], &info["tree"][0]["name"]), (&json!(triangles), &json!("Clip")));
    assert!(warning.contains(words), "{warning}");
}

#[test]
fn a_bambu_negative_part_is_left_out_though_it_shares_a_mesh() {
    let object = "<object id='2'><components><component p:path='/3D/Objects/a.model' objectid='1'/>
<component p:path='/3D/Objects/a.model' objectid='1' transform='1 0 0 0 1 0 0 0 1 9 9 9'/></components></object>";
    let config = b"<config><object id='2'><metadata key='name' value='Clip'/>
<part id='1' subtype='normal_part'/><part id='1' subtype='negative_part'/></object></config>";
    let root = model("millimeter", object, "<item objectid='2'/>");
    let other = model("millimeter", "<object id='1'>$</object>", "");
    let files = [(ROOT, &root[..]), ("3D/Objects/a.model", &other), ("Metadata/model_settings.config", config)];
    assert_left_out(&files, "1 negative part", 2, 5.0);
}

#[test]
fn a_prusa_blocker_is_left_out() {
    let config = b"<config><object id='1'><metadata key='name' value='Clip'/><volume firstid='0' lastid='0'/>
<volume firstid='1' lastid='1'><metadata key='volume_type' value='SupportBlocker'/></volume></object></config>";
    let root = model("millimeter", "<object id='1'>$</object>", "<item objectid='1'/>");
    assert_left_out(&[(ROOT, &root), ("Metadata/Slic3r_PE_model.config", config)], "1 support blocker", 1, 0.0);
}

#[test]
fn broken_settings_of_a_slicer_cost_a_warning() {
    for config in ["", "<config><object", "<config><object id='one'/></config>"] {
        let bytes = archive(&[(ROOT, &axle()), ("Metadata/model_settings.config", config.as_bytes())]);
        let model = wirebird::Model::from_bytes(&bytes, Format::ThreeMf).unwrap();
        assert_eq!(model.counts().triangles, 4);
        assert!(model.warning().unwrap().contains("model_settings.config"));
    }
}

#[test]
fn a_fault_is_named() {
    let changed = |from, to| archive(&[(ROOT, String::from_utf8(axle()).unwrap().replace(from, to).as_bytes())]);
    for (bytes, words) in [
        (changed("v3=\"5\"", "v3=\"6\""), &["line 3", ROOT, "index 6"][..]),
        (changed("centimeter", "cubit"), &["cubit"]),
        (changed("objectid='1'", "objectid='2'"), &["object 2", "cycle"]),
        (changed("objectid='1'", "objectid='7'"), &["object 7"]),
        (changed("objectid='1'", "objectid='1' p:path='/b.model'"), &["b.model", "lacks"]),
        (archive(&[(ROOT, &axle())])[..200].to_vec(), &["cut off"]),
        (archive(&[(ROOT, &model("meter", "", "")), ("Metadata/plate_1.gcode", b"G28")]), &["sliced"]),
        (archive(&[("part.stl", b"solid")]), &["ZIP archive, not a model"]),
    ] {
        Folder::with("a.3mf", bytes).refuses("info a.3mf", words);
    }
}

#[test]
fn a_small_archive_cannot_ask_for_much() {
    let nested = |levels: u32, copies| {
        let components = |id: u32| format!("<component objectid='{}'/>", id - 1).repeat(copies);
        let level = |id| format!("<object id='{id}'><components>{}</components></object>", components(id));
        let objects = format!("<object id='0'>$</object>{}", String::from_iter((1..=levels).map(level)));
        archive(&[(ROOT, &model("meter", &objects, &format!("<item objectid='{levels}'/>")))])
    };
    assert_outcome("a.3mf", nested(80, 2), Err("more than the limit"));
    assert_outcome("a.3mf", nested(30_000, 1), Ok(2));

    let mut bomb = archive(&[(ROOT, &model("meter", &" ".repeat(30 << 20), ""))]);
    assert_outcome("a.3mf", &bomb, Err("for an archive of this size"));
    let directory = bomb.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[directory + 24..][..4].copy_from_slice(&1000u32.to_le_bytes());
    assert_outcome("a.3mf", bomb, Err(ROOT));
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_change_to_an_archive_or_its_model_causes_a_panic(changes in mutations()) {
        survives(archive(&[(ROOT, &axle())]), Format::ThreeMf, &changes);
        survives(archive(&[(ROOT, &mutated(axle(), &changes))]), Format::ThreeMf, &[]);
    }
}
