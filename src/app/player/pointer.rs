//! Pointing at the model: selecting a part with a click, and measuring with a cursor.

mod index;
mod readout;

use std::sync::Arc;

use glam::DVec3;
use index::{Index, IndexBuilder};
use ratatui::buffer::Buffer;
use ratatui::layout::{Offset, Position, Rect};
pub(super) use readout::READOUT_ROWS;
use readout::{Reading, Readout};
use termina::event::KeyCode;

use super::layout::Layout;
use crate::app::event::{Command, Key};
use crate::measure::{Cut, PickRay};
use crate::model::PartId;
use crate::render::Marks;
use crate::viewer::{Action, PoseKey, Viewer};

/// The cursor snaps within this many character heights. One row is the cursor's longest step, so a little less
/// than that reaches every feature, and leaves the faces between them reachable too.
const SNAP_RADIUS: f64 = 0.9;
/// With shift, an arrow moves the cursor this many cells.
const LONG_STEP: i32 = 5;

pub(super) struct Pointer {
    index: IndexBuilder,
    /// The cell of the measuring cursor, while there is one.
    cursor: Option<Position>,
    readout: Readout,
    /// The ends of the dimension line, and the pose that they were picked in.
    from: Option<DVec3>,
    to: Option<DVec3>,
    picked_in: Option<PoseKey>,
    /// Clicks and picks that wait for the index.
    waiting: Vec<Aim>,
}

struct Aim {
    ray: PickRay,
    cut: Option<Cut>,
    selects_part: bool,
}

impl Pointer {
    pub fn new(repaint: Option<Arc<dyn Fn() + Send + Sync>>) -> Self {
        Self {
            index: IndexBuilder::new(repaint),
            cursor: None,
            readout: Readout::Nothing,
            from: None,
            to: None,
            picked_in: None,
            waiting: Vec::new(),
        }
    }

    pub fn is_measuring(&self) -> bool {
        self.cursor.is_some()
    }

    /// Starts or stops measuring. The model must hold still for it.
    pub fn toggle(&mut self, layout: &Layout, viewer: &mut Viewer) {
        if self.cursor.take().is_none() {
            let picture = layout.picture;
            self.cursor = Some(Position::new(
                picture.x + picture.width / 2,
                picture.y + picture.height.saturating_sub(READOUT_ROWS) / 2,
            ));
            viewer.set_spin(0.0);
            if viewer.has_own_motion() {
                viewer.set_paused(true);
            }
        }
    }

    /// Removes the dimension line, and returns whether there was one.
    pub fn clear_line(&mut self) -> bool {
        self.to = None;
        self.picked_in = None;
        self.from.take().is_some()
    }

    /// Returns whether the key was one for the cursor.
    pub fn press(&mut self, key: Key, layout: &Layout, viewer: &mut Viewer) -> bool {
        let Some(cursor) = self.cursor else { return false };
        let step = if matches!(key.command, Command::Act(Action::Pan(..))) { LONG_STEP } else { 1 };
        let moved = |x: i32, y: i32| Some(clamped(cursor.offset(Offset { x: step * x, y: step * y }), layout.picture));
        match (key.command, key.code) {
            (Command::Wheel { .. }, _) => return false,
            (Command::Dismiss, _) => self.cursor = None,
            (Command::Hover(cell), _) => self.cursor = Some(clamped(cell, layout.picture)),
            (Command::Act(Action::Zoom(factor)), _) => viewer.zoom_about(layout.pixel_at(cursor, viewer), factor),
            (_, Some(KeyCode::Left)) => self.cursor = moved(-1, 0),
            (_, Some(KeyCode::Right)) => self.cursor = moved(1, 0),
            (_, Some(KeyCode::Up)) => self.cursor = moved(0, -1),
            (_, Some(KeyCode::Down)) => self.cursor = moved(0, 1),
            (_, Some(KeyCode::Enter)) => self.click(cursor, layout, viewer),
            _ => return false,
        }
        true
    }

    /// Picks the point at `cell` while measuring, and otherwise selects the part there.
    pub fn click(&mut self, cell: Position, layout: &Layout, viewer: &mut Viewer) {
        if let Some(cursor) = &mut self.cursor {
            *cursor = cell;
        }
        let (ray, cut) = sight(cell, layout, viewer);
        self.index.request(viewer);
        self.waiting.push(Aim { ray, cut, selects_part: !self.is_measuring() });
        self.serve_waiting(viewer);
    }

    /// Brings the readout and the viewer's marks up to date for the picture that is about to be drawn.
    pub fn update(&mut self, layout: &Layout, viewer: &mut Viewer) {
        self.serve_waiting(viewer);
        if self.picked_in.as_ref().is_some_and(|pose| *pose != viewer.pose_key()) {
            self.clear_line();
        }
        self.cursor = self.cursor.map(|cursor| clamped(cursor, layout.picture));
        self.readout = self.cursor.map_or(Readout::Nothing, |cursor| self.read(cursor, layout, viewer));
        let cursor = self.cursor.map(|cursor| layout.pixel_at(cursor, viewer));
        viewer.set_marks(Marks { cursor, snapped: self.readout.position(), from: self.from, to: self.to });
    }

    fn read(&mut self, cursor: Position, layout: &Layout, viewer: &Viewer) -> Readout {
        if viewer.has_own_motion() && !viewer.is_paused() {
            return Readout::Moving;
        }
        self.index.request(viewer);
        let Some(index) = self.index.ready() else { return Readout::Preparing };
        let (ray, cut) = sight(cursor, layout, viewer);
        index.picker.pick(ray, cut).map_or(Readout::Nothing, |pick| Readout::Reading(Reading::of(pick, index, viewer)))
    }

    fn serve_waiting(&mut self, viewer: &mut Viewer) {
        if self.waiting.is_empty() {
            return;
        }
        let Some(Index { picker, model, pose, .. }) = self.index.ready() else {
            return self.index.request_if_idle(viewer);
        };
        if !Arc::ptr_eq(model, viewer.shared_model()) {
            self.waiting.clear();
        }
        for Aim { ray, cut, selects_part } in self.waiting.drain(..) {
            if selects_part {
                let part = picker.first_hit(ray, cut).map(|hit| picker.geometry().part_of(model, hit.primitive));
                viewer.choose_part(part.map(PartId));
            } else if let Some(pick) = picker.pick(ray, cut) {
                // A third pick starts a new line.
                let starts_line = self.from.is_none() || self.to.take().is_some();
                *(if starts_line { &mut self.from } else { &mut self.to }) = Some(pick.position);
                self.picked_in = Some(pose.clone());
            }
        }
    }

    pub fn render_readout(&self, viewer: &Viewer, area: Rect, buffer: &mut Buffer) {
        self.readout.render(self.from, self.to, viewer, area, buffer);
    }
}

fn sight(cell: Position, layout: &Layout, viewer: &Viewer) -> (PickRay, Option<Cut>) {
    let pixel = layout.pixel_at(cell, viewer);
    // A cell is twice as high as it is wide, and the width of a pixel is the unit in any glyphs.
    let cell_height = 2.0 * (layout.pixel_at(Position { x: cell.x + 1, ..cell }, viewer).x - pixel.x);
    viewer.sight(pixel, SNAP_RADIUS * cell_height, layout.output)
}

fn clamped(cell: Position, area: Rect) -> Position {
    let clamp = |value: u16, start: u16, end: u16| value.min(end.saturating_sub(1)).max(start);
    Position::new(clamp(cell.x, area.left(), area.right()), clamp(cell.y, area.top(), area.bottom()))
}
