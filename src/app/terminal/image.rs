//! Shows the picture as a sixel or kitty image on the terminal's screen.

mod placement;
mod tiles;

use std::io;

pub(super) use placement::Placement;
use tiles::TileUpload;

use super::fill_policy::Plan;
use super::graphics::ImageFormat;
use super::guard::{DELETE_KITTY_IMAGES, delete_kitty_images_on_restore};
use crate::app::export::{ColorImage, Frame, KittyUpload, SixelEncoder};
use crate::app::player::Picture;

/// The control keys of two kitty images, which are used in turn for double buffering. Replacing a single image would
/// blank it while the new one is on its way.
const KITTY_KEYS: [&str; 2] = [",i=8501,p=1,C=1", ",i=8502,p=1,C=1"];

/// An image of which only a part has been sent.
enum Upload {
    Sixel(TileUpload),
    Kitty(KittyUpload),
}

/// Tracks the image that the terminal shows, so that an unchanged one is not sent again.
#[derive(Default)]
pub(super) struct ImageScreen {
    placement: Option<Placement>,
    /// The bitplane that is on the screen. It is empty if there is none, or if the image is in colour.
    shown_plane: Vec<u8>,
    /// The coloured image that is on the screen, or on its way there.
    shown_in_color: Option<ColorImage>,
    upload: Option<Upload>,
    sixel: SixelEncoder,
    /// The index of the kitty image that may be on the screen.
    kitty_image: Option<usize>,
}

impl ImageScreen {
    /// Sets where the next image goes, if anywhere. Returns whether that has changed, so the screen must be cleared.
    pub fn set_placement(&mut self, placement: Option<Placement>) -> bool {
        let has_changed = self.placement != placement;
        self.placement = placement;
        has_changed
    }

    /// Makes the next update send the image again, because the screen may have been cleared.
    pub fn invalidate(&mut self) {
        self.shown_plane.clear();
        self.shown_in_color = None;
    }

    pub fn is_incomplete(&self) -> bool {
        self.upload.is_some()
    }

    /// Appends the bytes that bring the image up to date, or as many of them as `plan` allows.
    pub fn update(&mut self, picture: Option<Picture>, plan: Plan, out: &mut Vec<u8>) -> io::Result<()> {
        let uses_kitty = self.placement.as_ref().is_some_and(|placement| placement.format == ImageFormat::Kitty);
        if !uses_kitty && self.kitty_image.is_some() {
            self.kitty_image = None;
            out.extend(DELETE_KITTY_IMAGES.concat());
        }
        let Some(picture) = picture.filter(|_| self.placement.is_some()) else {
            self.invalidate();
            self.abort_upload(out);
            return Ok(());
        };
        self.start_if_changed(Frame::of(picture.viewer), plan, out)?;
        self.continue_upload(plan.budget(), out)
    }

    fn start_if_changed(&mut self, frame: Frame, plan: Plan, out: &mut Vec<u8>) -> io::Result<()> {
        let Some(placement) = self.placement.clone() else { return Ok(()) };
        let canvas = &placement.canvas;
        let in_color = frame.colors.is_in_use().then(|| ColorImage::new(frame, canvas, plan.shows_fill()));
        let plane = if in_color.is_some() { &[] } else { frame.bitmap.plane() };
        if self.shown_plane == plane && self.shown_in_color == in_color {
            return Ok(());
        }
        self.abort_upload(out);
        plane.clone_into(&mut self.shown_plane);
        self.shown_in_color = in_color;
        match (placement.format, &self.shown_in_color) {
            (ImageFormat::Sixel, None) => {
                tiles::write_all(&placement, |tile, out| self.sixel.encode(frame.bitmap, canvas, tile, out), out)?;
            }
            (ImageFormat::Sixel, Some(image)) => self.upload = Some(Upload::Sixel(TileUpload::new(image, &placement))),
            (ImageFormat::Kitty, image) => {
                delete_kitty_images_on_restore();
                self.upload = Some(Upload::Kitty(KittyUpload::new(frame.bitmap, image.as_ref(), canvas)?));
            }
        }
        Ok(())
    }

    fn continue_upload(&mut self, budget: Option<usize>, out: &mut Vec<u8>) -> io::Result<()> {
        let hidden = self.hidden_kitty_image();
        let Some(placement) = &self.placement else { return Ok(()) };
        let is_complete = match (&mut self.upload, &self.shown_in_color) {
            (Some(Upload::Sixel(upload)), Some(image)) => upload.write(image, placement, budget, out)?,
            (Some(Upload::Kitty(upload)), _) => {
                // The image goes where the cursor is at its last chunk, and text may have moved it since the first.
                placement.write_cursor_move(0, 0, out)?;
                upload.write(KITTY_KEYS[hidden], budget, out)?;
                if upload.is_complete() {
                    self.kitty_image = Some(hidden);
                    out.extend_from_slice(DELETE_KITTY_IMAGES[1 - hidden]);
                }
                upload.is_complete()
            }
            _ => true,
        };
        if is_complete {
            self.upload = None;
        }
        Ok(())
    }

    /// In kitty's protocol, any command to delete an image ends an unfinished upload.
    fn abort_upload(&mut self, out: &mut Vec<u8>) {
        if let Some(Upload::Kitty(_)) = self.upload.take() {
            out.extend_from_slice(DELETE_KITTY_IMAGES[self.hidden_kitty_image()]);
        }
    }

    fn hidden_kitty_image(&self) -> usize {
        if self.kitty_image == Some(0) { 1 } else { 0 }
    }
}
