//! From bytes to a [`Model`], one file a format.

mod bvh;
mod error;
mod gltf;
mod obj;
mod ply;
mod scanner;
mod scene;
mod soup;
mod source;
mod stl;

use std::fs::File;
use std::path::Path;

pub use error::{LoadError, LoadErrorKind};
pub(crate) use source::Progress;
use source::Source;

use crate::text::{printable, quoted};
use crate::{Format, Model};

const BUILT_IN: [(&str, &str); 4] = [
    ("bird", include_str!("../assets/bird.toml")),
    ("walker", include_str!("../assets/walker.toml")),
    ("windmill", include_str!("../assets/windmill.toml")),
    ("ball", include_str!("../assets/ball.toml")),
];

/// Each extension, and how a file without one shows that it is of that format.
const FORMATS: [(&str, Format, &str); 7] = [
    ("glb", Format::Gltf, "gltf\u{2}"),
    ("gltf", Format::Gltf, "\"asset\""),
    ("bvh", Format::Bvh, "hierarchy"),
    ("ply", Format::Ply, "end_header"),
    ("stl", Format::Stl, "facet normal"),
    ("toml", Format::Scene, "[[part]]"),
    ("obj", Format::Obj, "\nv "),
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
            let source = Source::new(file, length, progress)?;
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
        Some(extension) => FORMATS.iter().find(|known| extension.eq_ignore_ascii_case(known.0)).map(|known| known.1),
        None if stl::is_exactly_binary(source) => Some(Format::Stl),
        None => FORMATS.iter().find(|known| source.opening().contains(known.2)).map(|known| known.1),
    };
    found.ok_or_else(|| {
        let given = path.extension().map_or(String::new(), |given| format!(" {}", quoted(given.as_encoded_bytes())));
        let known = FORMATS.map(|known| known.0).join(", .");
        LoadError::unsupported(format!("unknown format{given}: wirebird reads .{known}"))
    })
}

fn read(source: Source, format: Format, path: Option<&Path>) -> Result<Model, LoadError> {
    refuse_stand_ins(&source)?;
    let mut model = match format {
        Format::Scene => scene::read(source),
        Format::Obj => obj::read(source),
        Format::Stl => stl::read(source),
        Format::Ply => ply::read(source),
        Format::Gltf => {
            gltf::read(source, path.map(std::path::absolute).transpose()?.as_deref().and_then(Path::parent))
        }
        Format::Bvh => bvh::read(source),
    }?;
    let name = path.and_then(Path::file_name).map_or(format.name().into(), |name| name.to_string_lossy());
    model.name = printable(if model.name.is_empty() { &name } else { &model.name });
    model.index();
    Ok(model)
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
    Err(LoadError::invalid(cause).at(error::Place::Line(1)))
}
