//! Tests the field `rgb` of meshes, on models that are loaded from small files.

use base64::Engine;
use serde_json::json;

use crate::formats::{LoadOptions, Progress};
use crate::model::{FieldRequest, FieldSummary, Model};

type Color = Option<[u8; 3]>;

const RED: Color = Some([255, 0, 0]);
const GREEN: Color = Some([0, 255, 0]);
const BLUE: Color = Some([0, 0, 255]);

fn load(name: &str, bytes: impl AsRef<[u8]>, options: &LoadOptions) -> Model {
    Model::from_reader(bytes.as_ref(), name, options, &Progress::default()).unwrap()
}

/// Loads a file with its colours, after checking that they change nothing else and are listed even when not kept.
fn colored(name: &str, bytes: impl AsRef<[u8]>) -> Model {
    let plain = load(name, &bytes, &LoadOptions::default());
    let model = load(name, &bytes, &LoadOptions::default().with_field("RGB"));
    let describe = |it: &Model| format!("{:?}", (it.counts(), it.bounds(), it.health(), it.warning()));
    assert_eq!(describe(&model), describe(&plain));
    assert_eq!(model.metadata.fields.list, plain.metadata.fields.list);
    assert_eq!(model.metadata.fields.kept, model.metadata.fields.find("rgb"));
    assert_eq!(plain.metadata.fields.kept, None);
    for (with, without) in model.instances.iter().zip(&plain.instances) {
        assert!(without.shape.mesh.values.is_empty() && without.value.color().is_none());
        assert_eq!(with.shape.mesh.elements.triangles, without.shape.mesh.elements.triangles);
    }
    model
}

fn summary(name: &str, bytes: impl AsRef<[u8]>) -> FieldSummary {
    let model = load(name, bytes, &LoadOptions { summarises_fields: true, ..LoadOptions::default() });
    assert!(model.instances.iter().all(|instance| instance.shape.mesh.values.is_empty()));
    model.metadata.fields.list[0].summary.unwrap()
}

/// Returns the colours of the first mesh's vertices, in the order of their x.
fn vertex_colors(model: &Model) -> Vec<Color> {
    let mesh = &model.instances[0].shape.mesh;
    let mut vertices: Vec<_> = mesh.vertices.iter().zip(&mesh.values).collect();
    vertices.sort_by_key(|(vertex, _)| vertex.x);
    vertices.iter().map(|(_, value)| value.color()).collect()
}

fn triangle_colors(model: &Model) -> Vec<[Color; 3]> {
    let meshes = model.instances.iter().map(|it| &it.shape.with_seams.as_ref().unwrap_or(&it.shape).mesh);
    let triangles = meshes.flat_map(|mesh| {
        mesh.elements.triangles.iter().map(|corners| corners.map(|corner| mesh.values[corner as usize].color()))
    });
    triangles.collect()
}

#[test]
fn obj_colours_are_fractions_or_bytes_and_a_bad_one_is_missing() {
    let obj = "v 0 0 0 1 0 0\r\nv 1 0 0\t0 0.2 1 0.5\nv 2 1 0 1.0\nv 3 0 0 1 x 0\nv 4 0 0 nan 0 0\nv 5 0 0 0 1 0# a";
    assert_eq!(vertex_colors(&colored("a.obj", obj)), [RED, Some([0, 51, 255]), None, None, None, GREEN]);
    let bytes = "v 0 0 0 1 0 1\nv 1 0 0 255 10 0\n";
    assert_eq!(vertex_colors(&colored("a.obj", bytes)), [Some([1, 0, 1]), Some([255, 10, 0])]);
    assert_eq!(summary("a.obj", bytes).mean_color, Some([128.0, 5.0, 0.5]));
    assert!(colored("a.obj", "v 0 0 0 1\nv 1 0 0\n1 1 1\n").metadata.fields.list.is_empty());
}

#[test]
fn a_long_obj_has_one_scale_in_all_its_blocks() {
    let color_at =
        |x: u32| (x >= 9000).then_some(if (20_000..20_100).contains(&x) { [x as u8, 7, 9] } else { [1, 0, 1] });
    let line = |x| color_at(x).map_or(format!("v {x} 0 0\n"), |[r, g, b]| format!("v {x} 0 0 {r} {g} {b}\n"));
    let obj: String = (0..30_000).map(line).collect();
    assert!(vertex_colors(&colored("a.obj", obj)).into_iter().eq((0..30_000).map(color_at)));
}

#[test]
fn auto_keeps_only_the_varied_colours_of_a_cloud() {
    let auto = LoadOptions { field: FieldRequest::Auto, ..LoadOptions::default() };
    let is_kept = |name, text: &str| load(name, text, &auto).metadata.fields.kept.is_some();
    let cloud = "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\n";
    assert!(is_kept("a.obj", cloud));
    assert!(!is_kept("a.obj", &format!("{cloud}f 1 2 3\n")));
    assert!(!is_kept("a.obj", "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\n"));
    assert!(is_kept("a.off", "COFF\n2 0 0\n0 0 0 255 0 0 255\n1 0 0 0 255 0 255\n"));
}

#[test]
fn off_vertex_colours_follow_the_normal() {
    let off = "CNOFF\n3 1 0\n0 0 0 0 0 1 255 0 0 255\n1 0 0 0 0 1 0 255 0\n2 1 0 0 0 1 0 0 255 255\n3 0 1 2\n";
    assert_eq!(vertex_colors(&colored("a.off", off)), [RED, GREEN, BLUE]);
}

#[test]
fn off_faces_that_share_vertices_keep_their_own_colours() {
    let vertices = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n0 0 1\nnan 0 0\n";
    let faces = "3 0 1 4 1 0 0\n4 0 1 2 5 0 1 0\n4 3 2 1 0 0.0 0.0 1.0 1.0\n3 1 2 4 7\n3 2 3 4 red\n";
    let model = colored("a.off", format!("OFF\n6 5 0\n{vertices}{faces}"));
    assert_eq!(triangle_colors(&model), [RED, BLUE, BLUE, None, None].map(|color| [color; 3]));
}

#[test]
fn binary_off_has_face_colours() {
    let integers = |numbers: &[u32]| numbers.iter().flat_map(|it| it.to_be_bytes()).collect::<Vec<_>>();
    let floats = |numbers: &[f32]| numbers.iter().flat_map(|it| it.to_be_bytes()).collect::<Vec<_>>();
    let vertices = floats(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
    let off =
        [b"OFF BINARY\n".into(), integers(&[3, 1, 0]), vertices, integers(&[3, 0, 1, 2, 3]), floats(&[0.0, 1.0, 0.0])];
    assert_eq!(triangle_colors(&colored("a.off", off.concat())), [[GREEN; 3]]);
}

/// Makes a glTF file in which accessor 0 is a triangle's positions, and accessor 1 holds `colors`.
fn gltf(primitives: &serde_json::Value, colors: &[u8], component_type: u32, shape: &str) -> String {
    let positions = [0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 2.0, 1.0, 0.0].map(f32::to_le_bytes);
    let data = base64::engine::general_purpose::STANDARD.encode([positions.as_flattened(), colors].concat());
    let material = |factor| json!({"pbrMetallicRoughness": {"baseColorFactor": factor}});
    json!({
        "asset": {"version": "2.0"},
        "meshes": [{"primitives": primitives}],
        "materials": [material(json!([0.5, 1, 1, 1])), material(json!([0, 0, 1, 1])), material(json!([1, 1, 1, 0.5])), material(json!("red"))],
        "buffers": [{"uri": format!("data:;base64,{data}")}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": colors.len().max(1)}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
            {"bufferView": 1, "componentType": component_type, "count": 3, "type": shape, "normalized": component_type != 5126},
        ],
    })
    .to_string()
}

#[test]
fn gltf_multiplies_vertex_and_base_colours_and_converts_them_to_srgb() {
    let bytes = [255, 0, 0, 9, 0, 255, 0, 9, 0, 0, 255, 9];
    let shorts = bytes.map(|byte| [byte; 2]);
    let floats = [1f32, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0].map(f32::to_le_bytes);
    let encodings =
        [(&bytes[..], 5121, "VEC4"), (shorts.as_flattened(), 5123, "VEC4"), (floats.as_flattened(), 5126, "VEC3")];
    for (colors, component_type, shape) in encodings {
        for targets in [json!([]), json!([{"POSITION": 0}])] {
            let primitives = json!([{"attributes": {"POSITION": 0, "COLOR_0": 1}, "material": 0, "targets": targets}]);
            let file = gltf(&primitives, colors, component_type, shape);
            // Half of the full intensity is 188 in sRGB.
            assert_eq!(vertex_colors(&colored("a.gltf", &file)), [Some([188, 0, 0]), GREEN, BLUE]);
            assert_eq!(summary("a.gltf", &file).mean_color, Some([188.0 / 3.0, 85.0, 85.0]));
        }
    }
}

#[test]
fn gltf_primitives_that_share_vertices_keep_their_own_materials() {
    let primitives = json!([0, 1].map(|material| json!({"attributes": {"POSITION": 0}, "material": material})));
    let model = colored("a.gltf", gltf(&primitives, &[], 5121, "VEC4"));
    assert_eq!(triangle_colors(&model), [[Some([188, 255, 255]); 3], [BLUE; 3]]);
}

#[test]
fn white_or_broken_gltf_colours_are_ignored() {
    for material in [json!(2), json!(3), json!(99), json!(-1), json!("a")] {
        let primitives = json!([{"attributes": {"POSITION": 0}, "material": material}]);
        assert!(colored("a.gltf", gltf(&primitives, &[], 5121, "VEC4")).metadata.fields.list.is_empty());
    }
    let cut_off = json!([{"attributes": {"POSITION": 0, "COLOR_0": 1}, "material": 1}, {"attributes": {"POSITION": 0}, "indices": 0}]);
    assert_eq!(vertex_colors(&colored("a.gltf", gltf(&cut_off, &[], 5121, "VEC4"))), [BLUE; 3]);
}

#[cfg(feature = "3mf")]
#[test]
fn colours_of_3mf_triangles_leave_the_solid_closed() {
    use std::io::Write;

    let xml = r##"<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
            xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02"><resources>
        <basematerials id="1"><base displaycolor="bad"/><base displaycolor="#FF0000"/><base displaycolor="#00ff0080"/></basematerials>
        <m:colorgroup id="2"><m:color color="#0000FF"/><m:color color="#00FF00FF"/></m:colorgroup>
        <object id="3" pid="1" pindex="1"><mesh><vertices>
            <vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/><vertex x="0" y="0" z="1"/>
        </vertices><triangles>
            <triangle v1="0" v2="2" v3="1"/><triangle v1="0" v2="1" v3="3" p1="2"/>
            <triangle v1="1" v2="2" v3="3" pid="2" p1="0" p2="1" p3="0"/><triangle v1="2" v2="0" v3="3" pid="9" p1="x"/>
        </triangles></mesh></object></resources><build><item objectid="3"/></build></model>"##;
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("3D/3dmodel.model", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(xml.as_bytes()).unwrap();
    let model = colored("a.3mf", archive.finish().unwrap().into_inner());
    assert!(model.health().is_solid());
    assert_eq!(triangle_colors(&model), [[RED; 3], [GREEN; 3], [BLUE, GREEN, BLUE], [RED; 3]]);
}

#[cfg(feature = "urdf")]
#[test]
fn urdf_materials_are_inline_or_named() {
    let materials = [
        r#"<material name="red"/>"#,
        r#"<material name="blue"/>"#,
        r#"<material name="blue"><color rgba="0 0 1 1"/></material>"#,
        r#"<material name=""><color rgba="${green}"/></material>"#,
        "",
    ];
    let visuals =
        materials.map(|it| format!(r#"<visual><geometry><box size="1 1 1"/></geometry>{it}</visual>"#)).concat();
    let red = r#"<material name="red"><color rgba="1 0 0 1"/></material>"#;
    let urdf = format!(r#"<robot name="a"><link name="base">{visuals}</link>{red}</robot>"#);
    let colors: Vec<_> = colored("a.urdf", &urdf).instances.iter().map(|instance| instance.value.color()).collect();
    assert_eq!(colors, [RED, BLUE, BLUE, None, None]);
    assert_eq!(summary("a.urdf", &urdf).mean_color, Some([85.0, 0.0, 170.0]));
}
