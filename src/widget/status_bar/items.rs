//! What the status bar says after the model's name.

use std::fmt;

use ratatui::style::Style;

use crate::model::{Axis, Difference, PointShare, RobotGeometry, UpAxis};
use crate::render::{LineStyle, Projection, View};
use crate::text::Rounded;
use crate::viewer::{ColorBy, Glyphs, Measurements, Viewer};
use crate::widget::frame_number::frame_number;
use crate::widget::key_names::KeyNames;
use crate::widget::layer_text::LayerText;
use crate::widget::size::SizeText;
use crate::widget::style::SELECTED;

/// A section's coordinate within this share of the model's size is a rounding error, and is shown as zero.
const ZERO_TOLERANCE: f64 = 1e-7;
/// A longer name of a part is shortened, so that it does not crowd out the other items.
const MAX_PART_NAME_LENGTH: usize = 16;
pub(super) const ITEM_COUNT: usize = 28;

/// What the player knows and the viewer does not.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PlayerStatus<'a> {
    pub message: Option<Message<'a>>,
    pub place_in_list: Option<PlaceInList>,
    pub frame_rate: Option<FrameRate>,
    pub is_watching: bool,
    /// The state of the stream of joint values, if one is followed.
    pub joint_stream: Option<&'static str>,
    pub was_just_reloaded: bool,
    /// Whether the selected part should be named, as no panel shows it.
    pub shows_selected_part: bool,
    pub keys: Option<&'a KeyNames>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Message<'a> {
    pub text: &'a str,
    /// Whether it reports a warning or an error, and so should stand out.
    pub is_problem: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PlaceInList {
    /// What the list is of, such as `file`.
    pub noun: &'static str,
    /// It counts from 1.
    pub number: usize,
    pub count: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameRate {
    pub frames_per_second: f64,
    pub is_link_limited: bool,
}

/// What is more important gets its room first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Importance {
    /// It always stays.
    Essential,
    /// It is shortened rather than left out.
    Message,
    /// Without it, the picture could be misread.
    High,
    Normal,
    Low,
}

pub(super) enum Item<'a> {
    Text(&'static str, Importance),
    Message(Message<'a>),
    PlaceInList(PlaceInList),
    Thinned(PointShare),
    AutoStyle(LineStyle),
    ColoredBy(&'a str),
    /// The model does not hold the field that it should be coloured by.
    FieldNotLoaded(&'a str),
    StyleWithoutEffect(LineStyle),
    Section {
        axis: Axis,
        at: f64,
        unit: Option<&'static str>,
    },
    Layer(LayerText),
    BadEdges(usize),
    /// The model is no distance from the reference of this name.
    Matches(&'a str),
    /// The largest distance between the model and its reference.
    Differs(Difference),
    Only {
        first: &'a str,
        has_more: bool,
    },
    Selected(&'a str),
    /// The sweep is moving the joint of this name.
    Moving(&'a str),
    MoreOutside {
        key: Option<&'static str>,
    },
    Size {
        size: SizeText,
        includes_outliers: bool,
    },
    Up {
        axis: UpAxis,
        is_guessed: bool,
    },
    Speed(f64),
    /// It follows the word `paused`.
    AtFrame(i128),
    FrameRate(FrameRate),
    Glyphs(Glyphs),
}

/// The items in the order in which they are shown. It is an array so that a frame allocates nothing.
pub(super) fn of<'a>(viewer: &'a Viewer, player: &PlayerStatus<'a>) -> [Option<Item<'a>>; ITEM_COUNT] {
    let model = viewer.model();
    let measurements = viewer.measurements();
    let word = |is_shown: bool, text, importance| is_shown.then_some(Item::Text(text, importance));
    // A sequence that is being watched rests on its last frame, but the user has not paused it.
    let is_paused = viewer.is_paused() && !(player.is_watching && viewer.timeline().is_some());
    let selected = viewer.chosen_part().filter(|_| player.shows_selected_part && viewer.only().is_empty());
    [
        player.place_in_list.map(Item::PlaceInList),
        player.message.map(Item::Message),
        word(player.is_watching, "watching", Importance::Essential),
        player.joint_stream.map(|state| Item::Text(state, Importance::Essential)),
        word(player.was_just_reloaded, "reloaded", Importance::High),
        model.point_share().map(Item::Thinned),
        difference(viewer),
        viewer.layer_position().map(|position| Item::Layer(LayerText { position, unit: model.metadata.unit })),
        viewer.swept_joint().map(|joint| Item::Moving(model.joints()[joint].name())),
        geometry(viewer),
        color(viewer),
        style(viewer),
        word(viewer.view() == View::Amiga, "amiga view", Importance::High),
        section(viewer, &measurements),
        word(viewer.section().is_some() && viewer.shows_stand_in(), "surface approximate", Importance::High),
        viewer.shows_defects().then(|| defects(viewer)),
        viewer.only().split_first().map(|(first, rest)| Item::Only { first: &first.name, has_more: !rest.is_empty() }),
        selected.map(|part| Item::Selected(&model.tree.parts()[part.0].name)),
        word(measurements.is_following && model.defaults.follow_target.is_none(), "following", Importance::Normal),
        measurements.has_outliers.then_some(Item::MoreOutside { key: player.keys.map(|keys| keys.fit) }),
        (model.defaults.shows_size && !model.metadata.is_preview).then(|| Item::Size {
            size: SizeText::new(measurements.extent, measurements.pose, viewer),
            // Dimension lines measure only what is framed, so the size says that it differs from them.
            includes_outliers: measurements.has_outliers && viewer.shows_dimensions(),
        }),
        projection(viewer),
        (viewer.up() != model.defaults.up || model.defaults.is_up_guessed)
            .then_some(Item::Up { axis: viewer.up(), is_guessed: viewer.is_up_guessed() }),
        (viewer.speed() != 1.0).then_some(Item::Speed(viewer.speed())),
        word(is_paused, "paused", Importance::Essential),
        (is_paused && model.tree.has_hinges() && viewer.timeline().is_none())
            .then_some(Item::AtFrame(frame_number(model, viewer.animation_time().frame))),
        player.frame_rate.filter(|_| !viewer.is_paused() && viewer.is_moving()).map(Item::FrameRate),
        (viewer.glyphs() != Glyphs::Braille).then_some(Item::Glyphs(viewer.glyphs())),
    ]
}

fn difference(viewer: &Viewer) -> Option<Item<'_>> {
    let comparison = viewer.model().comparison.as_ref()?;
    let Some(largest) = comparison.distances.largest() else { return Some(Item::Matches(&comparison.reference_name)) };
    Some(Item::Differs(Difference { distance: largest.distance, is_partly_shown: !viewer.only().is_empty() }))
}

fn geometry<'a>(viewer: &Viewer) -> Option<Item<'a>> {
    match viewer.model().metadata.geometry?.shown {
        RobotGeometry::Visual => None,
        RobotGeometry::Collision => Some(Item::Text("collision", Importance::High)),
        RobotGeometry::Both => Some(Item::Text("visual + collision", Importance::High)),
    }
}

fn color(viewer: &Viewer) -> Option<Item<'_>> {
    match (viewer.color_name(), viewer.color_by()) {
        (Some(name), _) => Some(Item::ColoredBy(name)),
        (None, ColorBy::Field(name)) => {
            let fields = &viewer.model().metadata.fields;
            fields.find(name).map(|index| Item::FieldNotLoaded(&fields.list[index].name))
        }
        (None, _) => None,
    }
}

fn style<'a>(viewer: &Viewer) -> Option<Item<'a>> {
    match viewer.line_style() {
        LineStyle::Auto if !viewer.model().has_surfaces() || viewer.color_name().is_some() => None,
        LineStyle::Auto => viewer.drawn_style().map(Item::AutoStyle),
        style if !viewer.model().has_surfaces() => Some(Item::StyleWithoutEffect(style)),
        style => Some(Item::Text(style.name(), Importance::High)),
    }
}

fn projection<'a>(viewer: &Viewer) -> Option<Item<'a>> {
    let name = viewer.side().map_or(viewer.projection().name(), |side| side.name());
    (viewer.projection() != Projection::Perspective).then_some(Item::Text(name, Importance::Normal))
}

fn section<'a>(viewer: &Viewer, measurements: &Measurements) -> Option<Item<'a>> {
    let at = measurements.section_at?;
    let is_zero = at.abs() < ZERO_TOLERANCE * measurements.extent.size().max_element();
    let unit = viewer.model().metadata.unit;
    Some(Item::Section { axis: viewer.section()?.axis, at: if is_zero { 0.0 } else { at }, unit })
}

fn defects<'a>(viewer: &Viewer) -> Item<'a> {
    let Some(health) = viewer.model().health_unless_busy() else { return Item::Text("checking...", Importance::High) };
    match health.open_edges + health.nonmanifold_edges + health.flipped_edges {
        _ if health.is_approximate => Item::Text(health.verdict(), Importance::High),
        0 if health.inverted_shells > 0 => Item::Text(health.verdict(), Importance::High),
        0 => Item::Text("no defects", Importance::High),
        count => Item::BadEdges(count),
    }
}

impl Item<'_> {
    pub fn importance(&self) -> Importance {
        match self {
            Self::Text(_, importance) => *importance,
            Self::Message(_) => Importance::Message,
            Self::Layer(text) if text.position.range.is_some() => Importance::High,
            Self::Layer(_) => Importance::Low,
            Self::StyleWithoutEffect(_) | Self::Section { .. } | Self::BadEdges(_) | Self::Only { .. } => {
                Importance::High
            }
            Self::MoreOutside { .. } | Self::FrameRate(FrameRate { is_link_limited: true, .. }) => Importance::High,
            Self::PlaceInList(_)
            | Self::Selected(_)
            | Self::Size { .. }
            | Self::Up { .. }
            | Self::Speed(_)
            | Self::AtFrame(_) => Importance::Normal,
            Self::Matches(_) | Self::Differs(_) | Self::Moving(_) | Self::Thinned(_) => Importance::High,
            Self::ColoredBy(_) | Self::FieldNotLoaded(_) => Importance::High,
            Self::AutoStyle(_) | Self::FrameRate(_) | Self::Glyphs(_) => Importance::Low,
        }
    }

    /// What stands between this item and the one before.
    pub fn separator(&self) -> &'static str {
        if matches!(self, Self::PlaceInList(_) | Self::AtFrame(_)) { " " } else { "  " }
    }

    pub fn style(&self) -> Style {
        if matches!(self, Self::Message(Message { is_problem: true, .. })) { SELECTED } else { Style::new() }
    }
}

impl fmt::Display for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let when = |condition: bool, text: &'static str| if condition { text } else { "" };
        match *self {
            Self::Text(text, _) => f.write_str(text),
            Self::Message(message) => f.write_str(message.text),
            Self::PlaceInList(PlaceInList { noun, number, count }) => write!(f, "({noun} {number}/{count})"),
            Self::Thinned(share) => write!(f, "{share} of points"),
            Self::ColoredBy(name) => write!(f, "colour: {name}"),
            Self::FieldNotLoaded(name) => write!(f, "{name}: not loaded"),
            Self::AutoStyle(style) => write!(f, "auto: {}", style.name()),
            Self::StyleWithoutEffect(style) => write!(f, "{}: no effect without faces", style.name()),
            Self::Section { axis, at, unit: Some(unit) } => write!(f, "cut {}={} {unit}", axis.name(), Rounded(at)),
            Self::Section { axis, at, unit: None } => write!(f, "cut {}={}", axis.name(), Rounded(at)),
            Self::Matches(name) => write!(f, "matches {}", PartName(name)),
            Self::Differs(difference) => difference.fmt(f),
            Self::Layer(text) => text.fmt(f),
            Self::BadEdges(count) => write!(f, "bad edges: {count}"),
            Self::Only { first, has_more } => write!(f, "only {}{}", PartName(first), when(has_more, "...")),
            Self::Moving(name) => write!(f, "moving {name}"),
            Self::Selected(name) => write!(f, "part: {}", PartName(name)),
            Self::MoreOutside { key: Some(key) } => write!(f, "more outside ({key})"),
            Self::MoreOutside { key: None } => f.write_str("more outside"),
            Self::Size { size, includes_outliers } => {
                write!(f, "{}{size}{}", when(size.unit.is_none(), "size "), when(includes_outliers, " in all"))
            }
            Self::Up { axis, is_guessed } => write!(f, "up {}{}", axis.name(), when(is_guessed, " (guessed)")),
            Self::Speed(speed) => write!(f, "speed {speed}x"),
            Self::AtFrame(frame) => write!(f, "at frame {frame}"),
            Self::FrameRate(FrameRate { frames_per_second, is_link_limited }) => {
                let decimals = usize::from(frames_per_second < 2.0);
                write!(f, "{frames_per_second:.decimals$} fps{}", when(is_link_limited, " (slow link)"))
            }
            Self::Glyphs(glyphs) => write!(f, "{} glyphs", glyphs.name()),
        }
    }
}

struct PartName<'a>(&'a str);

impl fmt::Display for PartName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_too_long = self.0.chars().count() > MAX_PART_NAME_LENGTH;
        if is_too_long { write!(f, "{:.1$}…", self.0, MAX_PART_NAME_LENGTH - 1) } else { f.write_str(self.0) }
    }
}
