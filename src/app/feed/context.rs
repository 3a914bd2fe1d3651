//! What a policy must do, and what it has to work with.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant, SystemTime};

use super::messages::{Activity, Arrangement, News, Request};
use super::renames::Renames;
use crate::app::catalog::{Catalog, Entry};
use crate::app::loading;
use crate::formats::LoadOptions;
use crate::measure::{Alignment, Reference};
use crate::model::LoadError;
use crate::render::Fit;
use crate::text::printable;

/// A shorter wait is not reported, as the message would only flicker.
const REPORT_DELAY: Duration = Duration::from_millis(150);
/// Progress is updated no more often than this, to spare a slow link.
const REPORT_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// Files are read as they are. Nothing is waited for, and nothing reloads.
    Export,
    /// Files reload when they are saved.
    Play,
    /// As `Play`, but starting on the newest file and waiting for one that does not exist yet.
    Watch,
}

pub(crate) struct FeedOptions {
    pub load: LoadOptions,
    pub mode: Mode,
    pub arrangement: Arrangement,
    /// How long each model of a list is shown, if the list goes on by itself.
    pub slide_duration: Option<Duration>,
    /// What of each frame a sequence keeps in view.
    pub fit: Fit,
    /// Where a sequence starts to play.
    pub start_seconds: f64,
    pub reference: Option<ReferenceOptions>,
    /// The file of joint values that becomes each robot's clip.
    pub joint_table: Option<PathBuf>,
}

/// The model that every other is compared with.
#[derive(Clone)]
pub(crate) struct ReferenceOptions {
    pub entry: Entry,
    pub alignment: Alignment,
}

/// Decides which of the catalog's files are loaded and shown.
pub(super) trait Policy {
    fn handle(&mut self, request: Request, catalog: &Catalog, context: &mut Context);

    /// Files have joined or left the catalog.
    fn list_changed(&mut self, catalog: &Catalog, context: &mut Context);

    /// Looks for changes to the files on show. It is called a few times a second.
    fn poll(&mut self, catalog: &Catalog, context: &mut Context);

    /// Starts loads, and posts those that have ended. It fails if no first model can be shown.
    fn update(&mut self, catalog: &Catalog, context: &mut Context) -> Result<(), LoadError>;

    /// What the user is waiting for.
    fn activity(&self) -> Option<Activity>;

    /// Whether any file is loading or being written, even one that the user is not waiting for.
    fn is_busy(&self) -> bool {
        self.activity().is_some()
    }

    /// Whether [`poll`](Self::poll) could have anything to do.
    fn needs_polling(&self, _context: &Context) -> bool {
        true
    }
}

pub(super) struct Context {
    pub options: FeedOptions,
    /// A load sends [`Request::Wake`] through this when it ends.
    pub wake: Sender<Request>,
    pub renames: Renames,
    /// The latest version of the reference.
    pub reference: Option<Arc<Reference>>,
    pub started: SystemTime,
    /// True until a first model has been shown or waited for. Until then, files are read as they are.
    pub is_first_open: bool,
    post: Box<dyn Fn(News) + Send>,
    /// When the present activity may next be reported.
    report_at: Option<Instant>,
    reported: Option<Activity>,
}

impl Context {
    pub fn new(options: FeedOptions, post: Box<dyn Fn(News) + Send>, wake: Sender<Request>) -> Self {
        Self {
            options,
            wake,
            renames: Renames::default(),
            reference: None,
            started: SystemTime::now(),
            is_first_open: true,
            post,
            report_at: None,
            reported: None,
        }
    }

    pub fn post(&mut self, news: News) {
        if matches!(news, News::Opened(_) | News::Reloaded(_) | News::PreviewReplaced(_) | News::Frame { .. }) {
            self.is_first_open = false;
            self.report(None);
        }
        (self.post)(news);
    }

    /// Tells the user what they are waiting for, once the wait is long enough to notice.
    pub fn report(&mut self, activity: Option<Activity>) {
        let now = Instant::now();
        if activity.is_none() {
            self.report_at = None;
        } else if now >= *self.report_at.get_or_insert(now + REPORT_DELAY) {
            self.report_at = Some(now + REPORT_INTERVAL);
        } else {
            return;
        }
        self.report_now(activity);
    }

    /// Tells the user that there is nothing to show yet, and why.
    pub fn start_waiting(&mut self, error: LoadError) {
        self.is_first_open = false;
        self.report_at = None;
        let reason = match error.path().filter(|path| !path.exists()) {
            Some(path) => format!("{} does not exist yet", printable(&path.to_string_lossy())),
            None => loading::without_folder(error),
        };
        self.report_now(Some(Activity::Waiting { reason }));
    }

    fn report_now(&mut self, activity: Option<Activity>) {
        if activity != self.reported {
            self.reported = activity.clone();
            (self.post)(News::Activity(activity));
        }
    }
}
