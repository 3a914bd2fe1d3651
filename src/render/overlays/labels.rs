//! Places short texts on a grid of character cells, so that none touches another, leaves the window or covers the
//! selected part.

use std::fmt::{Display, Write};

use glam::{DVec2, IVec2};

use super::font::draw_text;
use crate::amiga::{BitMap, Pen, Pixel, RastPort};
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

    /// The cell that contains a position in pixels. It may be outside the grid.
    fn cell_at(&self, position: DVec2) -> IVec2 {
        ((position - self.origin) / self.cell_size).floor().as_ivec2()
    }

    /// The position of `cell`, which must be in the grid, in a list that goes row by row.
    fn index_of(&self, cell: IVec2) -> usize {
        cell.y as usize * self.size.x as usize + cell.x as usize
    }

    /// Finds the first cell for a text of `length` characters, so that it is centred as near to the pixel `centre` as
    /// the window, the `placed` labels and the `avoided` cells allow. If every free place has an avoided cell, those
    /// are ignored, because covering a little of a part that fills the picture is better than losing the label.
    fn find_place(&self, centre: DVec2, length: i32, placed: &[Label], avoided: &[bool]) -> Option<IVec2> {
        let last = self.size - IVec2::new(length, 1);
        let centred = (centre - self.origin) / self.cell_size - DVec2::new(f64::from(length - 1) / 2.0, 0.0);
        let preferred = centred.floor().as_ivec2().min(last).max(IVec2::ZERO);
        let is_free = |&cell: &IVec2| {
            let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmple(last).all();
            is_inside && placed.iter().all(|label| label.is_clear_of(cell, length))
        };
        let distance = |cell: &IVec2| ((cell - preferred) * CELL_PROPORTIONS).as_dvec2().length_squared() as u64;
        let covers_avoided = |cell: IVec2| {
            let start = self.index_of(cell);
            avoided.get(start..start + length as usize).is_some_and(|cells| cells.contains(&true))
        };

        let nearest =
            cells_between(preferred - MAX_SHIFT, preferred + MAX_SHIFT).filter(is_free).min_by_key(distance)?;
        if !covers_avoided(nearest) {
            return Some(nearest);
        }
        // The part may be of any size, so the whole window is searched.
        let clear_places = cells_between(IVec2::ZERO, last).filter(is_free).filter(|&cell| !covers_avoided(cell));
        Some(clear_places.min_by_key(distance).unwrap_or(nearest))
    }
}

/// The cells of the rectangle from `first` to `last` inclusive, row by row.
fn cells_between(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |row| (first.x..=last.x).map(move |column| IVec2::new(column, row)))
}

/// The labels of one picture. Their memory is reused from frame to frame.
#[derive(Default)]
pub(crate) struct Labels {
    slots: [Label; MAX_LABELS],
    /// How many of the slots are in use.
    count: usize,
    /// Whether the text has been drawn into the bitmap, so that a widget need not show it.
    are_in_bitmap: bool,
    /// For each cell, row by row, whether labels should keep off it. It is empty if there is nothing to avoid.
    avoided: Vec<bool>,
}

impl Labels {
    /// The labels that a widget must show, each with a pixel in its first cell.
    pub fn for_cells(&self) -> impl Iterator<Item = (Pixel, &str)> {
        let count = if self.are_in_bitmap { 0 } else { self.count };
        self.slots[..count].iter().map(|label| (label.pixel, label.text.as_str()))
    }

    /// Removes the labels, and forgets what they had to avoid.
    pub(crate) fn clear(&mut self) {
        self.count = 0;
        self.avoided.clear();
    }

    /// Keeps the labels that are added from now on off the lit pixels of `mask`.
    pub(crate) fn avoid(&mut self, mask: &BitMap, viewport: Viewport) {
        let grid = CellGrid::new(viewport);
        self.avoided.resize(grid.size.x as usize * grid.size.y as usize, false);
        // A picture that the widget shrinks and centres is out of step with the terminal's cells by up to half a cell.
        let clearance = if viewport.shown_height.is_some() { grid.cell_size / 2.0 } else { DVec2::ZERO };
        for y in 0..usize::from(mask.height()) {
            for x in mask.lit_in_row(y) {
                let pixel = DVec2::new(x as f64, y as f64);
                let first = grid.cell_at(pixel - clearance).max(IVec2::ZERO);
                let last = grid.cell_at(pixel + clearance).min(grid.size - 1);
                for cell in cells_between(first, last) {
                    self.avoided[grid.index_of(cell)] = true;
                }
            }
        }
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
        let Some(cell) = grid.find_place(centre, length, placed, &self.avoided) else { return };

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
