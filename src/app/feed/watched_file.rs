//! One model file, which is read again whenever it is saved, but never shown while it is being written.
//!
//! Half of an OBJ file is a valid OBJ file, so loading cannot tell. A new version is shown only once it has stayed the
//! same for a second, unless it arrived by a rename or its format shows that it is whole. It is loaded during that
//! second, and the result is discarded if the file changes again.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::context::{Context, Mode};
use super::file_version::FileVersion;
use super::job::{Job, Outcome};
use super::messages::Activity;
use crate::app::catalog::Entry;
use crate::app::convert;
use crate::measure::Reference;
use crate::model::{FieldRequest, LoadError, Model, RobotGeometry};

/// A file that has not changed for this long is taken to be whole.
const SETTLE_TIME: Duration = Duration::from_secs(1);
/// Loading starts once a file has not changed for this long, so that it does not start again after every write.
const LOAD_DELAY: Duration = Duration::from_millis(60);
/// How often a blocking load reports its progress and looks for changes.
const WAIT_STEP: Duration = Duration::from_millis(30);

pub(super) struct WatchedFile {
    pub entry: Entry,
    /// Whether it is the file that the others are compared with.
    pub is_reference: bool,
    /// Whether to make a [preview](Self::preview) of the first version, if it is a large cloud.
    pub wants_preview: bool,
    /// The version of the reference that it was last compared with.
    compared_with: Weak<Reference>,
    main_file: Observation,
    side_files: Vec<Observation>,
    state: State,
    /// How many loads have been started. Only the first makes a preview.
    load_count: usize,
    /// The field that was asked for when the file was last read.
    field: FieldRequest,
    /// The geometry that was asked for then.
    geometry: RobotGeometry,
    /// The last version that could be shown.
    model: Option<Arc<Model>>,
    /// Why the newest version could not be shown.
    error: Option<LoadError>,
}

enum State {
    /// The model or the error belongs to the version that is on disk.
    UpToDate,
    /// The file is to be read, but not before this time.
    Outdated(Instant),
    /// `is_superseded` says that a newer version must be read once this load ends.
    Loading { job: Job, is_superseded: bool },
    /// The outcome is held back until the files have settled.
    Loaded(Outcome),
}

/// A file as it was last seen.
struct Observation {
    path: PathBuf,
    version: Option<FileVersion>,
    /// When the file will count as whole if it does not change again, or `None` if it needs no wait.
    settles_at: Option<Instant>,
    /// Whether this version arrived by a rename, and so was whole from the start.
    was_renamed: bool,
}

impl Observation {
    fn new(path: PathBuf, context: &mut Context) -> Self {
        let version = FileVersion::of(&path);
        if version.is_some() && context.options.mode != Mode::Export {
            context.renames.watch_folder_of(&path);
        }
        Self { path, version, settles_at: None, was_renamed: false }
    }

    /// Takes note that the file was last changed at `time`, from the `previous` version if one was seen.
    fn note_change(&mut self, time: Instant, previous: Option<FileVersion>, context: &mut Context) {
        self.was_renamed = self.version.is_some_and(|version| version.was_renamed_over(previous))
            || context.renames.was_renamed(&self.path);
        self.settles_at = (!self.was_renamed).then_some(time + SETTLE_TIME);
    }

    /// Returns whether the file has changed.
    fn refresh(&mut self, context: &mut Context) -> bool {
        let version = FileVersion::of(&self.path);
        if version == self.version {
            return false;
        }
        let previous = std::mem::replace(&mut self.version, version);
        context.renames.watch_folder_of(&self.path);
        self.note_change(Instant::now(), previous, context);
        true
    }

    fn has_settled(&self) -> bool {
        self.settles_at.is_none_or(|time| Instant::now() >= time)
    }
}

impl WatchedFile {
    /// The file is first read by [`update`](Self::update) or [`wait`](Self::wait).
    pub fn new(entry: &Entry, context: &mut Context) -> Self {
        let mut main_file = Observation::new(entry.path.clone(), context);
        if context.options.mode != Mode::Export && !context.is_first_open {
            // A file server's clock can differ from ours, so the time at which the file appeared counts too.
            let changed = main_file.version.map(|version| version.changed).filter(|&changed| changed > context.started);
            let age = changed.and_then(|changed| changed.elapsed().ok());
            let last_change = age.and_then(|age| Instant::now().checked_sub(age)).max(entry.appeared_at);
            if let Some(time) = last_change {
                main_file.note_change(time, None, context);
            }
        }
        let state = State::Outdated(Instant::now());
        Self {
            entry: entry.clone(),
            is_reference: false,
            wants_preview: false,
            compared_with: Weak::new(),
            main_file,
            side_files: Vec::new(),
            state,
            load_count: 0,
            field: FieldRequest::None,
            geometry: RobotGeometry::default(),
            model: None,
            error: None,
        }
    }

    pub fn path(&self) -> &Path {
        &self.entry.path
    }

    /// The last version that could be shown.
    pub fn model(&self) -> Option<&Arc<Model>> {
        self.model.as_ref()
    }

    /// A sample of the version that is being loaded.
    pub fn preview(&self) -> Option<&Arc<Model>> {
        if let State::Loading { job, .. } = &self.state { job.preview() } else { None }
    }

    /// Whether the version that was previewed is still being loaded.
    pub fn is_on_first_load(&self) -> bool {
        self.load_count == 1 && self.model.is_none() && matches!(self.state, State::Loading { .. } | State::Loaded(_))
    }

    /// The result of loading the version that is on disk, or `None` while the load is still under way.
    pub fn outcome(&self) -> Option<Outcome> {
        if self.is_busy() {
            return None;
        }
        self.error.clone().map(Err).or(self.model.clone().map(Ok))
    }

    /// The model's warning, prefixed with the file's path.
    pub fn warning(&self) -> Option<String> {
        Some(format!("{}: {}", self.path().display(), self.model()?.warning()?))
    }

    /// False for a pipe or a built-in scene, which never change.
    pub fn is_regular_file(&self) -> bool {
        self.main_file.version.is_some()
    }

    pub fn is_busy(&self) -> bool {
        !matches!(self.state, State::UpToDate)
    }

    pub fn is_loading(&self) -> bool {
        matches!(self.state, State::Loading { .. })
    }

    pub fn activity(&self) -> Option<Activity> {
        let name = || self.entry.name.clone();
        match &self.state {
            State::UpToDate => None,
            State::Loading { job, .. } if self.all_have_settled() => Some(job.activity(name())),
            _ => Some(Activity::BeingWritten { name: name() }),
        }
    }

    /// Looks at the file and its side files, and notes whether they must be read again.
    pub fn poll(&mut self, context: &mut Context) {
        if self.has_outdated_comparison(context) {
            self.state = State::Outdated(Instant::now());
        }
        // While the file is missing, the last model stays. It is probably about to be written anew.
        if context.options.mode == Mode::Export || FileVersion::of(self.path()).is_none() {
            return;
        }
        if self.lacks_wanted_field(context) || self.lacks_wanted_geometry(context) {
            self.state = State::Outdated(Instant::now());
        }
        let previous = self.main_file.version;
        let was_whole = self.all_have_settled();
        let mut has_changed = self.main_file.refresh(context);
        for side_file in &mut self.side_files {
            has_changed |= side_file.refresh(context);
        }
        if !has_changed {
            return;
        }
        // Cancelling a good load for each new version would never show the output of a job that saves often.
        let is_replaced =
            self.main_file.version.zip(previous).is_some_and(|(current, previous)| current.replaces(previous));
        let delay = if self.all_have_settled() { Duration::ZERO } else { LOAD_DELAY };
        match &mut self.state {
            // A converter may run for minutes, or for ever on a mistake that this save corrects.
            _ if convert::converter_for(&self.entry.path).is_some() => {
                self.state = State::Outdated(Instant::now() + delay);
            }
            State::Loading { is_superseded, .. } if context.is_first_open || (was_whole && is_replaced) => {
                *is_superseded = true;
            }
            State::Loading { is_superseded: true, .. } if is_replaced => {}
            _ => self.state = State::Outdated(Instant::now() + delay),
        }
    }

    /// Carries on with any load, without blocking. Returns the outcome for a version once, when it can be shown.
    pub fn update(&mut self, context: &mut Context) -> Option<Outcome> {
        self.advance(Duration::ZERO, context)
    }

    /// Blocks until the file has been read, and reports progress in the meantime.
    pub fn wait(&mut self, context: &mut Context) -> Outcome {
        loop {
            if let Some(outcome) = self.outcome().or_else(|| self.advance(WAIT_STEP, context)) {
                return outcome;
            }
            context.report(self.activity());
            if !self.is_loading() {
                std::thread::sleep(WAIT_STEP);
            }
        }
    }

    fn advance(&mut self, timeout: Duration, context: &mut Context) -> Option<Outcome> {
        if !self.is_busy() {
            return None;
        }
        if matches!(self.state, State::Outdated(time) if Instant::now() >= time) {
            self.field = context.options.load.field.clone();
            self.geometry = context.options.load.geometry;
            let reference = context.reference.clone().filter(|_| !self.is_reference);
            self.compared_with = reference.as_ref().map_or(Weak::new(), Arc::downgrade);
            // A pipe cannot be read a second time.
            let comparison = self.model.as_ref().and_then(|model| model.comparison.as_ref());
            let already_read =
                comparison.filter(|_| self.entry.is_pipe()).map(|comparison| comparison.original.clone());
            self.load_count += 1;
            let wants_preview = self.wants_preview && self.load_count == 1 && self.all_have_settled();
            let job = Job::start(&self.entry, already_read, reference, wants_preview, context);
            self.state = State::Loading { job, is_superseded: false };
        }
        let outcome = if let State::Loading { job, .. } = &self.state { job.outcome(timeout) } else { None };
        // This comes after the load has ended, so that a write during the load cannot be missed.
        self.poll(context);
        match (&self.state, outcome) {
            (State::Loading { is_superseded: true, .. }, Some(outcome)) => {
                self.state = State::Outdated(Instant::now());
                return Some(self.accept(outcome, context));
            }
            (State::Loading { .. }, Some(outcome)) => self.state = State::Loaded(outcome),
            _ => {}
        }
        let State::Loaded(outcome) = &self.state else { return None };
        let is_whole =
            self.main_file.has_settled() || outcome.as_ref().is_ok_and(|model| model.metadata.is_known_whole);
        if !is_whole || !self.side_files.iter().all(Observation::has_settled) {
            return None;
        }
        let outcome = outcome.clone();
        self.state = State::UpToDate;
        Some(self.accept(outcome, context))
    }

    fn accept(&mut self, outcome: Outcome, context: &mut Context) -> Outcome {
        let outcome = outcome.and_then(|model| self.check_is_not_truncated(model));
        if let Ok(model) = &outcome {
            self.watch_side_files(&model.metadata.side_files, context);
            self.model = Some(model.clone());
        }
        self.error = outcome.clone().err();
        outcome
    }

    /// If the list of side files is the same, their recorded versions are kept, so that a change since the load is still noticed.
    fn watch_side_files(&mut self, paths: &[PathBuf], context: &mut Context) {
        if !self.side_files.iter().map(|known| &known.path).eq(paths) {
            self.side_files = paths.iter().map(|path| Observation::new(path.clone(), context)).collect();
        }
    }

    /// A writer that has stalled or died leaves a file that is valid as far as it goes, but lacks its faces or its end.
    fn check_is_not_truncated(&self, model: Arc<Model>) -> Outcome {
        let Some(previous) = &self.model else { return Ok(model) };
        // A point cloud may take the place of a mesh, if there is evidence that it is complete.
        let is_complete = self.main_file.was_renamed || model.metadata.is_known_whole;
        let lost_its_faces = !is_complete && previous.counts().edges > 0 && model.counts().edges == 0;
        let lost_its_end = !previous.metadata.cut_short && model.metadata.cut_short;
        if lost_its_faces || lost_its_end {
            return Err(LoadError::invalid("the file is cut off, or still being written").in_file(self.path()));
        }
        Ok(model)
    }

    /// Whether the file must be read again because the user now wants a field that it has, and that was not kept.
    fn lacks_wanted_field(&self, context: &Context) -> bool {
        let wanted = &context.options.load.field;
        let (FieldRequest::Named(name), Some(model)) = (wanted, &self.model) else { return false };
        let fields = &model.metadata.fields;
        let is_missing = fields.find(name).is_some_and(|index| fields.kept != Some(index) || self.is_loading());
        self.field != *wanted && is_missing && !self.entry.is_pipe()
    }

    /// Whether the file is a robot that must be read again, because the user now wants other geometry.
    fn lacks_wanted_geometry(&self, context: &Context) -> bool {
        let is_robot = self.model.as_ref().is_some_and(|model| model.metadata.geometry.is_some());
        is_robot && self.geometry != context.options.load.geometry && !self.entry.is_pipe()
    }

    /// A comparison that is under way is left to end, or a reference that is saved often would prevent them all.
    fn has_outdated_comparison(&self, context: &Context) -> bool {
        let is_new = |reference: &Arc<Reference>| Arc::as_ptr(reference) != self.compared_with.as_ptr();
        !self.is_reference && !self.is_busy() && self.model.is_some() && context.reference.as_ref().is_some_and(is_new)
    }

    fn all_have_settled(&self) -> bool {
        self.main_file.has_settled() && self.side_files.iter().all(Observation::has_settled)
    }
}
