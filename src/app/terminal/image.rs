//! The picture as an image on the terminal's screen.

use std::io::{self, Write};

use ratatui::layout::{Position, Size};
use ratatui::style::Color;

use super::guard::{DELETE_IMAGES, expect_images};
use crate::app::export::{BAND, Canvas, SixelEncoder, write_kitty};
use crate::app::palette::rgb;
use crate::app::player::{Picture, room_in};

/// xterm drops what is beyond this many pixels of one sixel image.
const LARGEST_TILE: u16 = 1000;
/// Two in turn: replacing an image in place blanks it while the new one is on its way.
const KITTY_KEYS: [&str; 2] = [",i=8501,p=1,C=1", ",i=8502,p=1,C=1"];

/// Where and how a picture is shown.
#[derive(Clone, PartialEq)]
pub(super) struct Placement {
    corner: Position,
    cell: Size,
    canvas: Canvas,
    is_kitty: bool,
}

impl Placement {
    /// In the middle of its area, enlarged by a whole number.
    pub fn new(Picture { viewer, area, style, .. }: Picture, cell: Size, is_kitty: bool) -> Self {
        let (bitmap, room) = (viewer.display().front(), room_in(area.as_size(), cell));
        let scale = (room.width / bitmap.width()).min(room.height / bitmap.height()).max(1);
        let color = style.fg.unwrap_or(Color::Reset);
        // An image cannot have the terminal's own background, so black lines get a white one.
        let background = style.bg.map_or([if rgb(color) == [0; 3] { 255 } else { 0 }; 3], rgb);
        let copper = viewer.display().copper().cloned();
        let canvas = Canvas { bitmap: (bitmap.width(), bitmap.height()), scale, color, background, copper };
        let margin = |room: u16, used: u16, cell: u16| room.saturating_sub(used) / 2 / cell;
        let (width, height) = canvas.size();
        let height = height.next_multiple_of(BAND as u16);
        let corner = Position::new(
            area.x + margin(room.width, width, cell.width),
            area.y + margin(room.height, height, cell.height),
        );
        Self { corner, cell, canvas, is_kitty }
    }
}

#[derive(Default)]
pub(super) struct ImageScreen {
    placement: Option<Placement>,
    /// The bitplane on show; empty if none is.
    plane: Vec<u8>,
    sixel: SixelEncoder,
    /// Which of kitty's two images may be on show.
    kitty_image: Option<usize>,
}

impl ImageScreen {
    /// Says where the next image goes, if anywhere. Returns whether the screen must be cleared of the last.
    pub fn place(&mut self, placement: Option<Placement>) -> bool {
        let has_moved = self.placement != placement;
        self.placement = placement;
        has_moved
    }

    /// The screen has been cleared, or may have been.
    pub fn forget(&mut self) {
        self.plane.clear();
    }

    /// Appends what brings the image up to date: nothing if it is.
    pub fn update(&mut self, picture: Option<Picture>, out: &mut Vec<u8>) -> io::Result<()> {
        if !self.placement.as_ref().is_some_and(|placement| placement.is_kitty) && self.kitty_image.take().is_some() {
            out.extend(DELETE_IMAGES.concat());
        }
        let (Some(Placement { corner, cell, canvas, is_kitty }), Some(picture)) = (&self.placement, picture) else {
            return Ok(());
        };
        let bitmap = picture.viewer.display().front();
        if self.plane == bitmap.plane() {
            return Ok(());
        }
        bitmap.plane().clone_into(&mut self.plane);
        let go_to = |x: u16, y: u16, out: &mut Vec<u8>| write!(out, "\x1b[{};{}H", corner.y + y + 1, corner.x + x + 1);
        if *is_kitty {
            expect_images();
            let image = *self.kitty_image.insert(usize::from(self.kitty_image == Some(0)));
            go_to(0, 0, out)?;
            write_kitty(bitmap, canvas, KITTY_KEYS[image], out)?;
            return out.write_all(DELETE_IMAGES[1 - image]);
        }
        // Tiles begin on cells, and where they can on bands too.
        let tiles = |length: u16, cell: u16| {
            let whole = LARGEST_TILE / cell * cell;
            let tile = (cell..=whole).rev().find(|tile| tile % cell == 0 && tile % BAND as u16 == 0).unwrap_or(whole);
            (0..length).step_by(tile.into()).map(move |from| (from / cell, from.into()..length.min(from + tile).into()))
        };
        for (y, rows) in tiles(canvas.size().1, cell.height) {
            for (x, columns) in tiles(canvas.size().0, cell.width) {
                go_to(x, y, out)?;
                self.sixel.encode(bitmap, canvas, [columns, rows.clone()], out);
            }
        }
        Ok(())
    }
}
