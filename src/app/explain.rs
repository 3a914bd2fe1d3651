//! Five pages that show how a scene is drawn, each a live diagram beside the picture.
//!
//! The pages only look at the viewer. Every figure on them comes from the functions that draw the picture.

mod arithmetic;
mod buffers;
mod clipping;
mod diagram;
mod dots;
mod focus;
mod tree;

use diagram::Diagram;
use focus::Focus;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use termina::event::KeyCode;

use super::frame_log::FrameLog;
use crate::viewer::Viewer;
use crate::widget::style::TitledBox;

pub(crate) const KEY_NEEDS_A_SCENE: &str = "E needs a scene, such as the bird";
pub(crate) const FLAG_NEEDS_A_SCENE: &str = "--explain needs a scene, such as the bird";
/// Where a page leaves no room for the picture, it still needs one to explain. This is the picture's size at 80x24.
pub(crate) const HIDDEN_PICTURE_SIZE: Size = Size::new(32, 23);

// The diagrams are made for the narrower pane, which leaves 32 columns of picture at 80x24. A wide screen gets a wider one.
const MIN_WIDTH: u16 = 48;
const MAX_WIDTH: u16 = 64;
/// With less room than this beside the pane, the picture is left out.
const MIN_PICTURE_WIDTH: u16 = 12;
/// While the motion plays, the clipping page moves on by one halving every half second.
const FRAMES_PER_HALVING: i128 = 25;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Page {
    Tree,
    Arithmetic,
    Clipping,
    Dots,
    Buffers,
}

impl Page {
    const ALL: [Self; 5] = [Self::Tree, Self::Arithmetic, Self::Clipping, Self::Dots, Self::Buffers];

    pub fn next(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }

    fn title(self) -> &'static str {
        match self {
            Self::Tree => "The tree of parts",
            Self::Arithmetic => "The arithmetic of one vertex",
            Self::Clipping => "Clipping by bisection",
            Self::Dots => "From bytes to Braille dots",
            Self::Buffers => "Two buffers",
        }
    }
}

/// The pages explain the original's arithmetic, which only scenes are drawn with.
pub(crate) fn is_available(viewer: &Viewer) -> bool {
    viewer.model().defaults.is_exact
}

pub(crate) struct Explainer {
    page: Page,
    /// The lines that are scrolled off the top, and how many could be.
    scroll: usize,
    max_scroll: usize,
    /// The lines that were in view.
    height: usize,
    /// The progress through the halvings of the clipping page, in frames, and the frame at which it was last updated.
    progress: i128,
    last_frame: Option<i128>,
}

impl Explainer {
    pub fn new(page: Page) -> Self {
        Self { page, scroll: 0, max_scroll: 0, height: 0, progress: 0, last_frame: None }
    }

    pub fn page(&self) -> Page {
        self.page
    }

    /// The columns that a page takes. It leaves an even number, so that the picture's cells line up with its bytes.
    pub fn width(screen_width: u16) -> u16 {
        let picture_width = screen_width.saturating_sub((screen_width / 5 * 2).clamp(MIN_WIDTH, MAX_WIDTH));
        if picture_width < MIN_PICTURE_WIDTH { screen_width } else { screen_width - picture_width / 2 * 2 }
    }

    /// Scrolls if `key` is for that and the page does not fit. Returns whether it took the key.
    pub fn scroll(&mut self, key: KeyCode) -> bool {
        let lines = self.height.saturating_sub(1).max(1);
        match key {
            KeyCode::PageDown if self.max_scroll > 0 => self.scroll = self.max_scroll.min(self.scroll + lines),
            KeyCode::PageUp if self.max_scroll > 0 => self.scroll = self.scroll.saturating_sub(lines),
            _ => return false,
        }
        true
    }

    /// The viewer must have drawn its picture already.
    pub fn render(&mut self, viewer: &Viewer, log: &FrameLog, area: Rect, buffer: &mut Buffer) {
        self.follow_time(viewer);
        let number = self.page as usize + 1;
        let title = format!("{number}/{} {}", Page::ALL.len(), self.page.title());
        let frame = TitledBox::draw(area, viewer.glyphs(), title, buffer);
        let inner = frame.inner();
        let mut diagram = Diagram::new(inner.as_size(), viewer.glyphs());
        match self.page {
            Page::Tree => tree::draw(viewer, &Focus::of(viewer), &mut diagram),
            Page::Arithmetic => arithmetic::draw(viewer, &Focus::of(viewer), &mut diagram),
            Page::Clipping => clipping::draw(viewer, self.progress.div_euclid(FRAMES_PER_HALVING), &mut diagram),
            Page::Dots => dots::draw(viewer, &Focus::of(viewer), &mut diagram),
            Page::Buffers => buffers::draw(viewer, log, &mut diagram),
        }
        self.height = inner.height.into();
        self.max_scroll = diagram.line_count().saturating_sub(self.height);
        self.scroll = self.scroll.min(self.max_scroll);
        diagram.render(self.scroll, inner, buffer);

        let scrolling = if self.max_scroll > 0 { "PgUp PgDn scroll  " } else { "" };
        let turning = if self.page.next().is_some() { "E next page" } else { "E closes" };
        frame.hint(format_args!("{scrolling}{turning}"), buffer);
    }

    /// A step of one frame is a whole halving, so that the step keys go through them one at a time.
    fn follow_time(&mut self, viewer: &Viewer) {
        let frame = viewer.drawn_frame();
        let frames_passed = self.last_frame.replace(frame).map_or(0, |last| frame - last);
        self.progress += frames_passed * if viewer.is_paused() { FRAMES_PER_HALVING } else { 1 };
    }
}
