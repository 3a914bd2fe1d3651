//! The models that the command line names: its files, and what its folders hold at present.

mod listing;
mod natural_order;
mod scans;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use listing::Listing;

use crate::formats;
use crate::model::{LoadError, LoadErrorKind, Model};
use crate::text::printable;

/// Some file systems round a folder's modification time to this, so a folder that has just changed is read again.
const TIMESTAMP_RESOLUTION: Duration = Duration::from_secs(2);

/// One model in the catalog.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// It is empty for a built-in scene that no file may stand in for.
    pub path: PathBuf,
    /// The file's name, or its path from the folder that was named. It is safe to print.
    pub name: String,
    /// When the file appeared in its folder, unless it was there from the start.
    pub appeared_at: Option<Instant>,
    pub step: Option<TimeStep>,
}

/// A step of a time series. It is loaded through the file of the series, which knows all of its parts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TimeStep {
    pub series: PathBuf,
    pub time: f64,
}

impl Entry {
    fn new(path: PathBuf, name: &Path) -> Self {
        Self { name: printable(&name.to_string_lossy()), path, appeared_at: None, step: None }
    }

    /// A file that is in no catalog.
    pub fn of_file(path: PathBuf) -> Self {
        Self::new(path.clone(), path.file_name().map_or(&path, Path::new))
    }

    /// Whether files with its extension are often logs or settings, and not models.
    pub fn has_ambiguous_extension(&self) -> bool {
        listing::has_ambiguous_extension(&self.path)
    }

    /// Whether it is standard input, a FIFO or a device, which can be read only once.
    pub fn is_pipe(&self) -> bool {
        self.path.as_os_str() == "-" || self.path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
    }
}

pub(crate) struct Catalog {
    arguments: Vec<Argument>,
    entries: Vec<Entry>,
    /// The folders that were read, and the paths that may yet become folders, each with its modification time.
    watched: Vec<(PathBuf, Option<SystemTime>)>,
    /// When one of those times was last seen to change.
    changed_at: Instant,
    warning: Option<String>,
    /// The file of the time series whose steps are the entries, if there is one.
    series: Option<PathBuf>,
}

struct Argument {
    path: PathBuf,
    /// It stays true if the folder is removed, since a job may create it again.
    is_folder: bool,
}

impl Catalog {
    pub fn new(arguments: Vec<PathBuf>) -> Self {
        let mut catalog = Self {
            arguments: arguments.into_iter().map(|path| Argument { path, is_folder: false }).collect(),
            entries: Vec::new(),
            watched: Vec::new(),
            changed_at: Instant::now(),
            warning: None,
            series: None,
        };
        catalog.entries = catalog.read();
        catalog
    }

    /// The built-in scenes, with the bird first, whatever files are in the present folder.
    pub fn of_built_in_scenes() -> Self {
        let entries = Model::built_in_names().map(|name| Entry::new(PathBuf::new(), Path::new(name))).collect();
        Self { entries, ..Self::new(Vec::new()) }
    }

    /// If the only argument is a `.pvd` file with at least `min_steps` steps, makes them the entries and returns true.
    pub fn open_time_series(&mut self, min_steps: usize) -> bool {
        if let [Argument { path, is_folder: false }] = &self.arguments[..]
            && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pvd"))
            && formats::pvd_steps(path).is_ok_and(|steps| steps.len() >= min_steps)
        {
            self.series = Some(path.clone());
            self.entries = self.read();
        }
        self.series.is_some()
    }

    pub fn names(&self) -> Arc<[String]> {
        self.entries.iter().map(|entry| entry.name.clone()).collect()
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Whether the command line names no model at all.
    pub fn is_unnamed(&self) -> bool {
        self.arguments.is_empty()
    }

    pub fn has_folders(&self) -> bool {
        self.arguments.iter().any(|argument| argument.is_folder)
    }

    /// Whether [`refresh`](Self::refresh) could ever find a change.
    pub fn can_change(&self) -> bool {
        !self.watched.is_empty()
    }

    /// Says so if a search of subfolders stopped at a limit.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// The error to report when there are no entries.
    pub fn empty_error(&self) -> LoadError {
        let folder = self.arguments.first().map_or(Path::new("."), |argument| &argument.path);
        let cause = match &self.warning {
            Some(warning) => format!("the folder has no model in it; {warning}"),
            None => "the folder has no model in it".to_owned(),
        };
        LoadError::new(LoadErrorKind::NotFound, cause).in_file(folder)
    }

    /// Reads the folders again if they have changed. Returns whether files have come or gone.
    pub fn refresh(&mut self) -> bool {
        if self.watched.iter().any(|(folder, modified)| listing::modified(folder) != *modified) {
            self.changed_at = Instant::now();
        }
        if !self.can_change() || self.changed_at.elapsed() >= TIMESTAMP_RESOLUTION {
            return false;
        }
        let mut entries = self.read();
        if entries.iter().map(|entry| (&entry.path, &entry.step)).eq(self.entries.iter().map(|it| (&it.path, &it.step)))
        {
            return false;
        }
        let known: HashMap<_, _> = self.entries.iter().map(|entry| (&entry.path, entry.appeared_at)).collect();
        let now = Instant::now();
        for entry in &mut entries {
            entry.appeared_at = known.get(&entry.path).copied().unwrap_or(Some(now));
        }
        self.entries = entries;
        true
    }

    fn read_steps(&mut self, series: PathBuf) -> Vec<Entry> {
        self.watched = vec![(series.clone(), listing::modified(&series))];
        let entry = |(time, path): (f64, PathBuf)| Entry {
            step: Some(TimeStep { series: series.clone(), time }),
            ..Entry::new(path.clone(), path.file_name().map_or(&path, Path::new))
        };
        match formats::pvd_steps(&series) {
            Ok(steps) if !steps.is_empty() => steps.into_iter().map(entry).collect(),
            // A solver writes the file again after each step, so it is often incomplete for a moment.
            _ => self.entries.clone(),
        }
    }

    fn read(&mut self) -> Vec<Entry> {
        if let Some(series) = self.series.clone() {
            return self.read_steps(series);
        }
        let mut entries = Vec::new();
        self.watched.clear();
        self.warning = None;
        for Argument { path, is_folder } in &mut self.arguments {
            // A built-in scene keeps its name even beside a folder that has the same one.
            let is_built_in = Model::built_in_names().any(|name| path.as_os_str().eq_ignore_ascii_case(name));
            let can_be_folder = !is_built_in && path.as_os_str() != "-";
            *is_folder |= can_be_folder && path.is_dir();
            if *is_folder {
                let listing = Listing::of(path);
                self.warning = self.warning.take().or(listing.warning());
                self.watched.extend(listing.folders);
                entries.extend(listing.models.iter().map(|name| Entry::new(path.join(name), name)));
            } else {
                if can_be_folder && !path.exists() {
                    self.watched.push((path.clone(), None));
                }
                let name = if path.as_os_str() == "-" { Some("standard input".as_ref()) } else { path.file_name() };
                entries.push(Entry::new(path.clone(), name.map_or(path, Path::new)));
            }
        }
        entries
    }
}
