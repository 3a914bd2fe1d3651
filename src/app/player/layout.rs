//! How the screen is divided between the picture and the text.

use ratatui::layout::{Rect, Size};

use super::adaptive_scale::AdaptiveScale;
use super::room_in;
use crate::viewer::{Output, Viewer};

#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    pub picture: Rect,
    /// The room for the help or the finder, which is all but the status bar.
    pub popup: Rect,
    /// The panel or an explanation, beside the picture.
    pub pane: Rect,
    pub timeline: Rect,
    /// A row above the status bar, for a message that the bar is too narrow for.
    pub message: Rect,
    pub status: Rect,
    /// As [`Host::cell_in_pixels`](super::Host::cell_in_pixels), for this picture.
    pub cell: Option<Result<Size, &'static str>>,
}

impl Layout {
    /// Places the text, and leaves the rest to the picture.
    pub fn new(
        Size { width, mut height }: Size,
        has_status: bool,
        has_message: bool,
        has_timeline: bool,
        pane_width: u16,
    ) -> Self {
        let mut take_last_row = |is_wanted: bool| {
            let rows = u16::from(is_wanted && height > 1);
            height -= rows;
            Rect::new(0, height, width, rows)
        };
        let status = take_last_row(has_status);
        let message = take_last_row(has_message);
        let timeline = take_last_row(has_timeline);
        let picture_width = width.saturating_sub(pane_width);
        Self {
            picture: Rect::new(0, 0, picture_width, height),
            popup: Rect::new(0, 0, width, status.y),
            pane: Rect::new(picture_width, 0, width - picture_width, height),
            timeline,
            message,
            status,
            cell: None,
        }
    }

    /// Settles the picture's place, as an image if there is a `cell` and room. Returns what it is to be drawn for.
    pub fn place_picture(
        &mut self,
        viewer: &Viewer,
        scale: &AdaptiveScale,
        cell: Option<Result<Size, &'static str>>,
    ) -> Output {
        self.cell = cell;
        if let Some(Ok(cell)) = cell {
            // An image in the last row would scroll the screen.
            let whole = Rect { height: self.picture.height.min(self.status.bottom() - 1), ..self.picture };
            let output = |area: Rect| Output::Pixels { room: room_in(area.as_size(), cell), line_height: cell.height };
            if let Some(area) = scale.areas(whole).find(|&area| viewer.fits(output(area))) {
                self.picture = area;
                return output(area);
            }
            self.cell = Some(Err("no pixels: the window is smaller than the bitmap"));
        }
        self.picture = scale.areas(self.picture).next().unwrap_or_default();
        Output::Cells(self.picture.as_size())
    }
}
