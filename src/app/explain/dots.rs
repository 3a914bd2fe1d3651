//! The page that magnifies a piece of the bitmap: its bytes, its pixels, and the cells that they become.

use ratatui::layout::Size;
use ratatui::text::{Line, Span};

use super::diagram::Diagram;
use super::focus::Focus;
use crate::amiga::{BitMap, Pixel, Window};
use crate::viewer::Viewer;
use crate::widget::BitMapWidget;
use crate::widget::style::{HEADING, QUIET};

const CAPTION: &str = "The bitmap has one bit for each pixel, so a byte holds eight, with the leftmost in its top bit. \
                       A Braille character has a dot for each pixel of a block that is 2 wide and 4 tall.";
// The magnified piece is two bytes wide and two cells tall. These sizes are in pixels.
const PIECE_WIDTH: u16 = 16;
const PIECE_HEIGHT: u16 = 8;
const CELL_WIDTH: u16 = 2;
const CELL_HEIGHT: u16 = 4;

pub(super) fn draw(viewer: &Viewer, focus: &Focus, diagram: &mut Diagram) {
    diagram.caption(CAPTION);
    let bitmap = viewer.display().front();
    let window = viewer.drawn_window();
    let vertex_pixel = viewer.drawn_projection(focus.placed_vertex()).map(|trace| trace.pixel);
    let centre =
        vertex_pixel.filter(|&pixel| bitmap.is_lit(pixel)).or_else(|| first_lit_pixel(bitmap)).unwrap_or_default();
    let piece = piece_around(centre, window, bitmap);
    let cell_count = Size::new(piece.width.div_ceil(CELL_WIDTH), piece.height.div_ceil(CELL_HEIGHT));
    let cells = diagram.cells_of(BitMapWidget::new(bitmap).window(piece), cell_count);

    let (width, height) = (bitmap.width(), bitmap.height());
    diagram.line(format!("{width}×{height} pixels, {} bytes a row", bitmap.bytes_per_row()));
    diagram.blank();
    diagram.line(Line::styled(format!("   y  bytes  pixels {} to {}", piece.left, piece.right() - 1), HEADING));
    for y in piece.top..piece.top + piece.height {
        let bytes = &bitmap.row(y.into())[usize::from(piece.left / 8)..][..usize::from(piece.width.div_ceil(8))];
        let bytes: String = bytes.iter().map(|byte| format!("{byte:02X} ")).collect();
        let mut spans = vec![Span::styled(format!("{y:4}  "), QUIET), format!("{bytes:7}").into()];
        for x in piece.left..piece.left + piece.width {
            let is_lit = bitmap.is_lit((x.into(), y.into()));
            spans.push(if is_lit { Span::raw("█") } else { Span::styled("·", QUIET) });
            spans.extend((x % CELL_WIDTH == 1).then(|| Span::raw(" ")));
        }
        diagram.spans(spans);

        let rows_done = y + 1 - piece.top;
        if rows_done.is_multiple_of(CELL_HEIGHT) || rows_done == piece.height {
            let row = &cells[usize::from((rows_done - 1) / CELL_HEIGHT)];
            let spaced_cells: String = row.chars().map(|cell| format!("{cell}  ")).collect();
            diagram.spans([Span::styled("     Braille ", HEADING), spaced_cells.into()]);
            if rows_done < piece.height {
                diagram.blank();
            }
        }
    }
}

fn first_lit_pixel(bitmap: &BitMap) -> Option<Pixel> {
    let first_lit_in_row = |y: u16| bitmap.lit_in_row(y.into()).min().map(|x| Pixel { x: x as i32, y: y.into() });
    (0..bitmap.height()).find_map(first_lit_in_row)
}

/// The piece starts at a byte boundary and at the top of a row of cells, so its Braille matches that of the picture.
fn piece_around(centre: Pixel, window: Window, bitmap: &BitMap) -> Window {
    let start = |centre: i32, size: u16, limit: u16| {
        (centre - i32::from(size / 4)).clamp(0, limit.saturating_sub(size).into()) as u16
    };
    let left = start(centre.x, PIECE_WIDTH, bitmap.width()) / 8 * 8;
    let top = start(centre.y, PIECE_HEIGHT, bitmap.height()).max(window.top);
    let top = top - (top - window.top) % CELL_HEIGHT;
    Window::new(left, top, PIECE_WIDTH, PIECE_HEIGHT).intersection(bitmap.window())
}
