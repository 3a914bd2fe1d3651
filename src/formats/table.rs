//! The table of formats. Loading, help and messages all follow from it.

use super::source::Source;
use super::{bvh, gltf, obj, ply, scene, stl};
use crate::model::{Format, LoadError, ModelBuilder, UpAxis};

pub(super) struct Reader {
    pub format: Format,
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// Unless the file says otherwise.
    pub up: UpAxis,
    /// Whether a file that has no extension is of this format.
    pub recognises: fn(&Source) -> bool,
    pub read: fn(Source, &mut ModelBuilder) -> Result<(), LoadError>,
}

pub(super) const READERS: &[Reader] = &[
    Reader {
        format: Format::Stl,
        name: "stl",
        extensions: &["stl"],
        up: UpAxis::Z,
        recognises: |source| stl::is_exactly_binary(source) || source.opening().contains("facet normal"),
        read: stl::read,
    },
    Reader {
        format: Format::Gltf,
        name: "gltf",
        extensions: &["glb", "gltf"],
        up: UpAxis::Y,
        recognises: |source| source.opening().contains("gltf\u{2}") || source.opening().contains("\"asset\""),
        read: gltf::read,
    },
    Reader {
        format: Format::Bvh,
        name: "bvh",
        extensions: &["bvh"],
        up: UpAxis::Y,
        recognises: |source| source.opening().contains("hierarchy"),
        read: bvh::read,
    },
    Reader {
        format: Format::Ply,
        name: "ply",
        extensions: &["ply"],
        up: UpAxis::Y,
        recognises: |source| source.opening().contains("end_header"),
        read: ply::read,
    },
    Reader {
        format: Format::Scene,
        name: "scene",
        extensions: &["toml"],
        up: UpAxis::Y,
        recognises: |source| source.opening().contains("[[part]]"),
        read: scene::read,
    },
    Reader {
        format: Format::Obj,
        name: "obj",
        extensions: &["obj"],
        up: UpAxis::Y,
        recognises: |source| source.opening().contains("\nv "),
        read: obj::read,
    },
];

/// All that are read, in lower case and without their dots.
pub(crate) fn extensions() -> impl Iterator<Item = &'static str> {
    READERS.iter().flat_map(|reader| reader.extensions).copied()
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
