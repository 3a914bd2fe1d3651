//! Finding the models in one folder or, if it has none of its own, in its subfolders.

use std::collections::{HashSet, VecDeque};
use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{natural_order, scans};
use crate::app::convert;
use crate::formats;

// The search of subfolders stops at these limits. They are well above the output of a job, and low enough that
// searching a home folder takes a fraction of a second.
const MAX_DEPTH: usize = 4;
const MAX_FOLDERS: usize = 2000;
const MAX_FILES: usize = 50_000;
/// A job keeps logs and settings with these extensions beside the subfolders that hold its models.
const AMBIGUOUS_EXTENSIONS: [&str; 5] = ["csv", "tsv", "toml", "npy", "npz"];

#[derive(Default)]
pub(super) struct Listing {
    /// Paths relative to the folder, in natural order.
    pub models: Vec<PathBuf>,
    /// Each folder that was read, with its modification time.
    pub folders: Vec<(PathBuf, Option<SystemTime>)>,
    files_seen: usize,
    hit_limit: bool,
}

impl Listing {
    pub fn of(root: &Path) -> Self {
        let mut listing = Self::default();
        let subfolders = listing.read_folder(root, Path::new(""), usize::MAX);
        if listing.models.iter().all(|path| has_ambiguous_extension(path)) {
            listing.search(root, subfolders.into());
        }
        listing.remove_pieces(root);
        scans::remove_buffers(&mut listing.models);
        listing.models = sorted(listing.models);
        listing
    }

    pub fn warning(&self) -> Option<String> {
        self.hit_limit.then(|| {
            format!(
                "not all subfolders were searched: the limits are {MAX_DEPTH} levels, {MAX_FOLDERS} folders and \
                 {MAX_FILES} files"
            )
        })
    }

    /// Leaves out the files that are only pieces or time steps of another model in the list.
    fn remove_pieces(&mut self, root: &Path) {
        let pieces: HashSet<_> =
            self.models.iter().flat_map(|name| formats::pieces_named_by(&root.join(name))).collect();
        self.models.retain(|name| !pieces.contains(&root.join(name)));
    }

    /// Goes breadth first, so that a limit leaves out the deepest folders.
    fn search(&mut self, root: &Path, mut queue: VecDeque<PathBuf>) {
        self.files_seen = 0;
        while let Some(folder) = queue.pop_front() {
            if folder.components().count() > MAX_DEPTH || self.folders.len() > MAX_FOLDERS || self.hit_limit {
                self.hit_limit = true;
                return;
            }
            queue.extend(self.read_folder(root, &folder, MAX_FILES));
        }
    }

    /// Adds the models of `folder`, which is relative to `root`, and returns its subfolders.
    fn read_folder(&mut self, root: &Path, folder: &Path, max_files: usize) -> Vec<PathBuf> {
        let path = root.join(folder);
        self.folders.push((path.clone(), modified(&path)));
        let mut subfolders = Vec::new();
        for entry in path.read_dir().into_iter().flatten().flatten() {
            self.files_seen += 1;
            if self.files_seen > max_files {
                self.hit_limit = true;
                break;
            }
            let name = entry.file_name();
            // Editors and copying tools leave hidden files that only look like models.
            if name.as_encoded_bytes().starts_with(b".") {
                continue;
            }
            // A link to a folder is not a folder here, so the search cannot go round in a circle.
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                subfolders.push(folder.join(name));
            } else if is_safe_to_open(&entry) && (can_be_opened(name.as_ref()) || scans::is_scan(&entry.path())) {
                self.models.push(folder.join(name));
            }
        }
        sorted(subfolders)
    }
}

fn can_be_opened(name: &Path) -> bool {
    formats::has_known_extension(&name.to_string_lossy()) || convert::converter_for(name).is_some()
}

pub(super) fn has_ambiguous_extension(path: &Path) -> bool {
    let is_gzip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let name = if is_gzip { path.file_stem().map_or(path, Path::new) } else { path };
    name.extension()
        .is_some_and(|extension| AMBIGUOUS_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

pub(super) fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

/// Opening a FIFO or a device could block for ever. A broken link is kept, so that its error is reported.
fn is_safe_to_open(entry: &DirEntry) -> bool {
    match entry.file_type() {
        Ok(kind) if kind.is_symlink() => entry.path().metadata().map_or(true, |target| target.is_file()),
        Ok(kind) => kind.is_file(),
        Err(_) => false,
    }
}

/// Sorts in natural order, whatever the letter case.
fn sorted(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut keyed: Vec<_> = paths.into_iter().map(|path| (path.to_string_lossy().to_lowercase(), path)).collect();
    keyed.sort_unstable_by(|a, b| natural_order::compare(&a.0, &b.0).then_with(|| a.1.cmp(&b.1)));
    keyed.into_iter().map(|(_, path)| path).collect()
}
