//! The models on the command line. A thread loads the next when asked, and the present one when its file is saved, so
//! keys answer meanwhile.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use super::arguments::Picture;
use super::{Failure, loading, progress, say};
use crate::load::Progress;
use crate::player::session::{Event, News, Position};
use crate::terminal::{Postbox, Stamp};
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
    watched: Vec<(PathBuf, Option<Stamp>)>,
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
        Self { has_edges: model.mesh.edge_count() > 0, has_its_end: !model.facts.cut_short }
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
            let stamp = path.and_then(Stamp::of);
            match loading::load_or_bird(path).and_then(|model| list.picture.viewer(model, glyphs)) {
                Ok(viewer) => {
                    list.adopt(viewer.model(), stamp);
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
    pub fn serve(mut self, steps: Receiver<isize>, postbox: Postbox) {
        loop {
            let step = match self.watched.is_empty() {
                false => steps.recv_timeout(POLL),
                true => steps.recv().map_err(RecvTimeoutError::from),
            };
            match step {
                Ok(step) => self.browse(step + steps.try_iter().sum::<isize>(), &postbox),
                Err(RecvTimeoutError::Timeout) => self.reload_if_saved(&postbox),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Goes so many models on, and further in the same direction past those that fail.
    fn browse(&mut self, steps: isize, postbox: &Postbox) {
        let (count, current) = (self.paths.len().max(1) as isize, self.current);
        let candidates =
            (0..count).map(|more| (current as isize + steps + more * steps.signum()).rem_euclid(count) as usize);
        let mut complaint = None;
        for index in candidates.take_while(|&index| index != current) {
            let stamp = Stamp::of(&self.paths[index]);
            match self.load(index, postbox) {
                Ok(viewer) => {
                    self.current = index;
                    self.announce(viewer, stamp, false, postbox);
                    break;
                }
                Err(error) => {
                    postbox.report_afterwards(&error);
                    complaint = Some(self.brief(index, error));
                }
            }
        }
        if let Some(complaint) = complaint {
            postbox.post(Event::News(News::Message(complaint)));
        }
    }

    fn reload_if_saved(&mut self, postbox: &Postbox) {
        let look = || self.watched.iter().map(|(path, _)| Stamp::of(path)).collect::<Vec<_>>();
        let stamps = look();
        if stamps[0].is_none() || stamps.iter().eq(self.watched.iter().map(|(_, stamp)| stamp)) {
            return;
        }
        std::thread::sleep(SETTLE);
        if look() != stamps {
            return;
        }
        self.watched.iter_mut().zip(&stamps).for_each(|(watched, &stamp)| watched.1 = stamp);
        let complaint = match self.load(self.current, postbox) {
            Ok(viewer) => {
                let (before, now) = (self.shown, Completeness::of(viewer.model()));
                if now.has_edges >= before.has_edges && now.has_its_end >= before.has_its_end {
                    return self.announce(viewer, stamps[0], true, postbox);
                }
                format!("{}: the file is cut off, or still being written", loading::short_name(&self.watched[0].0))
            }
            Err(error) => self.brief(self.current, error),
        };
        postbox.post(Event::News(News::Message(complaint)));
    }

    fn load(&self, index: usize, postbox: &Postbox) -> Result<Viewer, LoadError> {
        let (path, progress) = (&self.paths[index], Progress::default());
        let tell =
            || postbox.post(Event::News(News::Message(format!("{} {}%", loading::label(path), progress.percent()))));
        progress::while_working(tell, || self.picture.viewer(loading::load(path, &progress)?, self.glyphs))
    }

    /// `stamp` is from before the model was read, so that a save in the meantime is not missed.
    fn adopt(&mut self, model: &Model, stamp: Option<Stamp>) {
        self.shown = Completeness::of(model);
        let own = stamp.map(|_| (self.paths[self.current].clone(), stamp));
        let side_files = model.facts.side_files.iter().map(|path| (path.clone(), Stamp::of(path)));
        self.watched = own.into_iter().chain(side_files).collect();
    }

    fn announce(&mut self, viewer: Viewer, stamp: Option<Stamp>, same_model: bool, postbox: &Postbox) {
        self.adopt(viewer.model(), stamp);
        postbox.post(Event::News(News::Model { viewer: viewer.into(), position: self.position(), same_model }));
    }

    /// The status bar has no room for the folder.
    fn brief(&self, index: usize, error: LoadError) -> String {
        error.in_file(loading::short_name(&self.paths[index]).as_ref()).to_string()
    }
}
