//! 3MF packages whose right answers can be worked out by hand.

use proptest::prelude::*;
use serde_json::json;
use wirebird::Format;

use crate::support::capped::assert_outcome;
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

const CORE: &str = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02";

/// Checks the far corner of a package that starts at the origin, and returns its warning.
#[track_caller]
fn warning_of(files: &[(&str, &[u8])], corner: [f64; 3]) -> String {
    let bytes = archive(files);
    assert_bounds(&Folder::with("a.3mf", &bytes).info("a.3mf"), [[0.0; 3], corner]);
    wirebird::Model::from_bytes(&bytes, Format::ThreeMf).unwrap().warning().unwrap_or_default().into()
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
fn names_are_matched_by_namespace_and_not_by_prefix() {
    let mesh = MESH.replace("<vertices>", "<vertices><v:vertex x='9' y='9' z='9'/>").replace("/>", " v:x='9'/>");
    let other = format!(
        "<model xmlns='{CORE}' xmlns:v='urn:vendor' v:unit='inch'><resources><object id='1' v:type='other'>{mesh}
<v:old><component objectid='9'/></v:old></object></resources></model>"
    );
    let root = format!(
        "<c:model xmlns:c='{CORE}' xmlns:p='urn:vendor' xmlns='urn:vendor'
xmlns:q='http://schemas.microsoft.com/3dmanufacturing/production/2015/06'><c:build><item objectid='9'/>
<c:item objectid='1' p:path='/gone' q:path='/a.model' p:transform='2 0 0 0 2 0 0 0 2 0 0 0'/></c:build></c:model>"
    );
    assert_eq!(warning_of(&[(ROOT, root.as_bytes()), ("a.model", other.as_bytes())], [1.0, 2.0, 5.0]), "");

    for (uri, edges) in [("http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02", 7), ("urn:vendor", 6)] {
        let beams = format!("<beamlattice xmlns='{uri}'><beams><beam v1='0' v2='3'/></beams></beamlattice></mesh>");
        let object = format!("<object id='1'>{}</object>", MESH.replace("</mesh>", &beams));
        let bytes = archive(&[(ROOT, &model("millimeter", &object, "<item objectid='1'/>"))]);
        assert_eq!(Folder::with("a.3mf", bytes).info("a.3mf")["edges"], edges);
    }
}

#[test]
fn decimal_commas_are_read() {
    let object = format!("<object id='1'>{}</object>", MESH.replace("z=\"5\"", "z=\"5,5\""));
    let root = model("millimeter", &object, "<item objectid='1' transform='1,5 0 0 0 1 0 0 0 1 0 0 0,0'/>");
    assert_eq!(warning_of(&[(ROOT, &root)], [1.5, 2.0, 5.5]), "");
}

#[test]
fn one_bad_element_costs_a_warning() {
    let broken = format!("<object id='2'>{}</object>", MESH.replace("z=\"5\"", "z=\"five\""));
    let far = "<item objectid='2' transform='1 0 0 0 1 0 0 0 1 9 9 9'/>";
    for (unit, object, item, words) in [
        ("millimeter", "", far, "object 2"),
        ("millimeter", &broken, far, "five"),
        ("millimeter", "<object id='2'><components><component objectid='7'/></components></object>", far, "object 7"),
        ("millimeter", "<object id='two'>$</object>", "", "two"),
        ("millimeter", "<object id='1'/>", "", "second object"),
        ("millimeter", "", "<item objectid='1' transform='9 9'/>", "12 finite numbers"),
        ("millimeter", "", "<item objectid='1' p:path='/gone.model'/>", "gone.model"),
        ("millimeter", "", "<item/>", "objectid"),
        ("cubit", "", "", "assumed that lengths are in millimetres"),
    ] {
        let root = model(unit, &format!("<object id='1'>$</object>{object}"), &format!("{item}<item objectid='1'/>"));
        let warning = warning_of(&[(ROOT, &root)], [1.0, 2.0, 5.0]);
        assert!(warning.contains(words), "{warning}");
    }
}

#[test]
fn the_mesh_types_of_cura_are_left_out() {
    let package = |on_object: &str, on_item: &str| {
        let objects = format!("<object id='1'>$</object><object id='2'>{on_object}$</object>");
        let far = format!("<item objectid='2' transform='1 0 0 0 1 0 0 0 1 0 0 5'>{on_item}</item>");
        model("millimeter", &objects, &format!("{far}<item objectid='1'/>"))
    };
    let setting = |name: &str, value: &str| {
        format!(
            "<metadatagroup xmlns:u='http://software.ultimaker.com/xml/cura/3mf/2015/10' xmlns:v='urn:vendor'>
<metadata name='{name}'>{value}</metadata></metadatagroup>"
        )
    };
    for (name, words) in [
        ("cura:anti_overhang_mesh", "1 support blocker"),
        ("u:infill_mesh", "1 modifier"),
        ("cutting_mesh", "1 modifier"),
        ("cura:support_mesh", "1 support mesh"),
    ] {
        for root in [package(&setting(name, "True"), ""), package("", &setting(name, "true"))] {
            let warning = warning_of(&[(ROOT, &root)], [1.0, 2.0, 5.0]);
            assert!(warning.contains(words), "{warning}");
        }
    }
    for (name, value) in [("cura:infill_mesh", "False"), ("v:infill_mesh", "True"), ("cura:infill_mesh_order", "1")] {
        assert_eq!(warning_of(&[(ROOT, &package(&setting(name, value), ""))], [1.0, 2.0, 10.0]), "");
    }
}

#[test]
fn each_of_several_plates_is_a_part() {
    let items = "<item objectid='1'/><item objectid='1' transform='1 0 0 0 1 0 0 0 1 300 0 0'/>";
    let root = model("millimeter", "<object id='1' name='clip'>$</object>", items);
    let plate = |number: u32, instance: u32| {
        format!(
            "<plate><metadata key='plater_id' value='{number}'/><model_instance><metadata key='object_id' value='1'/>
<metadata key='instance_id' value='{instance}'/></model_instance></plate>"
        )
    };
    let package = |plates: String| {
        archive(&[(ROOT, &root), ("Metadata/model_settings.config", format!("<config>{plates}</config>").as_bytes())])
    };
    let part = |name, parent: Option<u8>| json!({"name": name, "parent": parent});

    let two = package(plate(1, 1) + &plate(2, 0));
    let tree = json!([part("plate 1", None), part("clip", Some(0)), part("plate 2", None), part("clip", Some(2))]);
    assert_eq!(Folder::with("a.3mf", &two).info("a.3mf")["tree"], tree);
    let project = wirebird::Model::from_bytes(&two, Format::ThreeMf).unwrap();
    let warning = project.warning().unwrap();
    assert!(warning.contains("2 plates") && warning.contains("--only 'plate 2'"), "{warning}");
    let first_clip = project.rest_transform(project.part("clip").unwrap());
    assert_eq!(first_clip, wirebird::Transform::translation([300.0, 0.0, 0.0]));

    let one = package(plate(1, 0));
    assert_eq!(Folder::with("a.3mf", &one).info("a.3mf")["tree"], json!([part("clip", None), part("clip", None)]));
    assert_eq!(wirebird::Model::from_bytes(&one, Format::ThreeMf).unwrap().warning(), None);
}

#[test]
fn a_fault_is_named() {
    let changed = |from, to| archive(&[(ROOT, String::from_utf8(axle()).unwrap().replace(from, to).as_bytes())]);
    for (bytes, words) in [
        (changed("v3=\"5\"", "v3=\"6\""), &["line 3", ROOT, "index 6"][..]),
        (changed("objectid='1'", "objectid='2'"), &["object 2", "cycle"]),
        (changed("objectid='1'", "objectid='7'"), &["object 7"]),
        (changed("objectid='1'", "objectid='1' p:path='/b.model'"), &["b.model", "lacks"]),
        (archive(&[(ROOT, &axle())])[..200].to_vec(), &["cut off"]),
        (
            archive(&[(ROOT, &model("meter", "", "")), ("Metadata/plate_1.gcode", b"G28")]),
            &["plate_1.gcode", "no printing moves"],
        ),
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
