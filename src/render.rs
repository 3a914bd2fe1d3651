//! From a model to pixels in a bitmap, as a list of passes over shared buffers.

mod batches;
mod camera;
mod cloud;
mod contour;
mod depth;
mod detail;
#[cfg(test)]
mod detail_tests;
mod dimensions;
mod edges;
mod framing;
mod ground;
mod hull;
mod instances;
mod labels;
mod lanes;
#[cfg(test)]
mod lanes_tests;
mod lens;
mod motion_bounds;
mod optics;
mod overlays;
mod points;
mod section;
mod shading;
mod strays;
mod strokes;
mod style;
mod subject;
mod valleys;

use batches::Batches;
pub use camera::{Camera, Fit, Projection, Side, View};
use contour::Contours;
use depth::{DepthBuffer, Surface};
use framing::Framing;
use glam::{DVec2, DVec3};
use ground::Ground;
pub(crate) use labels::{Labels, Lettering};
use optics::Optics;
use section::Cuts;
pub use section::Section;
use shading::Shading;
pub use style::LineStyle;
use subject::Layer;
pub(crate) use subject::{Overlays, Subject, SubjectOptions};
use valleys::Valleys;

use crate::amiga::{RastPort, Window};
use crate::model::AnimationTime;

/// How a subject is drawn: the settings that take effect frame by frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DrawOptions {
    pub view: View,
    pub projection: Projection,
    pub style: LineStyle,
    pub section: Option<Section>,
}

/// The pixels that a picture is drawn for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Viewport {
    pub window: Window,
    /// A pixel's height over its width, as it will be shown.
    pub pixel_aspect: f64,
    /// How many dots the window's height will be shown on, if it is going to be shrunk.
    pub shown_height: Option<f64>,
    pub lettering: Lettering,
}

/// All that decides one picture of a subject.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameParams {
    pub time: AnimationTime,
    pub options: DrawOptions,
    pub camera: Camera,
    /// The camera that the fit is made for. Other angles shrink the picture if they must, but never enlarge it.
    pub home: Camera,
    /// How far the turntable has turned, in degrees, if there is one.
    pub turntable: Option<f64>,
    pub viewport: Viewport,
}

/// What the passes that draw have to go by.
struct Frame<'a> {
    subject: &'a Subject,
    params: &'a FrameParams,
    optics: &'a Optics,
    /// Never `Auto`.
    style: LineStyle,
    batches: &'a Batches,
    /// The nearest faces and caps; in a wireframe, the caps alone.
    surface: Option<Surface<'a>>,
}

impl Frame<'_> {
    /// Whether the surface hides what is behind it.
    fn hides(&self) -> bool {
        self.style != LineStyle::Wire
    }
}

/// The layers that are drawn over the body, and the style that each is selected for.
const OVERLAYS: [(Layer, LineStyle); 3] =
    [(Layer::Chosen, LineStyle::Outline), (Layer::Defects, LineStyle::Wire), (Layer::Bones, LineStyle::Wire)];

/// The passes, each with the working memory that it keeps from frame to frame.
#[derive(Default)]
pub(crate) struct Renderer {
    body: Batches,
    overlays: [Batches; OVERLAYS.len()],
    cuts: Cuts,
    chosen_depth: DepthBuffer,
    /// The text of the last picture.
    pub labels: Labels,
    depth: DepthBuffer,
    contours: Contours,
    valleys: Valleys,
    shading: Shading,
    ground: Ground,
}

impl Renderer {
    /// Returns the style that was used, which is never `Auto`. `lap` is told as each stage ends.
    pub fn draw(
        &mut self,
        subject: &mut Subject,
        params: &FrameParams,
        port: &mut RastPort,
        lap: &mut dyn FnMut(&'static str),
    ) -> LineStyle {
        let optics = &subject.optics(params);
        let style = style::resolve(subject, params, optics);
        subject.pose(params.time);
        port.clear();
        port.set_window(params.viewport.window);
        // Files that share a space do not hide each other's lines, or one that lay over another would not show.
        let groups = if style == LineStyle::Solid { 1 } else { subject.file_groups.len() };
        for group in 0..groups {
            let body = &subject.layers[Layer::Body as usize];
            let instances = if groups == 1 { 0..body.len() } else { subject.file_groups[group].clone() };
            port.set_line_pattern(line_pattern(body[instances.start].origin.file));
            self.body.select(subject, Layer::Body, instances, optics, style);
            self.body.project(subject, optics);
            lap("pose");
            self.depth.draw(&self.body, subject, &mut self.cuts, optics, style);
            lap("depth");

            let frame =
                &Frame { subject, params, optics, style, batches: &self.body, surface: self.depth.surface(&self.body) };
            points::draw(frame, port);
            edges::draw(frame, port);
            self.cuts.draw_lines(frame, port);
            self.contours.draw(frame, port);
            self.valleys.draw(frame, port);
            points::draw_openings(frame, port);
            points::draw_speckles(frame, port);
            self.ground.draw(frame, port);
            section::draw_hatching(frame, port);
            self.shading.draw(frame, port);
        }
        port.set_line_pattern(u16::MAX);
        self.draw_overlays(subject, params, optics, style, port);
        lap("lines");
        style
    }

    fn draw_overlays(
        &mut self,
        subject: &mut Subject,
        params: &FrameParams,
        optics: &Optics,
        style: LineStyle,
        port: &mut RastPort,
    ) {
        for (batches, (layer, style)) in self.overlays.iter_mut().zip(OVERLAYS) {
            batches.select(subject, layer, 0..subject.layers[layer as usize].len(), optics, style);
            batches.project(subject, optics);
        }
        let measured = subject.options.dimensions.then(|| subject.measured());
        let frame =
            &Frame { subject, params, optics, style, batches: &self.body, surface: self.depth.surface(&self.body) };
        let [chosen, defects, bones] = &self.overlays;
        overlays::draw_chosen(frame, chosen, &mut self.chosen_depth, port);
        overlays::draw_defects(frame, defects, port);
        overlays::draw_bones(frame, bones, port);
        dimensions::draw(frame, measured, &mut self.labels, port);
    }
}

/// Whole, dashed, dotted, and so on.
const LINE_PATTERNS: [u16; 6] = [0xffff, 0xf8f8, 0x8888, 0xff18, 0xcccc, 0xfc00];

/// The pattern of the file with this number, among those that share a space.
pub(crate) fn line_pattern(file: usize) -> u16 {
    LINE_PATTERNS[file % LINE_PATTERNS.len()]
}

impl Subject {
    /// The pixel at which a point of the model's space is seen, unless it is behind the eye.
    pub fn locate(&mut self, params: &FrameParams, point: DVec3) -> Option<DVec2> {
        self.optics(params).locate(point)
    }

    fn optics(&mut self, params: &FrameParams) -> Optics {
        let travelled = self.travelled(params.time);
        let inset = if self.options.dimensions { dimensions::room(params.viewport) } else { DVec2::ZERO };
        let optics = self.framing.optics(&self.bounds, params, travelled, inset);
        Optics { section: params.options.section.map(|section| section.plane(self, params.home)), ..optics }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Model;

    #[test]
    fn the_birds_lines_have_the_originals_end_points_in_its_order() {
        let model = Model::built_in("bird").unwrap();
        let (options, mut batches) = (SubjectOptions::default_for(&model), Batches::default());
        let mut subject = Subject::new(model.into(), options, &[]);
        let viewport = Viewport { window: Window::new(0, 0, 320, 256), pixel_aspect: 1.0, ..Viewport::default() };
        let optics = subject.optics(&FrameParams {
            options: DrawOptions { view: View::Amiga, ..DrawOptions::default() },
            viewport,
            ..FrameParams::default()
        });
        let mut drawn = vec!["frame\tx0\ty0\tx1\ty1".to_owned()];
        for frame in 0..200 {
            subject.pose(AnimationTime { frame, ..AnimationTime::default() });
            batches.select(&subject, Layer::Body, 0..1, &optics, LineStyle::Wire);
            batches.project(&mut subject, &optics);
            let bird = batches.iter(&subject).next().unwrap();
            for edge in bird.features.iter() {
                let [from, to] = bird.projected.segment(edge).unwrap().map(|end| end.pixel());
                drawn.push(format!("{frame}\t{}\t{}\t{}\t{}", from.x, from.y, to.x, to.y));
            }
        }
        assert_eq!(drawn, include_str!("../tests/data/lines.tsv").lines().collect::<Vec<_>>());
    }
}
