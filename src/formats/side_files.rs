//! The other files that a model names. A model from a stranger must not be able to read whatever it likes.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::File;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use crate::model::{LoadError, LoadErrorKind};
use crate::text::quoted;

/// So many absent files are watched, as each costs a system call at every look.
const MAX_MISSING: usize = 2000;

/// Clones share their lists of what was opened and what was missing. The default, for a model in memory, opens nothing.
#[derive(Clone, Default)]
pub(super) struct SideFiles {
    /// What names are relative to.
    folder: Option<PathBuf>,
    /// The folders that side files may be in or below, with links followed.
    allowed: Vec<PathBuf>,
    /// Where the model really is. Download caches and Nix link it and its side files into one other folder.
    store: Option<PathBuf>,
    /// The model's path, as it was given.
    pub model: Option<PathBuf>,
    /// Whether the model is itself a side file of another.
    pub is_nested: bool,
    opened: Rc<RefCell<Vec<PathBuf>>>,
    missing: Rc<RefCell<BTreeSet<PathBuf>>>,
}

pub(super) struct SideFile {
    pub file: File,
    pub length: u64,
}

impl SideFiles {
    pub fn beside(model: &Path, root: Option<&Path>) -> Result<Self, LoadError> {
        let folder = std::path::absolute(model)?.parent().map(Path::to_owned).unwrap_or_default();
        let store = model.canonicalize().ok().and_then(|real| real.parent().map(Path::to_owned));
        Ok(Self { store, model: Some(model.to_owned()), ..Self::in_folder(folder, root)? })
    }

    pub fn in_folder(folder: PathBuf, root: Option<&Path>) -> Result<Self, LoadError> {
        let mut allowed = Vec::from_iter(folder.canonicalize());
        if let Some(root) = root {
            let unreadable = |error| LoadError::new(LoadErrorKind::Io, format!("--root {}: {error}", root.display()));
            allowed.push(root.canonicalize().map_err(unreadable)?);
        }
        Ok(Self { folder: Some(folder), allowed, ..Self::default() })
    }

    /// `name` is a path as the model has it, with either kind of slash.
    pub fn open(&self, name: &str) -> Result<SideFile, LoadError> {
        let name = name.replace('\\', "/");
        let fault = |kind, cause: &dyn Display| LoadError::new(kind, format!("side file {}: {cause}", quoted(&name)));
        let unreadable = |error| fault(LoadErrorKind::Io, &error);
        let folder = self.folder.as_ref();
        let path =
            folder.ok_or_else(|| fault(LoadErrorKind::Unsupported, &"a model in memory has no folder"))?.join(&name);
        let real = match path.canonicalize().inspect_err(|_| self.note_missing(path.clone())) {
            Ok(real) if self.allows(&name, &real) => real,
            Err(error) if leads_into(Path::new(&name), &self.allowed) => return Err(unreadable(error)),
            _ if is_absolute(&name) => {
                let cause =
                    "it is an absolute path: name it from the model's folder, or give --root a folder that holds it";
                return Err(fault(LoadErrorKind::Invalid, &cause));
            }
            Ok(_) => {
                let cause = "it is outside the model's folder: give --root a folder that holds it";
                return Err(fault(LoadErrorKind::Invalid, &cause));
            }
            Err(error) => return Err(unreadable(error)),
        };
        // Before it is opened, which for a named pipe would wait.
        let about = real.metadata().map_err(unreadable)?;
        if !about.is_file() {
            return Err(fault(LoadErrorKind::Invalid, &"it is not a regular file"));
        }
        self.opened.borrow_mut().push(path);
        Ok(SideFile { file: File::open(real).map_err(unreadable)?, length: about.len() })
    }

    /// The folder that the model was named in, and then the one that it really is in.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.folder.iter().flat_map(|folder| folder.canonicalize()).chain(self.store.clone())
    }

    /// Where `name` leads, with links followed.
    pub fn real_path(&self, name: &str) -> std::io::Result<PathBuf> {
        self.folder.clone().unwrap_or_default().join(name).canonicalize()
    }

    /// Whether `name` leads to something that exists and may be read.
    pub fn can_reach(&self, name: &str) -> bool {
        self.real_path(name).is_ok_and(|real| self.allows(name, &real))
    }

    /// These side files, with names taken from another folder.
    pub fn named_from(&self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), ..self.clone() }
    }

    /// Lets side files be in or below `folder` too.
    pub fn allow(&mut self, folder: &Path) {
        self.allowed.extend(folder.canonicalize().ok().filter(|real| !self.allowed.contains(real)));
    }

    /// Those of a model that is the side file `name`.
    pub fn of_side_file(&self, name: &str) -> Self {
        let folder = self.folder.as_ref().and_then(|folder| Some(folder.join(name).parent()?.to_owned()));
        Self { folder, is_nested: true, ..self.clone() }
    }

    /// Notes a place where a side file was looked for, and may yet appear.
    pub fn note_missing(&self, path: PathBuf) {
        let mut missing = self.missing.borrow_mut();
        if missing.len() < MAX_MISSING {
            missing.insert(path);
        }
    }

    /// For a player to watch: those that were opened, and those that were missing.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.opened.borrow().iter().chain(self.missing.borrow().iter()).cloned().collect()
    }

    fn allows(&self, name: &str, real: &Path) -> bool {
        let leads_down =
            Path::new(name).components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir));
        self.allowed.iter().chain(self.store.iter().filter(|_| leads_down)).any(|folder| real.starts_with(folder))
    }
}

/// Whether `path`, as it is written, is below one of `folders`.
fn leads_into(path: &Path, folders: &[PathBuf]) -> bool {
    !path.components().any(|step| step == Component::ParentDir) && folders.iter().any(|folder| path.starts_with(folder))
}

/// On any system, as models travel.
fn is_absolute(name: &str) -> bool {
    matches!(name.as_bytes(), [b'/', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', ..])
}
