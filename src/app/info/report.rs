//! Builds the report that `wirebird info` prints for one model, as JSON or as text.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::Range;

use serde::Serialize;

use super::distance::Distance;
use super::link_frame::LinkFrame;
use super::section::SectionReport;
use super::toolpath::Toolpath;
use crate::math::Extent;
use crate::model::{self, FieldKind, FieldSummary, Model};

/// The significant digits of a size. Nine keep any single-precision value, and drop the rounding error of subtraction.
const SIZE_DIGITS: usize = 9;
/// The significant digits of an area or a volume, which is about the precision of single-precision vertices.
const MEASURE_DIGITS: usize = 7;
/// The significant digits of a mean colour, which resolve a hundredth of a step.
const COLOR_DIGITS: usize = 5;
/// The typical magnitudes of map coordinates, such as eastings and northings in metres.
const MAP_COORDINATES: Range<f64> = 1e5..1e9;
/// Why a model whose surface is approximate gets no verdict.
const NO_VERDICT_REASON: &str =
    "the surface is approximate, so a defect may come from tessellating and not from the file";
/// Why a model that is made of strokes gets neither a verdict nor an area.
const NO_SURFACE_REASON: &str = "G-code has a printer's moves and no surface";

/// The facts about a model. Scripts rely on the JSON keys, so fields may be added but not changed.
#[derive(Serialize)]
pub(super) struct Report<'a> {
    name: &'a str,
    format: &'static str,
    parts: usize,
    vertices: u64,
    edges: usize,
    triangles: usize,
    bounds: Bounds,
    animations: Vec<Animation<'a>>,
    size: [f64; 3],
    unit: Option<&'static str>,
    points: u64,
    tree: Vec<Part<'a>>,
    joints: Vec<Joint<'a>>,
    fields: Vec<Field<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    toolpath: Option<Toolpath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    health: Option<Check>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<SectionReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<Distance>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Check {
    Judged(Health),
    /// `watertight` and `volume` are always null.
    NoVerdict {
        watertight: (),
        area: Option<f64>,
        volume: (),
        reason: &'static str,
    },
}

impl Check {
    fn new(model: &Model, health: &model::Health) -> Self {
        if model.has_strokes() {
            return Self::NoVerdict { watertight: (), area: None, volume: (), reason: NO_SURFACE_REASON };
        }
        let area = round_to_digits(health.area, MEASURE_DIGITS);
        if health.is_approximate {
            return Self::NoVerdict { watertight: (), area: Some(area), volume: (), reason: NO_VERDICT_REASON };
        }
        Self::Judged(Health {
            degenerate_triangles: health.degenerate_triangles,
            open_edges: health.open_edges,
            nonmanifold_edges: health.nonmanifold_edges,
            flipped_edges: health.flipped_edges,
            shells: health.shells,
            watertight: health.is_watertight(),
            area,
            volume: health.volume.map(|volume| round_to_digits(volume, MEASURE_DIGITS)),
            inverted_shells: health.inverted_shells,
            cavities: health.cavities,
        })
    }
}

#[derive(Serialize)]
struct Part<'a> {
    name: &'a str,
    parent: Option<usize>,
    #[serde(flatten)]
    frame: Option<LinkFrame>,
}

#[derive(Serialize)]
struct Joint<'a> {
    name: &'a str,
    r#type: &'static str,
    min: Option<f64>,
    max: Option<f64>,
}

/// The range is null if the field has no finite value.
#[derive(Serialize)]
struct Field<'a> {
    name: &'a str,
    min: Option<f64>,
    max: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mean: Option<[f64; 3]>,
    /// The names that the text gives in place of the range.
    #[serde(skip)]
    classes: &'a [String],
}

impl<'a> Field<'a> {
    fn new(model: &Model, field: &'a model::Field) -> Self {
        let classes = match (&field.kind, field.summary) {
            // G-code names only the classes that it uses, while other formats have a fixed table of names.
            (FieldKind::Class(names), Some(FieldSummary { range, .. })) if model.has_strokes() => {
                names.get(range.low as usize..=range.high as usize).unwrap_or_default()
            }
            _ => &[],
        };
        let mean = field.summary.and_then(|summary| summary.mean_color);
        Self {
            name: &field.name,
            min: field.summary.map(|summary| shorten_decimal(summary.range.low)),
            max: field.summary.map(|summary| shorten_decimal(summary.range.high)),
            mean: mean.map(|mean| mean.map(|channel| round_to_digits(channel, COLOR_DIGITS))),
            classes,
        }
    }
}

#[derive(Serialize)]
struct Health {
    degenerate_triangles: usize,
    open_edges: usize,
    nonmanifold_edges: usize,
    flipped_edges: usize,
    shells: usize,
    watertight: bool,
    area: f64,
    volume: Option<f64>,
    inverted_shells: usize,
    cavities: usize,
}

#[derive(Serialize)]
struct Bounds {
    min: [f64; 3],
    max: [f64; 3],
}

#[derive(Serialize)]
struct Animation<'a> {
    name: &'a str,
    duration: f64,
}

impl<'a> Report<'a> {
    pub fn new(model: &'a Model, extent: Extent, health: Option<&model::Health>) -> Self {
        let counts = model.counts();
        let joint = |joint: &'a model::RobotJoint| {
            let min = joint.limits.map(|[min, _]| min);
            let max = joint.limits.map(|[_, max]| max);
            Joint { name: joint.name(), r#type: joint.kind().name(), min, max }
        };
        let min = extent.low.to_array().map(shorten_decimal);
        let max = extent.high.to_array().map(shorten_decimal);
        let part =
            |row: &model::Row| Part { name: &model.tree.parts()[row.part].name, parent: row.parent, frame: None };
        Self {
            name: model.name(),
            format: model.format().name(),
            parts: counts.parts,
            // The points of a thinned cloud were never all in memory, so those that coincide are not known.
            vertices: model.metadata.sampled_from.unwrap_or(counts.vertices as u64),
            edges: counts.edges,
            triangles: counts.triangles,
            bounds: Bounds { min, max },
            animations: model
                .animations()
                .iter()
                .map(|clip| Animation { name: clip.name(), duration: shorten_decimal(clip.seconds) })
                .collect(),
            size: [0, 1, 2].map(|axis| round_to_digits(max[axis] - min[axis], SIZE_DIGITS)),
            unit: model.metadata.unit,
            points: model.points_in_file(),
            tree: model.tree.rows().iter().map(part).collect(),
            joints: model.joints().iter().map(joint).collect(),
            fields: model.metadata.fields.list.iter().map(|field| Field::new(model, field)).collect(),
            distance: None,
            toolpath: None,
            health: health.map(|health| Check::new(model, health)),
            section: None,
        }
    }
}

impl Report<'_> {
    /// Adds the facts of a toolpath, whose bounds and counts replace the model's, as it may be only some of the layers.
    pub fn with_toolpath(mut self, toolpath: Option<Toolpath>) -> Self {
        if let Some(Toolpath { extent, counts, .. }) = toolpath {
            let [min, max] = [extent.low, extent.high].map(|corner| corner.to_array().map(shorten_decimal));
            self.bounds = Bounds { min, max };
            self.size = [0, 1, 2].map(|axis| round_to_digits(max[axis] - min[axis], SIZE_DIGITS));
            self.vertices = counts.vertices as u64;
            self.edges = counts.edges;
            self.triangles = counts.triangles;
        }
        Self { toolpath, ..self }
    }
}

/// Rounds to a number of significant digits, to drop those that are only rounding error.
pub(super) fn round_to_digits(value: f64, digits: usize) -> f64 {
    format!("{value:.0$e}", digits - 1).parse().unwrap_or(value)
}

/// Restores the short decimal form of a number that was read in single precision: 0.1 and not 0.10000000149011612.
/// A map coordinate such as 665171.375 may fit single precision by chance, and keeps all its digits.
fn shorten_decimal(value: f64) -> f64 {
    let single = value as f32;
    let is_single = f64::from(single) == value && !MAP_COORDINATES.contains(&value.abs());
    let shortened = if is_single { single.to_string().parse().unwrap_or(value) } else { value };
    // Adding zero turns -0.0 into 0.0.
    shortened + 0.0
}

impl Report<'_> {
    /// Gives the rows of the tree their frames, in order.
    pub fn set_link_frames(&mut self, frames: Vec<Option<LinkFrame>>) {
        for (part, frame) in self.tree.iter_mut().zip(frames) {
            part.frame = frame;
        }
    }

    /// Writes the report as text, with one labelled row for each fact.
    pub fn describe(&self, health: Option<&model::Health>, out: &mut dyn Write) -> io::Result<()> {
        let Bounds { min, max } = self.bounds;
        let size = self.size.map(|side| (side as f32).to_string()).join(" x ");
        let mut row = |label: &str, value: &dyn Display| writeln!(out, "{label:<11}{value}");
        row("name", &self.name)?;
        row("format", &self.format)?;
        row("parts", &self.parts)?;
        row("vertices", &self.vertices)?;
        row("edges", &self.edges)?;
        row("triangles", &self.triangles)?;
        if self.points > 0 {
            row("points", &self.points)?;
        }
        row("size", &[&size, self.unit.unwrap_or("")].join(" ").trim_end())?;
        row("bounds", &format_args!("{min:?} to {max:?}"))?;
        if let Some(Toolpath { layers, length, .. }) = &self.toolpath {
            row("layers", layers)?;
            row("toolpath", &format_args!("{length} {}", self.unit.unwrap_or("")))?;
        }
        for (index, Animation { name, duration }) in self.animations.iter().enumerate() {
            row("animation", &format_args!("{index}: {name}, {duration:.3} s"))?;
        }
        for Joint { name, r#type, min, max } in &self.joints {
            let limits = min.zip(*max).map_or(String::new(), |(min, max)| format!(", {min} to {max}"));
            row("joint", &format_args!("{name}: {}{limits}", r#type))?;
        }
        for Part { name, frame, .. } in &self.tree {
            if let Some(frame) = frame {
                row("link", &format_args!("{name}: {frame}"))?;
            }
        }
        for Field { name, min, max, mean, classes } in &self.fields {
            match (mean, min.zip(*max)) {
                _ if !classes.is_empty() => row("field", &format_args!("{name}: {}", classes.join(", ")))?,
                (Some([red, green, blue]), _) => {
                    row("field", &format_args!("{name}: mean {red:.0} {green:.0} {blue:.0}"))?
                }
                (None, Some((min, max))) => row("field", &format_args!("{name}: {min} to {max}"))?,
                (None, None) => row("field", name)?,
            }
        }
        let Some((health, check)) = health.zip(self.health.as_ref()) else { return Ok(()) };
        let rounded = match check {
            Check::Judged(rounded) => rounded,
            Check::NoVerdict { area, reason, .. } => {
                row("health", &format_args!("{}: {reason}", health.verdict()))?;
                return area.map_or(Ok(()), |area| row("area", &area));
            }
        };
        row("health", &health.verdict())?;
        for (count, kind) in health.defect_counts().into_iter().filter(|&(count, _)| count > 0) {
            row("", &format_args!("{kind}: {count}"))?;
        }
        row("shells", &health.shells)?;
        if health.cavities > 0 {
            row("cavities", &health.cavities)?;
        }
        row("area", &rounded.area)?;
        if let Some(volume) = rounded.volume {
            row("volume", &volume)?;
        }
        Ok(())
    }
}
