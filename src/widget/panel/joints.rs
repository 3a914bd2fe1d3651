//! The panel's table of a robot's joints, with the value of each and a bar between its limits.

use std::fmt::{self, Display};

use super::rows::Rows;
use crate::model::{JointKind, RobotJoint};
use crate::viewer::Viewer;
use crate::widget::line_writer::{LineWriter, width_of};
use crate::widget::style::{HEADING, QUIET, SELECTED};

/// The width of a bar and its limits, where they share a row with the name and the value.
const GAUGE_WIDTH: u16 = 24;
/// From this width on, that leaves a dozen cells for the name. In a narrower panel the bar gets a row of its own.
const MIN_WIDTH_FOR_ONE_ROW: u16 = 50;
/// The room for a limit, such as `-180` or `0.025`. It is fixed so that the bars line up.
const LIMIT_WIDTH: usize = 5;

/// The number of rows that each joint takes in a panel of this width.
pub(super) fn rows_per_joint(width: u16) -> usize {
    if width >= MIN_WIDTH_FOR_ONE_ROW { 1 } else { 2 }
}

pub(super) fn write(viewer: &Viewer, hint: Option<impl Display>, rows: &mut Rows) {
    let joints = viewer.model().joints();
    let mut outside_count = 0;
    let mut first_outside = None;
    viewer.for_each_joint_value(0..joints.len(), |index, value| {
        if joints[index].is_outside_limits(value) {
            outside_count += 1;
            first_outside.get_or_insert(index);
        }
    });
    match outside_count {
        0 => rows.heading(format_args!("Joints: {}", joints.len()), hint),
        count => rows.heading(format_args!("Joints: {}, {count} past limits", joints.len()), hint),
    }

    let (selected, swept) = (viewer.selected_joint(), viewer.swept_joint());
    let height = rows_per_joint(rows.width());
    let extra_rows = rows.remaining() - rows.remaining() / height;
    let visible = rows.visible_range(joints.len(), selected.or(swept).or(first_outside), extra_rows);
    viewer.for_each_joint_value(visible, |index, value| {
        let reading = Reading { joint: &joints[index], value };
        rows.row(|line| {
            let is_selected = Some(index) == selected;
            if is_selected {
                line.style = SELECTED;
            }
            line.put(match (is_selected, Some(index) == swept) {
                (true, _) => ">",
                (false, true) => "*",
                (false, false) => " ",
            });
            reading.put_name_and_value(if height == 1 { GAUGE_WIDTH } else { 0 }, line);
            if height == 1 {
                reading.put_gauge(line);
            }
        });
        if height > 1 {
            rows.row(|line| reading.put_gauge(line));
        }
    });
}

/// A joint and its present value.
#[derive(Clone, Copy)]
struct Reading<'a> {
    joint: &'a RobotJoint,
    value: f64,
}

impl Reading<'_> {
    fn is_outside_limits(self) -> bool {
        self.joint.is_outside_limits(self.value)
    }

    /// Leaves `reserved` cells at the right.
    fn put_name_and_value(self, reserved: u16, line: &mut LineWriter) {
        let value_width = width_of(self) + reserved;
        line.put_name(self.joint.name(), line.rest.width.saturating_sub(value_width + 1));
        line.put(format_args!("{:1$}", "", line.rest.width.saturating_sub(value_width).into()));
        line.put_styled(self, if self.is_outside_limits() { HEADING } else { line.style });
    }

    /// Fills the rest of the row with the limits, and a bar between them that is marked at the value.
    fn put_gauge(self, line: &mut LineWriter) {
        let Some([low, high]) = self.joint.limits else {
            line.put_styled(format_args!("{:1$}no limits", "", LIMIT_WIDTH + 2), QUIET);
            return line.fill();
        };
        let [low_text, high_text] = [low, high].map(|value| Limit(Reading { value, ..self }));
        let padding = |limit: Limit| LIMIT_WIDTH.saturating_sub(width_of(limit).into());
        line.put_styled(format_args!(" {:1$}{low_text} ", "", padding(low_text)), QUIET);

        let cells = line.rest.width.saturating_sub(width_of(high_text).max(LIMIT_WIDTH as u16) + 1);
        let share = if high > low { (self.value - low) / (high - low) } else { f64::from(u8::from(self.value > high)) };
        let marked = (share.clamp(0.0, 1.0) * f64::from(cells.saturating_sub(1))).round() as u16;
        let mark = match self.is_outside_limits() {
            true if self.value < low => "<",
            true => ">",
            false => "●",
        };
        for cell in 0..cells {
            if cell == marked { line.put(mark) } else { line.put_styled("─", QUIET) }
        }
        line.put_styled(format_args!(" {high_text}"), QUIET);
        line.fill();
    }
}

impl Display for Reading<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = if self.is_outside_limits() { "! " } else { "" };
        match self.joint.kind() {
            JointKind::Prismatic => write!(f, "{mark}{} m", Fixed(self.value, 3)),
            JointKind::Revolute | JointKind::Continuous => write!(f, "{mark}{} deg", Fixed(self.value.to_degrees(), 1)),
        }
    }
}

/// One of a joint's limits, in the unit of its value but without naming it.
#[derive(Clone, Copy)]
struct Limit<'a>(Reading<'a>);

impl Display for Limit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Reading { joint, value } = self.0;
        if joint.kind() == JointKind::Prismatic { Fixed(value, 3).fmt(f) } else { Fixed(value.to_degrees(), 0).fmt(f) }
    }
}

/// A number with this many decimal places. It is never a negative zero, and a huge one is in scientific notation.
pub(super) struct Fixed(pub f64, pub usize);

impl Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// A larger number would crowd out the rest of its row.
        const MAX_PLAIN: f64 = 1e5;
        let Self(value, decimals) = *self;
        if value.abs() >= MAX_PLAIN {
            return write!(f, "{value:.0e}");
        }
        let scale = 10f64.powi(decimals as i32);
        write!(f, "{:.decimals$}", (value * scale).round() / scale + 0.0)
    }
}
