//! The pass that draws the frames of a robot's links as triads, and the axes of its joints.
//!
//! Lengths are in heights of the window, so that zooming in separates frames that are close together.

use glam::{DVec2, DVec3};

use super::labels::Labels;
use super::markers::draw_line;
use crate::amiga::{Pen, Pixel, RastPort};
use crate::model::Axis;
use crate::render::color_layer::Role;
use crate::render::context::FrameContext;

/// The length of a triad's arms. At 80x24 it is two rows, which shows a direction and keeps an arm's links apart.
const ARM_LENGTH: f64 = 0.09;
/// The selected link's arms are twice as long, so that they stand out from the rest.
const SELECTED_ARM_LENGTH: f64 = 0.18;
/// A joint's axis reaches this many arms each way, so that it shows beyond an arm that lies along it.
const JOINT_AXIS_REACH: f64 = 1.5;
/// Dots tell a joint's axis from an arm where there is no colour.
const JOINT_AXIS_PATTERN: u16 = 0xaaaa;
const SOLID_LINE: u16 = u16::MAX;
/// The distance from the tip of an arm to its letter, in character heights.
const LETTER_GAP: f64 = 0.75;
/// An arm that is foreshortened to less than this many character heights gets no letter, which would cover the origin.
const MIN_LETTERED_ARM: f64 = 1.0;

/// A line between two pixels.
type Segment = [DVec2; 2];

/// One link's lines. A line is `None` if an end of it is behind the eye.
#[derive(Clone, Copy)]
struct Marker {
    arms: [Option<Segment>; 3],
    joint_axis: Option<Segment>,
}

pub(crate) fn draw(frame: &FrameContext, labels: &mut Labels, port: &mut RastPort) {
    let subject = frame.subject;
    let selected = subject.overlays.selected.filter(|&part| subject.model.tree.parts()[part].is_link);
    let others = subject.link_frames.iter().filter(|&&link| Some(link) != selected);
    draw_markers(others.filter_map(|&link| Marker::of(link, ARM_LENGTH, frame)), port);
    if let Some(marker) = selected.and_then(|link| Marker::of(link, SELECTED_ARM_LENGTH, frame)) {
        draw_markers(std::iter::once(marker), port);
        marker.add_letters(frame, labels, port);
    }
}

/// Draws in three rounds, so that no halo or joint axis breaks the arm of another link.
fn draw_markers(markers: impl Iterator<Item = Marker> + Clone, port: &mut RastPort) {
    port.set_pen(Pen::Background);
    for [from, to] in markers.clone().flat_map(|marker| marker.arms).flatten() {
        for offset in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
            draw_line(from + offset, to + offset, port);
        }
    }
    port.set_pen(Pen::Foreground);

    Role::Bone.apply_to(port);
    port.set_line_pattern(JOINT_AXIS_PATTERN);
    for [from, to] in markers.clone().filter_map(|marker| marker.joint_axis) {
        draw_line(from, to, port);
    }
    port.set_line_pattern(SOLID_LINE);

    for (arm, role) in markers.flat_map(|marker| marker.arms.into_iter().zip(Role::AXES)) {
        if let Some([from, to]) = arm {
            role.apply_to(port);
            draw_line(from, to, port);
        }
    }
}

impl Marker {
    /// Returns `None` if the link is behind the eye, or too far outside the window for any line to reach it.
    fn of(link: usize, arm_length: f64, FrameContext { subject, camera, .. }: &FrameContext) -> Option<Self> {
        let world = subject.pose_state.worlds[link];
        let window = camera.window;
        let size = DVec2::new(window.width.into(), window.height.into());
        let centre = DVec2::new(window.left.into(), window.top.into()) + size / 2.0;
        let is_near_window = |pixel: &DVec2| (*pixel - centre).abs().max_element() < size.max_element();
        let origin = camera.locate(world.translation).filter(is_near_window)?;

        let depth = camera.to_camera.transform_point3(world.translation).z;
        let length = arm_length * size.y * camera.divisor(depth) / camera.focal.y.abs();
        let tip = |direction: DVec3| camera.locate(world.transform_point3(direction * length));
        let joint_axis = subject.model.joint_of(link).and_then(|joint| {
            let reach = subject.model.joints()[joint].axis * JOINT_AXIS_REACH;
            Some([tip(-reach)?, tip(reach)?])
        });
        Some(Self { arms: DVec3::AXES.map(|axis| Some([origin, tip(axis)?])), joint_axis })
    }

    fn add_letters(&self, frame: &FrameContext, labels: &mut Labels, port: &mut RastPort) {
        let viewport = frame.params.viewport;
        let text_height = viewport.text_mode.cell().y;
        for ((arm, axis), role) in self.arms.into_iter().zip(Axis::ALL).zip(Role::AXES) {
            if let Some([from, to]) = arm.filter(|[from, to]| from.distance(*to) > MIN_LETTERED_ARM * text_height) {
                let centre = to + (to - from).normalize() * (LETTER_GAP * text_height);
                // A label outside the window would be moved into it, away from its arm.
                if viewport.window.contains(Pixel { x: to.x as i32, y: to.y as i32 }) {
                    labels.add(axis.name(), role, centre, viewport, port);
                }
            }
        }
    }
}
