//! Tests loading from streams, the loading options, and the agreement of the docs with the table of formats.

use super::*;

fn piped(bytes: &[u8], format: Option<Format>) -> Result<Model, LoadError> {
    Model::from_reader(bytes, "-", &LoadOptions { format, ..LoadOptions::default() }, &Progress::default())
}

/// Returns a binary STL of 2,000 facets whose header claims `count`. It is longer than the bytes that are read ahead,
/// so its length is unknown when it is piped.
fn binary_stl(count: u32, tail: &[u8]) -> Vec<u8> {
    let facet = |x: f32| [0.0, 0.0, 1.0, x, 0.0, 0.0, x + 1.0, 0.0, 0.0, x, 1.0, 0.0].map(f32::to_le_bytes);
    let facets = (0..2000).flat_map(|x| [facet(x as f32).as_flattened(), &[0, 0]].concat()).collect::<Vec<_>>();
    [format!("{:80}", "solid <part>").as_bytes(), &count.to_le_bytes(), &facets, tail].concat()
}

#[test]
fn a_binary_stl_is_read_from_a_stream_as_from_a_file() {
    for (count, tail, triangles) in [(2000, 0, 2000), (0, 0, 2000), (5, 0, 2000), (2000, 500, 2000), (5, 3, 5)] {
        let bytes = binary_stl(count, &vec![0; tail]);
        for model in [piped(&bytes, None), Model::from_bytes(&bytes, Format::Stl)] {
            assert_eq!(model.unwrap().counts().triangles, triangles, "{count} and {tail} bytes");
        }
    }
    assert!(piped(&binary_stl(2001, &[]), None).unwrap_err().to_string().contains("2000 of the 2001"));
}

#[test]
fn a_requested_format_overrides_detection() {
    let obj = b"unusual\nv 0 0 0\n";
    assert_eq!(piped(obj, None).unwrap_err().kind(), LoadErrorKind::Unsupported);
    assert_eq!(piped(obj, format_named("OBJ")).unwrap().format(), Format::Obj);
    assert_eq!(["Glb", "toml", "fbx"].map(format_named), [Some(Format::Gltf), Some(Format::Scene), None]);
    assert!(names().all(|name| format_named(name).unwrap().name() == name));
}

#[test]
fn a_root_allows_the_side_files_below_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::create_dir_all(path("root/model")).unwrap();
    for name in ["root/in.bin", "out.bin"] {
        std::fs::write(path(name), "").unwrap();
    }
    let side_files = SideFiles::beside(&path("root/model/a.gltf"), Some(&path("root"))).unwrap();
    let absolute = ["root/in.bin", "out.bin"].map(|name| path(name).display().to_string());
    let names = ["../in.bin", "../../out.bin", &absolute[0], &absolute[1]];
    assert_eq!(names.map(|name| side_files.open(name).is_ok()), [true, false, true, false]);
}

#[test]
fn load_with_reads_the_requested_format() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("triangle.ply");
    std::fs::write(&path, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    assert!(Model::load(&path).is_err());
    let model = Model::load_with(&path, &LoadOptions::default().with_format(Format::Obj)).unwrap();
    assert_eq!(model.counts().triangles, 1);
}

#[cfg(feature = "urdf")]
#[test]
fn load_with_reads_side_files_below_the_root() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("robot")).unwrap();
    std::fs::write(folder.path().join("mesh.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    let path = folder.path().join("robot/arm.urdf");
    let visual = r#"<visual><geometry><mesh filename="../mesh.obj"/></geometry></visual>"#;
    std::fs::write(&path, format!(r#"<robot name="arm"><link name="base">{visual}</link></robot>"#)).unwrap();
    assert!(Model::load(&path).unwrap_err().to_string().contains("outside the model's folder"));
    let model = Model::load_with(&path, &LoadOptions::default().with_root(folder.path())).unwrap();
    assert_eq!(model.counts().triangles, 1);
}

#[test]
fn the_docs_name_every_format_and_the_preview_recipes_every_extension() {
    let formats = include_str!("../../docs/formats.md");
    assert_eq!(names().find(|name| !formats.contains(&format!("`{name}`"))), None);
    let export_docs = include_str!("../../docs/export.md");
    let recipes: Vec<_> = export_docs.lines().filter(|line| line.contains(r"(\.gz)?$")).collect();
    assert_eq!(recipes.len(), 2);
    for recipe in recipes {
        let listed: Vec<_> = recipe.split(['(', '|', ')']).collect();
        let missing: Vec<_> = extensions().filter(|extension| !listed.contains(extension)).collect();
        // The recipes omit TOML because few TOML files are scenes.
        assert_eq!(missing, ["toml"]);
    }
}
