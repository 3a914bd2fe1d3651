//! The panel's rows for the position and orientation of the selected link.

use super::joints::Fixed;
use super::rows::Rows;
use crate::model::LinkPose;
use crate::widget::line_writer::width_of;
use crate::widget::style::QUIET;

pub(super) const ROWS: usize = 2;

pub(super) fn write(pose: LinkPose, rows: &mut Rows) {
    write_triple("xyz ", pose.position.map(|metres| Fixed(metres, 3)), " m", rows);
    write_triple("rpy ", pose.rpy.map(|radians| Fixed(radians.to_degrees(), 1)), " deg", rows);
}

/// The unit is left out if the row has no room for it.
fn write_triple(label: &str, [a, b, c]: [Fixed; 3], unit: &str, rows: &mut Rows) {
    rows.row(|line| {
        line.put_styled(label, QUIET);
        let width = width_of(format_args!("{a} {b} {c}"));
        let unit = if width + width_of(unit) <= line.rest.width { unit } else { "" };
        line.skip_to_last(width + width_of(unit));
        line.put_shortened(format_args!("{a} {b} {c}{unit}"), u16::MAX);
    });
}
