//! Sends a sixel image as tiles: large ones if it goes at once, and small ones if it goes in pieces.

use std::io;
use std::ops::Range;

use ratatui::layout::Position;

use super::placement::Placement;
use crate::app::export::{ColorImage, ColorSixelEncoder, SIXEL_BAND_HEIGHT};

/// xterm drops whatever lies beyond this width or height in one sixel image, so larger pictures are sent as tiles.
const MAX_TILE_PIXELS: u16 = 1000;

/// Writes a whole image. `encode` appends the sixels of the columns and rows that it is given.
pub(super) fn write_all(
    placement: &Placement,
    mut encode: impl FnMut([Range<usize>; 2], &mut Vec<u8>),
    out: &mut Vec<u8>,
) -> io::Result<()> {
    let (width, height) = placement.canvas.size();
    for rows in tile_spans(height, placement.cell.height) {
        for columns in tile_spans(width, placement.cell.width) {
            placement.write_cursor_move(columns.first_cell, rows.first_cell, out)?;
            encode([columns.pixels, rows.pixels.clone()], out);
        }
    }
    Ok(())
}

/// The extent of a sixel tile along one axis.
struct TileSpan {
    first_cell: u16,
    pixels: Range<usize>,
}

/// Splits `length` pixels into tiles. They begin on cell boundaries and, if possible, on those of sixel bands too.
fn tile_spans(length: u16, cell_length: u16) -> impl Iterator<Item = TileSpan> {
    let max_length = MAX_TILE_PIXELS / cell_length * cell_length;
    let is_aligned =
        |length: &u16| length.is_multiple_of(cell_length) && length.is_multiple_of(SIXEL_BAND_HEIGHT as u16);
    let tile_length = (cell_length..=max_length).rev().find(is_aligned).unwrap_or(max_length);
    (0..length).step_by(tile_length.into()).map(move |start| TileSpan {
        first_cell: start / cell_length,
        pixels: start.into()..length.min(start + tile_length).into(),
    })
}

/// A coloured image that is being sent, in the order of the cells that it covers.
pub(super) struct TileUpload {
    encoder: ColorSixelEncoder,
    /// The first cell that has not been sent, counted from the image's top left corner.
    next: Position,
}

impl TileUpload {
    pub fn new(image: &ColorImage, placement: &Placement) -> Self {
        Self { encoder: ColorSixelEncoder::new(image, placement.canvas.scale), next: Position::ORIGIN }
    }

    /// Writes about `budget` more bytes of the image, or all of it. Returns whether it is complete.
    pub fn write(
        &mut self,
        image: &ColorImage,
        placement: &Placement,
        budget: Option<usize>,
        out: &mut Vec<u8>,
    ) -> io::Result<bool> {
        let start = out.len();
        let limit = budget.map_or(usize::MAX, |budget| start.saturating_add(budget));
        if self.next == Position::ORIGIN {
            write_all(placement, |tile, out| self.encoder.encode(image, tile, out), out)?;
            if out.len() <= limit {
                return Ok(true);
            }
            out.truncate(start);
        }
        let (width, height) = placement.canvas.size();
        let columns = width.div_ceil(placement.cell.width);
        while self.next.y < height.div_ceil(placement.cell.height) {
            let widest = (columns - self.next.x).min(MAX_TILE_PIXELS / placement.cell.width);
            let tile_start = out.len();
            let mut cells = widest;
            self.write_tile(image, placement, cells, out)?;
            // The first tile is sent even if one cell is over the budget, or the image would never arrive.
            while out.len() > limit && (cells > 1 || tile_start > start) {
                out.truncate(tile_start);
                cells = cells * 2 / 3;
                if cells == 0 {
                    return Ok(false);
                }
                self.write_tile(image, placement, cells, out)?;
            }
            self.next.x += cells;
            if self.next.x == columns {
                self.next = Position::new(0, self.next.y + 1);
            }
            // Each tile defines its colours again, so the rest of the budget is not worth another.
            if cells < widest {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Writes the next `cells` of a row.
    fn write_tile(
        &mut self,
        image: &ColorImage,
        placement: &Placement,
        cells: u16,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        let (width, height) = placement.canvas.size();
        let span = |first: u16, count: u16, cell: u16, end: u16| {
            usize::from(first * cell)..usize::from(end.min((first + count) * cell))
        };
        let columns = span(self.next.x, cells, placement.cell.width, width);
        let rows = span(self.next.y, 1, placement.cell.height, height);
        placement.write_cursor_move(self.next.x, self.next.y, out)?;
        self.encoder.encode(image, [columns, rows], out);
        Ok(())
    }
}
