//! How the screen is divided between the picture and the text.

use ratatui::layout::{Rect, Size};

use super::adaptive_scale::AdaptiveScale;
use super::room_in;
use crate::viewer::{Output, Viewer};

const PANEL_WIDTH: u16 = 30;

#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    pub picture: Rect,
    /// All but the status bar.
    pub help: Rect,
    pub panel: Rect,
    pub timeline: Rect,
    pub status: Rect,
    /// As [`Host::cell_in_pixels`](super::Host::cell_in_pixels), for this picture.
    pub cell: Option<Result<Size, &'static str>>,
}

impl Layout {
    /// Places the text, and leaves the rest to the picture.
    pub fn new(Size { width, mut height }: Size, has_status: bool, has_timeline: bool, has_panel: bool) -> Self {
        let mut last_row = |is_wanted: bool| {
            let rows = u16::from(is_wanted && height > 1);
            height -= rows;
            Rect::new(0, height, width, rows)
        };
        let (status, timeline) = (last_row(has_status), last_row(has_timeline));
        let left = width - if has_panel { PANEL_WIDTH.min(width / 2) } else { 0 };
        Self {
            picture: Rect::new(0, 0, left, height),
            help: Rect::new(0, 0, width, status.y),
            panel: Rect::new(left, 0, width - left, height),
            timeline,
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
        let image = cell.map(|cell| {
            // An image in the last row would scroll the screen.
            let (cell, whole) =
                (cell?, Rect { height: self.picture.height.min(self.status.bottom() - 1), ..self.picture });
            let output = |area: Rect| Output::Pixels { room: room_in(area.as_size(), cell), line_height: cell.height };
            let area = scale.areas(whole).find(|&area| viewer.fits(output(area)));
            area.map(|area| (cell, area, output(area))).ok_or("no pixels: the window is smaller than the bitmap")
        });
        self.cell = image.map(|image| image.map(|(cell, ..)| cell));
        if let Some(Ok((_, area, output))) = image {
            self.picture = area;
            return output;
        }
        self.picture = scale.areas(self.picture).next().unwrap_or_default();
        Output::Cells(self.picture.as_size())
    }
}
