//! Getting an export's models from the feed, waiting for each.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use crate::app::arguments::PictureFlags;
use crate::app::catalog::Catalog;
use crate::app::failure::{Failure, say};
use crate::app::feed::{self, Activity, FeedOptions, News, Opening, Request};
use crate::app::progress::Bar;
use crate::model::{LoadError, LoadErrorKind, Model};
use crate::viewer::{Glyphs, Viewer};

/// The source of a sequence's frames.
pub(crate) struct Frames {
    requests: Sender<Request>,
    news: Receiver<News>,
    /// The index of the frame that was last asked for.
    requested: Option<usize>,
}

/// A viewer of the catalog's model, or of the bird if none is named. For a sequence it returns the frames too.
pub(crate) fn open(
    catalog: Catalog,
    options: FeedOptions,
    flags: &PictureFlags,
    default_glyphs: Glyphs,
) -> Result<(Viewer, Option<Frames>), Failure> {
    if let Some(warning) = catalog.warning().filter(|_| !catalog.entries().is_empty()) {
        say(format_args!("warning: {warning}"));
    }
    let mut frames = None;
    let opening = if catalog.is_unnamed() {
        Opening::of(Model::built_in("bird")?.into())
    } else {
        let (sender, news) = mpsc::channel();
        let requests = feed::start(catalog, options, move |news| _ = sender.send(news)).map_err(LoadError::from)?;
        let opening = first_opening(&news)?;
        frames = opening.sequence.is_some().then_some(Frames { requests, news, requested: None });
        opening
    };
    let mut viewer = flags.viewer(&opening, default_glyphs);
    for warning in opening.warnings.iter().chain(&flags.warnings(&opening.model, false)) {
        say(format_args!("warning: {warning}"));
    }
    flags.apply_to_model(&mut viewer)?;
    Ok((viewer, frames))
}

fn first_opening(news: &Receiver<News>) -> Result<Opening, LoadError> {
    let mut bar = Bar::default();
    for news in news {
        match news {
            News::Opened(opening) => return Ok(opening),
            News::Failed(error) => return Err(error),
            News::Activity(Some(Activity::Loading { name, completion })) => {
                bar.show(&format!("loading {name}"), completion);
            }
            News::Activity(Some(Activity::Comparing { name, completion })) => {
                bar.show(&format!("comparing {name}"), completion);
            }
            News::Skipped(error) => {
                // This erases the bar, which the warning would otherwise run into.
                bar = Bar::default();
                say(format_args!("warning: {error}"));
            }
            _ => {}
        }
    }
    Err(feed_stopped())
}

impl Frames {
    /// The model of the frame that `viewer` has reached, or `None` if that is still the same frame.
    pub fn next_for(&mut self, viewer: &Viewer) -> Option<Result<Arc<Model>, LoadError>> {
        let wanted = viewer.sequence_frame().filter(|&index| Some(index) != self.requested)?;
        self.requested = Some(wanted);
        let _ = self.requests.send(Request::Frame { index: wanted, is_playing: false });
        let answer = self.news.iter().find_map(|news| match news {
            News::Frame { index, model } if index == wanted => Some(model),
            _ => None,
        });
        Some(answer.unwrap_or_else(|| Err(feed_stopped())))
    }
}

fn feed_stopped() -> LoadError {
    LoadError::new(LoadErrorKind::Io, "the thread that loads the files has stopped")
}
