//! Loads a [`Model`] from a file, a stream or memory.
//!
//! Each format has its own module, and `table` lists them all. Loading wraps the input in a `Source`, decompresses it
//! if it is gzipped, detects its format, and lets that format's reader fill a [`ModelBuilder`].

#[cfg(any(feature = "3mf", feature = "collada", feature = "step"))]
mod assembly;
mod binary;
mod bvh;
mod cloud;
#[cfg(feature = "collada")]
mod collada;
mod colmap;
mod colors;
mod columns;
mod converters;
mod cost;
mod detect;
mod fields;
mod gcode;
mod gltf;
mod groups;
mod gzip;
mod header_lines;
mod kitti;
mod las;
mod left_out;
mod npy;
mod npz;
mod obj;
mod off;
mod options;
mod pcd;
mod ply;
mod progress;
mod records;
mod scanner;
mod scene;
mod seekable;
mod side_files;
mod source;
mod step;
mod stl;
mod table;
#[cfg(feature = "3mf")]
mod three_mf;
#[cfg(feature = "urdf")]
mod urdf;
#[cfg(feature = "vtk")]
mod vtk;
#[cfg(any(feature = "3mf", feature = "collada"))]
#[cfg_attr(not(feature = "urdf"), allow(dead_code))]
mod xml;
mod xyz;
mod zip_entry;
mod zip_message;

use std::fs::File;
use std::path::Path;

#[cfg(feature = "cli")]
pub(crate) use columns::Columns;
#[cfg(feature = "cli")]
pub(crate) use detect::is_model_name;
#[cfg(feature = "cli")]
pub(crate) use kitti::{RECORD_BYTES as KITTI_RECORD_BYTES, is_plausible as is_plausible_kitti_scan};
#[cfg(not(feature = "collada"))]
use left_out::collada;
#[cfg(not(feature = "3mf"))]
use left_out::three_mf;
#[cfg(not(feature = "urdf"))]
use left_out::urdf;
#[cfg(not(feature = "vtk"))]
use left_out::vtk;
pub use options::LoadOptions;
#[cfg(feature = "cli")]
pub(crate) use progress::Completion;
pub(crate) use progress::Progress;
use seekable::SeekableFile;
use side_files::SideFiles;
use source::{NestedReader, Source};
pub(crate) use table::has_known_extension;
#[cfg(any(feature = "cli", test))]
pub(crate) use table::{extensions, format_named, names};
#[cfg(feature = "cli")]
pub(crate) use vtk::{pieces_named_by, pvd_steps};
#[cfg(feature = "cli")]
pub(crate) use xyz::{JointTable, Timestamp};

use crate::model::{Format, LoadError, LoadErrorKind, Model, ModelBuilder};

/// The name and the TOML text of each built-in scene.
const BUILT_IN: [(&str, &str); 4] = [
    ("bird", include_str!("../assets/bird.toml")),
    ("walker", include_str!("../assets/walker.toml")),
    ("windmill", include_str!("../assets/windmill.toml")),
    ("ball", include_str!("../assets/ball.toml")),
];

const NESTED_READER: NestedReader = NestedReader { read, has_known_extension };

impl Model {
    /// Reads a model file.
    ///
    /// The [`Format`] is detected from the file's signature if it has one, otherwise from its extension, and
    /// otherwise from its content.
    ///
    /// ```
    /// let error = wirebird::Model::load("no-such-part.stl").unwrap_err();
    /// assert_eq!(error.kind(), wirebird::LoadErrorKind::NotFound);
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// Reads a model file like [`load`](Self::load), with the given options.
    ///
    /// ```no_run
    /// use wirebird::{Format, LoadOptions, Model};
    ///
    /// let model = Model::load_with("scan.txt", &LoadOptions::default().with_format(Format::Xyz))?;
    /// # Ok::<(), wirebird::LoadError>(())
    /// ```
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Self::load_with_progress(path, &name, options, &Progress::default())
    }

    /// Reads a model file and names the model `name`. Another thread can follow or cancel this through `progress`.
    pub(crate) fn load_with_progress(
        path: &Path,
        name: &str,
        options: &LoadOptions,
        progress: &Progress,
    ) -> Result<Self, LoadError> {
        let load = || {
            let file = File::open(path)?;
            let metadata = file.metadata()?;
            let length = metadata.is_file().then_some(metadata.len());
            let second_handle = metadata.is_file().then(|| file.try_clone()).transpose()?;
            let mut source = Source::new(file, length, progress, NESTED_READER)?;
            source.seekable = second_handle.map(|file| SeekableFile { file, bom_length: 0, progress });
            source.side_files = SideFiles::beside(path, options.root.as_deref())?;
            source.options = options.clone();
            read(source, options.format, name)
        };
        load().map_err(|error| error.in_file(path))
    }

    /// Reads the file `result`, which was converted from `original`, and names the model `name`.
    ///
    /// Side files are looked for beside the result, and then as if the original had named them.
    #[cfg(feature = "cli")]
    pub(crate) fn load_converted(
        result: &Path,
        original: &Path,
        name: &str,
        options: &LoadOptions,
        progress: &Progress,
    ) -> Result<Self, LoadError> {
        let file = File::open(result)?;
        let length = file.metadata()?.len();
        let mut source = Source::new(file, Some(length), progress, NESTED_READER)?;
        source.side_files = SideFiles::beside(original, options.root.as_deref())?.with_converted(result);
        source.options = options.clone();
        // The result's extension tells its format, and the original's does not.
        let source = gzip::unpack(source)?;
        let reader = detect::reader_for(&source, options.format, gzip::inner_name(&result.to_string_lossy()))?;
        let mut model = read(source, Some(reader.format), name)?;
        // A converter can make a whole result from half of a file.
        model.metadata.is_known_whole = false;
        Ok(model)
    }

    /// Reads a stream of unknown length, such as standard input. Side files are looked up in the current folder.
    #[cfg(any(feature = "cli", test))]
    pub(crate) fn from_reader(
        reader: impl std::io::Read,
        name: &str,
        options: &LoadOptions,
        progress: &Progress,
    ) -> Result<Self, LoadError> {
        let load = || {
            let mut source = Source::new(reader, None, progress, NESTED_READER)?;
            source.side_files = SideFiles::in_folder(".".into(), options.root.as_deref())?;
            source.options = options.clone();
            read(source, options.format, name)
        };
        load().map_err(|error| error.in_file(name.as_ref()))
    }

    /// Reads a model from memory. The model cannot refer to other files, such as external glTF buffers.
    ///
    /// ```
    /// use wirebird::{Format, Model};
    ///
    /// let triangle = Model::from_bytes(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", Format::Obj)?;
    /// # Ok::<(), wirebird::LoadError>(())
    /// ```
    pub fn from_bytes(bytes: &[u8], format: Format) -> Result<Self, LoadError> {
        let progress = Progress::default();
        let source = Source::new(bytes, Some(bytes.len() as u64), &progress, NESTED_READER)?;
        read(source, Some(format), format.name())
    }

    /// Loads one of the scenes that come with the crate. [`built_in_names`](Self::built_in_names) lists them.
    ///
    /// ```
    /// assert_eq!(wirebird::Model::built_in("bird")?.name(), "bird");
    /// # Ok::<(), wirebird::LoadError>(())
    /// ```
    pub fn built_in(name: &str) -> Result<Self, LoadError> {
        let Some((_, text)) = BUILT_IN.iter().find(|(scene_name, _)| scene_name.eq_ignore_ascii_case(name)) else {
            let known = Self::built_in_names().collect::<Vec<_>>().join(", ");
            let cause = format!("no such file or built-in scene (those are {known})");
            return Err(LoadError::new(LoadErrorKind::NotFound, cause).in_file(name.as_ref()));
        };
        Self::from_bytes(text.as_bytes(), Format::Scene)
    }

    /// Returns the names that [`built_in`](Self::built_in) accepts, starting with the bird.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }
}

/// Reads `source` as `format`, or as the format that is detected from its content and its file `name`.
fn read(source: Source, format: Option<Format>, name: &str) -> Result<Model, LoadError> {
    let source = gzip::unpack(source)?;
    let reader = detect::reader_for(&source, format, gzip::inner_name(name))?;
    let side_files = source.side_files.clone();
    let mut model = ModelBuilder::new(name);
    model.metadata.format = reader.format;
    model.defaults = reader.defaults;
    model.metadata.is_known_whole = reader.detects_truncation;
    model.request = source.options.request();
    if source.options.columns.is_some() && !matches!(reader.format, Format::Xyz | Format::Npy) {
        // This is only a warning, because a table may be shown together with a mesh.
        model.warn(format_args!("--columns is ignored: it is for tables and NPY arrays, not {}", reader.name));
    }
    (reader.read)(source, &mut model)?;
    model.metadata.is_known_whole &= !model.metadata.cut_short && model.metadata.warning.is_none();
    model.metadata.side_files = side_files.paths();
    model.build()
}

#[cfg(test)]
mod tests;
