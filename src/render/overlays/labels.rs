//! Places short texts on a grid of character cells, so that none touches another, leaves the window or covers the
//! selected part.

use std::fmt::{Display, Write};

use glam::{DVec2, IVec2};

use super::font::draw_text;
use crate::amiga::{BitMap, Pen, Pixel, RastPort};
use crate::render::color_layer::Role;
use crate::render::params::{TextMode, Viewport};

/// Each label reserves more bytes than a dimension needs, so that later frames do not allocate.
const TEXT_CAPACITY: usize = 32;
/// How many columns and rows a label may move to avoid another. From further away it would not seem to belong to its
/// line.
const MAX_SHIFT: IVec2 = IVec2::new(16, 4);
/// A cell is about twice as high as it is wide, so a move of one row counts as two columns.
const CELL_PROPORTIONS: IVec2 = IVec2::new(1, 2);

pub(crate) struct Label {
    /// The column and row of its first character, counted from the window's top left corner.
    cell: IVec2,
    /// The pixel in the middle of that cell.
    pub pixel: Pixel,
    pub text: String,
    pub role: Role,
}

impl Label {
    /// The number of characters.
    pub fn length(&self) -> i32 {
        self.text.chars().count() as i32
    }

    /// Whether a text of `length` characters at `cell` would be on another row, or at least one space away.
    fn is_clear_of(&self, cell: IVec2, length: i32) -> bool {
        self.cell.y != cell.y || cell.x > self.cell.x + self.length() || self.cell.x > cell.x + length
    }
}

/// The character cells that fit in a window.
pub(super) struct CellGrid {
    /// The window's top left pixel.
    origin: DVec2,
    /// The size of a cell in pixels.
    cell_size: DVec2,
    /// The number of whole columns and rows.
    pub size: IVec2,
}

impl CellGrid {
    pub fn new(viewport: Viewport) -> Self {
        let window = viewport.window;
        let cell_size = viewport.text_mode.cell();
        Self {
            origin: DVec2::new(window.left.into(), window.top.into()),
            cell_size,
            size: (DVec2::new(window.width.into(), window.height.into()) / cell_size).as_ivec2(),
        }
    }

    /// The top left pixel of `cell`.
    pub fn corner_of(&self, cell: IVec2) -> IVec2 {
        (self.origin + cell.as_dvec2() * self.cell_size).ceil().as_ivec2()
    }

    /// The pixels of `length` cells from `cell` on.
    pub fn pixels_of(&self, cell: IVec2, length: i32) -> impl Iterator<Item = IVec2> + use<> {
        cells_between(self.corner_of(cell), self.corner_of(cell + IVec2::new(length, 1)) - 1)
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
    slots: Vec<Label>,
    /// How many of the slots are in use.
    count: usize,
    /// Whether the text has been drawn into the bitmap, so that a widget need not show it.
    are_in_bitmap: bool,
    /// For each cell, row by row, whether labels should keep off it. It is empty if there is nothing to avoid.
    avoided: Vec<bool>,
    /// Whether the last row is kept for the legend.
    has_legend: bool,
}

impl Labels {
    /// The labels that a widget must show.
    pub fn for_cells(&self) -> &[Label] {
        if self.are_in_bitmap { &[] } else { &self.slots[..self.count] }
    }

    /// Removes the labels, and forgets what they had to avoid.
    pub(crate) fn clear(&mut self, has_legend: bool) {
        self.count = 0;
        self.avoided.clear();
        self.has_legend = has_legend;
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

    /// Puts `text` in the free place nearest to `centre`, if there is one, and clears the picture under it.
    pub(crate) fn add(
        &mut self,
        text: impl Display,
        role: Role,
        centre: DVec2,
        viewport: Viewport,
        port: &mut RastPort,
    ) {
        let length = self.prepare(text, role);
        let mut grid = CellGrid::new(viewport);
        grid.size.y -= i32::from(self.has_legend);
        if let Some(cell) = grid.find_place(centre, length, &self.slots[..self.count], &self.avoided) {
            self.place(cell, viewport, port);
        }
    }

    /// Writes the text of the next label, and returns its length. The label shows only if it is then placed.
    pub(super) fn prepare(&mut self, text: impl Display, role: Role) -> i32 {
        if self.slots.len() == self.count {
            let text = String::with_capacity(TEXT_CAPACITY);
            self.slots.push(Label { cell: IVec2::ZERO, pixel: Pixel::default(), text, role });
        }
        let label = &mut self.slots[self.count];
        label.role = role;
        label.text.clear();
        // Writing to a string cannot fail.
        let _ = write!(label.text, "{text}");
        label.length()
    }

    /// Shows the prepared label from `cell` on, and clears the picture under it.
    pub(super) fn place(&mut self, cell: IVec2, viewport: Viewport, port: &mut RastPort) {
        let label = &mut self.slots[self.count];
        let grid = CellGrid::new(viewport);
        let start = grid.corner_of(cell);
        let middle = start + (grid.cell_size / 2.0).as_ivec2();
        label.cell = cell;
        label.pixel = Pixel { x: middle.x, y: middle.y };
        port.set_pen(Pen::Background);
        for pixel in grid.pixels_of(cell, label.length()) {
            port.write_pixel((pixel.x, pixel.y));
        }
        port.set_pen(Pen::Foreground);
        self.are_in_bitmap = matches!(viewport.text_mode, TextMode::Drawn(_));
        if let TextMode::Drawn(scale) = viewport.text_mode {
            // The font has few small letters, which are enough for a dimension but not for a name.
            if label.role == Role::Legend {
                label.text.make_ascii_uppercase();
            }
            label.role.apply_to(port);
            draw_text(&label.text, start, scale, port);
        }
        self.count += 1;
    }
}
