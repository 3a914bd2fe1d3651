//! Decides what the colours of a fill stand for: the value of each vertex, and the colour map for those values.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec3;

use crate::math::Extent;
use crate::mesh::{Mesh, Value};
use crate::model::{
    Difference, Distribution, FieldKind, Instance, Model, PERCENTILE_SAMPLE_SIZE, PoseState, ValueRange,
    range_without_outliers,
};
use crate::render::color_map::{Class, ColorMap, Ramp, class_color};

/// A legend has room for fewer classes than this, so the others need no label.
const MAX_LABELLED_CLASSES: usize = 64;
/// Classes with numbers below this have the same colour in every file, as those of a LAS file do.
const MAX_FIXED_CLASS: i64 = 32;
/// The legend states a difference that is more than this many times the largest distance that has a colour.
const MAX_UNSTATED_RATIO: f64 = 1.01;
/// A frame may pass the framing that it shares by this share of the height, through rounding alone.
const FRAMING_ERROR: f64 = 1e-4;

/// What a model is coloured by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ColorSource {
    /// The values of the model's kept field.
    Field,
    Height,
    Part,
    Overhang,
}

/// The classes of [`ColorSource::Overhang`].
#[derive(Clone, Copy)]
pub(crate) enum Support {
    Overhang,
    OnBed,
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FillOptions {
    pub source: ColorSource,
    /// The values at the ends of the ramp, if the user has fixed them.
    pub range: Option<ValueRange>,
    /// The distribution to use in place of the model's own, so that the frames of a sequence share one.
    pub distribution: Option<Arc<Distribution>>,
}

/// The geometry that a coloring is made for.
pub(super) struct Geometry<'a> {
    pub model: &'a Model,
    pub instances: &'a [Instance],
    pub pose_state: &'a PoseState,
    pub up: DVec3,
    /// The box around all of it, and the box around the part that is kept in view.
    pub extent: Extent,
    pub framed_extent: Extent,
    /// Whether other models will be shown in the same frame, and so must get the same colours.
    pub is_framing_shared: bool,
    /// Whether only some of the model's parts are shown.
    pub is_partial: bool,
}

pub(crate) struct Coloring {
    pub source: ColorSource,
    pub map: ColorMap,
    /// The name that the legend gives.
    pub title: String,
    /// What the legend says after a ramp of distances.
    pub verdict: Option<String>,
    pub up: DVec3,
    /// The height of the model's lowest point. The values of heights are relative to it.
    pub base_height: f64,
}

impl Coloring {
    pub(super) fn new(options: &FillOptions, geometry: &Geometry) -> Self {
        let base_height = heights(geometry.extent, geometry.up).low;
        let (title, map) = match options.source {
            ColorSource::Field => {
                let field = geometry.model.metadata.fields.kept_field();
                (field.map_or("", |field| &field.name), field_map(options, geometry.model))
            }
            ColorSource::Height => ("height", height_map(options, geometry, base_height)),
            ColorSource::Part => ("part", part_map(geometry)),
            ColorSource::Overhang => ("", overhang_map()),
        };
        let verdict = verdict(geometry).filter(|_| options.source == ColorSource::Field);
        Self { source: options.source, map, title: title.into(), verdict, up: geometry.up, base_height }
    }

    pub fn has_legend(&self) -> bool {
        !matches!(self.map, ColorMap::Rgb)
    }

    /// The value of a vertex of `mesh`, which is a level of the instance's shape. `position` gives it in model space.
    #[inline]
    pub fn value(
        &self,
        model: &Model,
        instance: &Instance,
        mesh: &Mesh,
        vertex: usize,
        position: impl FnOnce() -> DVec3,
    ) -> Value {
        match self.source {
            ColorSource::Field => instance.value_at(mesh, vertex),
            ColorSource::Height | ColorSource::Overhang => {
                Value::of_number((position().dot(self.up) - self.base_height) as f32)
            }
            ColorSource::Part => Value::of_number(model.listed_part_at(instance, mesh, vertex) as f32),
        }
    }
}

/// The colours cannot tell a match from a model that only lacks material, so words must.
fn verdict(geometry: &Geometry) -> Option<String> {
    let distances = geometry.model.kept_comparison()?.distances;
    let Some(largest) = distances.largest() else { return Some("matches".into()) };
    let difference = Difference { distance: largest.distance, is_partly_shown: geometry.is_partial };
    (largest.distance > MAX_UNSTATED_RATIO * distances.max.distance).then(|| difference.to_string())
}

fn heights(extent: Extent, up: DVec3) -> ValueRange {
    let [a, b] = [extent.low.dot(up), extent.high.dot(up)];
    ValueRange { low: a.min(b), high: a.max(b) }
}

fn field_map(options: &FillOptions, model: &Model) -> ColorMap {
    let fields = &model.metadata.fields;
    let kind = fields.kept_field().map(|field| &field.kind);
    let (shared, own) = (options.distribution.as_deref(), model.metadata.distribution.as_ref());
    let adapted = shared.zip(own).map(|(shared, own)| shared.for_frame(own));
    let distribution = adapted.as_ref().or(shared).or(own);
    let Some(distribution) = distribution.filter(|_| kind != Some(&FieldKind::Color)) else { return ColorMap::Rgb };
    let Some(counts) = distribution.classes.as_ref().filter(|_| options.range.is_none()) else {
        let range = options.range.unwrap_or(distribution.typical_range);
        return ColorMap::Ramp(Ramp::new(range, distribution.range, fields.offset, None));
    };
    let has_fixed_colors = counts.keys().all(|number| (0..MAX_FIXED_CLASS).contains(number));
    let stored = |number: i64| (number as f64 - fields.offset) as f32;
    let class = |(rank, &number): (usize, &i64)| Class {
        value: stored(number),
        color: class_color(if has_fixed_colors { number as usize } else { rank }),
    };
    // The legend may not have room for all, so the commonest come first.
    let mut by_count: Vec<_> = counts.iter().collect();
    by_count.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let label = |(&number, _): (&i64, _)| {
        let name = kind.and_then(|kind| kind.class_name(number));
        (stored(number), name.map_or_else(|| number.to_string(), str::to_owned))
    };
    ColorMap::Classes {
        classes: counts.keys().enumerate().map(class).collect(),
        labels: by_count.into_iter().take(MAX_LABELLED_CLASSES).map(label).collect(),
    }
}

fn height_map(options: &FillOptions, geometry: &Geometry, base_height: f64) -> ColorMap {
    let is_cloud = geometry.instances.iter().all(|instance| instance.shape.mesh.is_cloud());
    let typical_range = || range_without_outliers(sample_heights(geometry));
    let own_range = (is_cloud && !geometry.is_framing_shared).then(typical_range).flatten();
    let framed_range = Some(heights(geometry.framed_extent, geometry.up)).filter(|range| range.width() > 0.0);
    let ValueRange { low, high } = heights(geometry.extent, geometry.up);
    let range = options.range.or(own_range).or(framed_range).unwrap_or(ValueRange { low, high });
    let slack = if geometry.is_framing_shared { FRAMING_ERROR * range.width() } else { 0.0 };
    let whole_range = ValueRange { low: low + slack, high: high - slack };
    ColorMap::Ramp(Ramp::new(range, whole_range, base_height, geometry.model.metadata.unit))
}

fn sample_heights(geometry: &Geometry) -> Vec<f64> {
    let count: usize = geometry.instances.iter().map(|instance| instance.shape.mesh.vertices.len()).sum();
    let mut heights = Vec::new();
    for instance in geometry.instances {
        let to_world = geometry.pose_state.world_of(instance) * instance.shape.to_file;
        let sample = instance.shape.mesh.vertices.iter().step_by(count.div_ceil(PERCENTILE_SAMPLE_SIZE).max(1));
        heights.extend(sample.map(|vertex| to_world.transform_point3(vertex.to_float()).dot(geometry.up)));
    }
    heights
}

fn part_map(Geometry { model, instances, .. }: &Geometry) -> ColorMap {
    let mut parts = BTreeSet::new();
    for instance in *instances {
        let mesh = &instance.shape.mesh;
        parts.extend((0..mesh.bindings.len().max(1)).map(|vertex| model.listed_part_at(instance, mesh, vertex)));
    }
    let class = |(rank, &part): (usize, &usize)| Class { value: part as f32, color: class_color(rank) };
    let label = |&part: &usize| (part as f32, model.tree.parts()[part].name.clone());
    ColorMap::Classes {
        classes: parts.iter().enumerate().map(class).collect(),
        labels: parts.iter().take(MAX_LABELLED_CLASSES).map(label).collect(),
    }
}

fn overhang_map() -> ColorMap {
    let kinds = [
        (Support::Overhang, [0xff, 0x44, 0x22], "overhang"),
        (Support::OnBed, [0x44, 0x88, 0xee], "bed"),
        (Support::Other, [0xbb, 0xbb, 0xbb], "other"),
    ];
    ColorMap::Classes {
        classes: kinds.map(|(support, color, _)| Class { value: f32::from(support as u8), color }).into(),
        labels: kinds.map(|(support, _, label)| (f32::from(support as u8), label.to_owned())).into(),
    }
}
