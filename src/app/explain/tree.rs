//! The page that lists the parts with their angles, and shows how a child's angles add to those of its parent.

use ratatui::text::Line;

use super::diagram::{Diagram, fit_to_width};
use super::focus::{Focus, own_angles};
use crate::math::Angles;
use crate::model::Row;
use crate::viewer::Viewer;
use crate::widget::frame_number::frame_number;
use crate::widget::style::{HEADING, QUIET, SELECTED};

const CAPTION: &str = "Each part hangs on its parent and has three angles of its own. A child's angles are simply added \
                       to its parent's angles, so it goes wherever the parent turns. Tab selects another part.";
/// The width of a group of three angles.
const ANGLES_WIDTH: usize = 12;
/// The gap between a part's own angles and its total angles.
const GROUP_GAP: usize = 1;
/// The rows of the worked sum under the list.
const SUM_ROWS: usize = 5;

pub(super) fn draw(viewer: &Viewer, focus: &Focus, diagram: &mut Diagram) {
    diagram.caption(CAPTION);
    let parts = viewer.model().tree.parts();
    let rows = viewer.model().tree.rows();
    let name_width = diagram.width().saturating_sub(2 * ANGLES_WIDTH + GROUP_GAP);
    let heading = |label: &str, own: &str, total: &str| {
        format!("{}{own:>ANGLES_WIDTH$} {total:>ANGLES_WIDTH$}", fit_to_width(label, name_width))
    };
    diagram.line(Line::styled(
        heading(&format!("frame {}", frame_number(viewer.model(), viewer.drawn_frame())), "own angles", "total"),
        HEADING,
    ));
    diagram.line(Line::styled(heading("in degrees", "x   y   z", "x   y   z"), QUIET));
    for index in diagram.visible_range(rows.len(), focus.row, SUM_ROWS) {
        let part = rows[index].part;
        let mark = if index == focus.row { ">" } else { " " };
        let name =
            fit_to_width(&format!("{mark}{}{}", branch(rows, index, name_width / 2), parts[part].name), name_width);
        let text = format!("{name}{} {}", degrees(own_angles(viewer, part)), degrees(focus.poses[part].angles));
        diagram.line(if index == focus.row { Line::styled(text, SELECTED) } else { text.into() });
    }

    let parent = rows[focus.row].parent.map(|row| rows[row].part);
    let parent_name = parent.map_or("no parent", |part| &parts[part].name);
    let parent_angles = parent.map_or(Angles::default(), |part| focus.poses[part].angles);
    let label_width = diagram.width().saturating_sub(ANGLES_WIDTH);
    let term = |label: String, angles: Angles| fit_to_width(&label, label_width) + &degrees(angles);
    diagram.blank();
    diagram.line(term(format!("  {parent_name}"), parent_angles));
    diagram.line(term(format!("+ {}", parts[focus.part].name), own_angles(viewer, focus.part)));
    diagram.line(Line::styled(format!("{:label_width$}{}", "", "─".repeat(ANGLES_WIDTH)), QUIET));
    diagram.line(Line::styled(term("= the sum, modulo 360".into(), focus.pose().angles), HEADING));
}

fn degrees(angles: Angles) -> String {
    angles.0.map(|angle| format!("{:4}", angle.in_degrees())).concat()
}

/// The lines that join a row to its ancestors, going up at most `max_depth` levels.
fn branch(rows: &[Row], index: usize, max_depth: usize) -> String {
    let has_later_sibling = |index: usize| {
        rows[index + 1..]
            .iter()
            .find(|row| row.depth <= rows[index].depth)
            .is_some_and(|row| row.depth == rows[index].depth)
    };
    let row_and_ancestors = std::iter::successors(Some(index), |&index| rows[index].parent);
    let mut symbols: Vec<char> = row_and_ancestors
        .take(rows[index].depth.min(max_depth))
        .map(|row| match (row == index, has_later_sibling(row)) {
            (true, true) => '├',
            (true, false) => '└',
            (false, true) => '│',
            (false, false) => ' ',
        })
        .collect();
    symbols.reverse();
    symbols.into_iter().collect()
}
