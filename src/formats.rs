//! From bytes to a [`Model`], one module a format and one table of them.

#[cfg(any(feature = "3mf", feature = "collada"))]
mod assembly;
mod binary;
mod bvh;
#[cfg(feature = "collada")]
mod collada;
mod columns;
mod cost;
mod detect;
mod gltf;
mod groups;
mod gzip;
mod header_lines;
mod las;
mod left_out;
mod npy;
mod obj;
mod off;
mod pcd;
mod ply;
mod progress;
mod records;
mod scanner;
mod scene;
mod side_files;
mod source;
mod stl;
mod table;
#[cfg(feature = "3mf")]
mod three_mf;
#[cfg(feature = "urdf")]
mod urdf;
#[cfg(any(feature = "3mf", feature = "collada"))]
#[cfg_attr(not(feature = "urdf"), allow(dead_code))]
mod xml;
mod xyz;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub(crate) use columns::Columns;
pub(crate) use detect::is_model_name;
#[cfg(not(feature = "collada"))]
use left_out::collada;
#[cfg(not(feature = "3mf"))]
use left_out::three_mf;
#[cfg(not(feature = "urdf"))]
use left_out::urdf;
#[cfg(feature = "cli")]
pub(crate) use progress::Completion;
pub(crate) use progress::Progress;
use side_files::SideFiles;
use source::Source;
pub(crate) use table::{extensions, has_known_extension, named, names};

use crate::model::{Format, LoadError, LoadErrorKind, Model, ModelBuilder};

const BUILT_IN: [(&str, &str); 4] = [
    ("bird", include_str!("../assets/bird.toml")),
    ("walker", include_str!("../assets/walker.toml")),
    ("windmill", include_str!("../assets/windmill.toml")),
    ("ball", include_str!("../assets/ball.toml")),
];

/// What a user can say about a file, beyond its name.
#[derive(Clone, Debug, Default)]
pub(crate) struct LoadOptions {
    /// Whatever its name and its content suggest.
    pub format: Option<Format>,
    /// A folder that side files may be in or below, besides the model's own.
    pub root: Option<PathBuf>,
    /// The columns of a table or an array that hold the coordinates.
    pub columns: Option<Columns>,
}

impl Model {
    /// Reads a model file, in the [`Format`] that its signature shows, or else its extension, or else its content.
    ///
    /// ```
    /// let error = wirebird::Model::load("no-such-part.stl").unwrap_err();
    /// assert_eq!(error.kind(), wirebird::LoadErrorKind::NotFound);
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Self::load_with_progress(path, &name, &LoadOptions::default(), &Progress::default())
    }

    pub(crate) fn load_with_progress(
        path: &Path,
        name: &str,
        options: &LoadOptions,
        progress: &Progress,
    ) -> Result<Self, LoadError> {
        let load = || {
            let file = File::open(path)?;
            let length = Some(file.metadata()?).filter(|about| about.is_file()).map(|about| about.len());
            let mut source = Source::new(file, length, progress)?;
            source.side_files = SideFiles::beside(path, options.root.as_deref())?;
            source.columns = options.columns.clone();
            read(source, options.format, name)
        };
        load().map_err(|error| error.in_file(path))
    }

    /// Reads a stream of unknown length, such as standard input. Its side files are in the current folder.
    pub(crate) fn from_reader(
        reader: impl Read,
        name: &str,
        options: &LoadOptions,
        progress: &Progress,
    ) -> Result<Self, LoadError> {
        let load = || {
            let mut source = Source::new(reader, None, progress)?;
            source.side_files = SideFiles::in_folder(".".into(), options.root.as_deref())?;
            source.columns = options.columns.clone();
            read(source, options.format, name)
        };
        load().map_err(|error| error.in_file(name.as_ref()))
    }

    /// Reads a model from memory. A glTF model must have no side files.
    ///
    /// ```
    /// use wirebird::{Format, Model};
    ///
    /// let triangle = Model::from_bytes(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", Format::Obj)?;
    /// # Ok::<(), wirebird::LoadError>(())
    /// ```
    pub fn from_bytes(bytes: &[u8], format: Format) -> Result<Self, LoadError> {
        let progress = Progress::default();
        read(Source::new(bytes, Some(bytes.len() as u64), &progress)?, Some(format), format.name())
    }

    /// One of the scenes that come with the crate; [`built_in_names`](Self::built_in_names) lists them.
    ///
    /// ```
    /// assert_eq!(wirebird::Model::built_in("bird")?.name(), "bird");
    /// # Ok::<(), wirebird::LoadError>(())
    /// ```
    pub fn built_in(name: &str) -> Result<Self, LoadError> {
        let Some((_, text)) = BUILT_IN.iter().find(|scene| scene.0.eq_ignore_ascii_case(name)) else {
            let known = Self::built_in_names().collect::<Vec<_>>().join(", ");
            let cause = format!("no such file or built-in scene (those are {known})");
            return Err(LoadError::new(LoadErrorKind::NotFound, cause).in_file(name.as_ref()));
        };
        Self::from_bytes(text.as_bytes(), Format::Scene)
    }

    /// The names that [`built_in`](Self::built_in) knows, the bird first.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|scene| scene.0)
    }
}

fn read(source: Source, format: Option<Format>, name: &str) -> Result<Model, LoadError> {
    let source = gzip::unpack(source)?;
    let reader = detect::reader_for(&source, format, gzip::inner_name(name))?;
    let (mut model, side_files) = (ModelBuilder::new(name), source.side_files.clone());
    model.metadata.format = reader.format;
    model.defaults = reader.defaults;
    model.metadata.is_known_whole = reader.detects_truncation;
    if source.columns.is_some() && !matches!(reader.format, Format::Xyz | Format::Npy) {
        // It is no error, as a table may be shown together with a mesh.
        model.warn(format_args!("--columns is ignored: it is for tables and NPY arrays, not {}", reader.name));
    }
    (reader.read)(source, &mut model)?;
    model.metadata.is_known_whole &= !model.metadata.cut_short && model.metadata.warning.is_none();
    model.metadata.side_files = side_files.paths();
    model.build()
}

#[cfg(test)]
mod tests;
