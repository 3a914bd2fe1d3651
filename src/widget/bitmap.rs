//! The ratatui widget that shows a bitmap as text cells.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::widgets::Widget;

use crate::amiga::{BitMap, Copper, Pixel, Window};
use crate::viewer::{Glyphs, ascii_tone};

/// Shows a rectangle of a [`BitMap`] in the middle of an area, one dot a pixel if it fits and shrunk if not.
///
/// Shrinking keeps the aspect, and a dot is lit if any of its pixels is, so no line is lost. Cells without a lit dot
/// keep their symbol.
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
    /// The whole of `bitmap`, in Braille.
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

    /// The foreground colours the dots; a background or modifier applies to the whole area.
    pub fn style(self, style: impl Into<Style>) -> Self {
        Self { style: style.into(), ..self }
    }

    /// Colours the dots row by row, in place of the style's foreground.
    pub fn copper(self, copper: Option<&'a Copper>) -> Self {
        Self { copper, ..self }
    }

    /// In ASCII, a dither is shown as tones and not as strokes.
    pub(super) fn dithered(self, is_dithered: bool) -> Self {
        Self { is_dithered, ..self }
    }

    /// For a picture that was drawn for the shape of the glyphs' dots.
    pub(crate) fn dot_shaped_pixels(self) -> Self {
        Self { square_pixels: false, ..self }
    }

    /// How the window's columns, and its rows, fall on the cells of `area`.
    fn layout(&self, area: Rect) -> [Scale; 2] {
        let (per_column, per_row) = self.glyphs.dots();
        let aspect = if self.square_pixels { self.glyphs.dot_aspect() } else { 1.0 };
        let (width, height) = (f64::from(self.window.width), f64::from(self.window.height) / aspect);
        let room = (f64::from(area.width) * f64::from(per_column), f64::from(area.height) * f64::from(per_row));
        let shrink = (room.0 / width).min(room.1 / height).min(1.0);
        let scale = |pixels: u16, dots: f64, per_cell: u16, first: u16, cells: u16| {
            let dots = ((dots * shrink).round() as usize).max(1);
            let used = dots.div_ceil(per_cell.into());
            let first_cell = first + (cells - used as u16) / 2;
            Scale { pixels: pixels.into(), dots, per_cell: per_cell.into(), cells: used, first_cell }
        };
        [
            scale(self.window.width, width, per_column, area.x, area.width),
            scale(self.window.height, height, per_row, area.y, area.height),
        ]
    }

    /// The cell of `area` that shows `pixel`, if any does.
    pub(super) fn cell_of(&self, pixel: Pixel, area: Rect) -> Option<Position> {
        (self.window.contains(pixel) && !area.is_empty()).then(|| {
            let [across, down] = self.layout(area);
            let cell = |scale: Scale, at: i32, first: u16| {
                scale.first_cell + (scale.dot(at as usize - usize::from(first)) / scale.per_cell) as u16
            };
            Position::new(cell(across, pixel.x, self.window.left), cell(down, pixel.y, self.window.top))
        })
    }

    /// For a picture that is yet to be drawn, in a bitmap that may have another size.
    pub(super) fn laid_out_for(self, window: Window) -> Self {
        Self { window, ..self }
    }

    /// Sets bit x + 2y of `patterns` for each lit dot in a run of cells.
    fn gather(&self, [across, down]: &[Scale; 2], columns: Range<usize>, row: usize, patterns: &mut [u8]) {
        let left = usize::from(self.window.left);
        let pixels = left + across.first_pixel(columns.start)..left + across.first_pixel(columns.end);
        for y in down.first_pixel(row)..down.first_pixel(row + 1) {
            let row_bit = 2 * (down.dot(y) - row * down.per_cell);
            let bytes = &self.bitmap.row(usize::from(self.window.top) + y)[..pixels.end.div_ceil(8)];
            for (index, word) in (pixels.start / 64..).zip(bytes[pixels.start / 64 * 8..].chunks(8)) {
                let mut rest = match word.first_chunk() {
                    Some(&whole) => u64::from_be_bytes(whole),
                    None => word.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte)) << (64 - 8 * word.len()),
                };
                while rest != 0 {
                    let x = index * 64 + 63 - rest.trailing_zeros() as usize;
                    rest &= rest - 1;
                    if pixels.contains(&x) {
                        // A cell has one or two dots across.
                        let (dot, halved) = (across.dot(x - left), across.per_cell - 1);
                        patterns[(dot >> halved) - columns.start] |= 1 << (row_bit + (dot & halved));
                    }
                }
            }
        }
    }
}

/// One axis of the mapping from pixels to dots and cells.
struct Scale {
    pixels: usize,
    dots: usize,
    per_cell: usize,
    cells: usize,
    first_cell: u16,
}

impl Scale {
    fn dot(&self, pixel: usize) -> usize {
        if self.dots == self.pixels { pixel } else { pixel * self.dots / self.pixels }
    }

    fn first_pixel(&self, cell: usize) -> usize {
        (cell * self.per_cell * self.pixels).div_ceil(self.dots).min(self.pixels)
    }
}

impl Widget for BitMapWidget<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        const RUN: usize = 256;
        let area = area.intersection(buffer.area);
        if (Style { fg: None, ..self.style }) != Style::new() {
            buffer.set_style(area, self.style);
        }
        if area.is_empty() || self.window.width == 0 || self.window.height == 0 {
            return;
        }
        let as_tones = self.is_dithered && self.glyphs == Glyphs::Ascii;
        let layout @ [across, down] = &self.layout(area);
        for row in 0..down.cells {
            let style = self
                .copper
                .map_or(self.style, |copper| self.style.fg(copper.color(row as u16, down.cells as u16).into()));
            for start in (0..across.cells).step_by(RUN) {
                let columns = start..across.cells.min(start + RUN);
                let mut patterns = [0; RUN];
                self.gather(layout, columns.clone(), row, &mut patterns);
                for (column, &pattern) in columns.zip(&patterns).filter(|(_, pattern)| **pattern != 0) {
                    let cell = &mut buffer[(across.first_cell + column as u16, down.first_cell + row as u16)];
                    cell.set_char(if as_tones { ascii_tone(pattern) } else { self.glyphs.symbol(pattern) })
                        .set_style(style);
                }
            }
        }
    }
}
