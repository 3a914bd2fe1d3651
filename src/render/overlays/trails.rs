//! The pass that draws the paths of parts. Faces do not hide them, so a foot's path shows through the foot.

use glam::{DVec2, DVec3};

use super::markers::draw_line;
use crate::amiga::RastPort;
use crate::render::color_layer::Role;
use crate::render::context::FrameContext;

/// How far a tick reaches to each side of the path, in character heights. In Braille it is one dot.
const TICK_REACH: f64 = 0.25;
/// Ticks that were closer than this many pixels would merge into a band, so such frames are only dots on the path.
const MIN_TICK_SPACING: f64 = 2.0;

pub(crate) fn draw(frame: &FrameContext, port: &mut RastPort) {
    let reach = (TICK_REACH * frame.params.viewport.text_mode.cell().y).round().max(1.0);
    let locate = |point: &DVec3| frame.camera.locate(*point);
    let draw_tick = |at: DVec2, across: DVec2, port: &mut RastPort| {
        draw_line(at.round() - across * reach, at.round() + across * reach, port);
    };
    Role::Trail.apply_to(port);
    for trail in &frame.subject.trails {
        // A cross marks the start, which is all that there is to see of a part that stays in place.
        if let Some(start) = trail.points.first().and_then(locate) {
            draw_tick(start, DVec2::X, port);
            draw_tick(start, DVec2::Y, port);
        }
        let mut previous = None;
        for pixel in trail.points.iter().map(locate) {
            let Some((from, to)) = std::mem::replace(&mut previous, pixel).zip(pixel) else { continue };
            draw_line(from, to, port);
            let step = (to - from).abs();
            if step.max_element() >= MIN_TICK_SPACING {
                // A slanted tick of so few pixels would look like a kink in the path.
                let across = if step.x >= step.y { DVec2::Y } else { DVec2::X };
                draw_tick(from, across, port);
                draw_tick(to, across, port);
            }
        }
    }
}
