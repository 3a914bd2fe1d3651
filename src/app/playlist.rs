//! The models on the command line. A thread loads the next when asked, and the present one when its file is saved, so
//! keys answer meanwhile.

mod file_version;

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use file_version::FileVersion;

use super::arguments::Picture;
use super::{Failure, loading, progress, say};
use crate::app::player::{Event, News, Position};
use crate::app::terminal::Notifier;
use crate::formats::Progress;
use crate::{Glyphs, LoadError, Model, Viewer};

/// Files are polled, because change notification is scarce on a shared server and absent on network file systems.
const POLL: Duration = Duration::from_millis(200);
/// A changed file is read once it has stayed the same for this long.
const SETTLE: Duration = Duration::from_millis(60);

pub(super) struct Playlist {
    paths: Vec<PathBuf>,
    picture: Picture,
    glyphs: Glyphs,
    current: usize,
    /// The present model's file and then its side files, each as it was when last read.
    watched: Vec<(PathBuf, Option<FileVersion>)>,
    shown: Completeness,
}

/// A file that is still being written can be valid as far as it goes. It then lacks what its last version had.
#[derive(Clone, Copy, Default)]
struct Completeness {
    has_edges: bool,
    has_its_end: bool,
}

impl Completeness {
    fn of(model: &Model) -> Self {
        Self { has_edges: model.counts().edges > 0, has_its_end: !model.facts.cut_short }
    }
}

impl Playlist {
    /// Loads the first model that will load. Those that fail are reported, and the last such report is returned.
    pub fn open(
        paths: Vec<PathBuf>,
        picture: Picture,
        glyphs: Glyphs,
    ) -> Result<(Self, Viewer, Option<String>), Failure> {
        let mut list = Self { paths, picture, glyphs, current: 0, watched: Vec::new(), shown: Completeness::default() };
        let mut skipped = None;
        loop {
            let path = list.paths.get(list.current).map(PathBuf::as_path);
            let version = path.and_then(FileVersion::of);
            match loading::load_or_bird(path).and_then(|model| list.picture.viewer(model, glyphs)) {
                Ok(viewer) => {
                    list.adopt(viewer.model(), version);
                    let message = skipped.or(viewer.model().warning().map(str::to_owned));
                    return Ok((list, viewer, message));
                }
                Err(error) if list.current + 1 < list.paths.len() => {
                    say(&error);
                    skipped = Some(list.brief(list.current, error));
                    list.current += 1;
                }
                Err(error) => return Err(error.into()),
            }
        }
    }

    pub fn position(&self) -> Position {
        Position { index: self.current, count: self.paths.len() }
    }

    /// Serves `steps` through the list and watches the present file, until the sender is dropped.
    pub fn serve(mut self, steps: Receiver<isize>, notifier: Notifier) {
        loop {
            let step = match self.watched.is_empty() {
                false => steps.recv_timeout(POLL),
                true => steps.recv().map_err(RecvTimeoutError::from),
            };
            match step {
                Ok(step) => self.browse(step + steps.try_iter().sum::<isize>(), &notifier),
                Err(RecvTimeoutError::Timeout) => self.reload_if_saved(&notifier),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Goes so many models on, and further in the same direction past those that fail.
    fn browse(&mut self, steps: isize, notifier: &Notifier) {
        let (count, current) = (self.paths.len().max(1) as isize, self.current);
        let candidates =
            (0..count).map(|more| (current as isize + steps + more * steps.signum()).rem_euclid(count) as usize);
        let mut complaint = None;
        for index in candidates.take_while(|&index| index != current) {
            let version = FileVersion::of(&self.paths[index]);
            match self.load(index, notifier).and_then(|model| self.picture.viewer(model, self.glyphs)) {
                Ok(viewer) => {
                    self.current = index;
                    self.adopt(viewer.model(), version);
                    notifier.post(Event::News(News::Model(viewer.into(), self.position())));
                    break;
                }
                Err(error) => {
                    notifier.report_afterwards(&error);
                    complaint = Some(self.brief(index, error));
                }
            }
        }
        if let Some(complaint) = complaint {
            notifier.post(Event::News(News::Message(complaint)));
        }
    }

    fn reload_if_saved(&mut self, notifier: &Notifier) {
        let look = || self.watched.iter().map(|(path, _)| FileVersion::of(path)).collect::<Vec<_>>();
        let versions = look();
        if versions[0].is_none() || versions.iter().eq(self.watched.iter().map(|(_, version)| version)) {
            return;
        }
        std::thread::sleep(SETTLE);
        if look() != versions {
            return;
        }
        self.watched.iter_mut().zip(&versions).for_each(|(watched, &version)| watched.1 = version);
        let complaint = match self.load(self.current, notifier) {
            Ok(model) => {
                let (before, now) = (self.shown, Completeness::of(&model));
                if now.has_edges >= before.has_edges && now.has_its_end >= before.has_its_end {
                    self.adopt(&model, versions[0]);
                    return notifier.post(Event::News(News::Version(model.into())));
                }
                format!("{}: the file is cut off, or still being written", loading::short_name(&self.watched[0].0))
            }
            Err(error) => self.brief(self.current, error),
        };
        notifier.post(Event::News(News::Message(complaint)));
    }

    fn load(&self, index: usize, notifier: &Notifier) -> Result<Model, LoadError> {
        let (path, progress) = (&self.paths[index], Progress::default());
        let tell =
            || notifier.post(Event::News(News::Message(format!("{} {}%", loading::label(path), progress.percent()))));
        progress::while_working(tell, || loading::load(path, &progress).inspect(Model::prepare))
    }

    /// `version` is from before the model was read, so that a save in the meantime is not missed.
    fn adopt(&mut self, model: &Model, version: Option<FileVersion>) {
        self.shown = Completeness::of(model);
        let own = version.map(|_| (self.paths[self.current].clone(), version));
        let side_files = model.facts.side_files.iter().map(|path| (path.clone(), FileVersion::of(path)));
        self.watched = own.into_iter().chain(side_files).collect();
    }

    /// The status bar has no room for the folder.
    fn brief(&self, index: usize, error: LoadError) -> String {
        error.in_file(loading::short_name(&self.paths[index]).as_ref()).to_string()
    }
}
