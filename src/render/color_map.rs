//! Maps values to colours.

use crate::mesh::Value;
use crate::model::ValueRange;

/// The colour of a surface or a point that has no value.
const MISSING: [u8; 3] = [0x88; 3];

/// Evenly spaced samples of viridis, the perceptually even ramp by Nathaniel Smith and Stéfan van der Walt. Its darkest
/// eighth is left out, because that is lost on a black background.
const VIRIDIS: [u32; 8] = [0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725];

/// These show on black and on white, and stay apart when they are shaded. Their order suits LAS, whose classes 2 to 6
/// are ground, three heights of vegetation and buildings, and whose class 9 is water.
const CLASS_COLORS: [u32; 12] = [
    0x4488ee, 0xff9911, 0xaa6633, 0xbbdd33, 0x22ccaa, 0x229922, 0xee2233, 0xdd55dd, 0xffee88, 0x55ddff, 0x7744cc,
    0xffaabb,
];
/// Further classes step round the colour wheel by this share of a turn, the golden angle, so that no hue repeats.
const HUE_STEP: f32 = 0.381_966;

pub(crate) enum ColorMap {
    /// The values are colours already.
    Rgb,
    Ramp(Ramp),
    Classes {
        /// They are in ascending order of their values.
        classes: Vec<Class>,
        /// The values and names of the classes that the legend should list first.
        labels: Vec<(f32, String)>,
    },
}

pub(crate) struct Ramp {
    /// The numbers at the two ends, as the legend gives them.
    pub range: ValueRange,
    /// The range of all the numbers, some of which may lie beyond the ends.
    pub whole_range: ValueRange,
    pub unit: Option<&'static str>,
    /// A value's place on the ramp, from 0 to 1, is `(value - start) * scale`.
    start: f32,
    scale: f32,
}

pub(crate) struct Class {
    pub value: f32,
    pub color: [u8; 3],
}

impl Ramp {
    /// Values are numbers less `offset`.
    pub fn new(range: ValueRange, whole_range: ValueRange, offset: f64, unit: Option<&'static str>) -> Self {
        let scale = if range.high == range.low { 0.0 } else { (range.high - range.low).recip() };
        Self { range, whole_range, unit, start: (range.low - offset) as f32, scale: scale as f32 }
    }

    /// The colour at a place from 0 to 1. Places beyond the ends have the colours of the ends.
    #[inline]
    pub fn color_at(place: f32) -> [u8; 3] {
        let position = place.clamp(0.0, 1.0) * (VIRIDIS.len() - 1) as f32;
        let index = (position as usize).min(VIRIDIS.len() - 2);
        let share = position - index as f32;
        blend([channels(VIRIDIS[index]), channels(VIRIDIS[index + 1])], [1.0 - share, share])
    }

    #[inline]
    fn color_of(&self, value: f32) -> [u8; 3] {
        if value.is_nan() { MISSING } else { Self::color_at((value - self.start) * self.scale) }
    }
}

impl ColorMap {
    #[inline]
    pub fn color(&self, value: Value) -> [u8; 3] {
        match self {
            Self::Rgb => value.color().unwrap_or(MISSING),
            Self::Ramp(ramp) => ramp.color_of(value.number()),
            Self::Classes { classes, .. } => {
                let found = classes.binary_search_by(|class| class.value.total_cmp(&value.number()));
                found.map_or(MISSING, |index| classes[index].color)
            }
        }
    }

    /// The colour between the ends of a line or the corners of a triangle. The `weights` add up to 1.
    ///
    /// Numbers are interpolated before they are mapped. There is nothing between two classes, so the nearest one wins.
    #[inline]
    pub fn color_between<const N: usize>(&self, values: [Value; N], weights: [f32; N]) -> [u8; 3] {
        match self {
            Self::Rgb => blend(values.map(|value| self.color(value)), weights),
            Self::Ramp(ramp) => ramp.color_of((0..N).map(|index| values[index].number() * weights[index]).sum()),
            Self::Classes { .. } => {
                let nearest = (0..N).max_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap_or(0);
                self.color(values[nearest])
            }
        }
    }
}

/// A colour that differs from those of the indices near `index`.
pub(crate) fn class_color(index: usize) -> [u8; 3] {
    if let Some(&color) = CLASS_COLORS.get(index) {
        return channels(color);
    }
    // Close hues recur after a few steps, so the darkest channel varies too.
    let floor = [0.1, 0.55, 0.3][index % 3];
    let hue = (index as f32 * HUE_STEP).fract();
    [0.0, 2.0 / 3.0, 1.0 / 3.0].map(|phase: f32| {
        let level = (((hue + phase).fract() * 6.0 - 3.0).abs() - 1.0).clamp(0.0, 1.0);
        (255.0 * (floor + (0.9 - floor) * level)) as u8
    })
}

#[inline]
fn channels(color: u32) -> [u8; 3] {
    let [_, red, green, blue] = color.to_be_bytes();
    [red, green, blue]
}

#[inline]
fn blend<const N: usize>(colors: [[u8; 3]; N], weights: [f32; N]) -> [u8; 3] {
    [0, 1, 2].map(|channel| {
        let level: f32 = (0..N).map(|index| f32::from(colors[index][channel]) * weights[index]).sum();
        (level + 0.5) as u8
    })
}
