//! Where the player's models come from. A thread loads them and watches their files, so keys answer meanwhile.

mod file_version;
mod job;
mod playlist;
mod sequence;
mod together;
mod watch;

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

pub(super) use sequence::Sequence;

use super::arguments::{Arrangement, Picture};
use super::catalog::Catalog;
use super::event::{Event, News, Position, Request};
use super::loading;
use super::terminal::Notifier;
use crate::formats::LoadOptions;
use crate::model::{LoadError, Model};
use crate::viewer::{Glyphs, Viewer};

/// Files are polled, because change notification is scarce on a shared server and absent on network file systems.
const POLL: Duration = Duration::from_millis(200);

/// How serving ends: only if no first model could be shown.
type Served = Result<Infallible, LoadError>;

/// How the models are to be opened and shown.
pub(super) struct Feed {
    pub options: LoadOptions,
    pub picture: Picture,
    pub glyphs: Glyphs,
    /// How long each of a list is shown, if it goes on by itself.
    pub dwell: Option<Duration>,
    /// Whether an empty folder is waited on, or is a failure.
    pub waits: bool,
    pub notifier: Notifier,
}

impl Feed {
    /// Starts its thread, which posts the first model or else a failure.
    pub fn start(self, mut catalog: Catalog, arrangement: Arrangement) -> io::Result<Sender<Request>> {
        let (requests, received) = mpsc::channel();
        if catalog.is_unnamed() {
            // It is the bird, whatever files are about.
            let bird = Model::built_in("bird").and_then(|bird| self.viewer(bird.into()));
            bird.map_or_else(|fault| self.tell(News::Failed(fault)), |bird| self.show(bird));
            return Ok(requests);
        }
        let wake = requests.clone();
        let serve = move || {
            // Each serves for good once it has a model. Until then, a folder's first file may be half written.
            let mut waits = false;
            loop {
                let Err(fault) = match arrangement {
                    _ if catalog.paths().is_empty() => Err(catalog.emptiness()),
                    Arrangement::List => playlist::serve(&self, catalog.clone(), &received, wake.clone()),
                    Arrangement::Sequence(rate) => sequence::serve(&self, catalog.clone(), rate, &received),
                    Arrangement::Together => together::serve(&self, catalog.clone()),
                };
                waits |= self.waits && catalog.has_folders() && catalog.paths().len() <= 1;
                if !waits {
                    return self.tell(News::Failed(fault));
                }
                self.tell(News::Message(format!("{}; waiting", brief(fault))));
                std::thread::sleep(POLL);
                catalog.refresh();
            }
        };
        std::thread::Builder::new().name("feed".into()).spawn(serve)?;
        Ok(requests)
    }

    fn tell(&self, news: News) {
        self.notifier.post(Event::News(news));
    }

    fn viewer(&self, model: Arc<Model>) -> Result<Viewer, LoadError> {
        let mut viewer = self.picture.viewer(model, self.glyphs);
        self.picture.choose_by_name(&mut viewer).map(|()| viewer)
    }

    /// Posts the one viewer that there will be.
    fn show(&self, viewer: Viewer) {
        self.tell(News::Model(viewer.into(), Position::default()));
    }
}

/// For the status bar, which has no room for the folder.
fn brief(error: LoadError) -> String {
    match error.path().map(loading::short_name) {
        Some(name) => error.in_file(name.as_ref()).to_string(),
        None => error.to_string(),
    }
}

/// All that has been asked for, waiting up to `patience` for the first.
fn gather(requests: &Receiver<Request>, patience: Duration) -> impl Iterator<Item = Request> {
    requests.recv_timeout(patience).ok().into_iter().chain(requests.try_iter())
}
