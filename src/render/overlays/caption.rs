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
/// It stands for the middle of a long name. The font of images has no single character for it.
const ELLIPSIS: &str = "...";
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

/// A name in `length` cells, and the gap after it. A longer one loses its middle, since names often differ at the end.
struct Name<'a> {
    text: &'a str,
    length: usize,
}

impl<'a> Name<'a> {
    fn new(text: &'a str, max_cells: usize) -> Self {
        let (count, room) = (text.chars().count(), max_cells.saturating_sub(GAP.len()));
        let has_room = count <= room || room >= ELLIPSIS.len() + 2;
        Self { text, length: if has_room { count.min(room) } else { 0 } }
    }

    fn cells(&self) -> usize {
        if self.length == 0 { 0 } else { self.length + GAP.len() }
    }
}

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { text, length } = *self;
        if length == 0 {
            return Ok(());
        }
        if length == text.chars().count() {
            return write!(f, "{text}{GAP}");
        }
        let kept = length - ELLIPSIS.len();
        let tail = text.char_indices().nth_back(kept / 2 - 1).map_or("", |(at, _)| &text[at..]);
        write!(f, "{text:.*}{ELLIPSIS}{tail}{GAP}", kept.div_ceil(2))
    }
}

impl Display for FrameNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "frame {}", self.number)?;
        self.count.map_or(Ok(()), |count| write!(f, "/{count}"))
    }
}
