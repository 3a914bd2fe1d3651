//! The stage that colours a model by data. It has its own geometry and depth passes, and leaves the bitmap alone.

mod cut;
mod faces;
mod outline;
mod peaks;
mod samples;
mod strokes;

use cut::CutColors;
use faces::Faces;
use outline::Outline;
use peaks::Peaks;
use samples::FillSamples;

use super::camera::frame_camera::FrameCamera;
use super::color_layer::ColorLayer;
use super::color_map::ColorMap;
use super::depth::DepthBuffer;
use super::depth::section::SectionCuts;
use super::geometry::batches::Batches;
use super::geometry::elements::Purpose;
use super::geometry::projection::Projector;
use super::style::LineStyle;
use super::subject::coloring::ColorSource;
use super::subject::{Layer, Subject};
use crate::amiga::BitMap;

/// The brightness of the fill behind bones or a selection, and under the lines of a style that the user has chosen.
const DIMMED_BRIGHTNESS: f32 = 0.55;

/// It keeps its working memory from frame to frame.
#[derive(Default)]
pub(super) struct Fill {
    /// It is drawn before the lines, because hatching keeps off it.
    pub cut: CutColors,
    batches: Batches,
    depth: DepthBuffer,
    cuts: SectionCuts,
    faces: Faces,
    samples: FillSamples,
    outline: Outline,
    peaks: Peaks,
}

impl Fill {
    /// Fills `colors`, if the subject has a coloring. `bitmap` holds the body's lines, which darken the fill if
    /// `shows_lines`.
    pub fn draw(
        &mut self,
        subject: &mut Subject,
        camera: &FrameCamera,
        bitmap: &BitMap,
        shows_lines: bool,
        colors: &mut ColorLayer,
    ) {
        let Some(source) = subject.coloring.as_ref().map(|coloring| coloring.source) else { return };
        let purpose = if source == ColorSource::Overhang { Purpose::ExactFill } else { Purpose::Fill };
        self.batches.select(subject, Layer::Fill, 0..subject.layers[Layer::Fill as usize].len(), camera, purpose);
        self.batches.project(subject, camera);
        self.depth.draw(&self.batches, subject, &mut self.cuts, camera, LineStyle::Hidden);

        let Some(coloring) = &subject.coloring else { return };
        self.samples.begin(camera.window, Projector::new(camera, glam::DAffine3::IDENTITY).depth_scale());
        if let Some(surface) = self.depth.surface(&self.batches) {
            self.faces.draw(subject, coloring, &self.batches, &surface, camera, &mut self.samples);
        }
        for batch in self.batches.iter(subject) {
            strokes::draw(&batch, &subject.model, coloring, &mut self.samples);
            self.outline.draw(&batch, &subject.model, coloring, camera, &mut self.samples);
        }
        if let (ColorSource::Field, ColorMap::Ramp(ramp), Some(_)) =
            (source, &coloring.map, subject.model.kept_comparison())
        {
            self.peaks.widen(&mut self.samples, ramp.range);
        }
        // A scan's own colours have the light of the scene in them already.
        let has_own_colors = matches!(coloring.map, ColorMap::Rgb);
        self.samples.finish_points(!has_own_colors);
        if has_own_colors {
            self.samples.lighten_dark_strokes();
        }
        self.samples.cover_with(self.cut.pixels());

        colors.may_blend = !matches!(coloring.map, ColorMap::Classes { .. });
        colors.fill.resize(colors.width * usize::from(bitmap.height()), None);
        let dims_body = colors.dims_body;
        let brightness =
            |pixel| if dims_body || (shows_lines && bitmap.is_lit(pixel)) { DIMMED_BRIGHTNESS } else { 1.0 };
        self.samples.write_to(colors, brightness);
    }
}
