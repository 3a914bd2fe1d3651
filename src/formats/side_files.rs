//! Opens side files, which are the other files that a model refers to, such as glTF buffers.
//!
//! An untrusted model must not be able to read arbitrary files, so side files are confined to a list of folders.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::File;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use crate::model::{LoadError, LoadErrorKind};
use crate::text::quoted;

/// The number of missing files that are remembered for watching. It is limited because each of them costs a system call
/// every time the player checks for changes.
const MAX_MISSING: usize = 2000;

/// Resolves and opens the side files of one model.
///
/// Clones share their lists of opened and missing files. The default value is for a model in memory, and refuses to
/// open anything.
#[derive(Clone, Default)]
pub(super) struct SideFiles {
    /// The folder that names are relative to.
    folder: Option<PathBuf>,
    /// The canonical paths of the folders that side files may be in or below.
    allowed: Vec<PathBuf>,
    /// The folder that holds the model once symbolic links are followed. Download caches and Nix keep a model and its
    /// side files together in one folder, and link to them from another.
    real_folder: Option<PathBuf>,
    /// The model's path, as it was given.
    pub model: Option<PathBuf>,
    /// Whether the model is itself a side file of another.
    #[cfg_attr(not(feature = "urdf"), allow(dead_code, reason = "only the URDF reader needs it"))]
    pub is_nested: bool,
    /// Where a converter wrote the model, if it came from one.
    converted: Option<ConvertedFolder>,
    opened: Rc<RefCell<Vec<PathBuf>>>,
    missing: Rc<RefCell<BTreeSet<PathBuf>>>,
}

/// The temporary folder of a converter's result. Its files hide those of the same name in the original's folder.
#[derive(Clone)]
struct ConvertedFolder {
    /// It is canonical.
    folder: PathBuf,
    original_folder: PathBuf,
}

impl ConvertedFolder {
    /// Returns the file that the converter wrote in place of `path`, if there is one.
    fn find(&self, path: &Path) -> Option<PathBuf> {
        let name = path.strip_prefix(&self.original_folder).unwrap_or(path);
        let real_path = self.folder.join(name).canonicalize().ok()?;
        (real_path.starts_with(&self.folder) && real_path.is_file()).then_some(real_path)
    }
}

/// An open side file and its length in bytes.
pub(super) struct SideFile {
    pub file: File,
    pub length: u64,
}

impl SideFiles {
    /// Allows side files in or below the folder of the file `model`, and in or below `root`.
    pub fn beside(model: &Path, root: Option<&Path>) -> Result<Self, LoadError> {
        let folder = std::path::absolute(model)?.parent().map(Path::to_owned).unwrap_or_default();
        let real_folder = model.canonicalize().ok().and_then(|real_path| real_path.parent().map(Path::to_owned));
        Ok(Self { real_folder, model: Some(model.to_owned()), ..Self::in_folder(folder, root)? })
    }

    /// Resolves names from `folder`, and allows side files in or below it and `root`.
    pub fn in_folder(folder: PathBuf, root: Option<&Path>) -> Result<Self, LoadError> {
        let mut allowed = Vec::new();
        if let Ok(real_path) = folder.canonicalize() {
            allowed.push(real_path);
        }
        if let Some(root) = root {
            let unreadable = |error| LoadError::new(LoadErrorKind::Io, format!("--root {}: {error}", root.display()));
            allowed.push(root.canonicalize().map_err(unreadable)?);
        }
        Ok(Self { folder: Some(folder), allowed, ..Self::default() })
    }

    /// Looks first among the files that a converter wrote beside its `result`.
    #[cfg(feature = "cli")]
    pub fn with_converted(self, result: &Path) -> Self {
        let folders = result.parent().and_then(|folder| folder.canonicalize().ok()).zip(self.folder.clone());
        Self { converted: folders.map(|(folder, original_folder)| ConvertedFolder { folder, original_folder }), ..self }
    }

    /// Returns the path that the model means by `name`, without opening it or checking that it is allowed.
    pub fn path_of(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(name.replace('\\', "/")))
    }

    /// Opens the side file `name`, which is a path as the model spells it, with either kind of slash.
    pub fn open(&self, name: &str) -> Result<SideFile, LoadError> {
        let name = name.replace('\\', "/");
        let Some(folder) = &self.folder else {
            return Err(side_file_error(&name, LoadErrorKind::Unsupported, "a model in memory has no folder"));
        };
        let path = folder.join(&name);
        let unreadable = |error| side_file_error(&name, LoadErrorKind::Io, error);
        // A converter's file is about to be removed, so it is not recorded for watching.
        if let Some(real_path) = self.converted.as_ref().and_then(|converted| converted.find(&path)) {
            let file = File::open(real_path).map_err(unreadable)?;
            return Ok(SideFile { length: file.metadata().map_err(unreadable)?.len(), file });
        }
        let real_path = self.resolve(&name, &path)?;
        // The file type is checked first, because opening a named pipe would block.
        let metadata = real_path.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(side_file_error(&name, LoadErrorKind::Invalid, "it is not a regular file"));
        }
        self.opened.borrow_mut().push(path);
        Ok(SideFile { file: File::open(real_path).map_err(unreadable)?, length: metadata.len() })
    }

    /// Follows the symbolic links in `path`, which the model spells as `name`, and checks that it may be read.
    fn resolve(&self, name: &str, path: &Path) -> Result<PathBuf, LoadError> {
        let canonical = path.canonicalize();
        if canonical.is_err() {
            self.note_missing(path.to_owned());
        }
        match canonical {
            Ok(real_path) if self.is_allowed(name, &real_path) => Ok(real_path),
            Err(error) if is_written_below(Path::new(name), &self.allowed) => {
                Err(side_file_error(name, LoadErrorKind::Io, error))
            }
            _ if is_absolute(name) => {
                let cause =
                    "it is an absolute path: name it from the model's folder, or give --root a folder that holds it";
                Err(side_file_error(name, LoadErrorKind::Invalid, cause))
            }
            Ok(_) => {
                let cause = "it is outside the model's folder: give --root a folder that holds it";
                Err(side_file_error(name, LoadErrorKind::Invalid, cause))
            }
            Err(error) => Err(side_file_error(name, LoadErrorKind::Io, error)),
        }
    }

    /// Records a path where a side file was not found, so that the player can reload the model if it appears.
    pub fn note_missing(&self, path: PathBuf) {
        let mut missing = self.missing.borrow_mut();
        if missing.len() < MAX_MISSING {
            missing.insert(path);
        }
    }

    /// Returns the paths that a player should watch: the files that were opened, and those that were missing.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.opened.borrow().iter().chain(self.missing.borrow().iter()).cloned().collect()
    }

    /// Returns whether `real_path` may be read. The model's real folder counts only if `name` is relative and has no
    /// `..` in it.
    fn is_allowed(&self, name: &str, real_path: &Path) -> bool {
        let only_descends =
            Path::new(name).components().all(|component| matches!(component, Component::Normal(_) | Component::CurDir));
        let contains_it = |folder: &PathBuf| real_path.starts_with(folder);
        self.allowed.iter().any(contains_it) || (only_descends && self.real_folder.as_ref().is_some_and(contains_it))
    }
}

/// The URDF reader uses these methods to search for meshes among ROS packages.
#[cfg(feature = "urdf")]
impl SideFiles {
    /// Returns the folder in which the model was named, and then the folder that holds it once links are followed.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.folder.iter().flat_map(|folder| folder.canonicalize()).chain(self.real_folder.clone())
    }

    /// Returns the canonical path of `name`.
    pub fn real_path(&self, name: &str) -> std::io::Result<PathBuf> {
        self.folder.clone().unwrap_or_default().join(name).canonicalize()
    }

    /// Returns whether `name` exists and may be read.
    pub fn can_reach(&self, name: &str) -> bool {
        self.real_path(name).is_ok_and(|real_path| self.is_allowed(name, &real_path))
    }

    /// Returns a copy that resolves names from `folder`. The allowed folders stay the same.
    pub fn relative_to(&self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), ..self.clone() }
    }

    /// Also allows side files in or below `folder`.
    pub fn allow(&mut self, folder: &Path) {
        if let Ok(real_path) = folder.canonicalize()
            && !self.allowed.contains(&real_path)
        {
            self.allowed.push(real_path);
        }
    }

    /// Returns the side files of the nested model that is stored in the side file `name`.
    pub fn for_nested_model(&self, name: &str) -> Self {
        let folder = self.folder.as_ref().and_then(|folder| Some(folder.join(name).parent()?.to_owned()));
        Self { folder, is_nested: true, ..self.clone() }
    }
}

fn side_file_error(name: &str, kind: LoadErrorKind, cause: impl Display) -> LoadError {
    LoadError::new(kind, format!("side file {}: {cause}", quoted(name)))
}

/// Returns whether `path` is below one of `folders`, judging by its text alone.
fn is_written_below(path: &Path, folders: &[PathBuf]) -> bool {
    !path.components().any(|component| component == Component::ParentDir)
        && folders.iter().any(|folder| path.starts_with(folder))
}

/// Returns whether `name` is absolute on Unix or on Windows, since a model may have been written on either.
fn is_absolute(name: &str) -> bool {
    matches!(name.as_bytes(), [b'/', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', ..])
}
