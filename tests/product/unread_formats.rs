//! Formats that are recognised but not read.

use std::fs::File;

use crate::support::meshes::Shape;
use crate::support::packing::{archive, gzipped};
use crate::support::{Folder, wirebird};

const PTX: &str = include_str!("../data/cases/misread/scan.ptx");

/// The name of each format, and how a file of it begins.
fn samples() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("Gmsh", b"$MeshFormat\r\n2.2 0 8\r\n$EndMeshFormat\r\n$Nodes\r\n1\r\n1 0 0 0\r\n".into()),
        ("IFC", b"ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('IFC4'));\n".into()),
        ("IGES", format!("{:72}S      1\n{:72}G      1\n", "", "1H,,1H;,").into()),
        ("FBX", b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0".into()),
        ("FBX", b"; FBX 7.4.0 project file\n; ---\nFBXHeaderExtension:  {\n".into()),
        ("USD", b"#usda 1.0\n(\n    upAxis = \"Z\"\n)\n".into()),
        ("USD", b"PXR-USDC\0\x08\0\0\0\0\0\0".into()),
        ("USDZ", archive(&[("scene.usdc", b"PXR-USDC")])),
        ("PTX", PTX.into()),
        ("E57", b"ASTM-E57\x01\0\0\0\0\0\0\0".into()),
        ("G-code", b"GCDE\x01\0\0\0\x01\0".into()),
        ("MJCF", b"<!-- not a <robot> -->\n<mujoco model=\"arm\"/>".into()),
        ("SDF", b"<?xml version='1.0'?><sdf version='1.9'><model/></sdf>".into()),
    ]
}

#[test]
fn content_names_the_format_under_any_name() {
    let folder = Folder::new();
    for (format, bytes) in samples() {
        for name in ["file", "a.xyz", "a.stl", "a.scad"] {
            folder.write(name, &bytes);
            folder.refuses(&format!("info {name}"), &[format, "does not read"]);
        }
        let packed = File::open(folder.write("a.gz", gzipped(&bytes))).unwrap();
        let output = wirebird().args(["info", "-"]).stdin(packed).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(format), "{format}: {message}");
    }
}

#[test]
fn the_extension_names_the_format_when_the_content_does_not() {
    for (name, format) in [("a.scad", "OpenSCAD"), ("a.IGS", "IGES"), ("a.msh.gz", "Gmsh")] {
        Folder::with(name, "cube(size);\n").refuses(&format!("info {name}"), &[format, "extension"]);
    }
}

#[test]
fn a_file_that_only_resembles_another_format_is_read() {
    let cube = Shape::cube();
    let mut padded_stl = [cube.binary_stl(), vec![0; 7]].concat();
    padded_stl[..18].copy_from_slice(b"Kaydara FBX Binary");
    for (name, bytes, format) in [
        ("a.stl", padded_stl, "stl"),
        ("a.iges", cube.obj().into(), "obj"),
        ("a", format!("#usda 1.0\n{}", cube.obj()).into(), "obj"),
        ("a.xyz", b"# vtk DataFile Version 3.0\n0 0 0\n1 2 3\n".into(), "xyz"),
        ("a.xyz", b"ASTM-E57 export\n0 0 0\n1 2 3\n".into(), "xyz"),
        ("a.xyz", b"G1 0 0 0\nG2 1 2 3\nM3 4 5 6\n".into(), "xyz"),
        ("a.ptx", b"0 0 0\n1 2 3\n".into(), "xyz"),
    ] {
        assert_eq!(Folder::with(name, bytes).info(name)["format"], format, "{name}");
    }
}

#[test]
fn a_named_format_wins() {
    let vtk = "# vtk DataFile Version 3.0\nASCII\nv 0 0 0\nv 1 2 3\n";
    let folder = Folder::with("a.vtk", vtk);
    folder.refuses("info a.vtk", &["VTK"]);
    assert_eq!(folder.info("a.vtk --input-format obj")["points"], 2);
}
