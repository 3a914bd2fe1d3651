//! The page that follows one vertex to its pixel, in whole numbers.

use ratatui::text::{Line, Span};

use super::diagram::Diagram;
use super::focus::Focus;
use crate::math::{Angle, Point};
use crate::render::ProjectionTrace;
use crate::viewer::Viewer;
use crate::widget::style::{HEADING, QUIET};

const CAPTION: &str = "There are no fractions: cosines come from a table, times 256, and >> 8 divides by 256 again. \
                       Dividing by the depth makes far things small.";
const AXES: [char; 3] = ['x', 'y', 'z'];
/// The rotations in their order. Each has its axis, and then the two coordinates that it mixes.
const ROTATIONS: [[usize; 3]; 3] = [[2, 0, 1], [0, 1, 2], [1, 2, 0]];
/// In the original's view, the camera's units are this many to one of the scene's.
const ORIGINAL_CAMERA_UNITS: i64 = 64;

pub(super) fn draw(viewer: &Viewer, focus: &Focus, diagram: &mut Diagram) {
    diagram.caption(CAPTION);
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

    match viewer.drawn_projection(placed) {
        Some(trace) => draw_projection(&trace, diagram),
        None => diagram.line("The vertex is behind the eye."),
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

fn draw_projection(trace: &ProjectionTrace, diagram: &mut Diagram) {
    // Where the numbers are the original's own, they are shown in its units and in whole pixels.
    let is_whole = |numbers: &[i64], unit: i64| numbers.iter().all(|number| number % unit == 0);
    let is_classic = trace.is_original
        && is_whole(&trace.in_camera, ORIGINAL_CAMERA_UNITS)
        && is_whole(&[trace.focal_length, trace.centre].concat(), ProjectionTrace::SUBPIXELS);
    let (space_unit, screen_unit) =
        if is_classic { (ORIGINAL_CAMERA_UNITS, ProjectionTrace::SUBPIXELS) } else { (1, 1) };
    let in_camera = trace.in_camera.map(|coordinate| coordinate / space_unit);
    let offset = trace.offset.map(|offset| offset / screen_unit);
    let centre = trace.centre.map(|centre| centre / screen_unit);

    let heading = if is_classic {
        "Move to the eye, and divide by the depth"
    } else {
        "Apply the camera, and divide by the depth"
    };
    diagram.line(Line::styled(heading, HEADING));
    for axis in 0..2 {
        let focal_length = trace.focal_length[axis] / screen_unit;
        let divisor = trace.divisor / space_unit;
        diagram.line(format!(" {} = {}×{focal_length} / {divisor} = {}", AXES[axis], in_camera[axis], offset[axis]));
    }
    let to_pixels = if is_classic { String::new() } else { format!(", / {}", ProjectionTrace::SUBPIXELS) };
    diagram.spans([
        format!(" + ({}, {}){to_pixels} = ", centre[0], centre[1]).into(),
        Span::styled(format!("pixel ({}, {})", trace.pixel.x, trace.pixel.y), HEADING),
    ]);
}

fn triple([x, y, z]: [i64; 3]) -> String {
    format!("({x}, {y}, {z})")
}
