//! The pass that draws a dimension line and its figure for each axis, and a small set of the axes themselves.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Frame, Labels, Viewport};
use crate::amiga::RastPort;
use crate::math::Extent;
use crate::model::Axis;
use crate::text::Figure;

/// In the heights of a character: from the box to a line, and the length of a small axis.
const OFFSET: f64 = 1.2;
const AXIS_LENGTH: f64 = 2.2;

/// The pixels that must be free on each side of the model.
pub(super) fn room(viewport: Viewport) -> DVec2 {
    viewport.lettering.cell() * DVec2::new(7.0, OFFSET + 0.7)
}

/// Does nothing but clear `labels` if there is no `extent` to measure.
pub(super) fn draw(frame: &Frame, extent: Option<Extent>, labels: &mut Labels, port: &mut RastPort) {
    labels.clear();
    let Some(extent) = extent else { return };
    let (viewport, optics) = (frame.shot.viewport, frame.optics);
    let (window, unit) = (viewport.window, viewport.lettering.cell().y);
    let mut line = |from: DVec2, to: DVec2| {
        let [from, to] = [from, to].map(|end| end.round().as_ivec2());
        port.move_to((from.x, from.y));
        port.draw((to.x, to.y));
    };

    let corners = extent.corners().map(|corner| optics.locate(corner));
    let top_right = DVec2::new(window.right().into(), window.top.into());
    let middles = [0, 1, 2].map(|axis| {
        // An axis that is seen end on has only its figure.
        let Some((from, to, outward)) = outer_edge(&corners, axis) else { return top_right };
        [from, to]
            .into_iter()
            .for_each(|end| line(end + outward * (0.5 * unit), end + outward * ((OFFSET + 0.4) * unit)));
        line(from + outward * (OFFSET * unit), to + outward * (OFFSET * unit));
        from.midpoint(to) + outward * (OFFSET * unit)
    });

    let origin =
        DVec2::new(window.left.into(), window.bottom().into()) + DVec2::new(1.0, -1.0) * ((AXIS_LENGTH + 0.8) * unit);
    let ways = DVec3::AXES.map(|axis| optics.to_camera.transform_vector3(axis).xy() * optics.focal / optics.focal.x);
    let has_room_for_axes = f64::from(window.width.min(window.height)) > 10.0 * unit;
    ways.iter().filter(|_| has_room_for_axes).for_each(|&way| line(origin, origin + way * (AXIS_LENGTH * unit)));

    let (space, unit_name) = frame.subject.model.facts.unit.map_or(("", ""), |unit| (" ", unit));
    for (axis, middle) in Axis::ALL.into_iter().zip(middles) {
        let figure = Figure(extent.size()[axis as usize]);
        labels.add(format_args!("{} {figure}{space}{unit_name}", axis.name()), middle, viewport, port);
    }
    for (axis, way) in Axis::ALL.into_iter().zip(ways).filter(|(_, way)| has_room_for_axes && way.length() > 0.2) {
        labels.add(axis.name(), origin + way * (AXIS_LENGTH * unit) + way.normalize() * (0.5 * unit), viewport, port);
    }
}

/// An edge of the box along `axis` that is on its silhouette, at the bottom or the right, and the way out from it.
fn outer_edge(corners: &[Option<DVec2>; 8], axis: usize) -> Option<(DVec2, DVec2, DVec2)> {
    let edges = (0..8)
        .filter(|corner| corner >> axis & 1 == 0)
        .filter_map(|corner| corners[corner].zip(corners[corner | 1 << axis]));
    let sides = edges.filter(|(from, to)| from.distance(*to) >= 1.0).flat_map(|(from, to)| {
        let across = (to - from).normalize().perp();
        [(from, to, across), (from, to, -across)]
    });
    // How far the rest of the box stands out beyond an edge, which is nothing on the silhouette.
    let overhang = |from: DVec2, outward: DVec2| {
        corners.iter().flatten().map(|corner| (corner - from).dot(outward)).fold(0.0, f64::max)
    };
    let merit = |&(from, _, outward): &(DVec2, DVec2, DVec2)| {
        outward.dot(DVec2::new(0.3, 1.0)) - 2.0 * (overhang(from, outward) - 0.5).max(0.0)
    };
    sides.max_by(|a, b| merit(a).total_cmp(&merit(b)))
}
