//! The stage that draws the reference which a model is compared with, and rings the largest difference.
//! A robot's collision geometry is drawn over its visual geometry in the same way, but also where the two coincide.

use super::camera::frame_camera::FrameCamera;
use super::color_layer::Role;
use super::context::FrameContext;
use super::depth::DepthBuffer;
use super::depth::section::SectionCuts;
use super::geometry::batches::Batches;
use super::geometry::elements::Purpose;
use super::lines::contours::Contours;
use super::lines::{edges, points, section};
use super::overlays::markers::draw_ring;
use super::params::FrameParams;
use super::style::LineStyle;
use super::subject::{Layer, Subject};
use super::target::Target;
use crate::amiga::{BitMap, Pixel, RastPort};

/// Short dashes tell the reference from the model where there is no colour, and still show a small hole as round.
const LINE_PATTERN: u16 = 0xcccc;

/// It has a depth buffer of its own, so the model does not hide it.
#[derive(Default)]
pub(super) struct ReferenceLines {
    batches: Batches,
    depth: DepthBuffer,
    cuts: SectionCuts,
    contours: Contours,
    /// The collision geometry is drawn here first, because the line passes leave out what is lit already.
    collision_lines: Option<BitMap>,
}

impl ReferenceLines {
    /// It must follow the body, whose pixels keep their role. The reference then shows only where it differs.
    pub fn draw(&mut self, subject: &mut Subject, params: &FrameParams, camera: &FrameCamera, port: &mut RastPort) {
        self.draw_layer((Layer::Reference, Role::Reference), subject, params, camera, port);
        self.draw_collision(subject, params, camera, port);
    }

    /// Its dashes take over the pixels of the body that they fall on.
    fn draw_collision(
        &mut self,
        subject: &mut Subject,
        params: &FrameParams,
        camera: &FrameCamera,
        port: &mut RastPort,
    ) {
        if subject.layers[Layer::Collision as usize].is_empty() {
            return;
        }
        let picture = port.bitmap();
        let reused = self.collision_lines.take().filter(|lines| lines.window() == picture.window());
        let mut lines = reused.unwrap_or_else(|| BitMap::new(picture.width(), picture.height()));
        let mut lines_port = RastPort::new(&mut lines);
        lines_port.clear();
        lines_port.set_window(params.viewport.window);
        self.draw_layer((Layer::Collision, Role::Collision), subject, params, camera, &mut lines_port);
        Role::Collision.apply_to(port);
        for y in 0..lines.height() {
            for x in lines.lit_in_row(y.into()) {
                port.write_pixel(Pixel { x: x as i32, y: y.into() });
            }
        }
        self.collision_lines = Some(lines);
    }

    fn draw_layer(
        &mut self,
        (layer, role): (Layer, Role),
        subject: &mut Subject,
        params: &FrameParams,
        camera: &FrameCamera,
        port: &mut RastPort,
    ) {
        let count = subject.layers[layer as usize].len();
        if count == 0 {
            return;
        }
        let style = LineStyle::Outline;
        self.batches.select(subject, layer, 0..count, camera, Purpose::Lines(style));
        self.batches.project(subject, camera);
        self.depth.draw(&self.batches, subject, &mut self.cuts, camera, style);
        let surface = self.depth.surface(&self.batches);
        let frame = &FrameContext { subject, params, camera, style, batches: &self.batches, surface };
        port.set_line_pattern(LINE_PATTERN);
        role.apply_to(port);
        points::draw(frame, port);
        edges::draw(frame, port);
        section::draw_lines(frame, &self.cuts, port);
        self.contours.draw(frame, &mut Target::new(port));
    }
}

/// Rings the place of the largest difference, even if faces hide it.
pub(super) fn mark_largest_difference(subject: &Subject, camera: &FrameCamera, port: &mut RastPort) {
    // A part that is shown alone has no reference.
    let is_shown = !subject.layers[Layer::Reference as usize].is_empty();
    let Some(place) = subject.model.largest_difference().filter(|_| is_shown) else { return };
    if let Some(pixel) = camera.locate(place).map(|pixel| pixel.round().as_ivec2()) {
        Role::Defect.apply_to(port);
        draw_ring(Pixel { x: pixel.x, y: pixel.y }, port);
    }
}
