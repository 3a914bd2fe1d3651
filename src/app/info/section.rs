//! The part of a report that lists the loops of a cut.

use std::io::{self, Write};

use serde::Serialize;

use crate::math::Extent;
use crate::measure::{Loop, PosedGeometry, section_loops};
use crate::model::{AnimationTime, Model, PoseState};
use crate::render::Section;

/// Lengths keep this many digits of the model's size, and areas of their own. Single-precision vertices give no more.
const DIGITS: i32 = 7;

#[derive(Serialize)]
pub(super) struct SectionReport {
    axis: &'static str,
    at: f64,
    loops: Vec<LoopReport>,
}

#[derive(Serialize)]
struct LoopReport {
    closed: bool,
    hole: bool,
    center: [f64; 3],
    size: [f64; 3],
    perimeter: f64,
    area: f64,
    diameter: Option<f64>,
}

impl SectionReport {
    /// Cuts the model as it is posed at `time` with these joint values. `extent` is that of the same pose.
    pub fn new(model: &Model, section: Section, time: AnimationTime, joints: &[(usize, f64)], extent: Extent) -> Self {
        let mut pose_state = PoseState::at(model, time, joints);
        let geometry = PosedGeometry::new(&model.instances, &mut pose_state);
        let axis = section.axis as usize;
        let length = |value: f64| round_for_scale(value, extent.size().max_element());
        let exact_at = section.at.unwrap_or(extent.middle()[axis]);
        let at = section.at.unwrap_or(length(exact_at));
        let report = |found: &Loop| {
            let mut center = found.extent.middle().to_array().map(length);
            center[axis] = at;
            LoopReport {
                closed: found.line.is_closed(),
                hole: found.is_hole,
                center,
                size: found.extent.size().to_array().map(length),
                perimeter: length(found.perimeter()),
                area: round_for_scale(found.area(), found.area()),
                diameter: found.circle.map(|circle| length(2.0 * circle.radius)),
            }
        };
        let loops = section_loops(&geometry, section.axis, exact_at).iter().map(report).collect();
        Self { axis: section.axis.name(), at, loops }
    }

    /// Writes a row for the plane and one for each loop.
    pub fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { axis, at, loops } = self;
        let plural = if loops.len() == 1 { "" } else { "s" };
        writeln!(out, "{:<11}{axis} = {at}, {} loop{plural}", "section", loops.len())?;
        for LoopReport { closed, hole, center, size, perimeter, area, diameter } in loops {
            let label = match (closed, hole) {
                (false, _) => "open chain",
                (true, false) => "outline",
                (true, true) => "hole",
            };
            let shape = match diameter {
                Some(diameter) => format!("diameter {diameter}"),
                None => format!("size {} x {} x {}", size[0], size[1], size[2]),
            };
            let measures =
                if *closed { format!("perimeter {perimeter}, area {area}") } else { format!("length {perimeter}") };
            writeln!(out, "{label:<11}centre {center:?}, {shape}, {measures}")?;
        }
        Ok(())
    }
}

/// Rounds to the decimal place of the last reliable digit of `scale`.
fn round_for_scale(value: f64, scale: f64) -> f64 {
    let steps_per_unit = 10f64.powf(f64::from(DIGITS) - scale.log10().ceil());
    let rounded = (value * steps_per_unit).round() / steps_per_unit;
    // Adding zero turns -0.0 into 0.0.
    if rounded.is_finite() { rounded + 0.0 } else { value }
}
