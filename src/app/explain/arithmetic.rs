//! The page that follows one vertex to its pixel, in whole numbers.

use ratatui::text::{Line, Span};

use super::diagram::Diagram;
use super::focus::Focus;
use crate::math::{Angle, Point};
use crate::render::{Projection, ProjectionTrace, View};
use crate::viewer::Viewer;
use crate::widget::style::{HEADING, QUIET};

const ORIGINAL_CAPTION: &str =
    "There are no fractions: cosines come from a table, times 256, and >> 8 divides by 256, rounding down.";
const CAMERA_CAPTION: &str =
    "Cosines are times 256; >> 8 divides by 256, rounding down. The last / 256 rounds to the nearest.";
const AXES: [char; 3] = ['x', 'y', 'z'];
/// The rotations in their order. Each has its axis, and then the two coordinates that it mixes.
const ROTATIONS: [[usize; 3]; 3] = [[2, 0, 1], [0, 1, 2], [1, 2, 0]];
/// In the original's view, the camera's units are this many to one of the scene's.
const ORIGINAL_CAMERA_UNITS: i64 = 64;

pub(super) fn draw(viewer: &Viewer, focus: &Focus, diagram: &mut Diagram) {
    let name = &viewer.model().tree.parts()[focus.part].name;
    diagram.spans([
        Span::styled(format!("Start at {} ", triple(focus.vertex.wide())), HEADING),
        format!("on {name}").into(),
    ]);

    let pose = focus.pose();
    let mut before = focus.vertex;
    for (rotation, after) in ROTATIONS.into_iter().zip(pose.angles.rotate_in_steps(focus.vertex)) {
        draw_rotation(rotation, pose.angles.0[rotation[0]], before, after, diagram);
        before = after;
    }
    let placed = focus.placed_vertex();
    diagram.line(Line::styled(format!("Add the part's origin, {}", triple(pose.origin.wide())), HEADING));
    diagram.line(format!(" = {}", triple(placed.wide())));

    let Some(trace) = viewer.drawn_projection(placed) else {
        diagram.caption(ORIGINAL_CAPTION);
        return diagram.line("The vertex is behind the eye.");
    };
    if has_original_units(&trace) {
        draw_original_projection(&trace, placed, diagram);
    } else {
        draw_camera_projection(&trace, viewer, diagram);
    }
}

fn draw_rotation([axis, u, v]: [usize; 3], angle: Angle, before: Point, after: Point, diagram: &mut Diagram) {
    let (cos, sin) = (angle.cos(), angle.sin());
    diagram.spans([
        Span::styled(format!("Turn {:3} deg about {}", angle.in_degrees(), AXES[axis]), HEADING),
        Span::styled(format!("  cos {cos}, sin {sin}"), QUIET),
    ]);
    let (before, after) = (before.wide(), after.wide());
    diagram.line(format!(" {} = ({}×{cos} + {}×{sin}) >> 8 = {}", AXES[u], before[u], before[v], after[u]));
    diagram.line(format!(" {} = ({}×{cos} - {}×{sin}) >> 8 = {}", AXES[v], before[v], before[u], after[v]));
}

/// Whether the numbers are the original's own, and so can be shown in the scene's units and in whole pixels.
fn has_original_units(trace: &ProjectionTrace) -> bool {
    let are_multiples = |numbers: &[i64], unit: i64| numbers.iter().all(|number| number % unit == 0);
    trace.is_original
        && are_multiples(&trace.in_camera, ORIGINAL_CAMERA_UNITS)
        && are_multiples(&[trace.focal_length, trace.centre].concat(), ProjectionTrace::SUBPIXELS)
}

fn draw_original_projection(trace: &ProjectionTrace, placed: Point, diagram: &mut Diagram) {
    diagram.caption(ORIGINAL_CAPTION);
    diagram.line(Line::styled("Divide by the depth, rounding toward zero", HEADING));
    let z = placed.wide()[2];
    let depth = trace.divisor / ORIGINAL_CAMERA_UNITS;
    diagram.line(format!(" depth = {z} + {} to the eye = {depth}", depth - z));
    draw_divisions(trace, ORIGINAL_CAMERA_UNITS, ProjectionTrace::SUBPIXELS, diagram);
    let [x, y] = trace.centre.map(|centre| centre / ProjectionTrace::SUBPIXELS);
    diagram.spans([format!(" + ({x}, {y}) ").into(), pixel(trace)]);
}

fn draw_camera_projection(trace: &ProjectionTrace, viewer: &Viewer, diagram: &mut Diagram) {
    let source = match viewer.view() {
        View::Amiga => "After the turns the numbers come from a camera that was moved; r resets it.",
        _ => "After the turns the numbers are the fitted camera's; v shows the original's.",
    };
    diagram.caption(&format!("{CAMERA_CAPTION} {source}"));
    let heading = if trace.is_original {
        "Camera: divide by depth, round toward zero"
    } else if viewer.projection() == Projection::Perspective {
        "Camera: divide by the depth, rounding down"
    } else {
        "Camera: scale, rounding down"
    };
    diagram.line(Line::styled(heading, HEADING));
    draw_divisions(trace, 1, 1, diagram);
    let [x, y] = trace.centre;
    diagram.spans([format!(" + ({x}, {y}), / {} ", ProjectionTrace::SUBPIXELS).into(), pixel(trace)]);
}

/// Lengths in space are shown in multiples of `space_unit`, and those on the screen in multiples of `screen_unit`.
fn draw_divisions(trace: &ProjectionTrace, space_unit: i64, screen_unit: i64, diagram: &mut Diagram) {
    let divisor = trace.divisor / space_unit;
    for (axis, name) in AXES[..2].iter().enumerate() {
        let coordinate = trace.in_camera[axis] / space_unit;
        let focal_length = trace.focal_length[axis] / screen_unit;
        diagram.spans([
            format!(" {name} = {coordinate}×{focal_length} / {divisor} ").into(),
            format!("= {}", trace.offset[axis] / screen_unit).into(),
        ]);
    }
}

fn pixel(trace: &ProjectionTrace) -> Span<'static> {
    Span::styled(format!("= pixel ({}, {})", trace.pixel.x, trace.pixel.y), HEADING)
}

fn triple([x, y, z]: [i64; 3]) -> String {
    format!("({x}, {y}, {z})")
}
