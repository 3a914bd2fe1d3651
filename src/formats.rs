//! From bytes to a [`Model`], one module a format and one table of them.

mod bvh;
mod gltf;
mod groups;
mod obj;
mod ply;
mod scanner;
mod scene;
mod source;
mod stl;
mod table;

use std::fs::File;
use std::path::Path;

pub(crate) use source::Progress;
use source::Source;
use table::READERS;
pub(crate) use table::extensions;

use crate::model::{Format, LoadError, LoadErrorKind, Model, ModelBuilder, Place};
use crate::text::quoted;

const BUILT_IN: [(&str, &str); 4] = [
    ("bird", include_str!("../assets/bird.toml")),
    ("walker", include_str!("../assets/walker.toml")),
    ("windmill", include_str!("../assets/windmill.toml")),
    ("ball", include_str!("../assets/ball.toml")),
];

impl Model {
    /// Reads a model file, in the [`Format`] that its extension names.
    ///
    /// ```
    /// let error = wirebird::Model::load("no-such-part.stl").unwrap_err();
    /// assert_eq!(error.kind(), wirebird::LoadErrorKind::NotFound);
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::load_with_progress(path.as_ref(), &Progress::default())
    }

    pub(crate) fn load_with_progress(path: &Path, progress: &Progress) -> Result<Self, LoadError> {
        let load = || {
            let file = File::open(path)?;
            let length = Some(file.metadata()?).filter(|about| about.is_file()).map(|about| about.len());
            let mut source = Source::new(file, length, progress)?;
            source.folder = std::path::absolute(path)?.parent().map(Path::to_owned);
            let format = format_of(path, &source)?;
            read(source, format, Some(path))
        };
        load().map_err(|error| error.in_file(path))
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
        read(Source::new(bytes, Some(bytes.len() as u64), &Progress::default())?, format, None)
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

fn format_of(path: &Path, source: &Source) -> Result<Format, LoadError> {
    let found = match path.extension() {
        Some(given) => {
            READERS.iter().find(|reader| reader.extensions.iter().any(|own| given.eq_ignore_ascii_case(own)))
        }
        None => READERS.iter().find(|reader| (reader.recognises)(source)),
    };
    found.map(|reader| reader.format).ok_or_else(|| {
        let given = path.extension().map_or(String::new(), |given| format!(" {}", quoted(given.as_encoded_bytes())));
        let known = Vec::from_iter(extensions()).join(", .");
        LoadError::unsupported(format!("unknown format{given}: wirebird reads .{known}"))
    })
}

fn read(source: Source, format: Format, path: Option<&Path>) -> Result<Model, LoadError> {
    refuse_stand_ins(&source)?;
    let reader = format.reader().ok_or_else(|| LoadError::unsupported("that is not a format of files"))?;
    let mut model =
        ModelBuilder::new(path.and_then(Path::file_name).map_or(reader.name.into(), |name| name.to_string_lossy()));
    (model.facts.format, model.facts.up) = (format, reader.up);
    (reader.read)(source, &mut model)?;
    model.build()
}

/// What a failed download leaves under a model's name.
fn refuse_stand_ins(source: &Source) -> Result<(), LoadError> {
    let opening = source.opening().trim_start();
    let cause = if source.head().is_empty() {
        "the file is empty"
    } else if opening.starts_with('<') && (opening.contains("<html") || opening.contains("<!doctype html")) {
        "this is an HTML page, not a model: download the raw file"
    } else if opening.starts_with("version https://git-lfs") {
        "this is a Git LFS pointer, not a model: run git lfs pull"
    } else {
        return Ok(());
    };
    Err(LoadError::invalid(cause).at(Place::Line(1)))
}
