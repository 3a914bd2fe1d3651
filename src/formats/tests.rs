use super::*;

fn piped(bytes: &[u8], format: Option<Format>) -> Result<Model, LoadError> {
    Model::from_reader(bytes, "-", &LoadOptions { format, ..LoadOptions::default() }, &Progress::default())
}

/// Long enough that its length is not known from its head.
fn binary_stl(count: u32, tail: &[u8]) -> Vec<u8> {
    let facet = |x: f32| [0.0, 0.0, 1.0, x, 0.0, 0.0, x + 1.0, 0.0, 0.0, x, 1.0, 0.0].map(f32::to_le_bytes);
    let facets = Vec::from_iter((0..2000).flat_map(|x| [facet(x as f32).as_flattened(), &[0, 0]].concat()));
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
fn a_named_format_is_obeyed() {
    let obj = b"unusual\nv 0 0 0\n";
    assert_eq!(piped(obj, None).unwrap_err().kind(), LoadErrorKind::Unsupported);
    assert_eq!(piped(obj, named("OBJ")).unwrap().format(), Format::Obj);
    assert_eq!(["Glb", "toml", "fbx"].map(named), [Some(Format::Gltf), Some(Format::Scene), None]);
    assert!(names().all(|name| named(name).unwrap().name() == name));
}

#[test]
fn a_root_lets_in_what_is_below_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::create_dir_all(path("root/model")).unwrap();
    ["root/in.bin", "out.bin"].iter().for_each(|name| std::fs::write(path(name), "").unwrap());
    let side_files = SideFiles::beside(&path("root/model/a.gltf"), Some(&path("root"))).unwrap();
    let absolute = ["root/in.bin", "out.bin"].map(|name| path(name).display().to_string());
    let names = ["../in.bin", "../../out.bin", &absolute[0], &absolute[1]];
    assert_eq!(names.map(|name| side_files.open(name).is_ok()), [true, false, true, false]);
}

#[test]
fn the_docs_name_every_format_and_the_preview_recipes_every_extension() {
    let formats = include_str!("../../docs/formats.md");
    assert_eq!(names().find(|name| !formats.contains(&format!("`{name}`"))), None);
    let recipes =
        Vec::from_iter(include_str!("../../docs/export.md").lines().filter(|line| line.contains(r"(\.gz)?$")));
    assert_eq!(recipes.len(), 2);
    for recipe in recipes {
        let listed = Vec::from_iter(recipe.split(['(', '|', ')']));
        // Few TOML files are scenes.
        assert_eq!(Vec::from_iter(extensions().filter(|extension| !listed.contains(extension))), ["toml"]);
    }
}
