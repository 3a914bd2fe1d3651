//! The table of formats. Loading, help and messages all follow from it.

use super::source::Source;
use super::{bvh, collada, gltf, las, npy, obj, off, pcd, ply, scene, stl, three_mf, urdf, xyz};
use crate::model::{Format, LoadError, ModelBuilder, UpAxis, ViewDefaults};

const Z_UP: ViewDefaults = ViewDefaults { up: UpAxis::Z, ..ViewDefaults::OBJECT };

pub(super) struct Reader {
    pub format: Format,
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// How its models are shown. A reader changes what the file itself decides.
    pub defaults: ViewDefaults,
    /// Whether a file that reads without a warning must have been written to its end, as its counts or markers show.
    pub detects_truncation: bool,
    /// Whether a file is surely of this format, whatever its extension.
    pub has_signature: fn(&Source) -> bool,
    /// Whether it begins as one of this format would. That decides when its extension does not.
    pub fits_grammar: fn(&Source) -> bool,
    pub read: fn(Source, &mut ModelBuilder) -> Result<(), LoadError>,
}

pub(super) const READERS: &[Reader] = &[
    Reader {
        format: Format::Stl,
        name: "stl",
        extensions: &["stl"],
        defaults: Z_UP,
        detects_truncation: true,
        has_signature: stl::is_exactly_binary,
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
        has_signature: three_mf::has_signature,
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
        extensions: &["npy"],
        defaults: ViewDefaults::OBJECT,
        detects_truncation: true,
        has_signature: npy::has_signature,
        fits_grammar: |_| false,
        read: npy::read,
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

/// All that are read, in lower case and without their dots.
pub(crate) fn extensions() -> impl Iterator<Item = &'static str> {
    READERS.iter().flat_map(|reader| reader.extensions).copied()
}

/// Whether a file of this name is taken for a model.
pub(crate) fn has_known_extension(name: &str) -> bool {
    super::gzip::inner_name(name)
        .rsplit_once('.')
        .is_some_and(|(_, extension)| READERS.iter().any(|reader| reader.has_extension(extension)))
}

/// The name of each format that is read.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    READERS.iter().map(|reader| reader.name)
}

/// The format with this name or extension, in any letter case.
pub(crate) fn named(name: &str) -> Option<Format> {
    let found = READERS.iter().find(|reader| reader.name.eq_ignore_ascii_case(name) || reader.has_extension(name));
    found.map(|reader| reader.format)
}

impl Reader {
    pub fn has_extension(&self, given: &str) -> bool {
        self.extensions.iter().any(|own| given.eq_ignore_ascii_case(own))
    }
}

impl Format {
    /// The name in lower case, as `wirebird info` has it.
    pub fn name(self) -> &'static str {
        self.reader().map_or("built", |reader| reader.name)
    }

    pub(super) fn reader(self) -> Option<&'static Reader> {
        READERS.iter().find(|reader| reader.format == self)
    }
}
