//! The two rows of text that say what the cursor is on, and how far apart the picked points are.

use std::fmt::{self, Display, Write};

use glam::DVec3;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::index::Index;
use crate::measure::{Pick, Snap};
use crate::mesh::Value;
use crate::model::FieldKind;
use crate::render::ColorSource;
use crate::text::RoundedInRange;
use crate::viewer::Viewer;

pub(in crate::app::player) const READOUT_ROWS: u16 = 2;
/// Lengths are given to this many decimal places below the size of the model: 0.001 for a part of 100 mm. More would
/// show the rounding of a file's single-precision numbers.
const SIGNIFICANT_PLACES: f64 = 5.0;
/// A picked point is on an element if it is within this share of the model's size, which allows for welding.
const ON_SURFACE_TOLERANCE: f64 = 1e-5;

pub(super) enum Readout {
    Nothing,
    Preparing,
    Moving,
    Reading(Reading),
}

pub(super) struct Reading {
    pick: Pick,
    part: usize,
    /// The name and the value of the field on show.
    field: Option<String>,
}

impl Reading {
    pub fn of(pick: Pick, index: &Index, viewer: &Viewer) -> Self {
        let part = index.picker.geometry().part_of(viewer.model(), pick.primitive);
        let tolerance = ON_SURFACE_TOLERANCE * model_size(viewer);
        let on_cut = viewer.values_on_cut(pick.position, tolerance);
        let corners = on_cut
            .or_else(|| index.sampler.at(pick.position, tolerance))
            .filter(|_| viewer.color_source() == Some(ColorSource::Field));
        Self { pick, part, field: corners.and_then(|corners| describe_value(corners, viewer)) }
    }
}

fn describe_value(corners: [(Value, f64); 3], viewer: &Viewer) -> Option<String> {
    let metadata = &viewer.model().metadata;
    let field = metadata.fields.kept_field()?;
    let corners = || corners.into_iter().filter(|&(_, weight)| weight > 0.0);
    if field.kind == FieldKind::Color {
        let channel = |channel: usize| {
            corners().map(|(value, weight)| Some(f64::from(value.color()?[channel]) * weight)).sum::<Option<f64>>()
        };
        return Some(format!("{} {:.0} {:.0} {:.0}", field.name, channel(0)?, channel(1)?, channel(2)?));
    }
    let distribution = metadata.distribution.as_ref()?;
    if distribution.classes.is_some() {
        let number = metadata.fields.number(corners().max_by(|a, b| a.1.total_cmp(&b.1))?.0);
        let name = field.kind.class_name(number as i64).map_or_else(|| number.to_string(), str::to_owned);
        return number.is_finite().then(|| format!("{} {name}", field.name));
    }
    let number: f64 = corners().map(|(value, weight)| metadata.fields.number(value) * weight).sum();
    let width = distribution.typical_range.width();
    number.is_finite().then(|| format!("{} {}", field.name, RoundedInRange { number, width }))
}

fn model_size(viewer: &Viewer) -> f64 {
    viewer.measurements().framed_extent.size().max_element()
}

impl Readout {
    pub fn position(&self) -> Option<DVec3> {
        if let Self::Reading(reading) = self { Some(reading.pick.position) } else { None }
    }

    /// `from` and `to` are the points that have been picked.
    pub fn render(&self, from: Option<DVec3>, to: Option<DVec3>, viewer: &Viewer, area: Rect, buffer: &mut Buffer) {
        let decimals =
            (SIGNIFICANT_PLACES - model_size(viewer).max(f64::MIN_POSITIVE).log10().round()).clamp(0.0, 15.0);
        let format = Format { decimals: decimals as usize, unit: viewer.model().metadata.unit };
        let rows = [self.describe_cursor(format, viewer), describe_line(from, to, self.position(), format)];
        for (items, row) in rows.iter().zip(area.intersection(buffer.area).rows()) {
            buffer.set_string(row.x, row.y, fitted(items, row.width), Style::new());
        }
    }

    fn describe_cursor(&self, format: Format, viewer: &Viewer) -> Vec<String> {
        let Reading { pick, part, field } = match self {
            Self::Nothing => return vec!["Nothing is under the cursor.".into()],
            Self::Preparing => return vec!["Preparing to measure...".into()],
            Self::Moving => return vec!["Pause with space to measure.".into()],
            Self::Reading(reading) => reading,
        };
        let is_approximate = viewer.shows_stand_in();
        let (name, diameter, thickness) = match pick.snap {
            _ if is_approximate => ("surface approximate", None, None),
            Snap::Corner => ("corner", None, None),
            Snap::Center { diameter, thickness } => ("centre", Some(diameter), thickness),
            Snap::Edge => ("edge", None, None),
            Snap::Surface { thickness } => ("surface", None, thickness),
            Snap::Point => ("point", None, None),
        };
        let mut items = vec![name.to_owned()];
        items.extend(viewer.model().point_share().map(|share| format!("(cloud thinned to {share})")));
        items.extend(diameter.map(|diameter| format!("diameter {}", format.length(diameter))));
        items.extend(thickness.map(|thickness| format!("thickness {}", format.length(thickness))));
        items.extend(field.clone().filter(|_| !is_approximate));
        let [x, y, z] = pick.position.to_array().map(|coordinate| format.number(coordinate));
        items.push(format!("at {x}, {y}, {z}"));
        let model = viewer.model();
        let part_name = &model.tree.parts()[*part].name;
        items.extend((part_name != model.name()).then(|| format!("part: {part_name}")));
        items
    }
}

fn describe_line(from: Option<DVec3>, to: Option<DVec3>, cursor: Option<DVec3>, format: Format) -> Vec<String> {
    let Some(from) = from else {
        return vec!["Enter or a click picks a point.".into(), "Arrows move the cursor.".into(), "Esc leaves.".into()];
    };
    let Some(end) = to.or(cursor) else { return vec!["Pick a second point.".into()] };
    let [x, y, z] = (end - from).abs().to_array().map(|part| format.number(part));
    let mut items = vec![format!("distance {}", format.length(from.distance(end))), format!("dx {x}  dy {y}  dz {z}")];
    items.extend(to.is_none().then(|| "Pick a second point.".into()));
    items
}

/// Joins the items that fit. One that does not is left out whole, because part of a number is another number.
fn fitted(items: &[String], width: u16) -> String {
    let mut row = String::new();
    for item in items {
        let separator = if row.is_empty() { " " } else { "  " };
        if row.chars().count() + separator.len() + item.chars().count() <= width.into() {
            let _ = write!(row, "{separator}{item}");
        }
    }
    row
}

#[derive(Clone, Copy)]
struct Format {
    decimals: usize,
    unit: Option<&'static str>,
}

impl Format {
    fn number(self, value: f64) -> Figure {
        Figure { value, format: Self { unit: None, ..self } }
    }

    fn length(self, value: f64) -> Figure {
        Figure { value, format: self }
    }
}

/// A number without trailing zeros, and its unit.
struct Figure {
    value: f64,
    format: Format,
}

impl Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = 10f64.powi(self.format.decimals as i32);
        // Adding zero turns a negative zero into a positive one.
        write!(f, "{}", (self.value * scale).round() / scale + 0.0)?;
        self.format.unit.map_or(Ok(()), |unit| write!(f, " {unit}"))
    }
}
