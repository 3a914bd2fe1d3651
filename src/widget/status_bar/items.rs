//! What the status bar says after the model's name.

use std::fmt;

use crate::model::{Axis, UpAxis};
use crate::render::{LineStyle, Projection, Side};
use crate::text::{Dimensions, Rounded};
use crate::viewer::{Glyphs, Measurements, Viewer};
use crate::widget::key_names::KeyNames;

/// A section's coordinate within this share of the model's size is a rounding error, and is shown as zero.
const ZERO_TOLERANCE: f64 = 1e-7;

/// What the player knows and the viewer does not.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PlayerStatus<'a> {
    /// It is shown in place of the name.
    pub message: Option<&'a str>,
    /// The model's number in a list, from 1, and the list's length.
    pub place_in_list: Option<(usize, usize)>,
    pub frame_rate: Option<FrameRate>,
    pub is_watching: bool,
    pub was_just_reloaded: bool,
    pub keys: Option<&'a KeyNames>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameRate {
    pub frames_per_second: f64,
    pub is_link_limited: bool,
}

pub(super) enum Item<'a> {
    Text(&'static str),
    PlaceInList { number: usize, count: usize },
    AutoStyle(LineStyle),
    Section { axis: Axis, at: f64 },
    BadEdges(usize),
    Only { first: &'a str, has_more: bool },
    MoreOutside { key: Option<&'static str> },
    Size { size: Dimensions, includes_outliers: bool, is_at_rest: bool },
    Up(UpAxis),
    Speed(f64),
    PausedAt(i128),
    FrameRate(FrameRate),
}

/// The items in the order in which they are shown. It is an array so that a frame allocates nothing.
pub(super) fn of<'a>(viewer: &'a Viewer, player: &PlayerStatus) -> [Option<Item<'a>>; 15] {
    let model = viewer.model();
    let measurements = viewer.measurements();
    let is_following_by_choice = measurements.is_following && model.defaults.follow_target.is_none();
    let projection = viewer.side().map_or(viewer.projection().name(), Side::name);
    [
        player.place_in_list.map(|(number, count)| Item::PlaceInList { number, count }),
        style(viewer),
        player.is_watching.then_some(Item::Text("watching")),
        player.was_just_reloaded.then_some(Item::Text("reloaded")),
        section(viewer, &measurements),
        viewer.shows_defects().then(|| defects(viewer)),
        viewer.only().split_first().map(|(first, rest)| Item::Only { first: &first.name, has_more: !rest.is_empty() }),
        is_following_by_choice.then_some(Item::Text("following")),
        measurements.has_outliers.then_some(Item::MoreOutside { key: player.keys.map(|keys| keys.fit) }),
        model.defaults.shows_size.then(|| size(viewer, &measurements)),
        (viewer.projection() != Projection::Perspective).then_some(Item::Text(projection)),
        (viewer.up() != model.defaults.up).then_some(Item::Up(viewer.up())),
        (viewer.speed() != 1.0).then_some(Item::Speed(viewer.speed())),
        playback(viewer, player),
        (viewer.glyphs() != Glyphs::Braille).then_some(Item::Text(viewer.glyphs().name())),
    ]
}

fn style<'a>(viewer: &Viewer) -> Option<Item<'a>> {
    match viewer.line_style() {
        LineStyle::Auto => {
            let drawn = viewer.drawn_style()?;
            (viewer.model().has_faces() || drawn != LineStyle::Wire).then_some(Item::AutoStyle(drawn))
        }
        style => Some(Item::Text(style.name())),
    }
}

fn section<'a>(viewer: &Viewer, measurements: &Measurements) -> Option<Item<'a>> {
    let at = measurements.section_at?;
    let is_zero = at.abs() < ZERO_TOLERANCE * measurements.extent.size().max_element();
    Some(Item::Section { axis: viewer.section()?.axis, at: if is_zero { 0.0 } else { at } })
}

fn defects<'a>(viewer: &Viewer) -> Item<'a> {
    let Some(health) = viewer.model().health_unless_busy() else { return Item::Text("checking...") };
    match health.open_edges + health.nonmanifold_edges + health.flipped_edges {
        0 if health.inverted_shells > 0 => Item::Text(health.verdict()),
        0 => Item::Text("no defects"),
        count => Item::BadEdges(count),
    }
}

/// Dimension lines measure the pose, and only what is framed, so the size says where it differs from them.
fn size<'a>(viewer: &Viewer, measurements: &Measurements) -> Item<'a> {
    Item::Size {
        size: Dimensions(measurements.extent.size().into(), viewer.model().metadata.unit),
        includes_outliers: measurements.has_outliers && viewer.shows_dimensions(),
        is_at_rest: !viewer.animation_time().clip.animations(viewer.model()).is_empty(),
    }
}

fn playback<'a>(viewer: &Viewer, player: &PlayerStatus) -> Option<Item<'a>> {
    match (viewer.is_paused(), viewer.timeline()) {
        // A sequence that is being watched rests on its last frame, but the user has not paused it.
        (true, Some(_)) => (!player.is_watching).then_some(Item::Text("paused")),
        (true, None) => Some(Item::PausedAt(viewer.animation_time().frame)),
        (false, _) => player.frame_rate.filter(|_| viewer.is_moving()).map(Item::FrameRate),
    }
}

impl Item<'_> {
    /// What stands between this item and the one before.
    pub fn separator(&self) -> &'static str {
        if matches!(self, Self::PlaceInList { .. }) { " " } else { "  " }
    }
}

impl fmt::Display for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let when = |condition: bool, text: &'static str| if condition { text } else { "" };
        match *self {
            Self::Text(text) => f.write_str(text),
            Self::PlaceInList { number, count } => write!(f, "({number}/{count})"),
            Self::AutoStyle(style) => write!(f, "auto: {}", style.name()),
            Self::Section { axis, at } => write!(f, "cut {}={}", axis.name(), Rounded(at)),
            Self::BadEdges(count) => write!(f, "bad edges: {count}"),
            Self::Only { first, has_more } => write!(f, "only {first:.16}{}", when(has_more, "...")),
            Self::MoreOutside { key: Some(key) } => write!(f, "more outside ({key})"),
            Self::MoreOutside { key: None } => f.write_str("more outside"),
            Self::Size { ref size, includes_outliers, is_at_rest } => {
                write!(f, "{size}{}{}", when(includes_outliers, " in all"), when(is_at_rest, " at rest"))
            }
            Self::Up(axis) => write!(f, "up {}", axis.name()),
            Self::Speed(speed) => write!(f, "{speed}x"),
            Self::PausedAt(frame) => write!(f, "paused at {frame}"),
            Self::FrameRate(FrameRate { frames_per_second, is_link_limited }) => {
                let decimals = usize::from(frames_per_second < 2.0);
                write!(f, "{frames_per_second:.decimals$} fps{}", when(is_link_limited, " (slow link)"))
            }
        }
    }
}
