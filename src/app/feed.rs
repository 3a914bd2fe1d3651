//! Where models come from. A thread loads them and watches their files, so that keys answer in the meantime.
//!
//! A `WatchedFile` knows when one file should be read. A `Policy` decides which files are wanted: one of a list, the
//! frames of a sequence, or all of them together. This file runs the policy.

mod context;
mod file_version;
mod job;
mod messages;
mod newest;
mod playlist;
mod recency;
mod reference;
mod renames;
mod sequence;
mod together;
mod watched_file;

use std::convert::Infallible;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use context::{Context, Policy};
pub(crate) use context::{FeedOptions, Mode, ReferenceOptions};
pub(crate) use messages::{Activity, Arrangement, News, Opening, Position, Request, SequenceInfo};
use playlist::Playlist;
use reference::WatchedReference;
use sequence::Sequence;
use together::Together;

use super::catalog::Catalog;
use crate::model::LoadError;

/// Files are polled, because change notification is scarce on a shared server and absent on network file systems.
const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// The interval while a file is loading or being written, so that it is shown soon after it is ready.
const BUSY_INTERVAL: Duration = Duration::from_millis(30);
/// Where polling is slow, as with thousands of files, the feed rests this many times as long as a poll took.
const REST_PER_POLL: u32 = 10;
/// The longest wait between two attempts to open a first model.
const MAX_RETRY_INTERVAL: Duration = Duration::from_secs(2);
/// The rate of a time series unless `--sequence` gives one. Its own times may be microseconds or years apart.
const STEPS_PER_SECOND: f64 = 10.0;

/// Starts the feed's thread, which calls `post` with the first model or else with a failure.
pub(crate) fn start(
    catalog: Catalog,
    options: FeedOptions,
    post: impl Fn(News) + Send + 'static,
) -> io::Result<Sender<Request>> {
    let (sender, requests) = mpsc::channel();
    let context = Context::new(options, Box::new(post), sender.clone());
    let feed = Feed { catalog, context, requests, reference: None };
    std::thread::Builder::new().name("feed".into()).spawn(|| feed.run())?;
    Ok(sender)
}

struct Feed {
    catalog: Catalog,
    context: Context,
    requests: Receiver<Request>,
    reference: Option<WatchedReference>,
}

impl Feed {
    fn run(mut self) {
        match WatchedReference::open(&mut self.context) {
            Ok(reference) => self.reference = reference,
            Err(error) => return self.context.post(News::Failed(error)),
        }
        loop {
            let started = Instant::now();
            let Err(error) = self.serve();
            if !self.should_wait_for_a_model() {
                return self.context.post(News::Failed(error));
            }
            self.context.start_waiting(error);
            std::thread::sleep(started.elapsed().clamp(POLL_INTERVAL, MAX_RETRY_INTERVAL));
            self.catalog.refresh();
        }
    }

    /// A folder that is empty, or has only one broken file, probably belongs to a job that has just started.
    fn should_wait_for_a_model(&self) -> bool {
        match self.context.options.mode {
            Mode::Export => false,
            Mode::Play => self.catalog.has_folders() && self.catalog.entries().len() <= 1,
            // A pipe cannot be read a second time.
            Mode::Watch => self.catalog.has_folders() || self.catalog.entries().iter().any(|entry| !entry.is_pipe()),
        }
    }

    /// Returns only if no first model could be shown.
    fn serve(&mut self) -> Result<Infallible, LoadError> {
        let mut policy = self.open()?;
        let mut next_poll = Instant::now() + POLL_INTERVAL;
        loop {
            let now = Instant::now();
            let is_polling = self.context.options.mode != Mode::Export && now >= next_poll;
            if is_polling {
                self.context.renames.read_events();
                if self.catalog.refresh() {
                    policy.list_changed(&self.catalog, &mut self.context);
                }
                if let Some(reference) = &mut self.reference {
                    reference.poll(&mut self.context);
                }
                policy.poll(&self.catalog, &mut self.context);
                next_poll = now + POLL_INTERVAL.max(now.elapsed() * REST_PER_POLL);
            }
            policy.update(&self.catalog, &mut self.context)?;
            let reference_activity = self.reference.as_mut().and_then(|reference| {
                reference.update(&mut self.context);
                reference.activity()
            });
            let is_busy = policy.is_busy() || reference_activity.is_some();
            self.context.report(policy.activity().or(reference_activity));

            let can_change =
                self.catalog.can_change() || policy.needs_polling(&self.context) || self.reference.is_some();
            let timeout = if is_busy {
                BUSY_INTERVAL
            } else if can_change && self.context.options.mode != Mode::Export {
                next_poll.saturating_duration_since(Instant::now())
            } else {
                Duration::MAX
            };
            for request in self.requests.recv_timeout(timeout).into_iter().chain(self.requests.try_iter()) {
                if let Request::Field(field) = &request {
                    self.context.options.load.field = field.clone();
                    next_poll = Instant::now();
                }
                if let Request::Geometry(geometry) = request {
                    self.context.options.load.geometry = geometry;
                    next_poll = Instant::now();
                }
                policy.handle(request, &self.catalog, &mut self.context);
            }
        }
    }

    fn open(&mut self) -> Result<Box<dyn Policy>, LoadError> {
        let Self { catalog, context, .. } = self;
        if catalog.entries().is_empty() {
            return Err(catalog.empty_error());
        }
        // A series of one step is a still model, unless a job is expected to add to it.
        let min_steps = if context.options.mode == Mode::Watch { 1 } else { 2 };
        let is_series = context.options.arrangement != Arrangement::Together && catalog.open_time_series(min_steps);
        Ok(match context.options.arrangement {
            Arrangement::List if is_series => Box::new(Sequence::open(STEPS_PER_SECOND, catalog, context)?),
            Arrangement::List => Box::new(Playlist::open(catalog, context)),
            Arrangement::Sequence { frames_per_second } => {
                Box::new(Sequence::open(frames_per_second, catalog, context)?)
            }
            Arrangement::Together => Box::new(Together::open(catalog, context)?),
        })
    }
}
