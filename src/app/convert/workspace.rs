//! The temporary folder that holds a converter's result, its messages and its own temporary files.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::formats::has_known_extension;

/// The limit on all that a converter writes. It is twice the size of a binary STL file at the limit on triangles.
const MAX_MEGABYTES: u64 = 2048;
/// How many of a failed converter's lines are shown. The cause is often followed by a line or two of summary.
const LAST_LINES: usize = 3;
/// How far from the end of its messages those lines are looked for, which bounds the length of the error.
const LAST_BYTES: u64 = 1000;
/// Only the user may enter the folder, since the model may be private.
const FOLDER_MODE: u32 = 0o700;

/// Dropping it removes the folder.
pub(super) struct Workspace(TempDir);

impl Workspace {
    pub fn new() -> io::Result<Self> {
        let folder =
            tempfile::Builder::new().prefix("wirebird-").permissions(Permissions::from_mode(FOLDER_MODE)).tempdir()?;
        let workspace = Self(folder);
        fs::create_dir(workspace.result_folder())?;
        fs::create_dir(workspace.scratch_folder())?;
        Ok(workspace)
    }

    /// The path that `{out}` stands for.
    pub fn output_stem(&self) -> PathBuf {
        self.result_folder().join("model")
    }

    /// The folder for the converter's own temporary files, which it cannot remove if it is killed.
    pub fn scratch_folder(&self) -> PathBuf {
        self.0.path().join("tmp")
    }

    /// Creates the file for a result that comes on standard output.
    pub fn create_output(&self) -> io::Result<File> {
        File::create(self.output_stem())
    }

    /// Creates the file for the converter's messages.
    pub fn create_log(&self) -> io::Result<File> {
        File::options().create(true).append(true).open(self.log_path())
    }

    pub fn check_size(&self) -> Result<(), String> {
        if total_bytes(self.0.path()) > MAX_MEGABYTES << 20 {
            return Err(format!("wrote more than the limit of {MAX_MEGABYTES} MB"));
        }
        Ok(())
    }

    /// Finds the result: the file that the command names by `{out}` and `suffix`, or else the one model that it wrote
    /// there, as some programs add the extension themselves.
    pub fn result(&self, suffix: Option<&str>) -> Result<PathBuf, String> {
        let has_content = |path: &PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        let mut named = self.output_stem();
        named.as_mut_os_string().push(suffix.unwrap_or_default());
        if has_content(&named) {
            return Ok(named);
        }
        let Some(suffix) = suffix else { return Err("wrote nothing to standard output".into()) };
        let files = self.result_folder().read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let mut models = files.filter(|path| has_known_extension(&path.to_string_lossy()) && has_content(path));
        match (models.next(), models.next()) {
            (Some(model), None) => Ok(model),
            (Some(_), Some(_)) => Err("wrote several models, so add the extension of one to {out}".into()),
            (None, _) => Err(format!("wrote nothing to {{out}}{suffix}")),
        }
    }

    /// Returns the last lines of the converter's messages, joined into one. They may hold control characters.
    pub fn last_lines(&self) -> String {
        let tail = read_tail(&self.log_path()).unwrap_or_default();
        let text = String::from_utf8_lossy(&tail);
        let lines: Vec<_> = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
        lines[lines.len().saturating_sub(LAST_LINES)..].join(" | ")
    }

    fn result_folder(&self) -> PathBuf {
        self.0.path().join("out")
    }

    fn log_path(&self) -> PathBuf {
        self.0.path().join("log")
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        // A process that is being killed may still create a file during this pass. `TempDir` then makes a second.
        let _ = fs::remove_dir_all(self.0.path());
    }
}

fn read_tail(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LAST_BYTES)))?;
    let mut tail = Vec::new();
    file.take(LAST_BYTES).read_to_end(&mut tail)?;
    Ok(tail)
}

/// Adds up the lengths of the files in and below `folder`, without following links.
fn total_bytes(folder: &Path) -> u64 {
    let lengths = folder.read_dir().into_iter().flatten().flatten().map(|entry| match entry.metadata() {
        Ok(metadata) if metadata.is_dir() => total_bytes(&entry.path()),
        Ok(metadata) => metadata.len(),
        Err(_) => 0,
    });
    lengths.fold(0, u64::saturating_add)
}
