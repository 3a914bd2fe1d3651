//! A section: the lines along which a plane cuts the faces, and the material that they enclose.
//!
//! The lens cuts the triangles. Their cut sides join into loops, which are filled row by row as the blitter filled areas.

use glam::{DVec3, DVec4};

use super::depth::{Grid, MARGIN, Samples};
use super::framing::rotation;
use super::lens::{SUBPIXEL_BITS, SUBPIXELS, WideSpot, crossing};
use super::strokes::draw_where;
use super::{Camera, Frame, Subject};
use crate::amiga::{Pixel, RastPort};
use crate::mesh::Closure;
use crate::model::Axis;

/// The plane is moved this share of the radius into what stays, so that a face that lies in it is not cut to shreds.
const NUDGE: f64 = 2e-5;
/// In pixels.
const HATCH_SPACING: i32 = 4;

/// A plane that cuts the model. What is on the side of the starting camera is taken away.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Section {
    /// The axis that it is square to.
    pub axis: Axis,
    /// Its coordinate in the model's units, or else the middle.
    pub at: Option<f64>,
}

impl Section {
    /// Through the middle.
    pub fn new(axis: Axis) -> Self {
        Self { axis, at: None }
    }

    pub(crate) fn coordinate(self, subject: &Subject) -> f64 {
        self.at.filter(|at| at.is_finite()).unwrap_or_else(|| subject.framed_extent().middle()[self.axis as usize])
    }

    /// Positive on the side of `home`.
    pub(super) fn plane(self, subject: &Subject, home: Camera) -> DVec4 {
        let axis = DVec3::AXES[self.axis as usize];
        let away = (rotation(home, DVec3::Z) * subject.bounds.centring.transform_vector3(axis)).z;
        let side = if away > 1e-6 { -1.0 } else { 1.0 };
        (axis * side).extend(NUDGE * subject.bounds.radius - side * self.coordinate(subject))
    }
}

/// Where a cut line passes a row of samples.
struct Crossing {
    row: i32,
    x: i64,
    nearness: i64,
    /// 1 if it runs down the screen, and else -1.
    winding: i32,
}

#[derive(Default)]
pub(super) struct Cuts {
    lines: Vec<[WideSpot; 2]>,
    /// Those of the present mesh.
    crossings: Vec<Crossing>,
    /// Where one of its loops first went behind the eye.
    anchor: Option<WideSpot>,
}

impl Cuts {
    pub fn clear(&mut self) {
        self.lines.clear();
    }

    /// `were_cut` says which of its ends are on the near plane.
    pub fn add(&mut self, grid: Grid, (ends, were_cut): ([WideSpot; 2], [bool; 2])) {
        if self.lines.capacity() == 0 {
            self.lines.reserve(1 << 12);
            self.crossings.reserve(1 << 12);
        }
        self.lines.push(ends);
        self.add_crossings(grid, ends);
        // A loop is closed along the near plane.
        for end in (0..2).filter(|&end| were_cut[end]) {
            let anchor = *self.anchor.get_or_insert(ends[end]);
            self.add_crossings(grid, if end == 0 { [anchor, ends[0]] } else { [ends[1], anchor] });
        }
    }

    fn add_crossings(&mut self, grid: Grid, [from, to]: [WideSpot; 2]) {
        let row_from = |y: i64| {
            ((y + SUBPIXELS - 1) >> SUBPIXEL_BITS)
                .clamp(grid.corner.y.into(), i64::from(grid.corner.y) + grid.height as i64)
        };
        let (winding, top, bottom) = if from.0[1] < to.0[1] { (1, from, to) } else { (-1, to, from) };
        self.crossings.extend((row_from(top.0[1])..row_from(bottom.0[1])).map(|row| {
            let [x, _, nearness] = crossing(top.0, bottom.0, 1, row * SUBPIXELS);
            Crossing { row: row as i32 - grid.corner.y, x, nearness, winding }
        }));
    }

    /// Ends a mesh, and fills what its loops enclose. Shells that overlap are one material, if the winding tells.
    pub fn cap(&mut self, closure: Closure, grid: Grid, samples: &mut Samples) {
        let crossings = if closure == Closure::Open { &mut [][..] } else { &mut self.crossings };
        crossings.sort_unstable_by_key(|crossing| (crossing.row, crossing.x));
        let column_from =
            |x: i64| (((x + SUBPIXELS - 1) >> SUBPIXEL_BITS) - i64::from(grid.corner.x)).clamp(0, grid.width as i64);
        for row in crossings.chunk_by(|a, b| a.row == b.row) {
            let mut winding = 0;
            for (left, right) in row.iter().zip(&row[1..]) {
                winding += left.winding;
                if if closure == Closure::Wound { winding == 0 } else { winding % 2 == 0 } {
                    continue;
                }
                for column in column_from(left.x)..column_from(right.x) {
                    let along = i128::from((column + i64::from(grid.corner.x)) * SUBPIXELS - left.x);
                    let rise = along * i128::from(right.nearness - left.nearness) / i128::from(right.x - left.x);
                    samples.add_cap(
                        left.row as usize * grid.width + column as usize,
                        (left.nearness + rise as i64) as i32,
                    );
                }
            }
        }
        self.crossings.clear();
        self.anchor = None;
    }

    pub fn draw_lines(&self, frame: &Frame, port: &mut RastPort) {
        // From the side that is cut away, nothing can be in front of them.
        let surface = frame.surface.as_ref().filter(|_| frame.hides() && !frame.optics.faces_section());
        for &[from, to] in &self.lines {
            draw_where(from, to, |spot| surface.is_none_or(|surface| surface.shows(spot)), port);
        }
    }
}

pub(super) fn draw_hatching(frame: &Frame, port: &mut RastPort) {
    let Some(surface) = frame.surface.as_ref().filter(|_| frame.optics.section.is_some()) else { return };
    let grid = surface.grid;
    for row in MARGIN as usize..grid.height - MARGIN as usize {
        let first = (-(grid.corner.x + grid.corner.y + row as i32)).rem_euclid(HATCH_SPACING) as usize;
        for column in (first..grid.width)
            .step_by(HATCH_SPACING as usize)
            .filter(|column| surface.is_cap(row * grid.width + column))
        {
            port.write_pixel(Pixel { x: grid.corner.x + column as i32, y: grid.corner.y + row as i32 });
        }
    }
}
