//! Lists the formats that are recognised but cannot be read, so that the error message can name them.

use super::signatures::{self, first_statement, has_magic, has_xml_root};
use crate::formats::converters;
use crate::formats::source::Source;
use crate::formats::step;
use crate::formats::zip_entry::first_zip_entry_ends_with;
use crate::model::LoadError;

struct UnsupportedFormat {
    /// The words that complete the sentence "this is ...".
    name: &'static str,
    extensions: &'static [&'static str],
    /// Returns whether a file is certainly of this format, whatever its extension.
    has_signature: fn(&Source) -> bool,
}

/// The first row that matches is used, so a special case comes before the format that it is built on.
const UNSUPPORTED_FORMATS: &[UnsupportedFormat] = &[
    UnsupportedFormat { name: "a Gmsh mesh", extensions: &["msh"], has_signature: signatures::is_gmsh },
    UnsupportedFormat { name: "an IFC building model", extensions: &["ifc"], has_signature: step::is_ifc },
    UnsupportedFormat { name: "an IGES file", extensions: &["iges", "igs"], has_signature: signatures::is_iges },
    UnsupportedFormat {
        name: "an FBX file",
        extensions: &["fbx"],
        has_signature: |source| has_magic(source, b"Kaydara FBX Binary") || signatures::is_text_fbx(source),
    },
    UnsupportedFormat {
        name: "a USD file",
        extensions: &["usd", "usda", "usdc"],
        has_signature: |source| has_magic(source, b"PXR-USDC") || signatures::is_text_usd(source),
    },
    UnsupportedFormat {
        name: "a USDZ package of USD files",
        extensions: &["usdz"],
        has_signature: |source| first_zip_entry_ends_with(source, &[".usd", ".usda", ".usdc"]),
    },
    UnsupportedFormat { name: "a PTX scan", extensions: &["ptx"], has_signature: signatures::is_ptx },
    UnsupportedFormat {
        name: "an E57 scan",
        extensions: &["e57"],
        has_signature: |source| has_magic(source, b"ASTM-E57"),
    },
    UnsupportedFormat {
        name: "binary G-code",
        extensions: &["bgcode"],
        has_signature: |source| has_magic(source, b"GCDE"),
    },
    UnsupportedFormat {
        name: "an MJCF (MuJoCo) model",
        extensions: &["mjcf"],
        has_signature: |source| has_xml_root(source, &["mujoco", "mujocoinclude"]),
    },
    UnsupportedFormat {
        name: "an SDF (Gazebo) model",
        extensions: &["sdf", "world"],
        has_signature: |source| has_xml_root(source, &["sdf", "gazebo"]),
    },
    UnsupportedFormat { name: "an OpenSCAD program", extensions: &["scad"], has_signature: |_| false },
    UnsupportedFormat {
        name: "an AMF file",
        extensions: &["amf"],
        has_signature: |source| has_xml_root(source, &["amf"]),
    },
    UnsupportedFormat {
        name: "an X3D file",
        extensions: &["x3d"],
        has_signature: |source| has_xml_root(source, &["x3d"]),
    },
    UnsupportedFormat {
        name: "a VRML file",
        extensions: &["wrl", "vrml"],
        has_signature: |source| source.head_text().starts_with("#vrml v") && source.head_text().contains('{'),
    },
    UnsupportedFormat {
        name: "a DXF drawing",
        extensions: &["dxf"],
        has_signature: |source| source.statements().take(2).eq(["0", "section"]),
    },
    UnsupportedFormat {
        name: "a Medit mesh",
        extensions: &["meshb"],
        has_signature: |source| first_statement(source).starts_with("meshversionformatted"),
    },
    UnsupportedFormat {
        name: "a Blender file",
        extensions: &["blend"],
        has_signature: |source| has_magic(source, b"BLENDER-v") || has_magic(source, b"BLENDER_v"),
    },
    UnsupportedFormat {
        name: "a Rhino 3DM file",
        extensions: &["3dm"],
        has_signature: |source| has_magic(source, b"3D Geometry File Format "),
    },
    UnsupportedFormat { name: "a 3DS file", extensions: &["3ds"], has_signature: |_| false },
    UnsupportedFormat { name: "a SolidWorks file", extensions: &["sldprt", "sldasm"], has_signature: |_| false },
];

/// Returns an error that names the format, if the content of `source` is of an unsupported format.
pub(super) fn error_from_content(source: &Source) -> Option<LoadError> {
    let format = UNSUPPORTED_FORMATS.iter().find(|format| (format.has_signature)(source))?;
    // A converter is chosen by extension, so a file that has another must be renamed.
    let extension = source.side_files.model.as_ref().and_then(|path| path.extension()).unwrap_or_default();
    let advice = match format.extensions.iter().find(|known| extension.eq_ignore_ascii_case(known)) {
        Some(known) => converters::advice(known).map(|advice| format!(": {advice}")),
        None => format.extensions.first().and_then(|usual| {
            converters::advice(usual).map(|advice| format!(": give it the extension .{usual}, and {advice}"))
        }),
    };
    let advice = advice.unwrap_or_default();
    Some(LoadError::unsupported(format!("this is {}, which wirebird does not read{advice}", format.name)))
}

/// Returns an error that names the format, if `extension` belongs to an unsupported format. The message is cautious
/// because other formats may share the extension.
pub(super) fn error_from_extension(extension: &str) -> Option<LoadError> {
    let extension = extension.to_ascii_lowercase();
    let format = UNSUPPORTED_FORMATS.iter().find(|format| format.extensions.contains(&extension.as_str()))?;
    let advice = converters::advice(&extension).map_or(String::new(), |advice| format!(": {advice}"));
    Some(LoadError::unsupported(format!(
        "judging by its extension this is {}, which wirebird does not read{advice}; --input-format names another format",
        format.name
    )))
}
