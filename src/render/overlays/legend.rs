//! Draws the legend of a fill, in the last row of the picture.

use std::fmt::{self, Display};

use glam::IVec2;

use super::labels::{CellGrid, Labels};
use crate::amiga::{Pen, RastPort};
use crate::mesh::Value;
use crate::render::color_layer::{ColorLayer, Rgb12, Role};
use crate::render::color_map::{ColorMap, Ramp};
use crate::render::params::Viewport;
use crate::render::subject::coloring::Coloring;
use crate::text::RoundedInRange;

/// The limits of the ramp's length, in cells. The name is shortened to leave room for the least.
const MIN_RAMP_LENGTH: i32 = 4;
const MAX_RAMP_LENGTH: i32 = 24;
/// A longer name of a class is cut, so that several fit.
const MAX_CLASS_NAME_LENGTH: usize = 18;
/// These cells are kept for the count of the classes that do not fit, such as `+12`.
const REMAINDER_LENGTH: i32 = 4;
/// A lower picture has no row to spare.
const MIN_ROWS: i32 = 3;

pub(crate) fn draw(
    coloring: &Coloring,
    viewport: Viewport,
    labels: &mut Labels,
    colors: &mut ColorLayer,
    port: &mut RastPort,
) {
    let grid = CellGrid::new(viewport);
    if !coloring.has_legend() || grid.size.y < MIN_ROWS {
        return;
    }
    let mut row = Row { cursor: IVec2::new(0, grid.size.y - 1), grid, viewport, labels, colors, port };
    row.erase();
    match &coloring.map {
        ColorMap::Rgb => {}
        ColorMap::Ramp(ramp) => row.ramp(&coloring.title, ramp, coloring.verdict.as_deref()),
        map @ ColorMap::Classes { classes, labels } => row.classes(&coloring.title, map, labels, classes.len()),
    }
}

/// Writes items from left to right, with a space before each.
struct Row<'a, 'port> {
    cursor: IVec2,
    grid: CellGrid,
    viewport: Viewport,
    labels: &'a mut Labels,
    colors: &'a mut ColorLayer,
    port: &'a mut RastPort<'port>,
}

impl Row<'_, '_> {
    fn ramp(&mut self, title: &str, ramp: &Ramp, verdict: Option<&str>) {
        let Ramp { range, whole_range, unit, .. } = *ramp;
        let end = |mark, number, unit| End { mark, number: RoundedInRange { number, width: range.width() }, unit };
        let low = end(if whole_range.low < range.low { "< " } else { "" }, range.low, None);
        let high = end(if whole_range.high > range.high { "> " } else { "" }, range.high, unit);
        let verdict_length = verdict.map_or(0, |verdict| self.length_of(verdict) + 2);
        let high_length = self.length_of(&high) + verdict_length;
        let ends_length = self.length_of(&low) + high_length;
        // The title and the three items after it each need a space.
        let title_length = (self.free_cells() - ends_length - MIN_RAMP_LENGTH - 4).max(0) as usize;
        self.text(format_args!("{title:.title_length$}"));
        self.text(&low);
        let length = (self.free_cells() - high_length - 2).clamp(1, MAX_RAMP_LENGTH);
        self.swatch(length, |place| Ramp::color_at(if range.low == range.high { 0.0 } else { place }));
        self.text(&high);
        if let Some(verdict) = verdict {
            self.text(format_args!(" {verdict}"));
        }
    }

    fn classes(&mut self, title: &str, map: &ColorMap, labels: &[(f32, String)], class_count: usize) {
        let title_length = (self.free_cells() / 2) as usize;
        self.text(format_args!("{title:.title_length$}"));
        let mut unlisted = class_count;
        for (value, label) in labels {
            // A swatch takes one cell, and it and the label each need a space.
            let length = self.length_of(format_args!("{label:.MAX_CLASS_NAME_LENGTH$}")) + 3;
            if length + if unlisted > 1 { REMAINDER_LENGTH } else { 0 } > self.free_cells() {
                break;
            }
            self.swatch(1, |_| map.color(Value::of_number(*value)));
            self.text(format_args!("{label:.MAX_CLASS_NAME_LENGTH$}"));
            unlisted -= 1;
        }
        if unlisted > 0 {
            self.text(format_args!("+{unlisted}"));
        }
    }

    fn free_cells(&self) -> i32 {
        self.grid.size.x - self.cursor.x
    }

    fn length_of(&mut self, text: impl Display) -> i32 {
        self.labels.prepare(text, Role::Legend)
    }

    /// Leaves the text out unless all of it fits, because part of a number is another number.
    fn text(&mut self, text: impl Display) {
        let length = self.length_of(text);
        if 0 < length && length < self.free_cells() {
            self.labels.place(self.cursor + IVec2::X, self.viewport, self.port);
            self.cursor.x += 1 + length;
        }
    }

    /// Fills `length` cells. `color` is given a place from 0 at the left to 1 at the right.
    fn swatch(&mut self, length: i32, color: impl Fn(f32) -> [u8; 3]) {
        if length >= self.free_cells() {
            return;
        }
        let first = self.cursor + IVec2::X;
        let left = self.grid.corner_of(first).x;
        let width = self.grid.corner_of(first + IVec2::X * length).x - left;
        for pixel in self.grid.pixels_of(first, length) {
            let place = (pixel.x - left) as f32 / (width - 1).max(1) as f32;
            self.set_fill(pixel, Some(Rgb12::nearest(color(place))));
        }
        self.cursor.x += 1 + length;
    }

    /// Clears the row, and what is left of the window below it.
    fn erase(&mut self) {
        let window = self.viewport.window;
        self.port.set_pen(Pen::Background);
        for y in self.grid.corner_of(self.cursor).y..window.bottom() {
            for x in window.left.into()..window.right() {
                self.port.write_pixel((x, y));
                self.set_fill(IVec2::new(x, y), None);
            }
        }
        self.port.set_pen(Pen::Foreground);
    }

    fn set_fill(&mut self, pixel: IVec2, color: Option<Rgb12>) {
        if self.viewport.window.contains((pixel.x, pixel.y).into()) {
            self.colors.fill[pixel.y as usize * self.colors.width + pixel.x as usize] = color;
        }
    }
}

/// The number at one end of a ramp. The mark says that some values lie beyond it.
struct End {
    mark: &'static str,
    number: RoundedInRange,
    unit: Option<&'static str>,
}

impl Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.mark, self.number)?;
        self.unit.map_or(Ok(()), |unit| write!(f, " {unit}"))
    }
}
