//! Lists the formats that can be read. Loading, the help and error messages are all driven by this table.

use super::source::Source;
use super::{
    bvh, collada, colmap, gcode, gltf, kitti, las, npy, npz, obj, off, pcd, ply, scene, step, stl, three_mf, urdf, vtk,
    xyz,
};
use crate::model::{Format, LoadError, ModelBuilder, UpAxis, ViewDefaults};

const Z_UP: ViewDefaults = ViewDefaults { up: UpAxis::Z, ..ViewDefaults::OBJECT };

/// Describes one format, and holds the functions that detect and read it.
pub(super) struct Reader {
    pub format: Format,
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// How models of this format are shown by default. The reader overrides whatever the file itself specifies.
    pub defaults: ViewDefaults,
    /// Whether the format has counts or end markers, so that a file which loads without a warning must be complete.
    pub detects_truncation: bool,
    /// Returns whether a file is certainly of this format, whatever its extension.
    pub has_signature: fn(&Source) -> bool,
    /// Returns whether a file begins as one of this format would. This decides the format when the extension does not.
    pub fits_grammar: fn(&Source) -> bool,
    pub read: fn(Source, &mut ModelBuilder) -> Result<(), LoadError>,
}

/// Detection tries the readers in this order and takes the first match.
pub(super) const READERS: &[Reader] = &[
    // These two have no extension of their own, because most files named `.bin` or `.txt` are something else. They
    // come first because their tests of content are stricter than binary STL's.
    Reader {
        format: Format::Colmap,
        name: "colmap",
        extensions: &[],
        defaults: ViewDefaults::OBJECT,
        detects_truncation: false,
        has_signature: colmap::has_signature,
        fits_grammar: colmap::fits_grammar,
        read: colmap::read,
    },
    Reader {
        format: Format::Kitti,
        name: "kitti",
        extensions: &[],
        defaults: Z_UP,
        detects_truncation: false,
        has_signature: |_| false,
        fits_grammar: |source| kitti::is_plausible(source.head()),
        read: kitti::read,
    },
    Reader {
        format: Format::Stl,
        name: "stl",
        extensions: &["stl"],
        defaults: Z_UP,
        detects_truncation: true,
        has_signature: stl::has_exact_binary_length,
        fits_grammar: stl::fits_grammar,
        read: stl::read,
    },
    Reader {
        format: Format::Gltf,
        name: "gltf",
        extensions: &["glb", "gltf"],
        defaults: ViewDefaults::OBJECT,
        detects_truncation: true,
        has_signature: gltf::has_signature,
        fits_grammar: gltf::fits_grammar,
        read: gltf::read,
    },
    Reader {
        format: Format::Bvh,
        name: "bvh",
        extensions: &["bvh"],
        defaults: ViewDefaults::OBJECT,
        detects_truncation: true,
        has_signature: bvh::has_signature,
        fits_grammar: |_| false,
        read: bvh::read,
    },
    Reader {
        format: Format::Ply,
        name: "ply",
        extensions: &["ply"],
        defaults: ViewDefaults::OBJECT,
        detects_truncation: true,
        has_signature: ply::has_signature,
        fits_grammar: |_| false,
        read: ply::read,
    },
    Reader {
        format: Format::ThreeMf,
        name: "3mf",
        extensions: &["3mf"],
        defaults: Z_UP,
        detects_truncation: true,
        has_signature: |source| three_mf::has_signature(source) && !npz::has_signature(source),
        fits_grammar: |_| false,
        read: three_mf::read,
    },
    Reader {
        format: Format::Collada,
        name: "collada",
        extensions: &["dae"],
        defaults: ViewDefaults::OBJECT,
        detects_truncation: true,
        has_signature: collada::has_signature,
        fits_grammar: |_| false,
        read: collada::read,
    },
    Reader {
        format: Format::Scene,
        name: "scene",
        extensions: &["toml"],
        defaults: ViewDefaults::ORIGINAL,
        detects_truncation: false,
        has_signature: |_| false,
        fits_grammar: scene::fits_grammar,
        read: scene::read,
    },
    Reader {
        format: Format::Obj,
        name: "obj",
        extensions: &["obj"],
        defaults: ViewDefaults::OBJECT,
        detects_truncation: false,
        has_signature: |_| false,
        fits_grammar: obj::fits_grammar,
        read: obj::read,
    },
    Reader {
        format: Format::Urdf,
        name: "urdf",
        extensions: &["urdf"],
        defaults: Z_UP,
        detects_truncation: true,
        has_signature: urdf::has_signature,
        fits_grammar: |_| false,
        read: urdf::read,
    },
    Reader {
        format: Format::Vtk,
        name: "vtk",
        extensions: &["vtk", "vtu", "vtp", "vti", "vts", "vtr", "vtm", "pvtu", "pvtp", "pvti", "pvts", "pvtr", "pvd"],
        defaults: Z_UP,
        detects_truncation: true,
        has_signature: vtk::has_signature,
        fits_grammar: |_| false,
        read: vtk::read,
    },
    Reader {
        format: Format::Off,
        name: "off",
        extensions: &["off"],
        defaults: ViewDefaults::OBJECT,
        detects_truncation: true,
        has_signature: off::has_signature,
        fits_grammar: off::fits_grammar,
        read: off::read,
    },
    Reader {
        format: Format::Pcd,
        name: "pcd",
        extensions: &["pcd"],
        defaults: ViewDefaults::OBJECT,
        detects_truncation: true,
        has_signature: pcd::has_signature,
        fits_grammar: |_| false,
        read: pcd::read,
    },
    Reader {
        format: Format::Npy,
        name: "npy",
        extensions: &["npy", "npz"],
        defaults: ViewDefaults::OBJECT,
        detects_truncation: true,
        has_signature: |source| npy::has_signature(source) || npz::has_signature(source),
        fits_grammar: |_| false,
        read: |source, model| {
            if npz::has_signature(&source) { npz::read(source, model) } else { npy::read(source, model) }
        },
    },
    Reader {
        format: Format::Las,
        name: "las",
        extensions: &["las", "laz"],
        defaults: Z_UP,
        detects_truncation: true,
        has_signature: las::has_signature,
        fits_grammar: |_| false,
        read: las::read,
    },
    Reader {
        format: Format::Gcode,
        name: "gcode",
        extensions: &["gcode", "gco"],
        defaults: Z_UP,
        detects_truncation: false,
        has_signature: gcode::has_signature,
        fits_grammar: |_| false,
        read: gcode::read,
    },
    Reader {
        format: Format::Step,
        name: "step",
        extensions: &["step", "stp", "stpz", "p21"],
        defaults: Z_UP,
        detects_truncation: true,
        has_signature: step::has_signature,
        fits_grammar: |_| false,
        read: step::read,
    },
    Reader {
        format: Format::Xyz,
        name: "xyz",
        extensions: &["xyz", "csv", "pts", "tsv"],
        defaults: ViewDefaults::OBJECT,
        detects_truncation: false,
        has_signature: |_| false,
        fits_grammar: xyz::fits_grammar,
        read: xyz::read,
    },
];

/// Returns the extensions of all readable formats, in lower case and without the dot.
pub(crate) fn extensions() -> impl Iterator<Item = &'static str> {
    READERS.iter().flat_map(|reader| reader.extensions).copied()
}

/// Returns whether `name` has the extension of a readable format, optionally followed by `.gz`.
pub(crate) fn has_known_extension(name: &str) -> bool {
    super::gzip::inner_name(name)
        .rsplit_once('.')
        .is_some_and(|(_, extension)| READERS.iter().any(|reader| reader.has_extension(extension)))
}

/// Returns the name of each readable format.
#[cfg(any(feature = "cli", test))]
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    READERS.iter().map(|reader| reader.name)
}

/// Returns the format that has this name or extension, ignoring letter case.
#[cfg(any(feature = "cli", test))]
pub(crate) fn format_named(name: &str) -> Option<Format> {
    let found = READERS.iter().find(|reader| reader.name.eq_ignore_ascii_case(name) || reader.has_extension(name));
    found.map(|reader| reader.format)
}

impl Reader {
    pub fn has_extension(&self, extension: &str) -> bool {
        self.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }
}

impl Format {
    /// Returns the name of the format in lower case, as `wirebird info` prints it.
    pub fn name(self) -> &'static str {
        self.reader().map_or("built", |reader| reader.name)
    }

    pub(super) fn reader(self) -> Option<&'static Reader> {
        READERS.iter().find(|reader| reader.format == self)
    }
}
