//! The table of formats that are recognised, so that a refusal can name them, but are not read.

use super::signatures::{self, first_statement, first_zip_entry_ends_with, has_magic, has_xml_root};
use crate::formats::source::Source;
use crate::model::LoadError;

pub(super) struct UnreadFormat {
    /// It completes the sentence "this is ...".
    name: &'static str,
    extensions: &'static [&'static str],
    /// Whether a file is surely of this format, whatever its extension.
    has_signature: fn(&Source) -> bool,
}

/// The first row that matches is used, so a special case comes before the format that it is built on.
const UNREAD_FORMATS: &[UnreadFormat] = &[
    UnreadFormat { name: "a legacy VTK file", extensions: &["vtk"], has_signature: signatures::is_legacy_vtk },
    UnreadFormat {
        name: "a VTK XML file",
        extensions: &["vtu", "vtp", "vti", "vtr", "vts", "vtm", "pvtu", "pvtp", "pvti", "pvtr", "pvts", "pvd"],
        has_signature: |source| has_xml_root(source, &["vtkfile"]),
    },
    UnreadFormat { name: "a Gmsh mesh", extensions: &["msh"], has_signature: signatures::is_gmsh },
    UnreadFormat { name: "an IFC building model", extensions: &["ifc"], has_signature: signatures::is_ifc },
    UnreadFormat {
        name: "a STEP file",
        extensions: &["step", "stp", "stpz", "p21"],
        has_signature: signatures::is_step,
    },
    UnreadFormat { name: "an IGES file", extensions: &["iges", "igs"], has_signature: signatures::is_iges },
    UnreadFormat {
        name: "an FBX file",
        extensions: &["fbx"],
        has_signature: |source| has_magic(source, b"Kaydara FBX Binary") || signatures::is_text_fbx(source),
    },
    UnreadFormat {
        name: "a USD file",
        extensions: &["usd", "usda", "usdc"],
        has_signature: |source| has_magic(source, b"PXR-USDC") || signatures::is_text_usd(source),
    },
    UnreadFormat {
        name: "a USDZ package of USD files",
        extensions: &["usdz"],
        has_signature: |source| first_zip_entry_ends_with(source, &[".usd", ".usda", ".usdc"]),
    },
    UnreadFormat { name: "a PTX scan", extensions: &["ptx"], has_signature: signatures::is_ptx },
    UnreadFormat { name: "an E57 scan", extensions: &["e57"], has_signature: |source| has_magic(source, b"ASTM-E57") },
    UnreadFormat {
        name: "an NPZ archive of NumPy arrays",
        extensions: &["npz"],
        has_signature: |source| first_zip_entry_ends_with(source, &[".npy"]),
    },
    UnreadFormat { name: "G-code", extensions: &["gcode", "gco", "ngc"], has_signature: signatures::is_gcode },
    UnreadFormat { name: "binary G-code", extensions: &["bgcode"], has_signature: |source| has_magic(source, b"GCDE") },
    UnreadFormat {
        name: "an MJCF (MuJoCo) model",
        extensions: &["mjcf"],
        has_signature: |source| has_xml_root(source, &["mujoco", "mujocoinclude"]),
    },
    UnreadFormat {
        name: "an SDF (Gazebo) model",
        extensions: &["sdf", "world"],
        has_signature: |source| has_xml_root(source, &["sdf", "gazebo"]),
    },
    UnreadFormat { name: "an OpenSCAD program", extensions: &["scad"], has_signature: |_| false },
    UnreadFormat { name: "an AMF file", extensions: &["amf"], has_signature: |source| has_xml_root(source, &["amf"]) },
    UnreadFormat { name: "an X3D file", extensions: &["x3d"], has_signature: |source| has_xml_root(source, &["x3d"]) },
    UnreadFormat {
        name: "a VRML file",
        extensions: &["wrl", "vrml"],
        has_signature: |source| source.opening().starts_with("#vrml v") && source.opening().contains('{'),
    },
    UnreadFormat {
        name: "a DXF drawing",
        extensions: &["dxf"],
        has_signature: |source| source.statements().take(2).eq(["0", "section"]),
    },
    UnreadFormat {
        name: "a Medit mesh",
        extensions: &["meshb"],
        has_signature: |source| first_statement(source).starts_with("meshversionformatted"),
    },
    UnreadFormat {
        name: "a Blender file",
        extensions: &["blend"],
        has_signature: |source| has_magic(source, b"BLENDER-v") || has_magic(source, b"BLENDER_v"),
    },
    UnreadFormat {
        name: "a Rhino 3DM file",
        extensions: &["3dm"],
        has_signature: |source| has_magic(source, b"3D Geometry File Format "),
    },
    UnreadFormat { name: "a 3DS file", extensions: &["3ds"], has_signature: |_| false },
    UnreadFormat { name: "a SolidWorks file", extensions: &["sldprt", "sldasm"], has_signature: |_| false },
];

/// The refusal of a file whose content is of one of these formats.
pub(super) fn refusal_by_content(source: &Source) -> Option<LoadError> {
    let format = UNREAD_FORMATS.iter().find(|format| (format.has_signature)(source))?;
    Some(LoadError::unsupported(format!("this is {}, which wirebird does not read", format.name)))
}

/// The refusal of a file that has the extension of one of these formats. Other formats may share the extension.
pub(super) fn refusal_by_extension(extension: &str) -> Option<LoadError> {
    let extension = extension.to_ascii_lowercase();
    let format = UNREAD_FORMATS.iter().find(|format| format.extensions.contains(&extension.as_str()))?;
    Some(LoadError::unsupported(format!(
        "judging by its extension this is {}, which wirebird does not read; --input-format names another format",
        format.name
    )))
}
