//! The pass that draws a dimension line and its figure for each axis, and a small set of the axes themselves.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::labels::Labels;
use crate::amiga::RastPort;
use crate::math::Extent;
use crate::model::Axis;
use crate::render::context::FrameContext;
use crate::render::params::Viewport;
use crate::text::Rounded;

/// In the heights of a character: from the box to a line, and the length of a small axis.
const OFFSET: f64 = 1.2;
const AXIS_LENGTH: f64 = 2.2;
/// From the end of a small axis to the middle of its name.
const NAME_GAP: f64 = 0.5;
/// How far up and to the right the leader of an axis that is seen end on goes.
const LEADER: f64 = 1.8;

/// The pixels that must be free on each side of the model.
pub(crate) fn margin(viewport: Viewport) -> DVec2 {
    viewport.lettering.cell() * DVec2::new(7.0, OFFSET + 0.7)
}

/// Does nothing but clear `labels` if there is no `extent` to measure.
pub(crate) fn draw(frame: &FrameContext, extent: Option<Extent>, labels: &mut Labels, port: &mut RastPort) {
    labels.clear();
    let Some(extent) = extent else { return };
    let (viewport, camera) = (frame.params.viewport, frame.camera);
    let (window, unit) = (viewport.window, viewport.lettering.cell().y);
    let mut line = |from: DVec2, to: DVec2| {
        let [from, to] = [from, to].map(|end| end.round().as_ivec2());
        port.move_to((from.x, from.y));
        port.draw((to.x, to.y));
    };

    let corners = extent.corners().map(|corner| camera.locate(corner));
    let top_right = corners.iter().flatten().copied().max_by(|a, b| (a.x - a.y).total_cmp(&(b.x - b.y)));
    let middles = [0, 1, 2].map(|axis| {
        let Some((from, to, outward)) = outer_edge(&corners, axis) else {
            // An edge that is seen end on is a corner, and a leader points to that.
            let Some(corner) = top_right else { return DVec2::new(window.right().into(), window.top.into()) };
            let end = corner + DVec2::new(LEADER, -LEADER) * unit;
            line(corner, end);
            return end;
        };
        [from, to]
            .into_iter()
            .for_each(|end| line(end + outward * (0.5 * unit), end + outward * ((OFFSET + 0.4) * unit)));
        line(from + outward * (OFFSET * unit), to + outward * (OFFSET * unit));
        from.midpoint(to) + outward * (OFFSET * unit)
    });

    let ways = DVec3::AXES.map(|axis| camera.to_camera.transform_vector3(axis).xy() * camera.focal / camera.focal.x);
    let origin = origin_of_axes(&ways, &corners, viewport);
    let has_room_for_axes = f64::from(window.width.min(window.height)) > 10.0 * unit;
    ways.iter().filter(|_| has_room_for_axes).for_each(|&way| line(origin, origin + way * (AXIS_LENGTH * unit)));

    let (space, unit_name) = frame.subject.model.metadata.unit.map_or(("", ""), |unit| (" ", unit));
    for (axis, middle) in Axis::ALL.into_iter().zip(middles) {
        let figure = Rounded(extent.size()[axis as usize]);
        labels.add(format_args!("{} {figure}{space}{unit_name}", axis.name()), middle, viewport, port);
    }
    for (axis, way) in Axis::ALL.into_iter().zip(ways).filter(|(_, way)| has_room_for_axes && way.length() > 0.2) {
        labels.add(
            axis.name(),
            origin + way * (AXIS_LENGTH * unit) + way.normalize() * (NAME_GAP * unit),
            viewport,
            port,
        );
    }
}

/// In the bottom left corner, with room for the axes to turn. Where the box is in the way, as far left as they allow.
fn origin_of_axes(ways: &[DVec2; 3], corners: &[Option<DVec2>; 8], viewport: Viewport) -> DVec2 {
    let (window, unit) = (viewport.window, viewport.lettering.cell().y);
    let reach = |share: f64| share * (AXIS_LENGTH + NAME_GAP) * unit;
    let [left, right] = [-1.0, 1.0].map(|side| reach(ways.iter().map(|way| side * way.x).fold(0.0, f64::max)));
    let usual =
        DVec2::new(window.left.into(), window.bottom().into()) + DVec2::new(1.0, -1.0) * ((AXIS_LENGTH + 0.8) * unit);
    // A corner counts for less the higher it is above the axes, so that they never jump.
    let above = |corner: &DVec2| (usual.y - reach(1.0) - corner.y - (OFFSET + 0.4) * unit).max(0.0);
    let clear_of = |corner: &DVec2| corner.x - right - unit + 4.0 * above(corner);
    let clear = corners.iter().flatten().map(clear_of).fold(usual.x, f64::min);
    usual.with_x(clear.max(f64::from(window.left) + left))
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
