//! The colour and depth of each pixel while a fill is drawn, and the filters that finish a point cloud.

use crate::amiga::{Pixel, Window};
use crate::render::color_layer::{ColorLayer, Rgb12};
use crate::render::geometry::screen::{DepthScale, SUBPIXELS};

/// Samples that are more pixel widths apart in depth than this are on different surfaces. A lower value would part a
/// steep surface from itself.
const SURFACE_GAP: i64 = 4;
/// Eye-dome lighting compares a point with the samples this many pixels away. One pixel would mostly show noise.
const EYE_DOME_RADIUS: usize = 2;
/// A neighbour that is this many pixel widths nearer casts the deepest shade that it can.
const EYE_DOME_DEPTH: i64 = 10;
/// The brightness that a point loses in the shade of all four neighbours.
const EYE_DOME_STRENGTH: f32 = 0.9;
/// No point gets darker than this, so that its colour can still be matched with the legend.
const MIN_EYE_DOME_BRIGHTNESS: f32 = 0.55;
/// A black point or line is shown at this level, so that it can be seen on a black screen. It is higher than the
/// least level of a face, because a point may be a single pixel.
const MIN_STROKE_LEVEL: u8 = 0x55;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    /// Nothing is drawn here. With a depth, it still hides what is behind it, as the cap of a section does.
    #[default]
    Blank,
    Face,
    Line,
    Point,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub inverse_depth: i32,
    pub color: [u8; 3],
    pub kind: Kind,
    /// The number that the colour stands for, if it is from a ramp.
    pub number: f32,
}

/// There is a sample for each pixel of the window.
#[derive(Default)]
pub(super) struct FillSamples {
    pub window: Window,
    pub samples: Vec<Sample>,
    depth_scale: DepthScale,
    has_points: bool,
}

impl FillSamples {
    pub fn begin(&mut self, window: Window, depth_scale: DepthScale) {
        self.window = window;
        self.depth_scale = depth_scale;
        self.has_points = false;
        self.samples.clear();
        self.samples.resize(usize::from(window.width) * usize::from(window.height), Sample::default());
    }

    /// Stores a sample if it is in the window, and nearer than the one that is there.
    #[inline]
    pub fn add(&mut self, pixel: Pixel, sample: Sample) {
        self.has_points |= sample.kind == Kind::Point;
        if let Some(slot) = self.slot(pixel).filter(|slot| sample.inverse_depth > slot.inverse_depth) {
            *slot = sample;
        }
    }

    /// Stores a sample of an edge, unless a face at this pixel or beside it already shows the same surface.
    #[inline]
    pub fn add_unless_on_face(&mut self, pixel: Pixel, sample: Sample) {
        let gap = self.depth_delta(sample.inverse_depth, SURFACE_GAP);
        let is_on_face = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)].into_iter().any(|(right, down)| {
            self.slot(Pixel { x: pixel.x + right, y: pixel.y + down }).is_some_and(|slot| {
                matches!(slot.kind, Kind::Face | Kind::Blank)
                    && i64::from(slot.inverse_depth - sample.inverse_depth).abs() < gap
            })
        });
        if !is_on_face {
            self.add(pixel, sample);
        }
    }

    #[inline]
    fn slot(&mut self, pixel: Pixel) -> Option<&mut Sample> {
        let Window { left, top, width, .. } = self.window;
        self.window.contains(pixel).then(|| {
            let row = pixel.y as usize - usize::from(top);
            &mut self.samples[row * usize::from(width) + pixel.x as usize - usize::from(left)]
        })
    }

    #[inline]
    fn depth_delta(&self, inverse_depth: i32, pixels: i64) -> i64 {
        self.depth_scale.depth_delta(inverse_depth.into(), pixels * SUBPIXELS)
    }

    /// Closes the pinholes between points, and shades them if `is_lit`.
    pub fn finish_points(&mut self, is_lit: bool) {
        if self.has_points {
            self.close_pinholes();
            if is_lit {
                self.shade_by_eye_dome();
            }
        }
    }

    /// Lightens the dark points and lines. The darker one is the more it gains, and they keep their order.
    pub fn lighten_dark_strokes(&mut self) {
        for sample in self.samples.iter_mut().filter(|sample| matches!(sample.kind, Kind::Point | Kind::Line)) {
            let [red, green, blue] = sample.color;
            let gain = MIN_STROKE_LEVEL.saturating_sub(red.max(green).max(blue) / 2);
            sample.color = sample.color.map(|level| level + gain);
        }
    }

    /// A sample that has nearer points on three or four sides is a gap in their surface, and takes one of them.
    fn close_pinholes(&mut self) {
        let width = usize::from(self.window.width);
        for index in self.interior(1) {
            let here = self.samples[index].inverse_depth;
            let in_front = i64::from(here) + self.depth_delta(here, SURFACE_GAP) * i64::from(here != 0);
            let neighbours = [index - 1, index + 1, index - width, index + width].map(|at| self.samples[at]);
            let is_nearer = |sample: &&Sample| sample.kind == Kind::Point && i64::from(sample.inverse_depth) > in_front;
            if let Some(&third) = neighbours.iter().filter(is_nearer).nth(2) {
                self.samples[index] = third;
            }
        }
    }

    /// Darkens each point by how far its neighbours are in front of it, which shows form without needing normals.
    fn shade_by_eye_dome(&mut self) {
        let rows = EYE_DOME_RADIUS * usize::from(self.window.width);
        for index in self.interior(EYE_DOME_RADIUS) {
            let Sample { inverse_depth, color, kind, .. } = self.samples[index];
            if kind != Kind::Point {
                continue;
            }
            let full_shade = self.depth_delta(inverse_depth, EYE_DOME_DEPTH).max(1);
            let neighbours = [index - EYE_DOME_RADIUS, index + EYE_DOME_RADIUS, index - rows, index + rows];
            let lead = |at: usize| i64::from(self.samples[at].inverse_depth - inverse_depth).clamp(0, full_shade);
            let shade = neighbours.map(lead).iter().sum::<i64>() as f32 / (4 * full_shade) as f32;
            self.samples[index].color = shaded(color, (1.0 - EYE_DOME_STRENGTH * shade).max(MIN_EYE_DOME_BRIGHTNESS));
        }
    }

    /// The indices of the samples that are at least `margin` from the window's edges.
    fn interior(&self, margin: usize) -> impl Iterator<Item = usize> + use<> {
        let width = usize::from(self.window.width);
        let rows = margin..usize::from(self.window.height).saturating_sub(margin);
        rows.flat_map(move |row| (margin..width.saturating_sub(margin)).map(move |column| row * width + column))
    }

    /// Puts colours in front of everything. There is an entry for each sample, or none at all.
    pub fn cover_with(&mut self, colors: &[Option<[u8; 3]>]) {
        for (sample, &color) in self.samples.iter_mut().zip(colors) {
            if let Some(color) = color {
                *sample = Sample { color, kind: Kind::Face, ..*sample };
            }
        }
    }

    pub fn write_to(&self, colors: &mut ColorLayer, brightness: impl Fn(Pixel) -> f32) {
        let Window { left, top, width, .. } = self.window;
        for (y, row) in (usize::from(top)..).zip(self.samples.chunks(width.max(1).into())) {
            for (x, sample) in (usize::from(left)..).zip(row).filter(|(_, sample)| sample.kind != Kind::Blank) {
                let color = shaded(sample.color, brightness(Pixel { x: x as i32, y: y as i32 }));
                colors.fill[y * colors.width + x] = Some(Rgb12::nearest(color));
            }
        }
    }
}

#[inline]
pub(super) fn shaded(color: [u8; 3], brightness: f32) -> [u8; 3] {
    color.map(|level| (f32::from(level) * brightness) as u8)
}
