//! COLLADA files whose right answers can be worked out by hand.

use proptest::prelude::*;
use serde_json::{Value, json};
use wirebird::Format;

use crate::support::capped::assert_outcome;
use crate::support::mutation::{mutations, survives};
use crate::support::{Folder, assert_bounds, seeded};

const TRIANGLE: &str = "<triangles>@<p>0 9 1 9 2 9</p></triangles>";
const SHOWN: &str = r##"<instance_geometry url="#g"/>"##;

/// The corners of a 1 by 2 rectangle. `@` stands for the inputs, and `$` for an instance of the geometry.
fn file(asset: &str, primitives: &str, libraries: &str, nodes: &str) -> String {
    let inputs =
        r##"<input semantic="VERTEX" source="#v" offset="0"/><input semantic="NORMAL" source="#n" offset="1"/>"##;
    format!(
        r##"<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset>{asset}</asset>
<library_geometries><geometry id="g"><mesh>
<source id="s"><float_array id="a">0 7 0 0  1 7 0 0
1 7 2 0  0 7 2 0</float_array><technique_common><accessor source="#a" count="4" stride="4">
<param name="X"/><param/><param name="Y"/><param name="Z"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
{primitives}
</mesh></geometry></library_geometries>{libraries}
<library_visual_scenes><visual_scene id="all">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#all"/></scene>
</COLLADA>"##
    )
    .replace('@', inputs)
    .replace('$', SHOWN)
}

fn info(file: impl AsRef<[u8]>) -> Value {
    Folder::with("a.dae", file).info("a.dae")
}

/// Checks that `file` opens with these bounds, and with a warning that has all of `words`.
#[track_caller]
fn assert_warns(file: &str, bounds: [[f64; 3]; 2], words: &[&str]) {
    assert_bounds(&info(file), bounds);
    let model = wirebird::Model::from_bytes(file.as_bytes(), Format::Collada).unwrap();
    let warning = model.warning().unwrap();
    assert!(words.iter().all(|word| warning.contains(word)), "{warning}");
}

fn cart() -> String {
    let libraries = r##"<library_nodes><node id="wheel">$</node></library_nodes><library_controllers><controller id="c">
<skin source="#g"><bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 4 0 0 0 1</bind_shape_matrix></skin></controller>
</library_controllers>"##;
    let nodes = r##"<node name="café &amp; cart"><translate>2 0 0</translate><instance_node url="#wheel"/>
<node name="rider"><translate>0 0 1</translate><instance_controller url="#c"/></node></node>"##;
    file(r#"<unit meter="0.5"/><up_axis>Z_UP</up_axis>"#, TRIANGLE, libraries, nodes)
}

#[test]
fn nodes_instances_and_controllers_are_placed_in_metres() {
    let info = info(cart());
    assert_bounds(&info, [[1.0, 0.0, 0.0], [1.5, 1.0, 2.5]]);
    assert_eq!([&info["format"], &info["unit"], &info["triangles"]], [&json!("collada"), &json!("m"), &json!(2)]);
    let part = |name, parent: Option<u8>| json!({"name": name, "parent": parent});
    assert_eq!(info["tree"], json!([part("café & cart", None), part("wheel", Some(0)), part("rider", Some(0))]));
}

#[test]
fn the_file_names_its_up_axis() {
    let pictures = ["", "--up z", "--up y"].map(|up| Folder::with("a.dae", cart()).text(&format!("render a.dae {up}")));
    assert!(pictures[0] == pictures[1] && pictures[0] != pictures[2]);
}

#[test]
fn every_kind_of_primitive_is_read() {
    let four = "<p>0 9 1 9 2 9 3 9</p>";
    for (kind, lists, triangles) in [
        ("polylist", &*format!("<vcount>4</vcount>{four}"), 2),
        ("polygons", four, 2),
        ("polygons", &format!("<ph>{four}</ph>"), 2),
        ("trifans", four, 2),
        ("tristrips", "<p>0 9 1 9 3 9 2 9</p>", 2),
        ("lines", four, 0),
        ("linestrips", four, 0),
    ] {
        let info = info(file("", &format!("<{kind}>@{lists}</{kind}>"), "", "<node>$</node>"));
        assert_eq!(info["triangles"], triangles, "{kind}");
        assert_bounds(&info, [[0.0; 3], [1.0, 2.0, 0.0]]);
    }
}

#[test]
fn every_kind_of_transform_is_applied_in_order() {
    for (steps, bounds) in [
        ("<translate>5 0 0</translate><rotate>0 0 1 90</rotate>", [[3.0, 0.0, 0.0], [5.0, 1.0, 0.0]]),
        ("<scale>2 3 1</scale><rotate>0 0 0 0</rotate>", [[0.0; 3], [2.0, 6.0, 0.0]]),
        ("<matrix>0 -1 0 5 1 0 0 0 0 0 1 0 0 0 0 1</matrix>", [[3.0, 0.0, 0.0], [5.0, 1.0, 0.0]]),
        ("<lookat>4 0 0 0 0 0 0 1 0</lookat>", [[4.0, 0.0, -1.0], [4.0, 2.0, 0.0]]),
        ("<skew>45 0 1 0 1 0 0</skew>", [[0.0; 3], [3.0, 2.0, 0.0]]),
    ] {
        assert_bounds(&info(file("", TRIANGLE, "", &format!("<node>{steps}$</node>"))), bounds);
    }
}

#[test]
fn it_is_the_same_however_it_was_saved() {
    let (clean, wide) = (cart(), format!("\u{feff}{}", cart().replace("utf-8", "UTF-16")));
    for saved in [
        format!("\u{feff}{clean}").into_bytes(),
        clean.replace('\n', "\r\n\r\n").replace("7 ", "7\t").replace("Z_UP", "z_up").into(),
        wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        wide.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        clean.replace("utf-8", "ISO-8859-1").chars().map(|c| c as u8).collect(),
    ] {
        assert_eq!(info(saved), info(&clean));
    }
}

#[test]
fn a_fault_is_named() {
    for (from, to, words) in [
        ("2 9</p>", "4 9</p>", &["line 9", "index 4"][..]),
        (" 2 9</p>", "</p>", &["line 9", "3 corners"]),
        ("1 7 2 0", "1 7 2;5 0", &["line 5", "2;5"]),
        ("\"#g\"", "\"#gone\"", &["nothing left to draw", "no geometry", "gone"]),
        ("skin source=\"#g", "skin source=\"#c", &["cycle"]),
        (SHOWN, r##"<instance_node url="#wheel"/>"##, &["wheel", "cycle"]),
        ("</COLLADA>", "", &["cut off"]),
    ] {
        Folder::with("a.dae", cart().replace(from, to)).refuses("info a.dae", words);
    }
}

#[test]
fn one_bad_element_costs_a_warning() {
    let plain = file("", TRIANGLE, "", "<node>$</node>");
    let beside = |node: &str| file("", TRIANGLE, "", &format!("<node>$</node><node>{node}</node>"));
    let bad_primitive = format!("<triangles>@<p>0 9 1 9 3 9</p><p>0 9 1 9 8 9</p></triangles>{TRIANGLE}");
    for (text, words) in [
        (beside("<instance_geometry url='#gone'/>"), &["no geometry", "gone"][..]),
        (beside("<instance_node url='#gone'/>"), &["no node", "gone"]),
        (beside(&"<instance_controller/>".repeat(5)), &["no url", "and 2 more"]),
        (beside("<translate>9 nine 9</translate>$"), &["<translate>", "nine"]),
        (file("", &bad_primitive, "", "<node>$</node>"), &["index 8"]),
        (file("<unit meter='big'/>", TRIANGLE, "", "<node>$</node>"), &["assumed", "metres", "big"]),
        (plain.replace("#all", "#gone"), &["first scene", "gone"]),
    ] {
        assert_warns(&text, [[0.0; 3], [1.0, 2.0, 0.0]], words);
        assert_eq!(info(&text)["triangles"], 1, "{words:?}");
    }
}

#[test]
fn bind_shape_matrices_apply_before_the_node_and_only_to_their_skins() {
    let controllers = "<library_controllers><controller id='inner'><skin source='#g'>
<bind_shape_matrix>1 0 0 1 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix></skin></controller><controller id='outer'>
<skin source='#inner'><bind_shape_matrix>3 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix></skin></controller>
</library_controllers>";
    let nodes = "<node><scale>2 1 1</scale><instance_controller url='#outer'/></node><node>$</node>";
    assert_bounds(&info(file("", TRIANGLE, controllers, nodes)), [[0.0; 3], [12.0, 2.0, 0.0]]);
}

#[test]
fn a_decimal_comma_is_read_and_a_separating_comma_is_not() {
    let moved = |by: &str| file("", TRIANGLE, "", &format!("<node><translate>{by}</translate>$</node>"));
    let commas = moved("-1,5 2,5e-1 0").replace("1 7 2 0", "1 7 2,5 0");
    assert_bounds(&info(&commas), [[-1.5, 0.25, 0.0], [-0.5, 2.75, 0.0]]);
    for list in ["1,2,3", "1, 2, 3", "1 ,2 ,3", "1,2 3", "1.5,2 3 4"] {
        Folder::with("a.dae", moved(list)).refuses("info a.dae", &["<translate>"]);
    }
    let counted = commas.replace("id=\"a\"", "id=\"a\" count=\"17\"");
    Folder::with("a.dae", counted).refuses("info a.dae", &["commas seem to separate"]);
}

#[test]
fn names_are_matched_by_namespace_and_not_by_prefix() {
    let nodes = "<node xmlns:v='urn:vendor' xmlns:c='http://www.collada.org/2005/11/COLLADASchema'>
<v:scale>9 9 9</v:scale><scale xmlns='urn:vendor'>9 9 9</scale><undeclared:scale>9 9 9</undeclared:scale>
<c:scale xmlns:c='urn:vendor'>9 9 9</c:scale><c:scale>2 1 1</c:scale><scale>1 3 1</scale>
<instance_geometry v:url='#gone' url='#g'/></node>";
    assert_bounds(&info(file("", TRIANGLE, "", nodes)), [[0.0; 3], [2.0, 6.0, 0.0]]);
}

#[test]
fn no_entity_is_expanded() {
    let declared = cart().replace("<COLLADA", "<!DOCTYPE COLLADA [<!ENTITY up SYSTEM \"up.txt\">]><COLLADA");
    let folder = Folder::with("a.dae", declared.replace("Z_UP", "&up;"));
    folder.write("up.txt", "Z_UP");
    let warning = String::from_utf8(folder.run("info a.dae").stderr).unwrap();
    assert!(warning.contains("assumed that y is up") && warning.contains("&UP;"), "{warning}");
}

#[test]
fn a_small_file_cannot_ask_for_much() {
    let twice = |n| format!("<node id='n{n}'>{}</node>", format!("<instance_node url='#n{}'/>", n + 1).repeat(2));
    let library =
        format!("<library_nodes>{}<node id='n80'>$</node></library_nodes>", String::from_iter((0..80).map(twice)));
    assert_outcome("a.dae", file("", TRIANGLE, &library, "<node><instance_node url='#n0'/></node>"), Err("parts"));
    assert_outcome("a.dae", file("", TRIANGLE, "", &"<node>".repeat(100_000)), Err("levels of XML"));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_change_to_a_file_causes_a_panic(changes in mutations()) {
        survives(cart().into(), Format::Collada, &changes);
    }
}
