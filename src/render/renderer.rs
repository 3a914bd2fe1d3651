//! Runs the stages of the pipeline in order to draw one picture.

use std::ops::Range;

use super::auto_style;
use super::camera::frame_camera::FrameCamera;
use super::color_layer::{ColorLayer, Role};
use super::context::FrameContext;
use super::depth::DepthBuffer;
use super::depth::section::SectionCuts;
use super::fill::Fill;
use super::geometry::batches::Batches;
use super::geometry::elements::Purpose;
use super::line_patterns::line_pattern;
use super::lines::contours::Contours;
use super::lines::crowding::Crowding;
use super::lines::floor::FloorLines;
use super::lines::shading::Shading;
use super::lines::valleys::Valleys;
use super::lines::{edges, points, section};
use super::overlays::labels::Labels;
use super::overlays::{
    caption, defects, dimensions, haloed_lines, legend, link_frames, measurement, scale_bar, selection, trails,
};
use super::params::{FrameParams, Marks};
use super::reference::{ReferenceLines, mark_largest_difference};
use super::style::LineStyle;
use super::subject::coloring::Coloring;
use super::subject::options::Overlays;
use super::subject::{Layer, Subject};
use super::target::Target;
use crate::amiga::{BitMap, RastPort};

/// The layers that are drawn over the body, each with the style that decides which of its edges are drawn.
const OVERLAYS: [(Layer, LineStyle); 4] = [
    (Layer::Current, LineStyle::Wire),
    (Layer::Selected, LineStyle::Outline),
    (Layer::Defects, LineStyle::Wire),
    (Layer::Bones, LineStyle::Wire),
];

/// The line pattern in which every pixel is drawn.
const SOLID_LINE: u16 = u16::MAX;

/// The stages, each with the working memory that it keeps from frame to frame.
#[derive(Default)]
pub(crate) struct Renderer {
    body: Batches,
    depth: DepthBuffer,
    cuts: SectionCuts,
    contours: Contours,
    valleys: Valleys,
    crowding: Crowding,
    floor: FloorLines,
    shading: Shading,
    reference: ReferenceLines,
    fill: Fill,
    overlays: [Batches; OVERLAYS.len()],
    selection_depth: DepthBuffer,
    /// The pixels that the selected part covers. It is allocated when labels first have to avoid one.
    selection_mask: Option<BitMap>,
    /// The labels of the last picture.
    pub labels: Labels,
    /// The colour of the last picture.
    pub colors: ColorLayer,
}

impl Renderer {
    /// Draws one picture, and returns the style that was used, which is never `Auto`. `on_stage_end` is called with the
    /// name of each stage as it ends, so that a benchmark can time them.
    pub fn draw(
        &mut self,
        subject: &mut Subject,
        params: &FrameParams,
        port: &mut RastPort,
        on_stage_end: &mut dyn FnMut(&'static str),
    ) -> LineStyle {
        let camera = &subject.frame_camera(params);
        let style = auto_style::resolve(subject, params, camera);
        subject.pose(params.time);
        subject.update_slices(params);
        self.fill.cut.draw(subject, camera);
        port.clear();
        port.set_window(params.viewport.window);
        self.colors.begin(has_roles(subject, params), port);
        self.colors.dims_body = params.options.colors_roles && subject.has_overlay_in_front();
        for group in 0..group_count(subject, style) {
            let instances = group_instances(subject, style, group);
            let file = subject.layers[Layer::Body as usize][instances.start].origin.file;
            port.set_line_pattern(line_pattern(file));
            Role::of_file(file).apply_to(port);
            self.body.select(subject, Layer::Body, instances, camera, Purpose::Lines(style));
            self.body.project(subject, camera);
            on_stage_end("pose");
            self.depth.draw(&self.body, subject, &mut self.cuts, camera, style);
            on_stage_end("depth");
            self.draw_lines(subject, params, camera, style, Target::new(port));
        }
        self.reference.draw(subject, params, camera, port);
        port.set_line_pattern(SOLID_LINE);
        let shows_lines = !matches!(params.options.style, LineStyle::Auto | LineStyle::Solid);
        self.fill.draw(subject, camera, port.bitmap(), shows_lines, &mut self.colors);
        mark_largest_difference(subject, camera, port);
        self.draw_overlays(subject, params, camera, style, port);
        if let Some(coloring) = &subject.coloring {
            legend::draw(coloring, params.viewport, &mut self.labels, &mut self.colors, port);
        }
        self.colors.end(port);
        on_stage_end("lines");
        style
    }

    /// The depth in camera space of the surface that the last picture had at a pixel, if it had one there.
    #[cfg(feature = "cli")]
    pub fn depth_at(&self, camera: &FrameCamera, pixel: glam::DVec2) -> Option<f64> {
        use super::geometry::{projection::Projector, screen::SUBPIXELS};
        let surface = self.depth.surface(&self.body)?;
        let at = surface.grid.cell_at(pixel.x as i64 * SUBPIXELS, pixel.y as i64 * SUBPIXELS)?;
        let inverse_depth = Some(surface.inverse_depth[at]).filter(|&inverse_depth| inverse_depth > 0)?;
        Some(Projector::new(camera, glam::DAffine3::IDENTITY).camera_depth(camera, inverse_depth))
    }

    /// Runs the line passes. Their order matters, as [`target`](super::target) explains.
    fn draw_lines(
        &mut self,
        subject: &Subject,
        params: &FrameParams,
        camera: &FrameCamera,
        style: LineStyle,
        mut target: Target,
    ) {
        let surface = self.depth.surface(&self.body);
        let frame = &FrameContext { subject, params, camera, style, batches: &self.body, surface };
        points::draw(frame, target.port());
        edges::draw(frame, target.port());
        section::draw_lines(frame, &self.cuts, target.port());
        self.contours.draw(frame, &mut target);
        self.valleys.draw(frame, &mut target);
        self.crowding.thin(frame, &mut target);
        points::draw_openings(frame, target.port());
        points::draw_speckles(frame, target.port());
        Role::Floor.apply_to(target.port());
        self.floor.draw(frame, target.port());
        Role::Hatching.apply_to(target.port());
        section::draw_hatching(frame, |pixel| self.fill.cut.at(pixel).is_some(), target.port());
        self.shading.draw(frame, target);
    }

    /// Projects the overlay layers, and draws them and the dimensions over the body.
    fn draw_overlays(
        &mut self,
        subject: &mut Subject,
        params: &FrameParams,
        camera: &FrameCamera,
        style: LineStyle,
        port: &mut RastPort,
    ) {
        for (batches, (layer, style)) in self.overlays.iter_mut().zip(OVERLAYS) {
            batches.select(subject, layer, 0..subject.layers[layer as usize].len(), camera, Purpose::Lines(style));
            batches.project(subject, camera);
        }
        let dimension_bounds = subject.options.dimensions.then(|| subject.dimension_bounds());
        let frame = &FrameContext {
            subject,
            params,
            camera,
            style,
            batches: &self.body,
            surface: self.depth.surface(&self.body),
        };
        let [current_layer, selected, defects, bones] = &self.overlays;
        Role::CurrentLayer.apply_to(port);
        haloed_lines::draw(frame, current_layer, port);
        Role::Selected.apply_to(port);
        selection::draw(frame, selected, &mut self.selection_depth, port);
        Role::Defect.apply_to(port);
        defects::draw(frame, defects, port);
        Role::Bone.apply_to(port);
        haloed_lines::draw(frame, bones, port);
        trails::draw(frame, port);

        self.labels.clear(subject.coloring.as_ref().is_some_and(Coloring::has_legend));
        caption::draw(frame, &mut self.labels, port);
        link_frames::draw(frame, &mut self.labels, port);
        measurement::draw(frame, &mut self.labels, port);
        let Some(dimension_bounds) = dimension_bounds else { return };
        if subject.overlays.selected.is_some() {
            let bitmap = port.bitmap();
            self.selection_mask.take_if(|mask| mask.window() != bitmap.window());
            let mask = self.selection_mask.get_or_insert_with(|| BitMap::new(bitmap.width(), bitmap.height()));
            selection::draw_mask(frame, selected, &self.selection_depth, mask);
            self.labels.avoid(mask, params.viewport);
        }
        scale_bar::draw(frame, &mut self.labels, port);
        dimensions::draw(frame, dimension_bounds, &mut self.labels, port);
    }
}

/// Whether the picture has anything to tell apart from the body.
fn has_roles(subject: &Subject, params: &FrameParams) -> bool {
    let has_other_lines = subject.overlays != Overlays::default()
        || subject.options.dimensions
        || subject.file_groups.len() > 1
        || subject.model.comparison.is_some()
        || !subject.layers[Layer::Collision as usize].is_empty()
        || subject.bounds.floor.is_some()
        || !subject.trails.is_empty()
        || params.marks != Marks::default()
        || params.options.section.is_some();
    subject.coloring.is_some() || (params.options.colors_roles && has_other_lines)
}

/// How many times the body's stages run. Files that are shown together get separate depth buffers, as otherwise a model
/// that lies over another would hide its lines. Solid faces are meant to hide each other, so they share one.
fn group_count(subject: &Subject, style: LineStyle) -> usize {
    if style == LineStyle::Solid { 1 } else { subject.file_groups.len() }
}

/// The range of the body's instances that is drawn in the run numbered `group`.
fn group_instances(subject: &Subject, style: LineStyle, group: usize) -> Range<usize> {
    if group_count(subject, style) == 1 {
        0..subject.layers[Layer::Body as usize].len()
    } else {
        subject.file_groups[group].clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::amiga::Window;
    use crate::model::{AnimationTime, Model};
    use crate::render::{DrawOptions, SubjectOptions, View, Viewport};

    #[test]
    fn the_birds_lines_have_the_originals_end_points_in_its_order() {
        let model = Model::built_in("bird").unwrap();
        let options = SubjectOptions::default_for(&model);
        let mut batches = Batches::default();
        let mut subject = Subject::new(model.into(), options, &[]);
        let viewport = Viewport { window: Window::new(0, 0, 320, 256), pixel_aspect: 1.0, ..Viewport::default() };
        let camera = subject.frame_camera(&FrameParams {
            options: DrawOptions { view: View::Amiga, ..DrawOptions::default() },
            viewport,
            ..FrameParams::default()
        });
        let mut drawn = vec!["frame\tx0\ty0\tx1\ty1".to_owned()];
        for frame in 0..200 {
            subject.pose(AnimationTime { frame, ..AnimationTime::default() });
            batches.select(&subject, Layer::Body, 0..1, &camera, Purpose::Lines(LineStyle::Wire));
            batches.project(&mut subject, &camera);
            let bird = batches.iter(&subject).next().unwrap();
            for edge in bird.features.iter() {
                let [from, to] = bird.projected.segment(edge).unwrap().map(|end| end.pixel());
                drawn.push(format!("{frame}\t{}\t{}\t{}\t{}", from.x, from.y, to.x, to.y));
            }
        }
        assert_eq!(drawn, include_str!("../../tests/data/lines.tsv").lines().collect::<Vec<_>>());
    }
}
