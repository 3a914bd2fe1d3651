//! The pass that draws a labelled dimension line for each axis, and an axis triad that shows the model's orientation.
//!
//! Lengths are in character heights unless stated otherwise, so that the drawing scales with its text. They trade
//! legibility against the space that is left for the model.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::labels::Labels;
use crate::amiga::RastPort;
use crate::math::Extent;
use crate::model::Axis;
use crate::render::color_layer::Role;
use crate::render::context::FrameContext;
use crate::render::params::Viewport;
use crate::text::Rounded;

/// The distance from the bounding box to a dimension line.
const LINE_OFFSET: f64 = 1.2;
/// The distances from the box at which an extension line starts and ends. It crosses the end of the dimension line.
const EXTENSION_START: f64 = 0.5;
const EXTENSION_END: f64 = LINE_OFFSET + 0.4;
/// The space kept free around the model for a line and its label: x in character widths, and y in character heights.
const MARGIN: DVec2 = DVec2::new(7.0, LINE_OFFSET + 0.7);
/// How far up and to the right a leader line goes. It labels an axis that is seen end on.
const LEADER_LENGTH: f64 = 1.8;
/// The length of an axis of the triad when it is parallel to the screen.
const AXIS_LENGTH: f64 = 2.2;
/// The distance from the end of an axis to the middle of its letter.
const LETTER_GAP: f64 = 0.5;
/// The distance from the window's left and bottom edges to the triad's origin, which lets it turn in any direction.
const TRIAD_INSET: f64 = AXIS_LENGTH + 0.8;
/// The window must be wider and higher than this for the triad to be drawn, or it would crowd the model.
const MIN_WINDOW_FOR_TRIAD: f64 = 10.0;
/// An axis that is foreshortened to this fraction or less has no letter, since the letter would cover the origin.
const MIN_LETTERED_AXIS: f64 = 0.2;
/// A nearby corner of the box pushes the triad to the left. The push shrinks by this much for each pixel of vertical
/// clearance, which keeps the triad from jumping as the model turns.
const PUSH_FALLOFF: f64 = 4.0;
/// Dimension lines go on the side of the box that best faces this direction: below it, or otherwise to its right.
const PREFERRED_SIDE: DVec2 = DVec2::new(0.3, 1.0);
/// An edge counts as on the silhouette if the box extends no more than this many pixels beyond it.
const SILHOUETTE_TOLERANCE: f64 = 0.5;
/// The score that an edge loses for each further pixel, which is enough to outweigh the preferred side quickly.
const OVERHANG_PENALTY: f64 = 2.0;

/// The screen positions of the bounding box's corners, with `None` for any behind the eye. Bit `n` of a corner's index
/// says which end of axis `n` it is at.
type Corners = [Option<DVec2>; 8];

/// An edge of the bounding box on the screen.
struct Edge {
    from: DVec2,
    to: DVec2,
    /// The unit normal on the side where the dimension line would go.
    outward: DVec2,
}

/// The pixels that must be free on each side of the model.
pub(crate) fn margin(viewport: Viewport) -> DVec2 {
    viewport.text_mode.cell() * MARGIN
}

/// Draws the dimensions of `extent`, and adds their text to `labels`.
pub(crate) fn draw(frame: &FrameContext, extent: Extent, labels: &mut Labels, port: &mut RastPort) {
    let camera = frame.camera;
    let viewport = frame.params.viewport;
    let text_height = viewport.text_mode.cell().y;

    // All lines are drawn before any label, because a label clears the picture under it.
    Role::Dimension.apply_to(port);
    let corners = extent.corners().map(|corner| camera.locate(corner));
    let label_centres = [0, 1, 2].map(|axis| match outer_edge(&corners, axis) {
        Some(edge) => draw_dimension_line(&edge, text_height, port),
        None => draw_leader(&corners, viewport, port),
    });
    let directions =
        DVec3::AXES.map(|axis| camera.to_camera.transform_vector3(axis).xy() * camera.focal / camera.focal.x);
    let origin = triad_origin(&directions, &corners, viewport);
    let axis_end = |direction: DVec2| origin + direction * (AXIS_LENGTH * text_height);
    let shows_triad = f64::from(viewport.window.width.min(viewport.window.height)) > MIN_WINDOW_FOR_TRIAD * text_height;
    if shows_triad {
        for (direction, role) in directions.into_iter().zip(Role::AXES) {
            role.apply_to(port);
            draw_line(origin, axis_end(direction), port);
        }
    }

    let unit = frame.subject.model.metadata.unit;
    let space = if unit.is_some() { " " } else { "" };
    let unit = unit.unwrap_or("");
    for (axis, centre) in Axis::ALL.into_iter().zip(label_centres) {
        let length = Rounded(extent.size()[axis as usize]);
        labels.add(format_args!("{} {length}{space}{unit}", axis.name()), Role::Dimension, centre, viewport, port);
    }
    for (axis, direction) in Axis::ALL.into_iter().zip(directions) {
        if shows_triad && direction.length() > MIN_LETTERED_AXIS {
            let centre = axis_end(direction) + direction.normalize() * (LETTER_GAP * text_height);
            labels.add(axis.name(), Role::AXES[axis as usize], centre, viewport, port);
        }
    }
}

fn draw_line(from: DVec2, to: DVec2, port: &mut RastPort) {
    let [from, to] = [from, to].map(|end| end.round().as_ivec2());
    port.move_to((from.x, from.y));
    port.draw((to.x, to.y));
}

/// Draws a dimension line beside `edge` with its two extension lines, and returns the place for its label.
fn draw_dimension_line(edge: &Edge, text_height: f64, port: &mut RastPort) -> DVec2 {
    let offset = |distance: f64| edge.outward * (distance * text_height);
    for end in [edge.from, edge.to] {
        draw_line(end + offset(EXTENSION_START), end + offset(EXTENSION_END), port);
    }
    draw_line(edge.from + offset(LINE_OFFSET), edge.to + offset(LINE_OFFSET), port);
    edge.from.midpoint(edge.to) + offset(LINE_OFFSET)
}

/// Draws a leader line from the box's top right corner, and returns the place for its label. An edge that is seen end
/// on appears as a corner, so it cannot have a dimension line.
fn draw_leader(corners: &Corners, viewport: Viewport, port: &mut RastPort) -> DVec2 {
    let top_right = corners.iter().flatten().copied().max_by(|a, b| (a.x - a.y).total_cmp(&(b.x - b.y)));
    let Some(corner) = top_right else {
        return DVec2::new(viewport.window.right().into(), viewport.window.top.into());
    };
    let end = corner + DVec2::new(LEADER_LENGTH, -LEADER_LENGTH) * viewport.text_mode.cell().y;
    draw_line(corner, end, port);
    end
}

/// Places the triad in the bottom left corner. If the box is in the way, it moves as far left as its axes allow.
fn triad_origin(directions: &[DVec2; 3], corners: &Corners, viewport: Viewport) -> DVec2 {
    let window = viewport.window;
    let text_height = viewport.text_mode.cell().y;
    let length_with_letter = |fraction: f64| fraction * (AXIS_LENGTH + LETTER_GAP) * text_height;
    let width_toward =
        |sign: f64| length_with_letter(directions.iter().map(|direction| sign * direction.x).fold(0.0, f64::max));
    let left_width = width_toward(-1.0);
    let right_width = width_toward(1.0);
    let bottom_left = DVec2::new(window.left.into(), window.bottom().into());
    let preferred = bottom_left + DVec2::new(1.0, -1.0) * (TRIAD_INSET * text_height);

    let mut x = preferred.x;
    for corner in corners.iter().flatten() {
        let height_above = (preferred.y - length_with_letter(1.0) - corner.y - EXTENSION_END * text_height).max(0.0);
        x = x.min(corner.x - right_width - text_height + PUSH_FALLOFF * height_above);
    }
    preferred.with_x(x.max(f64::from(window.left) + left_width))
}

/// Chooses an edge along `axis` that is on the box's silhouette, preferably at the bottom or the right. Returns `None`
/// if no such edge is in front of the eye and at least a pixel long.
fn outer_edge(corners: &Corners, axis: usize) -> Option<Edge> {
    let axis_bit = 1 << axis;
    let candidates = (0..corners.len())
        .filter(|index| index & axis_bit == 0)
        .filter_map(|index| corners[index].zip(corners[index | axis_bit]))
        .filter(|(from, to)| from.distance(*to) >= 1.0)
        .flat_map(|(from, to)| {
            let normal = (to - from).normalize().perp();
            [normal, -normal].map(|outward| Edge { from, to, outward })
        });
    let score = |edge: &Edge| {
        // This is how far the box extends beyond the edge, which is zero on the silhouette.
        let overhang =
            corners.iter().flatten().map(|corner| (corner - edge.from).dot(edge.outward)).fold(0.0, f64::max);
        edge.outward.dot(PREFERRED_SIDE) - OVERHANG_PENALTY * (overhang - SILHOUETTE_TOLERANCE).max(0.0)
    };
    candidates.max_by(|a, b| score(a).total_cmp(&score(b)))
}
