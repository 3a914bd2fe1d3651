//! The pass that writes the names of the model and its clip, and the frame's number, in the first row of the picture.

use std::fmt::{self, Display};

use glam::IVec2;

use super::labels::{CellGrid, Labels};
use crate::amiga::RastPort;
use crate::render::color_layer::Role;
use crate::render::context::FrameContext;
use crate::render::params::FrameNumber;

/// The space after each name.
const GAP: &str = "  ";
/// With dimensions, the first of this many equal parts of the row is left to the scale bar.
const SCALE_BAR_PARTS: i32 = 3;

pub(crate) fn draw(frame: &FrameContext, labels: &mut Labels, port: &mut RastPort) {
    let Some(number) = frame.params.caption else { return };
    let viewport = frame.params.viewport;
    let size = CellGrid::new(viewport).size;
    let number_length = labels.prepare(number, Role::Legend);
    // Part of a number would be another number, so the names give way to it.
    if size.y < 1 || number_length > size.x {
        return;
    }
    let indent = if frame.subject.options.dimensions { size.x / SCALE_BAR_PARTS } else { 0 };
    let column = indent.min(size.x - number_length);
    let room = (size.x - column - number_length) as usize;

    let model = &frame.subject.model;
    let clip_name = match frame.params.time.clip.animations(model) {
        [] => "",
        [only] => only.name(),
        _ => "all",
    };
    let room_for_clip = (room / 2).max(room.saturating_sub(Name::new(model.name(), room).cells()));
    let clip = Name::new(clip_name, room_for_clip);
    let model = Name::new(model.name(), room - clip.cells());
    labels.prepare(format_args!("{model}{clip}{number}"), Role::Legend);
    labels.place(IVec2::new(column, 0), viewport, port);
}

/// The start of a name, and the gap after it.
struct Name<'a> {
    text: &'a str,
    length: usize,
}

impl<'a> Name<'a> {
    fn new(text: &'a str, max_cells: usize) -> Self {
        Self { text, length: text.chars().count().min(max_cells.saturating_sub(GAP.len())) }
    }

    fn cells(&self) -> usize {
        if self.length == 0 { 0 } else { self.length + GAP.len() }
    }
}

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.length == 0 { Ok(()) } else { write!(f, "{:.*}{GAP}", self.length, self.text) }
    }
}

impl Display for FrameNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "frame {}", self.number)?;
        self.count.map_or(Ok(()), |count| write!(f, "/{count}"))
    }
}
