//! What the feed is asked, and what it answers.

use std::fmt;
use std::sync::Arc;

use glam::DVec3;

use crate::formats::Completion;
use crate::model::{FieldRequest, LoadError, Model, RobotGeometry, SharedDistribution};
use crate::viewer::FrameSequence;

/// How several models are shown.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arrangement {
    /// One at a time, as the user browses.
    List,
    /// As the frames of an animation.
    Sequence { frames_per_second: f64 },
    /// All at once, in one space.
    Together,
}

pub(crate) enum Request {
    /// Go this many models forward in a list, or back if it is negative.
    Step(isize),
    /// Go to the model with this index in a list.
    Open(usize),
    /// Send this frame of a sequence. Unless the sequence is playing, any other load gives way to it.
    Frame { index: usize, is_playing: bool },
    /// Start or stop moving on to the newest file of a list.
    FollowNewest(bool),
    /// Start or stop checking the health of a sequence's frames before they are sent.
    CheckHealth(bool),
    /// Keep this field from now on, and read the files on show again if they lack it.
    Field(FieldRequest),
    /// Load this geometry of a robot from now on, and read the robots on show again.
    Geometry(RobotGeometry),
    /// A load has ended, or has made a preview.
    Wake,
}

#[derive(Debug)]
pub(crate) enum News {
    /// The first model, or another of the list.
    Opened(Opening),
    /// A new version of the model on show.
    Reloaded(Arc<Model>),
    /// The whole of the model whose preview is on show.
    PreviewReplaced(Arc<Model>),
    /// A frame of a sequence, or why it cannot be shown.
    Frame { index: usize, model: Result<Arc<Model>, LoadError> },
    /// The list has changed, and the model on show now has this place in it.
    Moved(Position),
    /// Files have come or gone, and these are the names of all of them.
    Listed(Arc<[String]>),
    /// The sequence has become longer or shorter, or needs more room.
    SequenceChanged(SequenceInfo),
    /// What the user is waiting for, or `None` once the wait is over.
    Activity(Option<Activity>),
    /// A file was passed over, because it could not be loaded.
    Skipped(LoadError),
    /// The model on show stays, because what should replace it could not be loaded.
    NotReplaced(LoadError),
    /// No model could be loaded at all. The feed has stopped.
    Failed(LoadError),
}

#[derive(Debug)]
pub(crate) struct Opening {
    pub model: Arc<Model>,
    pub position: Position,
    /// The names of the models to go through. It is filled only for the first model, as `Listed` keeps it up to date.
    pub names: Arc<[String]>,
    /// The sequence that the model is a frame of, if there is one.
    pub sequence: Option<SequenceInfo>,
    /// For stderr. Each begins with the path of its file.
    pub warnings: Vec<String>,
    /// The last file that was passed over on the way to this one.
    pub skipped: Option<LoadError>,
}

impl Opening {
    pub fn of(model: Arc<Model>) -> Self {
        Self {
            model,
            position: Position::default(),
            names: Arc::default(),
            sequence: None,
            warnings: Vec::new(),
            skipped: None,
        }
    }
}

/// A model's place in a list.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Position {
    pub index: usize,
    pub count: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct SequenceInfo {
    pub frames: FrameSequence,
    /// The points that the camera must keep in view, whichever frame is shown.
    pub framed: Arc<[DVec3]>,
    pub distribution: Option<SharedDistribution>,
    /// The time of each frame, if the frames are the steps of a time series.
    pub times: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Activity {
    Loading {
        name: String,
        completion: Completion,
    },
    Comparing {
        name: String,
        completion: Completion,
    },
    BeingWritten {
        name: String,
    },
    /// There is no model yet, for this reason.
    Waiting {
        reason: String,
    },
}

impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loading { name, completion } => write!(f, "loading {name} {completion}"),
            Self::Comparing { name, completion } => write!(f, "comparing {name} {completion}"),
            Self::BeingWritten { name } => write!(f, "{name} is being written"),
            Self::Waiting { reason } => write!(f, "{reason}; waiting"),
        }
    }
}
