//! The models that the command line names: its files, and what its folders hold at present.

use std::cmp::Ordering;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crate::formats;
use crate::model::{LoadError, LoadErrorKind, Model};

/// A folder's date can be this coarse, so one that has just changed is read again.
const COARSE_DATES: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(super) struct Catalog {
    /// Each with its date, if it is a folder.
    arguments: Vec<(PathBuf, Option<SystemTime>)>,
    paths: Vec<PathBuf>,
    /// When a date was last seen to differ.
    changed_at: Instant,
}

impl Catalog {
    pub fn new(arguments: Vec<PathBuf>) -> Self {
        let mut catalog = Self {
            arguments: arguments.into_iter().map(|path| (path.clone(), date(&path))).collect(),
            paths: Vec::new(),
            changed_at: Instant::now(),
        };
        catalog.paths = catalog.read();
        catalog
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// Whether the command line has no model at all.
    pub fn is_unnamed(&self) -> bool {
        self.arguments.is_empty()
    }

    pub fn has_folders(&self) -> bool {
        self.arguments.iter().any(|argument| argument.1.is_some())
    }

    /// The error for having no paths.
    pub fn emptiness(&self) -> LoadError {
        let folder = self.arguments.first().map_or(Path::new("."), |argument| &argument.0);
        LoadError::new(LoadErrorKind::NotFound, "the folder has no model in it").in_file(folder)
    }

    /// Returns whether files have come or gone.
    pub fn refresh(&mut self) -> bool {
        for (path, known) in self.arguments.iter_mut().filter(|argument| argument.1.is_some()) {
            let now = date(path).or(Some(SystemTime::UNIX_EPOCH));
            if std::mem::replace(known, now) != now {
                self.changed_at = Instant::now();
            }
        }
        self.has_folders() && self.changed_at.elapsed() < COARSE_DATES && {
            let paths = self.read();
            let has_changed = paths != self.paths;
            self.paths = paths;
            has_changed
        }
    }

    fn read(&self) -> Vec<PathBuf> {
        self.arguments
            .iter()
            .flat_map(|(path, date)| if date.is_some() { models_in(path) } else { vec![path.clone()] })
            .collect()
    }
}

/// Of a folder, unless it has the name of a built-in scene.
fn date(path: &Path) -> Option<SystemTime> {
    let is_scene = Model::built_in_names().any(|name| path.as_os_str().eq_ignore_ascii_case(name));
    path.metadata().ok().filter(|about| about.is_dir() && !is_scene)?.modified().ok()
}

/// By their extensions, and without hidden files, which editors and copies make.
fn models_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().filter(is_safe_to_open);
    let mut named =
        Vec::from_iter(entries.map(|entry| (entry.file_name().to_string_lossy().to_lowercase(), entry.path())));
    named.retain(|(name, _)| !name.starts_with('.') && formats::has_known_extension(name));
    named.sort_unstable_by(|a, b| natural_order(&a.0, &b.0).then_with(|| a.1.cmp(&b.1)));
    named.into_iter().map(|(_, path)| path).collect()
}

/// Opening a FIFO or a device could block for ever. A broken link is kept, so that its error is reported.
fn is_safe_to_open(entry: &DirEntry) -> bool {
    match entry.file_type() {
        Ok(kind) if kind.is_symlink() => entry.path().metadata().map_or(true, |target| target.is_file()),
        Ok(kind) => kind.is_file(),
        Err(_) => false,
    }
}

/// Runs of digits compare as numbers, so 2 comes before 10.
fn natural_order(a: &str, b: &str) -> Ordering {
    fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| {
            let digits = &piece[piece.iter().take_while(|&&byte| byte == b'0').count()..];
            if piece[0].is_ascii_digit() { (b'0', digits.len(), digits) } else { (piece[0], 0, &[][..]) }
        })
    }
    pieces(a).cmp(pieces(b))
}
