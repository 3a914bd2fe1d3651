//! How the screen is divided between the picture and the text.

use glam::DVec2;
use ratatui::layout::{Position, Rect, Size};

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
    /// The rows that describe a measurement.
    pub readout: Rect,
    pub status: Rect,
    /// What the picture is drawn for.
    pub output: Output,
    /// As [`Host::cell_in_pixels`](super::Host::cell_in_pixels), for this picture.
    pub cell: Option<Result<Size, &'static str>>,
}

/// The text that is wanted around the picture.
#[derive(Clone, Copy)]
pub(super) struct Surroundings {
    pub has_status: bool,
    pub has_message: bool,
    pub has_timeline: bool,
    pub readout_rows: u16,
    pub pane_width: u16,
}

impl Layout {
    /// Places the text, and leaves the rest to the picture.
    pub fn new(Size { width, mut height }: Size, surroundings: Surroundings) -> Self {
        let Surroundings { has_status, has_message, has_timeline, readout_rows, pane_width } = surroundings;
        let mut take_last_rows = |wanted: u16| {
            let rows = wanted.min(height.saturating_sub(1));
            height -= rows;
            Rect::new(0, height, width, rows)
        };
        let status = take_last_rows(has_status.into());
        let message = take_last_rows(has_message.into());
        let timeline = take_last_rows(has_timeline.into());
        let readout = take_last_rows(readout_rows);
        let picture_width = width.saturating_sub(pane_width);
        Self {
            picture: Rect::new(0, 0, picture_width, height),
            popup: Rect::new(0, 0, width, status.y),
            pane: Rect::new(picture_width, 0, width - picture_width, height),
            timeline,
            message,
            readout,
            status,
            output: Output::default(),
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

    /// The position in the bitmap that is shown in the middle of a cell. The cell may be beside the picture.
    pub fn pixel_at(&self, cell: Position, viewer: &Viewer) -> DVec2 {
        let vector = |size: Size| DVec2::new(size.width.into(), size.height.into());
        let window = viewer.window_for(self.output);
        let pixels = vector(Size::new(window.width, window.height));
        // The picture covers `size` cells from `start`. An image need not end on a cell's edge.
        let (start, size) = match (self.output, self.cell) {
            (Output::Pixels { room, .. }, Some(Ok(cell_size))) => {
                let image = pixels * (vector(room) / pixels).floor().min_element().max(1.0);
                let margin = ((vector(room) - image) / 2.0 / vector(cell_size)).floor();
                (DVec2::new(self.picture.x.into(), self.picture.y.into()) + margin, image / vector(cell_size))
            }
            _ => {
                let cells = viewer.cells_of(window, self.picture);
                (DVec2::new(cells.x.into(), cells.y.into()), vector(cells.as_size()).max(DVec2::ONE))
            }
        };
        let share = (DVec2::new(cell.x.into(), cell.y.into()) + 0.5 - start) / size;
        DVec2::new(window.left.into(), window.top.into()) + share * pixels - 0.5
    }
}
