//! Places short texts on a grid of character cells, so that none touches another or leaves the window.

use std::fmt::{Display, Write};

use glam::{DVec2, IVec2};

use super::font::draw_text;
use crate::amiga::{Pen, Pixel, RastPort};
use crate::render::params::{TextMode, Viewport};

/// There is a dimension and a letter for each of the three axes.
const MAX_LABELS: usize = 6;
/// Each label reserves more bytes than a dimension needs, so that later frames do not allocate.
const TEXT_CAPACITY: usize = 32;
/// How many columns and rows a label may move to avoid another. From further away it would not seem to belong to its
/// line.
const MAX_SHIFT: IVec2 = IVec2::new(16, 4);
/// A cell is about twice as high as it is wide, so a move of one row counts as two columns.
const CELL_PROPORTIONS: IVec2 = IVec2::new(1, 2);

#[derive(Default)]
struct Label {
    /// The column and row of its first character, counted from the window's top left corner.
    cell: IVec2,
    /// The pixel in the middle of that cell.
    pixel: Pixel,
    text: String,
}

impl Label {
    /// Whether a text of `length` characters at `cell` would be on another row, or at least one space away.
    fn is_clear_of(&self, cell: IVec2, length: i32) -> bool {
        self.cell.y != cell.y || cell.x > self.cell.x + self.text.len() as i32 || self.cell.x > cell.x + length
    }
}

/// The character cells that fit in a window.
struct CellGrid {
    /// The window's top left pixel.
    origin: DVec2,
    /// The size of a cell in pixels.
    cell_size: DVec2,
    /// The number of whole columns and rows.
    size: IVec2,
}

impl CellGrid {
    fn new(viewport: Viewport) -> Self {
        let window = viewport.window;
        let cell_size = viewport.text_mode.cell();
        Self {
            origin: DVec2::new(window.left.into(), window.top.into()),
            cell_size,
            size: (DVec2::new(window.width.into(), window.height.into()) / cell_size).as_ivec2(),
        }
    }

    /// The top left pixel of `cell`.
    fn corner_of(&self, cell: IVec2) -> IVec2 {
        (self.origin + cell.as_dvec2() * self.cell_size).ceil().as_ivec2()
    }

    /// Finds the first cell for a text of `length` characters, so that it is centred as near to the pixel `centre` as
    /// the window and the `placed` labels allow.
    fn find_place(&self, centre: DVec2, length: i32, placed: &[Label]) -> Option<IVec2> {
        let last = self.size - IVec2::new(length, 1);
        let centred = (centre - self.origin) / self.cell_size - DVec2::new(f64::from(length - 1) / 2.0, 0.0);
        let preferred = centred.floor().as_ivec2().min(last).max(IVec2::ZERO);
        let is_free = |&cell: &IVec2| {
            let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmple(last).all();
            is_inside && placed.iter().all(|label| label.is_clear_of(cell, length))
        };
        (-MAX_SHIFT.y..=MAX_SHIFT.y)
            .flat_map(|down| (-MAX_SHIFT.x..=MAX_SHIFT.x).map(move |right| preferred + IVec2::new(right, down)))
            .filter(is_free)
            .min_by_key(|cell| ((cell - preferred) * CELL_PROPORTIONS).length_squared())
    }
}

/// The labels of one picture. Their memory is reused from frame to frame.
#[derive(Default)]
pub(crate) struct Labels {
    slots: [Label; MAX_LABELS],
    /// How many of the slots are in use.
    count: usize,
    /// Whether the text has been drawn into the bitmap, so that a widget need not show it.
    are_in_bitmap: bool,
}

impl Labels {
    /// The labels that a widget must show, each with a pixel in its first cell.
    pub fn for_cells(&self) -> impl Iterator<Item = (Pixel, &str)> {
        let count = if self.are_in_bitmap { 0 } else { self.count };
        self.slots[..count].iter().map(|label| (label.pixel, label.text.as_str()))
    }

    pub(crate) fn clear(&mut self) {
        self.count = 0;
    }

    /// Puts ASCII `text` in the free place nearest to `centre`, if there is one, and clears the picture under it.
    pub(crate) fn add(&mut self, text: impl Display, centre: DVec2, viewport: Viewport, port: &mut RastPort) {
        let (placed, [label, ..]) = self.slots.split_at_mut(self.count) else { return };
        label.text.clear();
        label.text.reserve(TEXT_CAPACITY);
        // Writing to a string cannot fail.
        let _ = write!(label.text, "{text}");
        let length = label.text.len() as i32;
        let grid = CellGrid::new(viewport);
        let Some(cell) = grid.find_place(centre, length, placed) else { return };

        let start = grid.corner_of(cell);
        let end = grid.corner_of(cell + IVec2::new(length, 1));
        let middle = start + (grid.cell_size / 2.0).as_ivec2();
        label.cell = cell;
        label.pixel = Pixel { x: middle.x, y: middle.y };
        port.set_pen(Pen::Background);
        for y in start.y..end.y {
            for x in start.x..end.x {
                port.write_pixel((x, y));
            }
        }
        port.set_pen(Pen::Foreground);
        self.are_in_bitmap = matches!(viewport.text_mode, TextMode::Drawn(_));
        if let TextMode::Drawn(scale) = viewport.text_mode {
            draw_text(&label.text, start, scale, port);
        }
        self.count += 1;
    }
}
