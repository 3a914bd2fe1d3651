//! Shows a bitmap as text cells, in a ratatui widget.
//!
//! Pixels of the bitmap map to dots, and a cell's character shows a small grid of dots, such as 2 by 4 in Braille.

mod color;

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::widgets::Widget;

use crate::amiga::{BitMap, Copper, Pixel, Window};
use crate::render::ColorLayer;
use crate::viewer::{Glyphs, ascii_tone};

/// A row is converted in batches of this many cells, so that their dot patterns fit in an array on the stack. One batch
/// covers the width of most terminals.
const CELLS_PER_BATCH: usize = 256;

/// Shows a rectangle of a [`BitMap`] in the middle of an area.
///
/// Each pixel becomes one dot if the rectangle fits, and otherwise the picture is scaled down. Scaling keeps the aspect
/// ratio, and a dot is lit if any of its pixels is, so no line is lost. Cells without a lit dot keep their symbol.
///
/// ```
/// use ratatui::{buffer::Buffer, layout::Rect, widgets::Widget};
/// use wirebird::BitMapWidget;
/// use wirebird::amiga::{BitMap, RastPort};
///
/// let mut bitmap = BitMap::new(4, 4);
/// RastPort::new(&mut bitmap).draw((3, 3));
/// let mut buffer = Buffer::empty(Rect::new(0, 0, 2, 1));
/// BitMapWidget::new(&bitmap).render(buffer.area, &mut buffer);
/// assert_eq!(buffer, Buffer::with_lines(["⠑⢄"]));
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct BitMapWidget<'a> {
    bitmap: &'a BitMap,
    window: Window,
    glyphs: Glyphs,
    style: Style,
    copper: Option<&'a Copper>,
    square_pixels: bool,
    is_dithered: bool,
}

impl<'a> BitMapWidget<'a> {
    /// Creates a widget that shows the whole of `bitmap` in Braille.
    pub fn new(bitmap: &'a BitMap) -> Self {
        Self {
            bitmap,
            window: bitmap.window(),
            glyphs: Glyphs::default(),
            style: Style::new(),
            copper: None,
            square_pixels: true,
            is_dithered: false,
        }
    }

    /// Shows only this part of the bitmap.
    pub fn window(self, window: Window) -> Self {
        Self { window: window.intersection(self.bitmap.window()), ..self }
    }

    /// Draws with these characters.
    pub fn glyphs(self, glyphs: Glyphs) -> Self {
        Self { glyphs, ..self }
    }

    /// Sets the style. Its foreground colours the dots, and its background and modifiers apply to the whole area.
    pub fn style(self, style: impl Into<Style>) -> Self {
        Self { style: style.into(), ..self }
    }

    /// Colours the dots row by row, in place of the style's foreground.
    pub fn copper(self, copper: Option<&'a Copper>) -> Self {
        Self { copper, ..self }
    }

    /// Marks the picture as dithered, so that ASCII glyphs show its brightness and not the direction of its lines.
    pub(super) fn dithered(self, is_dithered: bool) -> Self {
        Self { is_dithered, ..self }
    }

    /// Turns off aspect correction, for a picture that was drawn for the shape of the glyphs' dots.
    pub(crate) fn dot_shaped_pixels(self) -> Self {
        Self { square_pixels: false, ..self }
    }

    /// Computes how the window's columns and rows map to the cells of `area`.
    fn layout(&self, area: Rect) -> CellLayout {
        let (dots_across, dots_down) = self.glyphs.dots_per_cell();
        let aspect = if self.square_pixels { self.glyphs.dot_aspect() } else { 1.0 };
        // These sizes are in dots.
        let width = f64::from(self.window.width);
        let height = f64::from(self.window.height) / aspect;
        let available_width = f64::from(area.width) * f64::from(dots_across);
        let available_height = f64::from(area.height) * f64::from(dots_down);
        let scale = (available_width / width).min(available_height / height).min(1.0);
        CellLayout {
            across: AxisMapping::centered(self.window.width, width * scale, dots_across, area.x, area.width),
            down: AxisMapping::centered(self.window.height, height * scale, dots_down, area.y, area.height),
        }
    }

    /// Returns the cell of `area` that shows `pixel`, if any does.
    pub(super) fn cell_of(&self, pixel: Pixel, area: Rect) -> Option<Position> {
        if !self.window.contains(pixel) || area.is_empty() {
            return None;
        }
        let CellLayout { across, down } = self.layout(area);
        let column = across.cell(pixel.x as usize - usize::from(self.window.left));
        let row = down.cell(pixel.y as usize - usize::from(self.window.top));
        Some(Position::new(column, row))
    }

    /// Sets the window without clipping it to the bitmap. This is for locating cells in a picture that has not been
    /// drawn yet, whose bitmap may have another size.
    pub(super) fn with_unclipped_window(self, window: Window) -> Self {
        Self { window, ..self }
    }

    /// Fills `patterns` for some cells of one row. Bit x + 2y of a cell's pattern is set if its dot (x, y) is lit.
    ///
    /// The bitmap is read 64 pixels at a time and only set bits are visited, because most of a line drawing is blank.
    fn collect_patterns(
        &self,
        CellLayout { across, down }: &CellLayout,
        columns: Range<usize>,
        row: usize,
        patterns: &mut [u8],
    ) {
        let left = usize::from(self.window.left);
        let pixels = left + across.first_pixel(columns.start)..left + across.first_pixel(columns.end);
        for y in down.first_pixel(row)..down.first_pixel(row + 1) {
            let row_bit = 2 * (down.dot(y) - row * down.dots_per_cell);
            let bytes = &self.bitmap.row(usize::from(self.window.top) + y)[..pixels.end.div_ceil(8)];
            for (index, word) in (pixels.start / 64..).zip(bytes[pixels.start / 64 * 8..].chunks(8)) {
                let mut remaining_bits = match word.first_chunk() {
                    Some(&whole) => u64::from_be_bytes(whole),
                    None => word.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte)) << (64 - 8 * word.len()),
                };
                while remaining_bits != 0 {
                    let x = index * 64 + 63 - remaining_bits.trailing_zeros() as usize;
                    remaining_bits &= remaining_bits - 1;
                    if pixels.contains(&x) {
                        let dot = across.dot(x - left);
                        // A cell is one or two dots wide, so this is both the shift that divides by its width and
                        // the mask that gives the remainder.
                        let shift = across.dots_per_cell - 1;
                        patterns[(dot >> shift) - columns.start] |= 1 << (row_bit + (dot & shift));
                    }
                }
            }
        }
    }
}

struct CellLayout {
    across: AxisMapping,
    down: AxisMapping,
}

/// One axis of the mapping from pixels to dots and cells. The counts are those of the whole picture along that axis.
struct AxisMapping {
    pixels: usize,
    dots: usize,
    dots_per_cell: usize,
    cells: usize,
    /// The buffer's column or row at which the picture starts.
    first_cell: u16,
}

impl AxisMapping {
    /// Maps `pixels` to about `dots` dots, in the middle of the `area_length` cells from `area_start`.
    fn centered(pixels: u16, dots: f64, dots_per_cell: u16, area_start: u16, area_length: u16) -> Self {
        let dots = (dots.round() as usize).max(1);
        let cells = dots.div_ceil(dots_per_cell.into());
        let first_cell = area_start + (area_length - cells as u16) / 2;
        Self { pixels: pixels.into(), dots, dots_per_cell: dots_per_cell.into(), cells, first_cell }
    }

    /// Returns the buffer's column or row that shows a pixel of the window.
    fn cell(&self, pixel: usize) -> u16 {
        self.first_cell + (self.dot(pixel) / self.dots_per_cell) as u16
    }

    fn dot(&self, pixel: usize) -> usize {
        if self.dots == self.pixels { pixel } else { pixel * self.dots / self.pixels }
    }

    /// Returns the first pixel of a cell, where both are counted from the start of the picture.
    fn first_pixel(&self, cell: usize) -> usize {
        (cell * self.dots_per_cell * self.pixels).div_ceil(self.dots).min(self.pixels)
    }
}

impl Widget for BitMapWidget<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        self.render_in_color(&ColorLayer::default(), false, area, buffer);
    }
}

impl BitMapWidget<'_> {
    /// Draws the lines in the colours of their roles or, if there is one and it `shows_fill`, the fill.
    pub(super) fn render_in_color(self, colors: &ColorLayer, shows_fill: bool, area: Rect, buffer: &mut Buffer) {
        let area = area.intersection(buffer.area);
        let area_style = Style { fg: None, ..self.style };
        if area_style != Style::new() {
            buffer.set_style(area, self.style);
        }
        if area.is_empty() || self.window.width == 0 || self.window.height == 0 {
            return;
        }
        let as_tones = self.is_dithered && self.glyphs == Glyphs::Ascii;
        let layout = &self.layout(area);
        if shows_fill && !colors.fill().is_empty() {
            return self.render_fill(colors, layout, buffer);
        }
        let CellLayout { across, down } = layout;
        for row in 0..down.cells {
            let style = self
                .copper
                .map_or(self.style, |copper| self.style.fg(copper.color(row as u16, down.cells as u16).into()));
            for start in (0..across.cells).step_by(CELLS_PER_BATCH) {
                let columns = start..across.cells.min(start + CELLS_PER_BATCH);
                let mut patterns = [0; CELLS_PER_BATCH];
                self.collect_patterns(layout, columns.clone(), row, &mut patterns);
                for (column, &pattern) in columns.zip(&patterns).filter(|(_, pattern)| **pattern != 0) {
                    let cell = &mut buffer[(across.first_cell + column as u16, down.first_cell + row as u16)];
                    let symbol = if as_tones { ascii_tone(pattern) } else { self.glyphs.symbol(pattern) };
                    cell.set_char(symbol).set_style(style);
                    if let Some(color) = self.role_color_of_cell(colors, layout, column, row) {
                        cell.set_fg(color);
                    }
                }
            }
        }
    }
}
